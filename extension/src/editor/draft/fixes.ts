import type { Edit, Span } from "../../protocol";
import { applyEdits, overlaps } from "../text/changes";
import { removal, sentenceAround } from "../text/sentences";
import type { Draft } from "./draft";

/** A change that the writer can take with one click. */
export interface Fix {
  /** The text that the edits were made for. They apply to no other. */
  text: string;
  edits: Edit[];
  /** The draft's intensity afterwards, or null for a removal, which was not scored. */
  intensity: number | null;
  /** It mends one of several sentences, and `intensity` holds once all are mended. */
  partial: boolean;
}

const MAX_REWRITES = 3;

/** The rewrites of the sentence that a warning is in, best first. */
export function rewritesFor(draft: Draft, warning: Span): Fix[] {
  return rewritesOf(draft, [warning]).slice(0, MAX_REWRITES);
}

/** The best rewrite of everything that the writer is still warned about. */
export function rewriteOfAll(draft: Draft, warnings: Span[]): Fix | undefined {
  return rewritesOf(draft, warnings)[0];
}

export function removalOf({ text }: Draft, warnings: Span[]): Fix {
  const edits: Edit[] = [];
  for (const warning of warnings) {
    const edit = removal(text, sentenceAround(text, warning));
    const last = edits.at(-1);
    if (last && edit.start <= last.end) last.end = Math.max(last.end, edit.end);
    else edits.push(edit);
  }
  return { text, edits, intensity: null, partial: false };
}

function rewritesOf({ text, rewrites }: Draft, warnings: Span[]): Fix[] {
  const sentences = warnings.map((warning) => sentenceAround(text, warning));
  // An insertion at either end of a sentence belongs to it.
  const concerns = (edit: Edit): boolean =>
    sentences.some((sentence) =>
      edit.start === edit.end
        ? sentence.start <= edit.start && edit.end <= sentence.end
        : overlaps(sentence, edit),
    );
  const byOutcome = new Map<string, Fix>();
  for (const { edits: all, intensity } of rewrites?.suggestions ?? []) {
    const edits = all.filter(concerns);
    const outcome = applyEdits(text, edits);
    if (outcome === text || byOutcome.has(outcome)) continue;
    byOutcome.set(outcome, { text, edits, intensity, partial: edits.length < all.length });
  }
  return [...byOutcome.values()];
}
