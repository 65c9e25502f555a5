"""Requests and responses. Like Google's, they take camelCase or snake_case, and null as absent."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

_MAX_NAMES = 100


class Message(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: object) -> object:
        if isinstance(data, dict):
            return {name: value for name, value in data.items() if value is not None}
        return {} if data is None else data

    def payload(self) -> dict[str, Any]:
        """The message as Google sends it, with empty fields left out."""
        return self.model_dump(by_alias=True, exclude_defaults=True)


class TextEntry(Message):
    text: str = ""
    type: Literal["TEXT_TYPE_UNSPECIFIED", "PLAIN_TEXT", "HTML"] = "PLAIN_TEXT"


class AttributeParameters(Message):
    score_type: Literal["SCORE_TYPE_UNSPECIFIED", "PROBABILITY"] = "PROBABILITY"
    score_threshold: float = Field(0, allow_inf_nan=False)


class Score(Message):
    value: float
    type: Literal["PROBABILITY"]


class SpanScore(Message):
    begin: int
    end: int
    score: Score


class AttributeScores(Message):
    span_scores: list[SpanScore] = []
    summary_score: Score | None = None


class CommentRequest(Message):
    comment: TextEntry = TextEntry()
    languages: list[str] = Field([], max_length=_MAX_NAMES)
    client_token: str = ""


class AnalyzeCommentRequest(CommentRequest):
    requested_attributes: dict[str, AttributeParameters] = Field({}, max_length=_MAX_NAMES)
    span_annotations: bool = False
    drop_unsupported_attributes: bool = False


class AnalyzeCommentResponse(Message):
    attribute_scores: dict[str, AttributeScores]
    languages: list[str] = []
    detected_languages: list[str] = []
    client_token: str = ""


class SuggestCommentScoreRequest(CommentRequest):
    # Any name passes: Coral reports decisions as APPROVED and DELETED.
    attribute_scores: dict[str, Any] = {}


class SuggestCommentScoreResponse(Message):
    requested_languages: list[str] = []
    client_token: str = ""
