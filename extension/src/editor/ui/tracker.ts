import { autoUpdate } from "@floating-ui/dom";

/** Calls back whenever a field's words may have moved, without polling. Returns how to stop. */
export function trackLayout(field: HTMLElement, ours: HTMLElement, moved: () => void): () => void {
  const tracking = new AbortController();
  const options = { capture: true, passive: true, signal: tracking.signal };
  for (const type of ["scroll", "load", "transitionend"]) {
    field.addEventListener(type, moved, options);
  }
  document.fonts.addEventListener("loadingdone", moved, options);
  const restyled = new MutationObserver(moved);
  restyled.observe(field, { attributes: true, childList: true, subtree: true });
  const stopUpdating = autoUpdate(field, ours, moved);
  return () => {
    tracking.abort();
    restyled.disconnect();
    stopUpdating();
  };
}
