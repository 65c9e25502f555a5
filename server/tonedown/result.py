"""The result of the Python calls: the models' result, able to show itself."""

from dataclasses import asdict, astuple, fields
from typing import Any, Self

from tonedown.display.notebook import to_html
from tonedown_models import results


class Result(results.Result):
    """The verdict on one text. Unless `status` is `checked`, the verdict's fields are None."""

    # Kept for display only, so it is no field. A copy or a pickle leaves it behind.
    _text: str | None = None

    @classmethod
    def of(cls, text: str, verdict: results.Result) -> Self:
        result = cls(*(getattr(verdict, field.name) for field in fields(verdict)))
        object.__setattr__(result, "_text", text)
        return result

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON data."""
        return asdict(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, results.Result) and astuple(self) == astuple(other)

    def _repr_html_(self) -> str | None:
        return None if self._text is None else to_html(self._text, self)
