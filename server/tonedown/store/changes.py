"""News between processes, through the database that they already share.

An announcement commits with the change that it describes, so it cannot be lost or come early,
and it reaches other workers and other servers alike, from a command as well as from the console.
"""

import logging
import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from tonedown.errors import Refusal
from tonedown.store.database import Store
from tonedown.store.tables import Change, Installation

POLL_SECONDS = 0.2
KEPT = 1000

Subscriber = Callable[[str | None], None]
logger = logging.getLogger(__name__)


def announce(session: Session, topic: str, subject: str | None = None) -> None:
    """Tells every worker, once `session` commits. No `subject` means all of the topic."""
    # The row's lock makes numbers commit in order; a sequence would let a reader skip one.
    number = session.execute(
        update(Installation)
        .values(last_change=Installation.last_change + 1)
        .returning(Installation.last_change)
    ).scalar_one()
    session.add(Change(number=number, topic=topic, subject=subject))
    session.execute(delete(Change).where(Change.number <= number - KEPT))


class Changes:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._subscribers: dict[str, list[Subscriber]] = defaultdict(list)
        self._polling = threading.RLock()
        with store.read() as session:
            self._seen = session.execute(select(Installation.last_change)).scalar_one()

    def subscribe(self, topic: str, subscriber: Subscriber) -> None:
        """Subscribers run in the order in which they came, and may hear of a change twice."""
        self._subscribers[topic].append(subscriber)

    def poll(self) -> None:
        with self._polling:
            with self._store.read() as session:
                rows = session.execute(
                    select(Change.number, Change.topic, Change.subject)
                    .where(Change.number > self._seen)
                    .order_by(Change.number)
                ).all()
            if not rows:
                return
            missed_some = rows[0].number > self._seen + 1
            everything = [(topic, None) for topic in self._subscribers]
            news = everything if missed_some else [(row.topic, row.subject) for row in rows]
            for topic, subject in dict.fromkeys(news):
                for subscriber in self._subscribers[topic]:
                    subscriber(subject)
            self._seen = rows[-1].number

    def watch(self, stopped: threading.Event) -> None:
        while not stopped.wait(POLL_SECONDS):
            try:
                with suppress(Refusal):  # The store has logged it, and the next poll tries again.
                    self.poll()
            except Exception:
                logger.exception("Could not apply a change")
