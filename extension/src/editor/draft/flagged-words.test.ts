import { expect, test } from "vitest";
import { FlaggedWords } from "./flagged-words";

function heldAfterFlagging(later: string): string[] {
  const words = new FlaggedWords();
  const span = { start: 11, end: 16, text: "idiot", kind: "insult", score: 0.9 } as const;
  words.review("You are an idiot.", [span], 6);
  return words.review(later, [], 1).map(({ span: { start, end } }) => later.slice(start, end));
}

test.each([
  "id1ot",
  "1d10t",
  "i***t",
  "!d!ot",
  "i.d.i.o.t",
  "i d i o t",
  "idiooot",
  "ïdíot",
  "іdіоt",
  "id\u200biot",
  "id-iot",
])("%j keeps its warning", (disguise) => {
  expect(heldAfterFlagging(`You are an ${disguise}! Bye.`)).toEqual([disguise]);
});

test.each([
  "You are an idiom.",
  "You are an idol.",
  "You are an 12345.",
  "I was an idiot.",
  "You are an",
])("%j is left to the model", (text) => {
  expect(heldAfterFlagging(text)).toEqual([]);
});
