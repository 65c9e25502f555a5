"""Checks the short drafts of many clients together."""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from tonedown import metrics
from tonedown.errors import internal_error
from tonedown.scheduling.fair_queue import FairQueue
from tonedown.threads import NativeThreads
from tonedown_models.results import Result

BATCH_DRAFTS = 32
BATCH_CHARACTERS = 2000
SECOND_HELPING_CHARACTERS = 300
MAX_WAITING = 2048

logger = logging.getLogger(__name__)


@dataclass(eq=False, slots=True)
class Ticket:
    """One draft's place in the queue."""

    client: str
    text: str = field(repr=False)
    threshold: float
    since: float = field(default_factory=time.monotonic)
    done: threading.Event = field(default_factory=threading.Event)
    result: Result | None = None
    failed: bool = False

    def finish(self, result: Result | None) -> None:
        self.result = result
        self.done.set()

    def wait(self) -> Result | None:
        """The verdict, or None if the ticket was withdrawn."""
        self.done.wait()
        if self.failed:
            raise internal_error()
        return self.result


class Batcher:
    """Never waits to fill a batch: a batch is whatever arrived during the one before."""

    def __init__(self, check: Callable[[list[str], float], list[Result]], patience: float) -> None:
        self._check = check
        self._patience = patience
        self._thread = NativeThreads(1)
        self._lock = threading.Lock()
        self._waiting: FairQueue[Ticket] = FairQueue()
        self.idle = threading.Event()
        self.idle.set()

    def submit(self, ticket: Ticket, replacing: Ticket | None = None) -> None:
        """A replacement keeps its client's place, so that steady typing is never starved."""
        with self._lock:
            self._waiting.add(ticket.client, ticket)
            if replacing and self._withdraw(replacing):
                ticket.since = replacing.since
            elif len(self._waiting) > MAX_WAITING and self._waiting.waiting(ticket.client) > 1:
                self._withdraw(ticket, Result.unchecked("busy"))
            if self.idle.is_set():
                self.idle.clear()
                threading.Thread(target=self._work, daemon=True).start()

    def withdraw(self, ticket: Ticket) -> None:
        with self._lock:
            self._withdraw(ticket)

    def _withdraw(self, ticket: Ticket, result: Result | None = None) -> bool:
        waiting = self._waiting.remove(ticket.client, ticket)
        if waiting:
            ticket.finish(result)
        return waiting

    def _work(self) -> None:
        while batch := self._next_batch():
            metrics.BATCH_SIZE.observe(len(batch))
            by_threshold = defaultdict(list)
            for ticket in batch:
                by_threshold[ticket.threshold].append(ticket)
            for tickets in by_threshold.values():
                self._answer(tickets)

    def _next_batch(self) -> list[Ticket]:
        batch: list[Ticket] = []
        characters = 0
        with self._lock:
            clients = self._waiting.clients
            while self._waiting and len(batch) < BATCH_DRAFTS:
                # Others wait for this batch to end, so one client's flood may not make it long.
                room = BATCH_CHARACTERS if len(batch) < clients else SECOND_HELPING_CHARACTERS
                if characters >= room:
                    break
                ticket = self._waiting.pop()
                if time.monotonic() - ticket.since > self._patience:
                    ticket.finish(Result.unchecked("busy"))
                else:
                    batch.append(ticket)
                    characters += len(ticket.text)
            metrics.DRAFTS_WAITING.set(len(self._waiting))
            if not batch:
                self.idle.set()
        return batch

    def _answer(self, tickets: list[Ticket]) -> None:
        texts = [ticket.text for ticket in tickets]
        try:
            results = self._thread.run(self._check, texts, tickets[0].threshold)
        except Exception:
            if len(tickets) == 1:
                logger.exception("Could not check a draft")
                tickets[0].failed = True
                tickets[0].finish(None)
                return
            # One client's draft must not fail the others that shared its batch.
            for ticket in tickets:
                self._answer([ticket])
        else:
            for ticket, result in zip(tickets, results, strict=True):
                ticket.finish(result)
