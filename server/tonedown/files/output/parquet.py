"""Writes Parquet. Columns from Parquet keep their types, and all others are text."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from tonedown.files.checking import CheckedRow
from tonedown.files.output.cells import RESULT_COLUMNS, cells, headings
from tonedown.files.parquet import travels_as
from tonedown.files.table import Table, as_text

_ROW_GROUP = 8192
_ARROW_TYPES = {str: pa.string(), bool: pa.bool_(), float: pa.float64()}


def write(stream: BinaryIO, table: Table, rows: Iterable[CheckedRow]) -> None:
    source = table.arrow_schema
    kinds = [*source.types] if source else [pa.string()] * len(table.columns)
    kinds += [_ARROW_TYPES[kind] for kind in RESULT_COLUMNS.values()]
    fields = list(zip(map(_utf8, headings(table.columns)), kinds, strict=True))
    schema = pa.schema(fields, metadata=source.metadata if source else None)
    flat = (cells(table, checked) for checked in rows)
    with pq.ParquetWriter(stream, schema) as writer:
        while group := list(islice(flat, _ROW_GROUP)):
            arrays = list(map(_to_arrow, zip(*group, strict=True), kinds))
            writer.write_table(pa.Table.from_arrays(arrays, schema=schema))


def _to_arrow(column: Sequence[Any], kind: Any) -> Any:
    if kind == pa.string():
        column = [None if cell is None else _utf8(cell) for cell in column]
    return pa.array(column, travels_as(kind)).cast(kind)


def _utf8(cell: object) -> bytes:
    return as_text(cell).encode(errors="backslashreplace")
