"""The lines of a text file, with the first of them available before reading starts."""

import io
from collections.abc import Iterator
from itertools import chain, islice
from typing import BinaryIO

from tonedown.files.columns import SAMPLE_ROWS
from tonedown.files.table import FileError

MAX_LINE_CHARACTERS = 16_000_000


class TextSource:
    """Iterates over lines, each with its line end. A seekable file starts again every time."""

    def __init__(self, stream: BinaryIO, encoding: str) -> None:
        self.seekable = stream.seekable()
        self._stream = stream
        self._size = stream.seek(0, io.SEEK_END) if self.seekable else 0
        try:
            self._text = io.TextIOWrapper(stream, encoding, newline="")
        except LookupError:
            raise FileError(f"{encoding!r} is not a text encoding.") from None
        self.byte_order_mark = False
        self._rest = self._from_start()
        self.sample = list(islice(self._rest, SAMPLE_ROWS))

    def __iter__(self) -> Iterator[str]:
        return self._from_start() if self.seekable else chain(self.sample, self._rest)

    def share_read(self) -> float | None:
        return self._stream.tell() / self._size if self._size else None

    def _from_start(self) -> Iterator[str]:
        if self.seekable:
            self._text.seek(0)
        number = 0
        try:
            while line := self._text.readline(MAX_LINE_CHARACTERS + 1):
                number += 1
                if len(line) > MAX_LINE_CHARACTERS:
                    raise FileError(f"Line {number} has over {MAX_LINE_CHARACTERS:,} characters.")
                if number == 1 and line.startswith("\ufeff"):
                    self.byte_order_mark, line = True, line[1:]
                yield line
        except UnicodeError:
            raise FileError(
                f"The file is not {self._text.encoding} text. Save it as UTF-8, or name its "
                "encoding, as in --encoding cp1252 or --encoding utf-16."
            ) from None
