"""Keys, invites and paired writers. Secrets are stored only as hashes."""

from datetime import datetime

from sqlalchemy import ForeignKey, String
from sqlalchemy.orm import Mapped, mapped_column

from tonedown.errors import Refusal
from tonedown.store import Store
from tonedown.store.changes import announce
from tonedown.store.tables import Base, now

ACCESS = "access"
"""The topic on which revocations are announced."""


class Key(Base):
    __tablename__ = "keys"

    id: Mapped[str] = mapped_column(String(32), primary_key=True)
    name: Mapped[str] = mapped_column(String(100))
    token_hash: Mapped[str] = mapped_column(String(64), unique=True)
    origin: Mapped[str | None] = mapped_column(String(300))
    """The one site on which a publishable key works. A secret key has none."""
    created_at: Mapped[datetime] = mapped_column(default=now)
    revoked_at: Mapped[datetime | None]


class Invite(Base):
    __tablename__ = "invites"

    id: Mapped[str] = mapped_column(String(32), primary_key=True)
    name: Mapped[str] = mapped_column(String(100))
    code_hash: Mapped[str] = mapped_column(String(64), unique=True)
    starts: Mapped[bool]
    """Printed by `tonedown serve`, so its holder may set up the first operator."""
    uses: Mapped[int]
    used: Mapped[int] = mapped_column(default=0)
    created_at: Mapped[datetime] = mapped_column(default=now)
    expires_at: Mapped[datetime]
    revoked_at: Mapped[datetime | None]


class PairingCode(Base):
    __tablename__ = "pairing_codes"

    code_hash: Mapped[str] = mapped_column(String(64), primary_key=True)
    invite_id: Mapped[str] = mapped_column(ForeignKey("invites.id"))
    expires_at: Mapped[datetime]


class PairedWriter(Base):
    __tablename__ = "paired_writers"

    id: Mapped[str] = mapped_column(String(32), primary_key=True)
    invite_id: Mapped[str] = mapped_column(ForeignKey("invites.id"))
    created_at: Mapped[datetime] = mapped_column(default=now)
    revoked_at: Mapped[datetime | None] = mapped_column(index=True)


REVOCABLE = (Key, Invite, PairedWriter)


def revoke(store: Store, id: str) -> None:
    """Revokes the key, invite or writer with this id; every worker then closes its sockets."""
    with store.write() as session:
        for table in REVOCABLE:
            row = session.get(table, id) if id.isalnum() else None
            if isinstance(row, REVOCABLE):
                row.revoked_at = row.revoked_at or now()
                announce(session, ACCESS, id)
                return
    raise Refusal("not_found", "No key, invite or writer has that id.")


def checked_name(name: str) -> str:
    name = name.strip()
    if not 0 < len(name) <= 100 or not name.isprintable():
        raise Refusal("invalid_request", "A name has 1 to 100 printable characters.")
    return name
