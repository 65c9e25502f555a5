"""How the generator is asked to fill gaps, in training and in use."""

import re

from tonedown_models.results import Edit, apply_edits
from tonedown_models.text.windows import Range

MAX_GAPS = 4
_GAP = re.compile(r"<extra_id_\d+>")


def _gap(number: int) -> str:
    return f"<extra_id_{number}>"


def prompt(text: str, gaps: list[Range], intensity: float) -> str:
    """The rating, the words to replace, and the text with T5's own gap markers in their place."""
    removed = " | ".join(text[start:end] for start, end in gaps).lower()
    holed = apply_edits(text, [Edit(*gap, f" {_gap(n)} ") for n, gap in enumerate(gaps)])
    return " ".join(f"soften {round(intensity)}: {removed} text: {holed}".split())


def answer(fillings: list[str]) -> str:
    return " ".join(f"{_gap(n)} {filling}".strip() for n, filling in enumerate(fillings))


def fillings(output: str) -> list[str]:
    return [filling.strip() for filling in _GAP.split(output)[1:]]
