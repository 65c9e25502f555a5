"""Writes Excel workbooks, in which text is always stored as text."""

import math
import re
from collections.abc import Iterable
from datetime import date, time, timedelta
from typing import Any, BinaryIO

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell

from tonedown.files.checking import CheckedRow
from tonedown.files.output.cells import cells, headings
from tonedown.files.table import FileError, Table, as_text

MAX_ROWS = 1_048_576
MAX_CELL_CHARACTERS = 32_767
_LARGEST_EXACT_NUMBER = 10**15  # Excel keeps 15 digits, and would round a post's id.
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_CUT = f"A cell is cut to Excel's {MAX_CELL_CHARACTERS:,} characters in this file."


def write(stream: BinaryIO, table: Table, rows: Iterable[CheckedRow]) -> None:
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Results")
    sheet.freeze_panes = "A2"
    try:
        _append(sheet, [_storable(heading) for heading in headings(table.columns.values())])
        for number, checked in enumerate(rows, 2):
            if number > MAX_ROWS:
                raise FileError(f"A sheet holds {MAX_ROWS:,} rows. Write .csv or .parquet.")
            values = [_storable(cell) for cell in cells(table, checked)]
            if any(isinstance(v, str) and len(v) > MAX_CELL_CHARACTERS for v in values):
                values[-1] = f"{values[-1] or ''} {_CUT}".strip()
            _append(sheet, values)
    except BaseException:
        sheet.close()  # Left open, its half-written XML raises again when it is collected.
        raise
    book.save(stream)


def _storable(cell: Any) -> Any:
    if cell is None:
        return None
    if isinstance(cell, int) and abs(cell) < _LARGEST_EXACT_NUMBER:
        return cell
    if isinstance(cell, float) and math.isfinite(cell):
        return cell
    if isinstance(cell, date | time | timedelta) and not getattr(cell, "tzinfo", None):
        return cell
    return _NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", as_text(cell))


def _append(sheet: Any, values: list[Any]) -> None:
    row = [WriteOnlyCell(sheet, value) for value in values]
    for cell in row:
        if isinstance(cell.value, str):
            cell.data_type = "s"  # openpyxl takes a text that starts with = for a formula.
    sheet.append(row)
