import type { Fix } from "../draft/fixes";
import { applyEdits } from "../text/changes";
import { sentenceAround } from "../text/sentences";
import { wholeWords, wordEdits } from "../text/word-edits";
import { element } from "./elements";

/** How many unchanged characters to show on each side of a change. */
const CONTEXT = 48;

/** The sentences that a fix changes, with what goes struck out and what comes in bold. */
export function diff(fix: Fix): HTMLElement {
  const { start, end } = reach(fix);
  const shown = element("span", { class: "diff", dir: "auto" });
  let position = start;
  for (const edit of wordEdits(fix.text, wholeWords(fix.text, fix.edits))) {
    shown.append(shortened(fix.text.slice(position, edit.start), position > start, true));
    const old = fix.text.slice(edit.start, edit.end);
    // A struck-out space would glue the word to the one before it.
    const spaced = /^ \S/.test(old) && !edit.replacement;
    if (old) shown.append(spaced ? " " : "", element("del", {}, spaced ? old.slice(1) : old));
    if (edit.replacement) shown.append(element("ins", {}, edit.replacement));
    position = edit.end;
  }
  shown.append(shortened(fix.text.slice(position, end), true, false));
  return shown;
}

/** The same sentences as they will read, which is what a screen reader should say. */
export function outcome(fix: Fix): string {
  const { start, end } = reach(fix);
  return applyEdits(fix.text.slice(0, end), fix.edits).slice(start).trim();
}

function reach({ text, edits }: Fix): { start: number; end: number } {
  const changed = { start: edits[0]?.start ?? 0, end: edits.at(-1)?.end ?? 0 };
  const sentence = sentenceAround(text, changed);
  return {
    start: Math.min(sentence.start, changed.start),
    end: Math.max(sentence.end, changed.end),
  };
}

function shortened(text: string, keepHead: boolean, keepTail: boolean): string {
  if (text.length <= 2 * CONTEXT) return text;
  const head = keepHead ? text.slice(0, CONTEXT).replace(/\S*$/, "") : "";
  const tail = keepTail ? text.slice(-CONTEXT).replace(/^\S*/, "") : "";
  return `${head}…${tail}`;
}
