/** Arithmetic on offsets into a text that keeps changing. */
import type { Edit } from "../../protocol";

export interface Extent {
  start: number;
  end: number;
}

export function overlaps(a: Extent, b: Extent): boolean {
  return a.start < b.end && b.start < a.end;
}

export function applyEdits(text: string, edits: Edit[]): string {
  return edits.reduceRight(
    (result, { start, end, replacement }) =>
      result.slice(0, start) + replacement + result.slice(end),
    text,
  );
}

/** The smallest single edit that turns one text into the other without halving a character. */
export function changeBetween(before: string, after: string): Edit {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before.charCodeAt(head) === after.charCodeAt(head)) head++;
  if (splitsPair(before, head) || splitsPair(after, head)) head--;
  let tail = 0;
  while (
    tail < shorter - head &&
    before.charCodeAt(before.length - 1 - tail) === after.charCodeAt(after.length - 1 - tail)
  ) {
    tail++;
  }
  if (splitsPair(before, before.length - tail) || splitsPair(after, after.length - tail)) tail--;
  return {
    start: head,
    end: before.length - tail,
    replacement: after.slice(head, after.length - tail),
  };
}

function splitsPair(text: string, offset: number): boolean {
  return (text.codePointAt(offset - 1) ?? 0) > 0xffff;
}

/** Keeps the spans before an edit, shifts those after it and drops those that it touches. */
export function shiftSpans<S extends Extent>(spans: S[], edit: Edit): S[] {
  const by = growth(edit);
  return spans
    .filter((span) => !overlaps(span, edit))
    .map((span) =>
      span.end <= edit.start ? span : { ...span, start: span.start + by, end: span.end + by },
    );
}

/** Where a caret belongs after some edits. One inside an edit goes to the end of its new text. */
export function shiftCaret(caret: number, edits: Edit[]): number {
  return edits.reduceRight(
    (offset, edit) => (offset < edit.start ? offset : Math.max(offset, edit.end) + growth(edit)),
    caret,
  );
}

function growth(edit: Edit): number {
  return edit.replacement.length - (edit.end - edit.start);
}
