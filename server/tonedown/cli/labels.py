"""Reads a community's file of posts with a yes or no beside each."""

from pathlib import Path
from typing import Any

import click

from tonedown.files import FileError, as_text, find_column, open_table

_USUAL_NAMES = ("label", "flagged", "flag", "toxic", "abusive", "hateful", "hate", "decision")
_YES = ("1", "1.0", "1,0", "true", "yes", "y", "toxic", "hate", "hateful", "abusive", "remove")
_NO = ("0", "0.0", "0,0", "false", "no", "n", "ok", "normal", "neutral", "harmless", "keep")


def read_labelled(file: Path, label: str | None, **reading: Any) -> list[tuple[str, bool]]:
    """Each post with whether to flag it. Rows without a text or a label are counted and skipped."""
    rows, skipped = [], 0
    try:
        with open_table(file, **reading) as table:
            column = find_column(table.columns, *([label] if label else _USUAL_NAMES))
            if column is None:
                choices = ", ".join(map(str, table.columns))
                raise click.ClickException(f"Name the label column with --label: {choices}.")
            for row in table.rows:
                value = as_text(row.values.get(column)).strip().lower()
                if row.error or not value:
                    skipped += 1
                elif value in _YES + _NO:
                    rows.append((row.text, value in _YES))
                else:
                    raise click.ClickException(
                        f"Row {row.number} has the label {value[:40]!r}. "
                        "Use 1 or yes for a post to flag, and 0 or no for one to leave alone."
                    )
    except FileError as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"Read {len(rows)} posts; skipped {skipped} without a text or a label.", err=True)
    return rows
