"""Reads Excel workbooks."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice, zip_longest
from typing import Any, BinaryIO
from zipfile import ZipFile

from openpyxl import Workbook, load_workbook
from openpyxl.utils.escape import unescape

from tonedown.files.columns import (
    SAMPLE_ROWS,
    Grid,
    extent,
    find_header,
    find_named_header,
    find_text_column,
    listed,
)
from tonedown.files.table import FileError, Row, Table, as_text, keyed

MAX_UNPACKED_BYTES = 2 * 1024**3

# openpyxl warns about each style and extension that it skips, and only values are read here.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


def read(stream: BinaryIO, column: str | None, sheet: str | None) -> Table:
    book = _open(stream, computed=False)
    name = _choose_sheet(book, column, sheet)
    sample = _sample(book, name)
    position = find_header(sample, column)

    # The size that a sheet declares is often wrong, so it is measured.
    height, width, has_formulas = 0, 0, False
    for cells in _cells(book, name):
        texts = [as_text(cell) for cell in cells]
        height += 1
        if height > position:
            width = max(width, extent(texts))
        has_formulas = has_formulas or any(text.startswith("=") for text in texts)

    columns = keyed([*sample[position], *[""] * width][:width])
    text_column = find_text_column(columns, column)
    grid = _cells(book, name)
    if has_formulas:
        grid = map(_computed_or_written, _cells(_open(stream, computed=True), name), grid)
    number = 0

    def rows() -> Iterator[Row]:
        nonlocal number
        for number, cells in islice(enumerate(grid, 1), position + 1, None):
            if any(as_text(cell).strip() for cell in cells):
                yield Row.of(number, dict(zip_longest(columns, cells[:width])), text_column)

    return Table(
        "xlsx",
        columns,
        text_column,
        rows(),
        lambda: number / height,
        rows_above_header=position,
        byte_order_mark=True,  # Excel reads a CSV as UTF-8 only when it has one.
    )


def _choose_sheet(book: Workbook, column: str | None, wanted: str | None) -> str:
    if wanted is not None:
        names = [sheet.title for sheet in book.worksheets]
        if wanted not in names:
            raise FileError(f"No sheet is named {wanted!r}. The sheets are {listed(names)}.")
        return wanted
    visible = [sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible"]
    samples = {name: _sample(book, name) for name in visible}
    filled = [name for name in visible if any(map(extent, samples[name]))]
    choices = [n for n in filled if find_named_header(samples[n], column) is not None] or filled
    if not choices:
        raise FileError("The file is empty.")
    if len(choices) > 1:
        raise FileError(f"The texts could be on {listed(choices)}. Choose one with --sheet.")
    return choices[0]


def _open(stream: BinaryIO, computed: bool) -> Workbook:
    with _naming_damage():
        if sum(part.file_size for part in ZipFile(stream).infolist()) > MAX_UNPACKED_BYTES:
            raise FileError("The workbook unpacks to over 2 GB. Save it as CSV.")
        return load_workbook(stream, read_only=True, data_only=computed, keep_links=False)


def _sample(book: Workbook, name: str) -> Grid:
    return [[as_text(cell) for cell in row] for row in islice(_cells(book, name), SAMPLE_ROWS)]


def _cells(book: Workbook, name: str) -> Iterator[list[Any]]:
    sheet: Any = book[name]
    sheet.reset_dimensions()
    with _naming_damage():
        for row in sheet.iter_rows(values_only=True):
            # An array formula is an object that holds its source as `text`.
            cells = (getattr(cell, "text", cell) for cell in row)
            yield [unescape(cell) if isinstance(cell, str) else cell for cell in cells]


def _computed_or_written(computed: list[Any], written: list[Any]) -> list[Any]:
    """Scripts save a post such as "=D nice" as a formula, which then has no computed value."""
    return [b if a is None else a for a, b in zip_longest(computed, written)]


@contextmanager
def _naming_damage() -> Iterator[None]:
    try:
        yield
    except FileError:
        raise
    except Exception as error:  # openpyxl passes on whatever its ZIP and XML parsers raise.
        raise FileError(
            "The file is not a readable .xlsx workbook. It may be damaged, locked with a "
            "password, or in another format: save it again as .xlsx."
        ) from error
