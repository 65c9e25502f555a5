"""Cuts a draft into the stretches that the encoder reads.

Cuts depend only on nearby text, so an edit changes only the windows around it.
"""

import re
from itertools import pairwise

Range = tuple[int, int]

WHOLE_POST = 300
# Up to the end of a sentence, or failing that of a word. Very short sentences join the next.
_PIECE = re.compile(r".{24,180}?(?:[.!?।]\s|\n)|.{1,180}\Z|.{1,140}\s|\S{1,300}", re.DOTALL)
_SENTENCE = re.compile(r"\S.*?(?:[.!?।]+[\"')\]]*(?=\s|\Z)|(?=\n)|\Z)")


def windows(text: str) -> list[Range]:
    """A short post whole; a long one as each piece together with the piece before it."""
    if len(text) <= WHOLE_POST:
        return [(0, len(text))]
    cuts = [0, *(piece.end() for piece in _PIECE.finditer(text))]
    return list(zip(cuts, cuts[2:], strict=False)) or list(pairwise(cuts))


def sentences(text: str) -> list[Range]:
    """Each sentence or line, without the space around it."""
    return [(m.start(), m.start() + len(m[0].rstrip())) for m in _SENTENCE.finditer(text)]
