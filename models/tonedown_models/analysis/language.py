"""Tells English, Hindi and Hinglish apart, and names another language only when sure of it."""

import pycld2
import regex

from tonedown_models.text.lexicon import WORD, lexicon

_NOT_PROSE = regex.compile(r" :[a-z ]+: |@user|\burl\b")
_OTHER_SCRIPT = regex.compile(r"[\p{L}--\p{Latin}--\p{Devanagari}]", regex.V1)
_DEVANAGARI = regex.compile(r"\p{Devanagari}")
_FAMILIAR_RANK = 20_000
UNKNOWN = "und"
# Bhojpuri and Scots are what the detector calls informal Hindi and English.
_CLOSE_TO_OURS = ("en", "hi", "bh", "sco", UNKNOWN)
# On a few words the detector also guesses rare languages for misspelt English, but not these.
_EASILY_TOLD = ("es", "fr", "de", "pt", "it")


def language_of(original: str, plain: str) -> str:
    """A language tag for a text and its normalised form."""
    words = WORD.findall(_NOT_PROSE.sub(" ", plain))
    known = lexicon()
    hindi = sum(map(known.hinglish.__contains__, words))
    ours = "hi-Latn" if hindi >= max(2, 0.2 * len(words)) else "en"
    if not plain.isascii():
        letters = "".join(words)
        foreign = len(_OTHER_SCRIPT.findall(letters))
        if foreign >= 2 and foreign > 0.5 * len(letters):
            return _guess(original)[0]
        if len(_DEVANAGARI.findall(letters)) > 0.3 * len(letters):
            ours = "hi"
    # Short words are shared by too many languages to be evidence.
    telling = [word for word in words if len(word) > 2]
    strange = sum(known.rank.get(word, _FAMILIAR_RANK) >= _FAMILIAR_RANK for word in telling)
    if len(words) < 3 or strange < 0.34 * len(telling) or not strange:
        return ours
    guess, reliable = _guess(original)
    hinglish = sum(w in known.hinglish and known.rank[w] < _FAMILIAR_RANK for w in telling)
    if guess in _CLOSE_TO_OURS or hinglish >= 0.3 * len(telling):
        return ours
    plainly = strange >= max(3, 0.6 * len(telling))
    briefly = guess in _EASILY_TOLD and strange == len(telling) > 1
    return guess if reliable or plainly or briefly else ours


def _guess(text: str) -> tuple[str, bool]:
    letters = " ".join(WORD.findall(text))
    reliable = pycld2.detect(letters, isPlainText=True)[0]
    code = pycld2.detect(letters, isPlainText=True, bestEffort=True)[2][0][1]
    return (UNKNOWN if code == "un" or code.startswith("xx") else code), reliable
