"""Turns credentials into a writer, from memory, so that checking outlives the database."""

from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import select, union_all

from tonedown.access.invites import Invites
from tonedown.access.keys import KEY_PREFIXES, Keys
from tonedown.access.pairing import Pairing
from tonedown.access.secrets import derive, digest, new_secret
from tonedown.access.tables import REVOCABLE, Key
from tonedown.access.writers import Writer, WriterKind, WriterTokens, signed_user
from tonedown.errors import Refusal
from tonedown.store import Store


class Credentials(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    token: str = Field(max_length=2000)
    user: str | None = Field(default=None, max_length=4000)
    visitor: str | None = Field(default=None, min_length=16, max_length=64)


class Access:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.keys = Keys(store)
        self.invites = Invites(store)
        self.pairing = Pairing(store)
        self.tokens = WriterTokens(store.secret)
        self.reload()

    def reload(self, _changed: str | None = None) -> None:
        keys = {key.token_hash: key for key in self.keys.list()}
        revoked = [select(table.id).where(table.revoked_at.is_not(None)) for table in REVOCABLE]
        with self._store.read() as session:
            self._revoked = frozenset(session.scalars(union_all(*revoked)))
        self._keys = keys

    def writer(self, credentials: Credentials, origin: str | None = None) -> Writer:
        if not credentials.token.startswith(KEY_PREFIXES):
            writer = self.tokens.verify(credentials.token)
            if self.is_revoked(writer):
                raise Refusal("unauthorized", "This token has been revoked.")
            return writer
        key = self._key(credentials.token)
        if key.origin is None:
            return Writer(key.id, "key", key.id)
        if origin != key.origin:
            raise Refusal("wrong_origin", f"This publishable key works only on {key.origin}.")
        if credentials.user is None:
            return self._pseudonym("visitor", key.id, credentials.visitor or new_secret())
        user = signed_user(credentials.user, self.keys.signing_secret(key.id))
        return self.site_writer(key.id, user)

    def secret_key(self, token: str | None) -> Key:
        key = self._key(token or "")
        if key.origin is not None:
            raise Refusal("unauthorized", "This needs a secret key, not a publishable one.")
        return key

    def site_writer(self, key_id: str, user: str) -> Writer:
        """The writer that `user` is on the site with this publishable key."""
        return self._pseudonym("site_user", key_id, user)

    def is_revoked(self, writer: Writer) -> bool:
        return writer.id in self._revoked or writer.grant in self._revoked

    def _pseudonym(self, kind: WriterKind, key_id: str, name: str) -> Writer:
        return Writer(derive(self._store.secret, kind, key_id, name)[:32], kind, key_id)

    def _key(self, token: str) -> Key:
        key = self._keys.get(digest(token))
        if key is None and token.startswith(KEY_PREFIXES):
            key = self.keys.find(token)  # It may be newer than the last reload.
        if key is None or key.revoked_at:
            raise Refusal("unauthorized", "The key is missing, unknown or revoked.")
        return key
