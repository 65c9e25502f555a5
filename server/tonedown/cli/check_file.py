"""Runs a file through the models, with progress and a summary on standard error."""

import signal
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

from tonedown.files import FileError, Table, open_table
from tonedown.files.checking import CheckedRow, CheckMany, check_rows
from tonedown.files.output import replacing, write_json_lines, writer_for

_ERRORS_SHOWN = 5


def check_file(
    file: Path | None,
    output: Path | None,
    load_checker: Callable[[], CheckMany],
    reading: dict[str, Any],
) -> None:
    """None stands for standard input or output. The models load once the file proves readable."""
    if file and output and output.exists() and output.samefile(file):
        raise FileError("The output would replace the input. Give it another name.")
    write = writer_for(output) if output else write_json_lines
    # Being terminated then unwinds as Ctrl+C does, which removes the partial output.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    tally = _Tally()
    with (
        open_table(file or sys.stdin.buffer, **reading) as table,
        replacing(output) if output else nullcontext(sys.stdout.buffer) as stream,
        _progress(visible=bool(output) or not sys.stdout.isatty()) as progress,
    ):
        rows = check_rows(table.rows, load_checker())
        write(stream, table, _tracked(rows, table, tally, progress))
        stream.flush()
    click.echo(tally.summary(table), err=True)


class _Tally:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self._first_errors: list[str] = []

    def add(self, checked: CheckedRow) -> None:
        self.counts["rows"] += 1
        if checked.result and checked.result.status == "checked":
            self.counts["flagged"] += bool(checked.result.flagged)
            return
        self.counts["unchecked"] += 1
        if len(self._first_errors) < _ERRORS_SHOWN:
            reason = checked.error.message if checked.error else "Its language is not supported."
            self._first_errors.append(f"  Row {checked.row.number}: {reason}")

    def summary(self, table: Table) -> str:
        rows, flagged, unchecked = (self.counts[key] for key in ("rows", "flagged", "unchecked"))
        source = "lines" if table.format == "lines" else f"column {table.text_column!r}"
        lines = [f"Rows: {rows:,} ({source}). Flagged: {flagged:,}. Not checked: {unchecked:,}."]
        lines += self._first_errors
        if unchecked > _ERRORS_SHOWN:
            lines.append("  The output gives the reason for each of the others.")
        if table.rows_above_header:
            lines.append(f"Left out above the header: {table.rows_above_header} row(s).")
        return "\n".join(lines)


def _progress(visible: bool) -> Progress:
    console = Console(stderr=True)
    return Progress(
        "{task.fields[rows]:,} rows",
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
        disable=not (visible and console.is_terminal),
    )


def _tracked(
    rows: Iterable[CheckedRow], table: Table, tally: _Tally, progress: Progress
) -> Iterator[CheckedRow]:
    task = progress.add_task("", total=None if table.share_read() is None else 1, rows=0)
    for count, checked in enumerate(rows, 1):
        tally.add(checked)
        if count % 32 == 0:
            progress.update(task, completed=table.share_read(), rows=count)
        yield checked
