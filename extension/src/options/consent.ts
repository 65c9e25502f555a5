import { isLoopback } from "../link/address";
import { type PageRequests, request } from "../messages";
import { attempt, byId } from "../ui/dom";

type Proof = Parameters<PageRequests["pair"]>[1];

/** Shows the server's address. Nothing goes there, not even the code, until the writer agrees. */
export function askConsent(address: string, proof: Proof, current: string | null): void {
  const dialog = byId<HTMLDialogElement>("consent");
  const agree = byId<HTMLButtonElement>("agree");
  const outcome = byId("consent-outcome");
  byId("consent-address").textContent = address;
  byId("consent-place").textContent = isLoopback(address)
    ? "This address is on your own computer. Agree only if you started the server there."
    : "This is another computer. Agree only if you trust whoever runs it.";
  byId("consent-replaces").hidden = current === null || current === address;
  byId("consent-replaces").textContent = `It would replace your current server, ${current}.`;
  outcome.textContent = "";
  byId("decline").onclick = () => dialog.close();
  agree.onclick = async ({ detail: clicks }) => {
    // A page that opens this tab in the middle of a double click must not gain consent by it.
    if (clicks > 1) return;
    agree.disabled = true;
    await attempt(outcome, async () => {
      await request("pair", address, proof);
      byId<HTMLFormElement>("server-form").reset();
      byId<HTMLDetailsElement>("change").open = false;
      byId("server-outcome").textContent = "All set. Start a post on any site that is on below.";
      dialog.close();
    });
    agree.disabled = false;
  };
  dialog.showModal();
}
