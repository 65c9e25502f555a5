"""What browsers and sites report. A post's text is scored and then dropped."""

from hashlib import sha256
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from tonedown.experiments.design import PostSource

EventType = Literal[
    "shown", "accepted", "dismissed", "edited", "abandoned", "posted", "switched_off"
]
Id = Annotated[str, StringConstraints(min_length=1, max_length=128)]


class Report(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    id: Id
    # How long ago it happened. Unlike a time of day, this needs no client's clock to be right.
    age_ms: float = 0
    text: str | None = Field(default=None, repr=False)
    parent: str | None = Field(default=None, repr=False)

    def happened_at(self, now: float) -> float:
        return now - max(self.age_ms, 0) / 1000


class Event(Report):
    """A writer's browser, on what they did."""

    type: EventType
    draft: Id | None = None
    field: str | None = None
    revision: int | None = None

    @model_validator(mode="after")
    def _only_posts_have_text(self) -> Self:
        if self.type != "posted" and (self.text, self.parent) != (None, None):
            raise ValueError("only a posted event may hold text")
        return self


class SitePost(Report):
    """A site's backend, on a post that it published."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    user: Annotated[str, StringConstraints(min_length=1, max_length=256)]
    text: str = Field(repr=False)


def record_id(source: PostSource, client_id: str) -> str:
    """The client's id, hashed: it could be a post's address, which we have no business keeping."""
    return sha256(f"{source}:{client_id}".encode(errors="surrogatepass")).hexdigest()[:32]
