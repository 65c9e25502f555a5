import { expect, test } from "vitest";
import { applyEdits } from "./changes";
import { fingerprint } from "./fingerprint";
import { removal, sentenceAround } from "./sentences";

test.each([
  ["hello. you idiot. see you at 14.05", "hello. see you at 14.05"],
  ["Hello there! You idiot", "Hello there!"],
  ["You idiot?! Bye.", "Bye."],
  ["One\nyou idiot\nTwo", "One\n\nTwo"],
  ['He said "no." What an idiot.', 'He said "no."'],
  ["ठीक है। तुम idiot हो। चलो", "ठीक है। चलो"],
  ["idiot", ""],
])("removing the insulting sentence of %j leaves %j", (text, left) => {
  const start = text.indexOf("idiot");
  const sentence = sentenceAround(text, { start, end: start + 5 });
  expect(applyEdits(text, [removal(text, sentence)])).toBe(left);
});

test("a fingerprint ignores case and punctuation, but not words", () => {
  expect(fingerprint("You  IDIOT!")).toBe(fingerprint("you idiot"));
  expect(fingerprint("you idiot")).not.toBe(fingerprint("your idiot"));
});
