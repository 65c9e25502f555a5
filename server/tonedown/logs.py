"""Logs that cannot hold a draft or a key."""

import logging
import re
import time
import traceback
from types import TracebackType
from typing import Any

from tonedown_models.manifest import WeightsError

_QUERY_OR_KEY = re.compile(r"\?\S+|td_(?:sk|ss)_\S+")
_QUOTED_REQUEST = re.compile(r"(Invalid request from \S+) .*", re.DOTALL)


class PrivateFormatter(logging.Formatter):
    """Shows where an exception came from but not its message, which may quote a draft."""

    def formatException(self, ei: Any) -> str:
        return _describe(ei[1], ei[2])

    def formatMessage(self, record: logging.LogRecord) -> str:
        line = _QUOTED_REQUEST.sub(r"\1", super().formatMessage(record))
        return _QUERY_OR_KEY.sub("[removed]", line)


def _describe(error: BaseException | None, frames: TracebackType | None) -> str:
    own = "".join(traceback.format_tb(frames)) + type(error).__qualname__
    if isinstance(error, WeightsError):
        own += f": {error}"
    cause = error and error.__cause__
    return f"{_describe(cause, cause.__traceback__)}\nwhich led to\n{own}" if cause else own


def private_handler() -> logging.Handler:
    handler = logging.StreamHandler()
    handler.setFormatter(PrivateFormatter("%(asctime)s %(levelname)s [%(process)d] %(message)s"))
    return handler


def configure_logging() -> None:
    logging.basicConfig(level=logging.WARNING, handlers=[private_handler()], force=True)
    # When a log's disk is full, logging would otherwise print the whole unformatted record.
    logging.raiseExceptions = False


class Outage:
    """Reports a lasting problem twice a minute, however many requests meet it."""

    def __init__(self, logger: logging.Logger) -> None:
        self._logger = logger
        self._quiet_until = 0.0

    def report(self, problem: str) -> None:
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + 30
            self._logger.error(problem)
