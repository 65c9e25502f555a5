"""Checks a stream of rows in order and in flat memory."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from tonedown.files.table import Row, RowError
from tonedown_models.results import MAX_CHARACTERS, Result

_BATCH_ROWS = 128
_BATCH_CHARACTERS = 200_000
_TOO_LONG = RowError("too_long", f"The text has more than {MAX_CHARACTERS:,} characters.")

CheckMany = Callable[[list[str]], list[Result]]


@dataclass(frozen=True, slots=True)
class CheckedRow:
    """A row with its verdict, or with the reason why it has none."""

    row: Row
    result: Result | None

    @property
    def error(self) -> RowError | None:
        return _TOO_LONG if self.result and self.result.status == "too_long" else self.row.error


def check_rows(rows: Iterable[Row], check_many: CheckMany) -> Iterator[CheckedRow]:
    for batch in _batches(rows):
        results = iter(check_many([row.text for row in batch if not row.error]))
        for row in batch:
            yield CheckedRow(row, None if row.error else next(results))


def _batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    batch: list[Row] = []
    characters = 0
    for row in rows:
        batch.append(row)
        characters += len(row.text)
        if len(batch) == _BATCH_ROWS or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
