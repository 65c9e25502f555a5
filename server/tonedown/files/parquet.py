"""Reads Parquet, a batch of rows at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from tonedown.files.columns import find_text_column
from tonedown.files.table import FileError, Row, Table, keyed

_BATCH_ROWS = 1024
# Without a buffer size, Arrow reads a whole row group at once.
_BUFFER_BYTES = 1 << 20


def read(stream: BinaryIO, column: str | None) -> Table:
    with _naming_damage():
        file = pq.ParquetFile(stream, buffer_size=_BUFFER_BYTES, pre_buffer=False)
    columns = keyed(file.schema_arrow.names)
    text_column = find_text_column(columns, column)
    number = 0

    def rows() -> Iterator[Row]:
        nonlocal number
        with _naming_damage():
            for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
                arrays = zip(columns, batch.columns, strict=True)
                cells = [_to_python(array, key == text_column) for key, array in arrays]
                for values in zip(*cells, strict=True):
                    number += 1
                    yield Row.of(number, dict(zip(columns, values, strict=True)), text_column)

    return Table(
        "parquet",
        columns,
        text_column,
        rows(),
        lambda: number / max(file.metadata.num_rows, 1),
        arrow_schema=file.schema_arrow,
    )


def travels_as(kind: Any) -> Any:
    """The Arrow type in which a column passes through Python, which has no nanoseconds."""
    if getattr(kind, "unit", None) != "ns":
        return kind
    return pa.string() if pa.types.is_timestamp(kind) else pa.int64()


def _to_python(array: Any, is_text: bool) -> list[Any]:
    # Older writers store text without marking it as such.
    kind = pa.string() if is_text and pa.types.is_binary(array.type) else travels_as(array.type)
    cells: list[Any] = array.cast(kind).to_pylist()
    return cells


@contextmanager
def _naming_damage() -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise FileError(f"The file is not readable Parquet: {error}") from error
