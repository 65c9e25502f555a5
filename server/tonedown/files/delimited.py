"""Reads CSV and TSV, whatever separates their cells."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, zip_longest

from tonedown.files.columns import (
    Grid,
    extent,
    find_header,
    find_named_header,
    find_text_column,
    usual_width,
)
from tonedown.files.table import Row, Table, keyed
from tonedown.files.text_source import MAX_LINE_CHARACTERS, TextSource

DELIMITERS = ("\t", ",", ";", "|")
# A file of one column has no separator, so its commas belong to the text. This noncharacter
# stands in for one.
_NO_DELIMITER = "\uffff"

csv.field_size_limit(MAX_LINE_CHARACTERS)


@dataclass(frozen=True, slots=True)
class _Record:
    line: int
    cells: list[str]
    stray_quote: bool = False


def read(source: TextSource, column: str | None) -> Table:
    delimiter, sample = _choose_delimiter(source.sample, column)
    position = find_header(sample, column)
    if len(sample[position]) == 1:
        delimiter = _NO_DELIMITER
    padded = len(sample[position]) > 1 and all(c.startswith(" ") for c in sample[position][1:])
    records = islice(_records(source, delimiter, padded), position, None)
    columns = keyed(next(records).cells)
    text_column = find_text_column(columns, column)
    return Table(
        "tsv" if delimiter == "\t" else "csv",
        columns,
        text_column,
        _rows(records, list(columns), text_column, delimiter),
        source.share_read,
        rows_above_header=position,
        delimiter=delimiter if delimiter in DELIMITERS else None,
        byte_order_mark=source.byte_order_mark,
    )


def looks_delimited(lines: list[str]) -> bool:
    """Whether a file with no telling name has a header that its rows follow."""
    _, sample = _choose_delimiter(lines, None)
    position = find_named_header(sample, None)
    if position is None:
        return False
    header, *below = sample[position:]
    return len(header) > 1 and usual_width(below) > 1 and usual_width(below) <= len(header)


def _choose_delimiter(lines: list[str], column: str | None) -> tuple[str, Grid]:
    """The separator that reveals the widest header, and the sample split by it."""

    def merit(choice: tuple[str, Grid]) -> tuple[bool, int]:
        _, sample = choice
        position = find_named_header(sample, column)
        if position is None:
            return False, usual_width(sample)
        return True, len(sample[position])

    samples = [(d, [record.cells for record in _records(lines, d)]) for d in DELIMITERS]
    return max(samples, key=merit)


def _records(lines: Iterable[str], delimiter: str, padded: bool = False) -> Iterator[_Record]:
    """Splits lines into cells. A stray quote spoils its own line, and never swallows the next."""
    unread = iter(lines)
    returned: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while (line := returned.popleft() if returned else next(unread, None)) is not None:
            taken.append(line)
            yield line

    number = 1
    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=delimiter, skipinitialspace=padded, strict=True
            ):
                yield _Record(number, cells)
                number += len(taken)
                taken.clear()
        except csv.Error:
            yield _Record(number, taken[0].rstrip("\r\n").split(delimiter), stray_quote=True)
            number += 1
            returned.extendleft(reversed(taken[1:]))
            taken.clear()
        else:
            return


def _rows(
    records: Iterable[_Record], keys: list[str], text_column: str, delimiter: str
) -> Iterator[Row]:
    width = len(keys)
    # Tab-separated and one-column files are often written with no quoting at all.
    quotes_may_be_text = delimiter in ("\t", _NO_DELIMITER)
    for record in records:
        cells, fault = record.cells, None
        used = extent(cells)
        if not used and not (width == 1 and cells == [""]):
            continue
        if used > width:
            fault = f"has {used} cells under {width} headings; put its text in double quotes"
            cells = [*cells[: width - 1], delimiter.join(cells[width - 1 :])]
        if record.stray_quote and not quotes_may_be_text:
            fault = "has a double quote that is not closed or not doubled"
        values = dict(zip_longest(keys, cells[:width], fillvalue=""))
        if fault:
            yield Row.unreadable(record.line, values, fault)
        else:
            yield Row.of(record.line, values, text_column)
