"""Native threads for work that would stall gevent's event loop."""

import threading
from collections.abc import Callable
from functools import cached_property
from typing import ParamSpec, TypeVar, cast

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
        # gevent would report an exception that left the thread as a failure of its own.
        outcome = self._pool.spawn(lambda: attempt(work, *args, **kwargs)).get()
        if isinstance(outcome, Exception):
            raise outcome
        return cast(T, outcome)


def attempt(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T | Exception:
    try:
        return work(*args, **kwargs)
    except Exception as error:
        return error


off_loop = NativeThreads(4).run
