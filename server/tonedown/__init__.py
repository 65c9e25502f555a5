"""Tonedown finds attacks on people and groups in a text, and suggests milder words.

The models load on first use. Importing this package loads no numerical or web library.
"""

from collections.abc import Iterable
from threading import Lock
from typing import TYPE_CHECKING

from tonedown_models.results import DEFAULT_THRESHOLD, Edit, Result, Scores, Span, Suggestion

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
    return _shared_engine().check(text, parent=parent, rewrite=rewrite, threshold=threshold)


def check_many(
    texts: Iterable[str], *, rewrite: bool = False, threshold: float = DEFAULT_THRESHOLD
) -> list[Result]:
    """The same verdicts as `check` gives one by one, in order, and faster."""
    return _shared_engine().check_many(list(texts), rewrite=rewrite, threshold=threshold)


def _shared_engine() -> "Engine":
    global _engine
    with _loading:
        if _engine is None:
            from tonedown_models.engine import Engine

            _engine = Engine()
        return _engine
