"""Finds a flagged word again after an edit that only disguised it ("idiot", then "id*ot")."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import cache

import regex

from tonedown_models.results import Span

MAX_WORDS = 32

# Letters spaced out one by one, or a run of anything but spaces, less the punctuation around it.
TOKEN = regex.compile(r"(?<!\S)(?:\w ){3,30}\w(?!\w)|[\w$@*#](?:\S{0,60}[\w$@*#])?")
PLAIN_WORD = regex.compile(r"[\p{Latin}'’]+|[\P{Latin}&&[\p{L}\p{M}]]+", regex.V1)

FlaggedWords = Mapping[str, str]  # each word, and the word that came before it


def flagged_words(text: str, spans: Iterable[Span]) -> dict[str, str]:
    """The plainly spelt words in the spans. Very short ones resemble too many others."""
    flagged = {word.lower() for span in spans for word in TOKEN.findall(span.text)}
    tokens = [token.lower() for token in TOKEN.findall(text)]
    return {
        word: before
        for before, word in zip(["", *tokens], tokens, strict=False)
        if word in flagged and len(word) > 3 and PLAIN_WORD.fullmatch(word)
    }


def merge(known: FlaggedWords, latest: FlaggedWords) -> dict[str, str]:
    """The most recent words. Typing or erasing one passes through its beginnings; those go."""
    recent = dict([*known.items(), *latest.items()][-MAX_WORDS:])
    return {
        word: before
        for word, before in recent.items()
        if not any(other != word and other.startswith(word) for other in recent)
    }


def restore(text: str, words: FlaggedWords, *, misspellings: bool) -> str:
    """The text with each masked word put back, and on request each misspelt one.

    A misspelling may be another word ("moon" for "moron"), so it must stand in the same place.
    """
    before = ""

    @cache
    def original(token: str) -> str | None:
        if any(word in token for word in words):
            return None
        if not PLAIN_WORD.fullmatch(token) or not token.isascii():
            return _behind_mask(token, words)
        return _closest(token, words, 0.8) if misspellings else None

    def put_back(match: regex.Match[str]) -> str:
        nonlocal before
        token, previous = match[0].lower(), before
        before = token
        word = original(token)
        if word is None or (PLAIN_WORD.fullmatch(token) and words[word] != previous):
            return match[0]
        return word

    return TOKEN.sub(put_back, text) if words else text


def _behind_mask(token: str, words: FlaggedWords) -> str | None:
    for word in words:
        if len(word) == len(token):
            kept = [seen == due for seen, due in zip(token, word, strict=True) if seen.isalpha()]
            if kept and all(kept):
                return word
    return _closest("".join(filter(str.isalpha, token)), words, 0.7)


def _closest(token: str, words: FlaggedWords, likeness: float) -> str | None:
    return next(iter(get_close_matches(token, words, n=1, cutoff=likeness)), None)
