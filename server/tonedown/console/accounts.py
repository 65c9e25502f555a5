"""Operators and moderators. Each chooses a password on a one-time link; there is no default."""

from datetime import timedelta
from unicodedata import normalize

from sqlalchemy import delete, select
from sqlalchemy.orm import Session
from werkzeug.security import generate_password_hash

from tonedown.access.secrets import digest, new_secret
from tonedown.console.tables import Account, AccountLink, Login, Role
from tonedown.errors import Refusal
from tonedown.experiments import audit
from tonedown.store import Store
from tonedown.store.tables import now
from tonedown.threads import off_loop

LINK_LIFETIME = timedelta(days=1)
MIN_PASSWORD = 10
MAX_PASSWORD = 1_000


def account_name(typed: str) -> str:
    """Case does not matter, so nobody is "Sam" to one operator and "sam" to another."""
    name = normalize("NFKC", typed).strip().lower()
    if not 0 < len(name) <= 64 or not name.isprintable():
        raise Refusal("invalid_request", "A name has 1 to 64 printable characters.")
    return name


class Accounts:
    def __init__(self, store: Store) -> None:
        self._store = store

    def all(self) -> list[Account]:
        with self._store.read() as session:
            return list(session.scalars(select(Account).order_by(Account.name)))

    def invited(self) -> list[AccountLink]:
        """The links that are waiting for someone who has no account yet."""
        newcomer = AccountLink.name.is_not(None) & AccountLink.name.not_in(select(Account.name))
        waiting = select(AccountLink).where(newcomer, AccountLink.expires_at > now())
        with self._store.read() as session:
            return list(session.scalars(waiting))

    def has_operator(self) -> bool:
        return any(account.role == "operator" for account in self.all())

    def first_operator_path(self) -> str | None:
        if self.has_operator():
            return None
        with self._store.write() as session:
            return _new_link(session, None, "operator")

    def invite(self, actor: str, name: str, role: Role | None = None) -> str:
        """The path of a link. For an existing account, using it resets the password and role."""
        name = account_name(name)
        with self._store.write() as session:
            account = session.get(Account, name)
            role = role or (account.role if account else "operator")
            session.execute(delete(AccountLink).filter_by(name=name))
            audit.log(session, actor, f"Made a link for {name} to be {role}")
            return _new_link(session, name, role)

    def link(self, code: str) -> AccountLink:
        with self._store.read() as session:
            return _valid_link(session, code)

    def redeem(self, code: str, chosen_name: str, password: str) -> str:
        """Creates or resets the link's account, and returns its name."""
        name = self.link(code).name or account_name(chosen_name)
        if not MIN_PASSWORD <= len(password) <= MAX_PASSWORD:
            problem = f"A password has {MIN_PASSWORD} to {MAX_PASSWORD:,} characters."
            raise Refusal("invalid_request", problem)
        hashed = off_loop(generate_password_hash, normalize("NFKC", password))
        with self._store.write() as session:
            link = _valid_link(session, code, lock=True)
            session.delete(link)
            if link.role == "operator":
                session.execute(delete(AccountLink).filter_by(name=None))
            else:
                _keep_an_operator(session, without=name)
            session.execute(delete(Login).filter_by(account_name=name))
            session.merge(Account(name=name, role=link.role, password_hash=hashed))
            audit.log(session, name, f"Chose a password, as {link.role}")
        return name

    def remove(self, actor: str, name: str) -> None:
        """Deletes the account, or withdraws its link."""
        name = account_name(name)
        with self._store.write() as session:
            _keep_an_operator(session, without=name)
            session.execute(delete(Login).filter_by(account_name=name))
            removed = [
                session.scalars(delete(table).filter_by(name=name).returning(table.name)).all()
                for table in (Account, AccountLink)
            ]
            if not any(removed):
                raise Refusal("not_found", "No account has that name.")
            audit.log(session, actor, f"Removed {name}")


def _new_link(session: Session, name: str | None, role: Role) -> str:
    code, expires_at = new_secret(), now() + LINK_LIFETIME
    session.execute(delete(AccountLink).where(AccountLink.expires_at < now()))
    session.add(AccountLink(code_hash=digest(code), name=name, role=role, expires_at=expires_at))
    return f"/console/setup?code={code}"


def _valid_link(session: Session, code: str, *, lock: bool = False) -> AccountLink:
    link = session.get(AccountLink, digest(code), with_for_update=lock)
    if link is None or link.expires_at <= now():
        raise Refusal("not_found", "This link has been used or has expired. Ask for a new one.")
    return link


def _keep_an_operator(session: Session, without: str) -> None:
    # With none left, anyone who still holds a start link could make themselves one.
    operators = session.scalars(select(Account.name).filter_by(role="operator").with_for_update())
    if operators.all() == [without]:
        raise Refusal("conflict", f"{without} is the only operator. Add another first.")
