"""Which spellings are real words, counted from the training corpora.

It helps to undo disguises and to tell the language. It never decides a verdict.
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


@cache
def lexicon() -> Lexicon:
    lists = json.loads(gzip.decompress(LEXICON_FILE.read_bytes()))
    rank = {word: position for position, word in enumerate(lists["words"])}
    return Lexicon(rank, dict.fromkeys(lists["rough"]), frozenset(lists["hinglish"]))
