"""Links that open the playground and let their holders pair an extension."""

from datetime import timedelta

from sqlalchemy import delete, select

from tonedown.access.secrets import digest, new_id, new_secret
from tonedown.access.tables import Invite, PairingCode, checked_name, revoke
from tonedown.errors import Refusal
from tonedown.store import Store
from tonedown.store.tables import now

LIFETIME = timedelta(days=7)
START_LINK_USES = 25


def invite_link(server_url: str, code: str) -> str:
    return f"{server_url}/#invite={code}"


class Invites:
    def __init__(self, store: Store) -> None:
        self._store = store

    def create(
        self, name: str, *, uses: int = 1, lifetime: timedelta = LIFETIME, starts: bool = False
    ) -> str:
        """The code of a new invite, good for `uses` pairings. It cannot be shown again."""
        code = new_secret()
        invite = Invite(
            id=new_id(),
            name=checked_name(name),
            code_hash=digest(code),
            starts=starts,
            uses=uses,
            expires_at=now() + lifetime,
        )
        with self._store.write() as session:
            session.add(invite)
        return code

    def create_start_link(self) -> str:
        """Also clears away the expired start links that nobody joined through."""
        with self._store.write() as session:
            session.execute(delete(PairingCode).where(PairingCode.expires_at < now()))
            session.execute(
                delete(Invite).where(
                    Invite.starts,
                    Invite.used == 0,
                    Invite.expires_at < now() - timedelta(days=1),
                )
            )
        return self.create("Start link", uses=START_LINK_USES, starts=True)

    def list(self) -> list[Invite]:
        with self._store.read() as session:
            return list(session.scalars(select(Invite).order_by(Invite.created_at)))

    def valid(self, code: str) -> Invite:
        with self._store.read() as session:
            invite = session.scalar(select(Invite).where(Invite.code_hash == digest(code)))
        if invite is None or invite.revoked_at:
            raise Refusal("unauthorized", "This link is not valid. Ask for a new invite.")
        if invite.expires_at <= now():
            raise Refusal("expired", "This link has expired. Ask for a new invite.")
        return invite

    def revoke(self, id: str) -> None:
        """Also shuts out the writers who joined through it."""
        revoke(self._store, id)
