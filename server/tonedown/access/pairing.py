"""Single-use codes that turn an invite into an extension's own identity."""

from datetime import timedelta

from sqlalchemy import delete, select, update

from tonedown.access.secrets import digest, new_id, new_secret
from tonedown.access.tables import Invite, PairedWriter, PairingCode, revoke
from tonedown.access.writers import Writer
from tonedown.errors import Refusal
from tonedown.store import Store
from tonedown.store.tables import now

CODE_LIFETIME = timedelta(minutes=5)
_USED_UP = "This invite has been used up or revoked. Ask for a new one."


class Pairing:
    def __init__(self, store: Store) -> None:
        self._store = store

    def offer(self, invite: Invite, lifetime: timedelta = CODE_LIFETIME) -> str:
        if invite.used >= invite.uses:
            raise Refusal("unauthorized", _USED_UP)
        code = new_secret()
        with self._store.write() as session:
            session.execute(delete(PairingCode).where(PairingCode.expires_at < now()))
            session.add(
                PairingCode(
                    code_hash=digest(code), invite_id=invite.id, expires_at=now() + lifetime
                )
            )
        return code

    def redeem(self, code: str) -> Writer:
        """Each check is part of the statement that writes, so two servers cannot both pass it."""
        with self._store.write() as session:
            offer = session.execute(
                delete(PairingCode)
                .where(PairingCode.code_hash == digest(code))
                .returning(PairingCode.invite_id, PairingCode.expires_at)
            ).first()
            if offer is None:
                raise Refusal("unauthorized", "This pairing code is unknown or was already used.")
            if offer.expires_at <= now():
                raise Refusal("expired", "This pairing code has expired. Start pairing again.")
            grant = session.scalar(
                update(Invite)
                .where(Invite.id == offer.invite_id)
                .where(Invite.used < Invite.uses, Invite.revoked_at.is_(None))
                .values(used=Invite.used + 1)
                .returning(Invite.id)
            )
            if grant is None:
                raise Refusal("unauthorized", _USED_UP)
            writer = Writer(new_id(), "extension", grant)
            session.add(PairedWriter(id=writer.id, invite_id=grant))
        return writer

    def writers(self, limit: int = 200) -> list[PairedWriter]:
        """The newest paired extensions."""
        newest = select(PairedWriter).order_by(PairedWriter.created_at.desc()).limit(limit)
        with self._store.read() as session:
            return list(session.scalars(newest))

    def revoke(self, id: str) -> None:
        revoke(self._store, id)
