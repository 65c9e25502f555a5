import type { Edit } from "../../protocol";

const TOKEN = /[@#]?[\p{L}\p{N}\p{M}_'’]+|\p{RI}{2}|.(?:\u200d.|\p{M}|\p{EMod})*/gsu;
const LETTER = /[\p{L}\p{N}\p{M}'’]/u;
/** Comparing takes quadratic time, and a rewrite is a phrase. */
const MAX_TOKENS = 400;

/**
 * The same edits, cut down to the words that really change. Whatever is not typed again keeps its
 * formatting, and stays a link or a mention.
 */
export function wordEdits(text: string, edits: Edit[]): Edit[] {
  const result: Edit[] = [];
  for (const edit of edits.flatMap((whole) => changedTokens(text, whole))) {
    const last = result.at(-1);
    const gap = last && text.slice(last.end, edit.start);
    if (last && (gap === "" || gap === " ")) {
      last.end = edit.end;
      last.replacement += gap + edit.replacement;
    } else result.push({ ...edit });
  }
  return result;
}

/** The same edits, widened so that none begins or ends inside a word. A diff reads better so. */
export function wholeWords(text: string, edits: Edit[]): Edit[] {
  const result: Edit[] = [];
  for (const [i, edit] of edits.entries()) {
    let { start, end } = edit;
    const [floor, ceiling] = [result.at(-1)?.end ?? 0, edits[i + 1]?.start ?? text.length];
    while (start > floor && LETTER.test(text.charAt(start - 1))) start--;
    while (end < ceiling && LETTER.test(text.charAt(end))) end++;
    const [head, tail] = [text.slice(start, edit.start), text.slice(edit.end, end)];
    result.push({ start, end, replacement: head + edit.replacement + tail });
  }
  return result;
}

function changedTokens(text: string, edit: Edit): Edit[] {
  const before = text.slice(edit.start, edit.end).match(TOKEN) ?? [];
  const after = edit.replacement.match(TOKEN) ?? [];
  if (Math.max(before.length, after.length) > MAX_TOKENS) return [edit];
  const kept = keepable(before, after);
  const edits: Edit[] = [];
  let start = edit.start;
  for (let i = 0, j = 0; i < before.length || j < after.length; ) {
    const [old = "", fresh = ""] = [before[i], after[j]];
    if (old === fresh) {
      start += old.length;
      i++;
      j++;
    } else if (old && (!fresh || kept(i + 1, j) >= kept(i, j + 1))) {
      edits.push({ start, end: start + old.length, replacement: "" });
      start += old.length;
      i++;
    } else {
      edits.push({ start, end: start, replacement: fresh });
      j++;
    }
  }
  return edits;
}

/** The longest common subsequence of each pair of tails, in which a word outweighs any spaces. */
function keepable(before: string[], after: string[]): (i: number, j: number) => number {
  const width = after.length + 1;
  const table = new Uint32Array((before.length + 1) * width);
  const kept = (i: number, j: number): number => table[i * width + j] ?? 0;
  for (let i = before.length - 1; i >= 0; i--) {
    const worth = before[i] === " " ? 1 : MAX_TOKENS;
    for (let j = after.length - 1; j >= 0; j--) {
      table[i * width + j] =
        before[i] === after[j]
          ? worth + kept(i + 1, j + 1)
          : Math.max(kept(i + 1, j), kept(i, j + 1));
    }
  }
  return kept;
}
