"""What the socket asks of experiments."""

from typing import Protocol

from tonedown.access import Writer
from tonedown.live.messages import Config, Draft
from tonedown_models.results import Result

__all__ = ["CONFIG", "Config", "Draft", "Nudges", "Writer"]

CONFIG = "config"
"""The topic to announce when a writer's config, or everyone's, may have changed."""


class Nudges(Protocol):
    """Called on the event loop. Any method may raise `Refusal`."""

    def config(self, writer: Writer) -> Config: ...

    def observe(self, writer: Writer, draft: Draft, result: Result) -> None:
        """Sees each checked draft of a writer who is being measured, unless it is private."""

    def record(self, writer: Writer, event: object) -> None:
        """Validates an `event` message, and returns once it is on disk."""

    def opt_out(self, writer: Writer, opted_out: bool) -> None: ...

    def forget(self, writer: Writer) -> None: ...


class NoExperiments:
    def config(self, writer: Writer) -> Config:
        return Config()

    def observe(self, writer: Writer, draft: Draft, result: Result) -> None: ...

    def record(self, writer: Writer, event: object) -> None: ...

    def opt_out(self, writer: Writer, opted_out: bool) -> None: ...

    def forget(self, writer: Writer) -> None: ...
