"""Tonedown finds attacks on people and groups in a text, and suggests milder words.

The models load on first use. Importing this package loads no numerical or web library.
"""

from collections.abc import Iterable
from threading import Lock
from typing import TYPE_CHECKING

from tonedown.arguments import WORKERS, checked_text, checked_threshold
from tonedown.result import Result
from tonedown_models.results import DEFAULT_THRESHOLD, Edit, Scores, Span, Suggestion

if TYPE_CHECKING:
    from tonedown_models.engine import Engine

__all__ = ["Edit", "Result", "Scores", "Span", "Suggestion", "check", "check_many"]

_engine: "Engine | None" = None
_loading = Lock()


def check(
    text: str,
    *,
    parent: str | None = None,
    rewrite: bool = False,
    threshold: float = DEFAULT_THRESHOLD,
) -> Result:
    """The verdict on one text. `parent` is the post that it replies to."""
    checked_text(text, "text")
    if parent is not None:
        checked_text(parent, "parent")
    threshold = checked_threshold(threshold)
    verdict = _shared_engine().check(text, parent=parent, rewrite=rewrite, threshold=threshold)
    return Result.of(text, verdict)


def check_many(
    texts: Iterable[str], *, rewrite: bool = False, threshold: float = DEFAULT_THRESHOLD
) -> list[Result]:
    """The verdicts that `check` gives one by one, in order, computed on several cores."""
    if isinstance(texts, str):
        raise TypeError("texts must be several texts. For one, call tonedown.check.")
    batch = [checked_text(text, f"texts[{index}]") for index, text in enumerate(texts)]
    threshold = checked_threshold(threshold)
    workers = WORKERS if len(batch) > 1 else 1
    verdicts = _shared_engine().check_many(
        batch, rewrite=rewrite, threshold=threshold, workers=workers
    )
    return list(map(Result.of, batch, verdicts))


def _shared_engine() -> "Engine":
    global _engine
    with _loading:
        if _engine is None:
            from tonedown_models.engine import Engine

            _engine = Engine()
        return _engine
