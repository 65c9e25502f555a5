"""Secret keys for programs, and publishable keys for the sites that embed the assistant."""

from dataclasses import dataclass, field

from pydantic import HttpUrl, ValidationError
from sqlalchemy import select

from tonedown.access.secrets import derive, digest, new_id, new_secret
from tonedown.access.tables import ACCESS, Key, checked_name, revoke
from tonedown.errors import Refusal
from tonedown.store import Store
from tonedown.store.changes import announce

KEY_PREFIXES = SECRET_PREFIX, PUBLISHABLE_PREFIX = "td_sk_", "td_pk_"


@dataclass(frozen=True, slots=True)
class NewKey:
    key: Key
    token: str = field(repr=False)
    signing_secret: str | None = field(repr=False)


class Keys:
    def __init__(self, store: Store) -> None:
        self._store = store

    def create(self, name: str, origin: str | None = None) -> NewKey:
        """A publishable key if it has an origin. The token cannot be shown again."""
        site = parse_origin(origin) if origin else None
        token = new_secret(PUBLISHABLE_PREFIX if site else SECRET_PREFIX)
        key = Key(id=new_id(), name=checked_name(name), token_hash=digest(token), origin=site)
        with self._store.write() as session:
            session.add(key)
            announce(session, ACCESS, key.id)
        return NewKey(key, token, self.signing_secret(key.id) if site else None)

    def list(self) -> list[Key]:
        with self._store.read() as session:
            return list(session.scalars(select(Key).order_by(Key.created_at)))

    def find(self, token: str) -> Key | None:
        with self._store.read() as session:
            return session.scalar(select(Key).where(Key.token_hash == digest(token)))

    def revoke(self, id: str) -> None:
        revoke(self._store, id)

    def signing_secret(self, key_id: str) -> str:
        return "td_ss_" + derive(self._store.secret, "site signing", key_id)


def parse_origin(address: str) -> str:
    """The origin as a browser sends it: lower case, punycode, and no default port."""
    problem = Refusal(
        "invalid_request", "An origin looks like https://forum.example, with no path."
    )
    try:
        url = HttpUrl(address.strip())
    except ValidationError:
        raise problem from None
    origin = str(url).removesuffix("/")
    extras = url.path != "/" or any(mark in origin for mark in "?#@*")
    if extras or len(origin) > 300:
        raise problem
    return origin
