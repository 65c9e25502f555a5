/** What the editor tells those who cannot see it: screen readers and tests. */
import type { Draft } from "../draft/draft";
import type { Session } from "../session";
import { explain, SHORTCUT, UNCHECKED } from "./wording";

/** It names no score, so that it changes, and is read out, only when the news does. */
export function announcement(draft: Draft): string {
  const { status } = draft;
  if (status !== "checked" && status !== "checking") return `Not checked. ${UNCHECKED[status]}`;
  const underlined = draft.underlined();
  const latest = underlined.at(-1);
  if (!latest) return "";
  const count = underlined.length > 1 ? ` ${underlined.length} warnings.` : "";
  return `Tonedown: ${explain(latest)[0]}.${count} Press ${SHORTCUT} to review.`;
}

/** `settled` means that all there is to show for the field's current text is on the screen. */
export function progress(
  session: Session | undefined,
  undrawn: boolean,
): "idle" | "checking" | "settled" | "unchecked" {
  const draft = session?.draft;
  if (!draft) return "idle";
  if (undrawn || session.replacer.busy || draft.status === "checking" || draft.rewriting) {
    return "checking";
  }
  return draft.status === "checked" ? "settled" : "unchecked";
}
