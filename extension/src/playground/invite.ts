import { Stored } from "../ui/page-storage";

/** The invite from the link that opened this page, or from an earlier visit. */
export function takeInvite(): string | null {
  const invite = new Stored<string | null>("localStorage", "invite", null);
  const fresh = new URLSearchParams(location.hash.slice(1)).get("invite");
  if (fresh) {
    invite.value = fresh;
    // Out of the address bar, where a screenshot or a copied link would give it away.
    history.replaceState(null, "", location.pathname);
  }
  return invite.value;
}
