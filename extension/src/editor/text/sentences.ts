import type { Edit } from "../../protocol";
import type { Extent } from "./changes";

// Intl.Segmenter ends no sentence before a lower-case letter, and posts are often all lower case.
const BOUNDARY = /(?<=[.!?…।]["'”’)]?) +|\n/g;

/** The whole sentences that an extent lies in, without the space around them. */
export function sentenceAround(text: string, extent: Extent): Extent {
  let start = 0;
  for (const { index, 0: gap } of text.matchAll(BOUNDARY)) {
    if (index <= extent.start) start = index + gap.length;
    else if (index >= extent.end) return { start, end: index };
  }
  return { start, end: text.length };
}

/** Takes a sentence out with the space on one side of it. Line breaks stay. */
export function removal(text: string, { start, end }: Extent): Edit {
  const following = text[end] === " ";
  while (following && text[end] === " ") end++;
  while (!following && text[start - 1] === " ") start--;
  return { start, end, replacement: "" };
}
