import type { Extent } from "./changes";

export interface Word extends Extent {
  text: string;
  /** The word before, in lower case. It ties a word to its place in the draft. */
  follows: string;
}

/** Letters spelt out one by one, as in "i d i o t", or a run of anything but spaces. */
const WORD = /(?<!\S)(?:\S ){2,}\S(?![^\s.,!?])|[^\s.,;:?"“(]+(?:[.,][^\s.,;:?")”]+)*/gu;

export function wordsOf(text: string): Word[] {
  let follows = "";
  return Array.from(text.matchAll(WORD), ({ index: start, 0: match }) => {
    const bare = match.replace(/(?<![!)”])[!)”]+$/, "");
    const word = { start, end: start + bare.length, text: bare.toLowerCase(), follows };
    follows = word.text;
    return word;
  });
}

/**
 * Whether `written` is `word` with its letters masked, swapped for lookalikes, stretched or spaced
 * out. Another real word never is, because it differs in plain letters.
 */
export function disguises(written: string, word: string): boolean {
  if (written === word || word.length < 3) return false;
  const plain = written.normalize("NFKD").replace(/[\p{M}\p{Cf}]/gu, "");
  const joined = plain.replace(/[\s._,-]/g, "");
  const stretched = /(.)\1\1/u.test(joined) && masks(squeeze(joined), squeeze(word));
  return stretched || masks(plain, word) || masks(joined, word);
}

function squeeze(word: string): string {
  return word.replace(/(.)\1+/gu, "$1");
}

function masks(written: string, word: string): boolean {
  const [shown, letters] = [[...written], [...word]];
  const standsIn = /^[a-z]+$/.test(word) ? /[^a-z'’]/ : /[^\p{L}\p{M}]/u;
  return (
    shown.length === letters.length &&
    shown.some((character, i) => character === letters[i]) &&
    shown.every((character, i) => character === letters[i] || standsIn.test(character))
  );
}
