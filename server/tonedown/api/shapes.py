"""The bodies of `/v1/check`. They validate requests, and generate the OpenAPI document."""

from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict, Field

from tonedown.arguments import MAX_THRESHOLD, MIN_THRESHOLD
from tonedown_models.results import DEFAULT_THRESHOLD, MAX_CHARACTERS, Result

MAX_BATCH = 500


class _Options(BaseModel):
    # A misspelt option would otherwise be a silently different verdict.
    model_config = ConfigDict(extra="forbid", strict=True)

    rewrite: bool = Field(False, description="Add milder rewrites, or advice, to a flagged text.")
    threshold: float = Field(
        DEFAULT_THRESHOLD,
        ge=MIN_THRESHOLD,
        le=MAX_THRESHOLD,
        description="The lowest intensity that is flagged.",
    )


class CheckRequest(_Options):
    """One text."""

    text: str = Field(
        description=f"Past {MAX_CHARACTERS:,} characters, the result's status is `too_long`.",
        examples=["Listen you idiot, the train leaves at 14:05."],
    )
    parent: str | None = Field(None, description="The post that the text replies to.")


class BatchRequest(_Options):
    """Several texts."""

    texts: list[str] = Field(max_length=MAX_BATCH)


@dataclass(frozen=True)
class BatchResult:
    """One result for each text, in order."""

    results: list[Result]


@dataclass(frozen=True)
class Error:
    """`code` is stable, and `message` is for people."""

    code: str
    message: str


@dataclass(frozen=True)
class ErrorResponse:
    """Every refusal has this shape."""

    error: Error
