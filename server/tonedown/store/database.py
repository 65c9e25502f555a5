"""Sessions on SQLite or PostgreSQL. A database that cannot be used is refused as unavailable."""

import logging
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Engine, create_engine, exc, func, make_url, select
from sqlalchemy.orm import Session

from tonedown.errors import Refusal
from tonedown.logs import Outage
from tonedown.settings import Settings
from tonedown.store.sqlite import sqlite_engine
from tonedown.store.tables import Installation

PATIENCE_SECONDS = 5
_MIGRATION_LOCK = 0x746F6E65
_BUGS = (exc.IntegrityError, exc.ProgrammingError, exc.DataError)


class Store:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._writing_engine = engine.execution_options(writes=True)
        self._outage = Outage(logging.getLogger(__name__))
        self.secret = ""

    @classmethod
    def open(cls, settings: Settings) -> "Store":
        """The database of these settings, created or migrated as needed."""
        store = cls(_engine(settings))
        with store.write() as session:
            _migrate(session)
            installation = session.get(Installation, 1)
            if installation is None:
                installation = Installation(id=1, secret=secrets.token_hex(32), last_change=0)
                session.add(installation)
        store.secret = settings.secret or installation.secret
        return store

    @contextmanager
    def read(self) -> Iterator[Session]:
        with self._failures(), Session(self.engine) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """A transaction that is on disk when the block ends."""
        with (
            self._failures(),
            Session(self._writing_engine, expire_on_commit=False) as session,
            session.begin(),
        ):
            yield session

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except _BUGS:
            raise
        except (exc.DBAPIError, exc.TimeoutError) as error:
            cause = str(getattr(error, "orig", "every connection is busy")).partition("\n")[0]
            problem = f"The database cannot be used: {cause}"
            if not self.secret:  # Still opening, so the reader is the operator.
                raise Refusal("unavailable", problem) from None
            self._outage.report(problem)
            # Clients are not told the database's address or user.
            raise Refusal(
                "unavailable", "The server's database cannot be used just now.", retry_after=2
            ) from None


def _engine(settings: Settings) -> Engine:
    try:
        url = make_url(settings.database_url) if settings.database_url else _default(settings.home)
    except (exc.ArgumentError, ValueError):
        raise Refusal("unavailable", "TONEDOWN_DATABASE_URL is not a database URL.") from None
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return sqlite_engine(url, PATIENCE_SECONDS)
    if url.get_backend_name() not in ("postgres", "postgresql"):
        raise Refusal("unavailable", "TONEDOWN_DATABASE_URL must name PostgreSQL or a SQLite file.")
    try:
        return create_engine(
            url.set(drivername="postgresql+psycopg"),
            hide_parameters=True,
            pool_pre_ping=True,
            pool_timeout=PATIENCE_SECONDS,
            connect_args={
                "connect_timeout": PATIENCE_SECONDS,
                "tcp_user_timeout": PATIENCE_SECONDS * 2000,
                "options": f"-c lock_timeout={PATIENCE_SECONDS}s",
            },
        )
    except ImportError:
        raise Refusal("unavailable", "PostgreSQL needs: pip install 'tonedown[cluster]'") from None


def _default(home: Path) -> URL:
    path = home / "tonedown.db"
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
    except OSError as error:
        problem = f"Cannot keep state in {home} ({error.strerror}). Set TONEDOWN_HOME."
        raise Refusal("unavailable", problem) from None
    return URL.create("sqlite", database=str(path))


def _migrate(session: Session) -> None:
    connection = session.connection()
    if connection.dialect.name == "postgresql":
        # Servers start together. On SQLite, the write lock already lets one in at a time.
        connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "tonedown.store:migrations")
    try:
        command.upgrade(config, "head")
    except CommandError as error:
        problem = f"The database was made by another version of Tonedown ({error})."
        raise Refusal("unavailable", problem) from None
