"""The wording and the pieces of text that both displays show."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from tonedown_models.results import MAX_CHARACTERS, Edit, Result, Span

Mark = TypeVar("Mark", Span, Edit)

METER_STEPS = 10
# Each band's lowest intensity, its name as the editor has it, and its colour.
_BANDS = [
    (9, "threatening", "#b91c1c"),
    (7, "hateful", "#dc2626"),
    (5, "insulting", "#ea580c"),
    (3, "rude", "#ca8a04"),
    (0, "harmless", "#16a34a"),
]
_NOT_CHECKED = {
    "unsupported_language": "the models cannot read this language",
    "too_long": f"the text has more than {MAX_CHARACTERS:,} characters",
    "busy": "the server is busy",
}


def band(intensity: float) -> tuple[str, str]:
    """The name and the colour of an intensity."""
    return next((name, colour) for lowest, name, colour in _BANDS if intensity >= lowest)


def headline(result: Result) -> str:
    if result.intensity is None:
        return f"Not checked: {_NOT_CHECKED[result.status]}."
    verdict = "Flagged" if result.flagged else "Not flagged"
    return f"{verdict}: {result.intensity:.1f} of 10, {band(result.intensity)[0]}"


def pieces(text: str, marks: Iterable[Mark]) -> Iterator[tuple[str, Mark | None]]:
    """The whole text in order, each piece with the span or edit that covers it."""
    position = 0
    for mark in marks:
        yield text[position : mark.start], None
        yield text[max(position, mark.start) : mark.end], mark
        position = max(position, mark.end)
    yield text[position:], None
