"""Which spellings are real words, counted from the training corpora.

It helps to undo disguises, to tell the language and to guard rewrites. It never decides a verdict.
"""

import gzip
import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import regex

LEXICON_FILE = Path(__file__).with_name("lexicon.json.gz")
WORD = regex.compile(r"[\p{L}\p{M}]+")


@dataclass(frozen=True)
class Lexicon:
    rank: dict[str, int]  # 0 is the commonest word
    rough: dict[str, None]  # swear words and insults, commonest first
    hinglish: frozenset[str]  # Hindi words in Roman script
    mild: frozenset[str]  # what rewrites in the corpora often put in place of an attack


@cache
def lexicon() -> Lexicon:
    lists = json.loads(gzip.decompress(LEXICON_FILE.read_bytes()))
    rank = {word: position for position, word in enumerate(lists["words"])}
    rough = dict.fromkeys(lists["rough"])
    return Lexicon(rank, rough, frozenset(lists["hinglish"]), frozenset(lists["mild"]))
