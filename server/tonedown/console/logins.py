"""Logins live in the database, so that logging out or removing an account ends them at once."""

from datetime import timedelta
from functools import cache
from unicodedata import normalize

from sqlalchemy import delete, select
from werkzeug.security import check_password_hash, generate_password_hash

from tonedown.access.secrets import digest, new_secret
from tonedown.console.tables import Account, Login
from tonedown.errors import Refusal
from tonedown.store import Store
from tonedown.store.tables import now
from tonedown.threads import off_loop

LIFETIME = timedelta(hours=12)


class Logins:
    def __init__(self, store: Store) -> None:
        self._store = store

    def check_password(self, name: str, password: str) -> None:
        with self._store.read() as session:
            known = session.scalar(select(Account.password_hash).filter_by(name=name))
        # An unknown name takes as long as a wrong password, so that timing does not list names.
        hashed = known or off_loop(_hash_of_no_password)
        if not off_loop(check_password_hash, hashed, normalize("NFKC", password)):
            raise Refusal("unauthorized", "The name or the password is wrong.")

    def begin(self, name: str) -> str:
        """The token for the browser's cookie."""
        token, expires_at = new_secret(), now() + LIFETIME
        with self._store.write() as session:
            session.execute(delete(Login).where(Login.expires_at < now()))
            session.add(Login(token_hash=digest(token), account_name=name, expires_at=expires_at))
        return token

    def account(self, token: str) -> Account | None:
        current = (Login.token_hash == digest(token)) & (Login.expires_at > now())
        with self._store.read() as session:
            return session.scalar(select(Account).join(Login).where(current))

    def end(self, token: str) -> None:
        with self._store.write() as session:
            session.execute(delete(Login).filter_by(token_hash=digest(token)))


@cache
def _hash_of_no_password() -> str:
    return generate_password_hash(new_secret())
