import { PAIRING_OFFER } from "../claim";
import { post } from "../link/http";
import { attempt, byId } from "../ui/dom";

/** This page only ever holds a single-use code. The token goes from the server to the extension. */
export function offerPairing(invite: string | null): void {
  const link = byId<HTMLInputElement>("pairing-link");
  link.onfocus = () => link.select();
  byId("connect").onclick = () =>
    attempt(byId("connect-outcome"), async () => {
      if (!invite) throw new Error("Open the server's link or your invite first.");
      const { code } = await post(location.origin, "/v1/pairing/codes", { invite });
      history.replaceState(null, "", `#${new URLSearchParams({ pair: code })}`);
      const taken = !dispatchEvent(new Event(PAIRING_OFFER, { cancelable: true }));
      link.value = location.href;
      byId("connect-by-hand").hidden = taken;
      if (taken) history.replaceState(null, "", location.pathname);
      return taken ? "Confirm in the tab that the extension has opened." : "";
    });
}
