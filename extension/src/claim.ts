/** One assistant runs in a document. A site's own outranks the extension's, whichever came first. */

const CLAIM = "tonedown:claim";

function unopposed(claimant: "page" | "extension"): boolean {
  return dispatchEvent(new CustomEvent(CLAIM, { cancelable: true, detail: claimant }));
}

/** For the embed and the playground. False when another of them is here already. */
export function claimForPage(): boolean {
  if (!unopposed("page")) return false;
  addEventListener(CLAIM, (claim) => claim.preventDefault());
  return true;
}

/** For the extension, which also gives way to its next version. Null when it is not wanted. */
export function claimForExtension(orphaned: () => boolean): AbortSignal | null {
  if (!unopposed("extension")) return null;
  const turn = new AbortController();
  const answer = (claim: Event): void => {
    if ((claim as CustomEvent).detail === "page" || orphaned()) turn.abort();
    else claim.preventDefault();
  };
  addEventListener(CLAIM, answer, { signal: turn.signal });
  return turn.signal;
}

/** The playground dispatches this, and an extension that takes up the offer cancels it. */
export const PAIRING_OFFER = "tonedown:pair";
