"""Reads a disguised spelling as the word that a person would see in it."""

import math
import re
from collections.abc import Iterator

from tonedown_models.text.lexicon import lexicon

_LOOK_ALIKES = str.maketrans(
    "аеорсухіјѕԁкмтвнһԛԝαβεικνορτυχ",
    "aeopcyxijsdkmtbhhqwabeikvoptux",
)
_SYMBOLS = str.maketrans("013457@$!|+", "oieastasiit")
_SEPARATORS = str.maketrans("", "", "*_~.-`")
_STRETCH = re.compile(r"(.)\1{2,}")
_QUANTITY = re.compile(r"[$\d.\-]+[a-z]{0,2}")
_LONGEST_WORD = 40
# A rare reading of an odd spelling is more often wrong than right.
_COMMON_RANK = 12_000


def undisguise(word: str) -> str:
    """The common word behind a lower-case spelling, or the spelling itself."""
    words = lexicon()
    if word in words.rank or len(word) < 3 or _QUANTITY.fullmatch(word):
        return word
    for reading in _readings(word):
        if words.rank.get(reading, _COMMON_RANK) < _COMMON_RANK or reading in words.rough:
            return reading
    return _STRETCH.sub(r"\1\1", word)


def _readings(word: str) -> Iterator[str]:
    latin = word.translate(_LOOK_ALIKES)
    lettered = latin.translate(_SYMBOLS)
    yield lettered
    yield latin.replace("1", "l").translate(_SYMBOLS)
    # One asterisk may hide a letter, as in "sh*t", so that reading goes first.
    if "*" in word or "#" in word:
        yield _unmask(lettered)
    joined = lettered.translate(_SEPARATORS)
    yield joined
    if _STRETCH.search(joined):
        rank = lexicon().rank
        shortened = (_STRETCH.sub(r"\1", joined), _STRETCH.sub(r"\1\1", joined))
        yield from sorted(shortened, key=lambda reading: rank.get(reading, len(rank)))


def _unmask(word: str) -> str:
    """People mask only rough words, so only those are candidates."""
    pattern = re.compile("".join("." if c in "*#" else re.escape(c) for c in word))
    return next(filter(pattern.fullmatch, lexicon().rough), word)


def split_words(run: str) -> str | None:
    """The likeliest known words that spell a run of letters, as in a hashtag."""
    if len(run) > _LONGEST_WORD:
        return None
    rank = lexicon().rank
    best: dict[int, tuple[float, list[str]]] = {0: (0.0, [])}
    for end in range(1, len(run) + 1):
        endings = [
            (cost + math.log(rank[word] + 10) + 2, [*words, word])
            for start, (cost, words) in best.items()
            if (word := run[start:end]) in rank and (len(word) > 2 or rank[word] < 200)
        ]
        if endings:
            best[end] = min(endings)
    return " ".join(best[len(run)][1]) if len(run) in best else None
