"""A checked row as flat cells: the input's columns, then the verdict's."""

from collections.abc import Collection
from dataclasses import asdict, fields
from typing import Any

from tonedown.files.checking import CheckedRow
from tonedown.files.table import FileError, Table
from tonedown_models.results import Scores

RESULT_COLUMNS: dict[str, type] = {
    "result_status": str,
    "result_flagged": bool,
    "result_intensity": float,
    "result_language": str,
    **{f"result_{score.name}": float for score in fields(Scores)},
    "result_spans": str,
    "result_suggestion": str,
    "result_advice": str,
    "result_error": str,
}


def out_of_the_way(name: str, ours: Collection[str], theirs: Collection[str]) -> str:
    """An input column's name in the output, where the verdict's columns keep theirs."""
    if name not in ours:
        return name
    while name in ours or name in theirs:
        name = f"input_{name}"
    return name


def headings(names: Collection[str]) -> list[str]:
    return [*(out_of_the_way(name, RESULT_COLUMNS, names) for name in names), *RESULT_COLUMNS]


def cells(table: Table, checked: CheckedRow) -> list[Any]:
    values = checked.row.values
    if late := values.keys() - table.columns.keys():
        raise FileError(
            f"Row {checked.row.number} adds the key {min(late)!r} after the header was written. "
            "Read from a file instead of a pipe, or write JSON Lines."
        )
    verdict = _verdict(checked)
    return [
        *(values.get(key) for key in table.columns),
        *(verdict.get(name.removeprefix("result_")) for name in RESULT_COLUMNS),
    ]


def _verdict(checked: CheckedRow) -> dict[str, Any]:
    result = checked.result
    error = checked.error.message if checked.error else None
    if result is None:
        return {"status": "error", "error": error}
    return {
        "status": result.status,
        "flagged": result.flagged,
        "intensity": result.intensity,
        "language": result.language,
        **(asdict(result.scores) if result.scores else {}),
        "spans": " | ".join(f"{span.kind}: {span.text}" for span in result.spans) or None,
        "suggestion": result.suggestions[0].text if result.suggestions else None,
        "advice": result.advice,
        "error": error,
    }
