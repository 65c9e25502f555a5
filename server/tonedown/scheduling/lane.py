"""One native thread, which clients use a step at a time and in turn."""

import threading
from collections.abc import Callable
from typing import TypeVar

from tonedown.errors import Refusal
from tonedown.scheduling.fair_queue import FairQueue
from tonedown.threads import NativeThreads

T = TypeVar("T")

MAX_WAITING = 512
MAX_WAITING_FOR_A_CLIENT = 128


class Interest:
    """Whether a client still wants a piece of work."""

    def __init__(self) -> None:
        self.active = True
        self._waiter: threading.Event | None = None

    def end(self) -> None:
        self.active = False
        if self._waiter:
            self._waiter.set()

    def wait(self, event: threading.Event, seconds: float) -> None:
        """Waits for `event`, which the end of this interest also sets."""
        self._waiter = event
        if self.active:
            event.wait(seconds)
        self._waiter = None


def busy() -> Refusal:
    return Refusal("busy", "The server is past its capacity. Try again shortly.", retry_after=1)


class Lane:
    def __init__(self, patience: float, give_way: Callable[[], None]) -> None:
        """`give_way` runs before each step, and may wait or raise `busy`."""
        self._patience = patience
        self._give_way = give_way
        self._thread = NativeThreads(1)
        self._lock = threading.Lock()
        self._waiting: FairQueue[threading.Event] = FairQueue()
        self._taken = False

    def run(self, client: str, step: Callable[[], T], interest: Interest) -> T | None:
        """The step's result, or None if it was no longer wanted when its turn came."""
        if not self._take_turn(client, interest):
            return None
        try:
            if interest.active:
                self._give_way()
            return self._thread.run(step) if interest.active else None
        finally:
            self._pass_turn()

    def _take_turn(self, client: str, interest: Interest) -> bool:
        turn = threading.Event()
        with self._lock:
            if not self._taken:
                self._taken = True
                return True
            own = self._waiting.waiting(client)
            # A full lane still admits a newcomer's first step, so those who filled it bear it.
            if own >= MAX_WAITING_FOR_A_CLIENT or (own and len(self._waiting) >= MAX_WAITING):
                raise busy()
            self._waiting.add(client, turn)
        interest.wait(turn, self._patience)
        with self._lock:
            got_turn = not self._waiting.remove(client, turn)
        if interest.active and not got_turn:
            raise busy()
        return got_turn

    def _pass_turn(self) -> None:
        with self._lock:
            if self._waiting:
                self._waiting.pop().set()
            else:
                self._taken = False
