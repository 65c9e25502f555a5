import fc from "fast-check";
import { expect, test } from "vitest";
import { applyEdits, changeBetween, shiftCaret, shiftSpans } from "./changes";
import { wholeWords, wordEdits } from "./word-edits";

const SEEDED = { seed: 7, numRuns: 500 };
const texts = fc
  .array(fc.constantFrom("a", "you", " ", " ", ",", "\n", "😀", "😁", "👍🏽", "@al", "नहीं"))
  .map((parts) => parts.join(""));

test("the change between two texts turns one into the other, in whole characters", () => {
  fc.assert(
    fc.property(texts, texts, (before, after) => {
      const change = changeBetween(before, after);
      expect(applyEdits(before, [change])).toBe(after);
      expect(change.replacement.isWellFormed()).toBe(true);
      expect(before.slice(change.start, change.end).isWellFormed()).toBe(true);
    }),
    SEEDED,
  );
});

test("a span that survives an edit still covers the same words", () => {
  fc.assert(
    fc.property(texts, texts, texts, texts, (head, tail, newHead, newTail) => {
      const before = `${head}IDIOT${tail}`;
      const span = { start: head.length, end: head.length + 5 };
      for (const after of [`${newHead}IDIOT${tail}`, `${head}IDIOT${newTail}`]) {
        const shifted = shiftSpans([span], changeBetween(before, after));
        expect(shifted.map(({ start, end }) => after.slice(start, end))).toEqual(["IDIOT"]);
      }
    }),
    SEEDED,
  );
});

test("an edit inside a span drops it", () => {
  expect(shiftSpans([{ start: 4, end: 9 }], changeBetween("you idiot", "you idi-ot"))).toEqual([]);
});

test("a caret keeps its place, or moves to the end of the edit that it was in", () => {
  const edits = [
    { start: 4, end: 9, replacement: "there" },
    { start: 12, end: 15, replacement: "" },
  ];
  expect([2, 6, 10, 13, 20].map((caret) => shiftCaret(caret, edits))).toEqual([2, 9, 10, 12, 17]);
});

test("word edits give the same text as the edit that they came from", () => {
  fc.assert(
    fc.property(texts, texts, texts, (head, old, replacement) => {
      const text = `${head}${old}.`;
      const edits = [{ start: head.length, end: head.length + old.length, replacement }];
      expect(applyEdits(text, wordEdits(text, edits))).toBe(applyEdits(text, edits));
      expect(applyEdits(text, wholeWords(text, edits))).toBe(applyEdits(text, edits));
    }),
    SEEDED,
  );
});

test("word edits leave a mention in the middle of a rewrite alone", () => {
  const text = "shut up @alice you fool";
  const edits = wordEdits(text, [
    { start: 0, end: text.length, replacement: "please @alice stop" },
  ]);
  expect(edits.map(({ start, end, replacement }) => [text.slice(start, end), replacement])).toEqual(
    [
      ["shut up", "please"],
      ["you fool", "stop"],
    ],
  );
});

test("a changed capital is shown with its whole word", () => {
  expect(wholeWords("Fool, nurses care", [{ start: 0, end: 7, replacement: "N" }])).toEqual([
    { start: 0, end: 12, replacement: "Nurses" },
  ]);
});
