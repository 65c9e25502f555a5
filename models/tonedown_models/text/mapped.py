"""Text that remembers where each of its characters came from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import regex


@dataclass(frozen=True, slots=True)
class MappedText:
    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def of(cls, text: str) -> "MappedText":
        return cls(text, range(len(text)), range(1, len(text) + 1))

    def original_range(self, start: int, end: int) -> tuple[int, int]:
        return self.starts[start], self.ends[end - 1]

    def replace(self, pattern: regex.Pattern[str], change: Callable[[str], str]) -> "MappedText":
        """Changes each match. Every new character maps to the whole of its match."""
        pieces: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        kept = 0
        for match in pattern.finditer(self.text):
            old = match[0]
            new = change(old)
            if new == old:
                continue
            start, end = match.span()
            pieces += [self.text[kept:start], new]
            starts += [*self.starts[kept:start], *[self.starts[start]] * len(new)]
            ends += [*self.ends[kept:start], *[self.ends[end - 1]] * len(new)]
            kept = end
        if not pieces:
            return self
        text = "".join([*pieces, self.text[kept:]])
        return MappedText(text, [*starts, *self.starts[kept:]], [*ends, *self.ends[kept:]])
