"""Writes JSON Lines, CSV and TSV."""

import codecs
import csv
import json
import re
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any, BinaryIO

from tonedown.files.checking import CheckedRow
from tonedown.files.output.cells import cells, headings, out_of_the_way
from tonedown.files.table import Table, as_text

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
_NUMBER = re.compile(r"\s*[+-]?\d+(?:[.,]\d+)*(?:[eE][+-]?\d+)?%?\s*")


def write_json_lines(stream: BinaryIO, table: Table, rows: Iterable[CheckedRow]) -> None:
    text = _encoded(stream)
    for checked in rows:
        values = checked.row.values
        record = {out_of_the_way(key, ["result"], values): values[key] for key in values}
        record["result"] = asdict(checked.result) if checked.result else {}
        if checked.error:
            record["result"]["error"] = asdict(checked.error)
        text.write(json_line(record))


def write_csv(stream: BinaryIO, table: Table, rows: Iterable[CheckedRow]) -> None:
    own = table.delimiter if table.format == "csv" else None
    _write_delimited(stream, table, rows, own or ",")


def write_tsv(stream: BinaryIO, table: Table, rows: Iterable[CheckedRow]) -> None:
    _write_delimited(stream, table, rows, "\t")


def json_line(value: Any) -> str:
    """One line of strict JSON, in which NaN and the infinities are null."""
    try:
        line = json.dumps(value, ensure_ascii=False, default=as_text, allow_nan=False)
    except ValueError:
        finite = json.loads(json.dumps(value, default=as_text), parse_constant=lambda _: None)
        line = json.dumps(finite, ensure_ascii=False)
    # Some readers end a line at these.
    return re.sub("[\x85\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", line) + "\n"


def inert(cell: str) -> str:
    """The cell, with an apostrophe before it if a spreadsheet would run it as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def _write_delimited(
    stream: BinaryIO, table: Table, rows: Iterable[CheckedRow], delimiter: str
) -> None:
    if table.byte_order_mark:
        stream.write(codecs.BOM_UTF8)
    writer = csv.writer(_encoded(stream), delimiter=delimiter)
    writer.writerow(map(inert, headings(table.columns.values())))
    writer.writerows([inert(as_text(cell)) for cell in cells(table, row)] for row in rows)


def _encoded(stream: BinaryIO) -> codecs.StreamWriter:
    # Half an emoji, as truncated exports have, becomes its JSON escape again.
    return codecs.getwriter("utf-8")(stream, "backslashreplace")
