"""Reads files that hold one record a line: plain text and JSON Lines."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from tonedown.files.columns import find_text_column
from tonedown.files.table import FileError, Row, Table
from tonedown.files.text_source import TextSource

MAX_NESTING = 100


def read_plain(source: TextSource) -> Table:
    if not any(_numbered(source.sample)) and not any(_numbered(source)):
        raise FileError("The file is empty.")
    rows = (Row.of(number, {"text": line}, "text") for number, line in _numbered(source))
    return Table("lines", {"text": "text"}, "text", rows, source.share_read)


def read_json(source: TextSource, column: str | None) -> Table:
    # A key may first appear in the last row. A pipe cannot be read twice to find out.
    scanned = source if source.seekable else source.sample
    columns = {key: key for _, line in _numbered(scanned) for key in _parse(line) or {}}
    if not columns or "".join(source.sample[:3]).lstrip().startswith("["):
        if not any(_numbered(source.sample)):
            raise FileError("The file is empty.")
        raise FileError(
            'JSON Lines has one object on each line, such as {"text": "..."}. '
            "To convert a JSON array, run: jq -c '.[]' FILE"
        )
    text_column = find_text_column(columns, column)
    return Table("jsonl", columns, text_column, _rows(source, text_column), source.share_read)


def looks_like_json(lines: list[str]) -> bool:
    first = next((line for _, line in _numbered(lines)), "")
    return first.lstrip().startswith(("{", "[{")) and (
        _parse(first) is not None or first.rstrip().endswith("}]")
    )


def _rows(lines: Iterable[str], text_column: str) -> Iterator[Row]:
    for number, line in _numbered(lines):
        values = _parse(line)
        if values is None:
            fault = f"is not a JSON object, or is nested over {MAX_NESTING} deep"
            yield Row.unreadable(number, {text_column: line}, fault)
        else:
            yield Row.of(number, values, text_column)


def _parse(line: str) -> dict[str, Any] | None:
    try:
        # Files joined with `cat` keep each part's byte-order mark.
        value = json.loads(line.removeprefix("\ufeff"), strict=False)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) and not _too_deep(value) else None


def _too_deep(value: dict[str, Any]) -> bool:
    level: list[Any] = [value]
    for _ in range(MAX_NESTING):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
        if not level:
            return False
    return True


def _numbered(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    return ((number, line.rstrip("\r\n")) for number, line in enumerate(lines, 1) if line.strip())
