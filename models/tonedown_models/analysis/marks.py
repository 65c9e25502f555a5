"""From the tagger's score for each token to whole words in the original text."""

from typing import NamedTuple

import regex

from tonedown_models.text.windows import Range

_WORD_BEFORE = regex.compile(r"(?:\w+['’](?=\w))?[\w*]*", regex.REVERSE)
_WORD_AFTER = regex.compile(r"[\w*]*")
_MEANINGFUL = regex.compile(r"[\w\p{Extended_Pictographic}]")
# Below this, no particular word carries the attack.
_FAINTEST = 0.15


class Mark(NamedTuple):
    start: int
    end: int
    score: float


def marked_words(text: str, tokens: list[Range], chances: list[float], least: float) -> list[Mark]:
    """The words with a token that scores at least `least`. Neighbouring words form one mark."""
    marks: list[Mark] = []
    for (start, end), chance in zip(tokens, chances, strict=True):
        if chance < least or not _MEANINGFUL.search(text, start, end):
            continue
        marks.append(Mark(*_whole_word(text, start, end), chance))
    return merged(text, marks)


def attacking_words(
    text: str, tokens: list[Range], chances: list[float], least: float
) -> list[Mark]:
    """As `marked_words`, but the strongest words count even when none reaches `least`."""
    strongest = max((c for c, (a, b) in zip(chances, tokens, strict=True) if a < b), default=0.0)
    return marked_words(text, tokens, chances, min(least, max(0.8 * strongest, _FAINTEST)))


def _whole_word(text: str, start: int, end: int) -> Range:
    before, after = _WORD_BEFORE.match(text, 0, start), _WORD_AFTER.match(text, end)
    assert before and after  # both patterns match the empty string
    return before.start(), after.end()


def merged(text: str, marks: list[Mark]) -> list[Mark]:
    """Joins marks that overlap, or have only a space or a hyphen between them."""
    joined: list[Mark] = []
    for mark in sorted(marks):
        if joined and text[joined[-1].end : mark.start] in ("", " ", "-", "'"):
            last = joined.pop()
            mark = Mark(last.start, max(last.end, mark.end), max(last.score, mark.score))
        joined.append(mark)
    return joined
