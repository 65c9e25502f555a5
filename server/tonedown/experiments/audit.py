"""The log of who changed what."""

import getpass
from collections.abc import Sequence
from contextlib import suppress

from sqlalchemy import select
from sqlalchemy.orm import Session

from tonedown.experiments.tables import AuditEntry


def log(session: Session, actor: str, action: str) -> None:
    """Call it in the transaction that makes the change, so that both happen or neither."""
    session.add(AuditEntry(actor=actor, action=action))


def command_line_actor() -> str:
    with suppress(KeyError, OSError):  # a container's user often has no name
        return f"{getpass.getuser()} (command line)"
    return "(command line)"


def latest(session: Session, count: int, before: int | None = None) -> Sequence[AuditEntry]:
    query = select(AuditEntry).order_by(AuditEntry.id.desc()).limit(count)
    return session.scalars(query if before is None else query.where(AuditEntry.id < before)).all()
