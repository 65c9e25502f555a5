"""Native threads for work that would stall gevent's event loop."""

import threading
from collections.abc import Callable
from functools import cached_property
from typing import ParamSpec, TypeVar

from gevent import monkey
from gevent.threadpool import ThreadPool

P = ParamSpec("P")
T = TypeVar("T")

_LOOP_THREAD = threading.get_native_id()


class NativeThreads:
    """A pool of its own, so that one kind of stalled work cannot take another's threads."""

    def __init__(self, size: int) -> None:
        self._size = size

    @cached_property
    def _pool(self) -> ThreadPool:
        return ThreadPool(self._size)

    def run(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Blocks only the calling greenlet. Without an event loop, it is a plain call."""
        if not monkey.is_module_patched("threading") or threading.get_native_id() != _LOOP_THREAD:
            return work(*args, **kwargs)

        # gevent would print an exception that left the thread, and its message may quote a draft.
        def attempt() -> T | _Failure:
            try:
                return work(*args, **kwargs)
            except Exception as error:
                return _Failure(error)

        outcome = self._pool.spawn(attempt).get()
        if isinstance(outcome, _Failure):
            raise outcome.error
        return outcome


class _Failure:
    def __init__(self, error: Exception) -> None:
        self.error = error


off_loop = NativeThreads(4).run
