"""The encoder's tokens for a text, each with its place in the original."""

from dataclasses import dataclass

from tokenizers import Encoding, Tokenizer

from tonedown_models.text.mapped import MappedText
from tonedown_models.text.normalise import normalise
from tonedown_models.text.windows import Range


@dataclass(frozen=True, slots=True)
class Tokens:
    ids: list[int]
    plain: MappedText
    _encoding: Encoding

    def ranges(self) -> list[Range]:
        """Where each token lies in the original. Markers and bare spaces get an empty range."""
        ranges = []
        for start, end in self._encoding.offsets:
            first = end - len(self.plain.text[start:end].lstrip())
            ranges.append(self.plain.original_range(first, end) if first < end else (0, 0))
        return ranges


def tokenise(tokenizer: Tokenizer, text: str) -> Tokens:
    plain = normalise(text)
    encoding = tokenizer.encode(plain.text)
    return Tokens(encoding.ids, plain, encoding)
