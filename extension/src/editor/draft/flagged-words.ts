import type { Span } from "../../protocol";
import { overlaps } from "../text/changes";
import { disguises, wordsOf } from "../text/disguises";

export interface Disguised {
  span: Span;
  intensity: number;
}

const MAX_PLACES = 200;

/** Remembers what was flagged in a draft, so that respelling a word does not clear its warning. */
export class FlaggedWords {
  /** By the word before. */
  readonly #places = new Map<string, Map<string, Disguised>>();

  /** Learns from a verdict, and returns the disguised words that it let through. */
  review(text: string, spans: Span[], intensity: number): Disguised[] {
    if (!spans.length && !this.#places.size) return [];
    const missed: Disguised[] = [];
    for (const word of wordsOf(text)) {
      const known = this.#places.get(word.follows);
      const span = spans.find((candidate) => overlaps(candidate, word));
      if (span && (known || this.#places.size < MAX_PLACES)) {
        this.#places.set(word.follows, (known ?? new Map()).set(word.text, { span, intensity }));
      }
      if (span || !known || known.has(word.text)) continue;
      const earlier = [...known].find(([flagged]) => disguises(word.text, flagged))?.[1];
      if (!earlier) continue;
      const { start, end } = word;
      const moved = { ...earlier.span, start, end, text: text.slice(start, end) };
      missed.push({ span: moved, intensity: earlier.intensity });
    }
    return missed;
  }
}
