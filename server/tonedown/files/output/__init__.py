"""Writes checked rows, replacing the output only once all of it is on disk."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO

from tonedown.files.checking import CheckedRow
from tonedown.files.output.text import write_csv, write_json_lines, write_tsv
from tonedown.files.reader import SUFFIXES
from tonedown.files.table import FileError, Table

__all__ = ["Writer", "replacing", "write_json_lines", "writer_for"]

Writer = Callable[[BinaryIO, Table, Iterable[CheckedRow]], None]

_TEXT_WRITERS: dict[str, Writer] = {"csv": write_csv, "tsv": write_tsv, "jsonl": write_json_lines}


def writer_for(path: Path) -> Writer:
    """The writer that the file's name asks for. With no suffix or `.txt`, that is JSON Lines."""
    suffix = path.suffix.lower()
    format = "jsonl" if suffix in ("", ".txt", ".out") else SUFFIXES.get(suffix)
    if format is None or suffix == ".xlsm":
        raise FileError("The output's name must end in .csv, .tsv, .jsonl, .xlsx or .parquet.")
    writer: Writer = _TEXT_WRITERS.get(format) or import_module(f"{__name__}.{format}").write
    return writer


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream that takes the place of `path` if the block ends well, and vanishes if not."""
    try:
        if path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
            with path.open("wb") as stream:
                yield stream
            return
        target = path.resolve()
        partial = target.with_name(f".tonedown-{token_hex(4)}.partial")
        try:
            with partial.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, partial)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise FileError(f"Cannot write {path}: {error.strerror or error}.") from error
