"""SQLite that is durable, and that waits for locks and disks off the event loop."""

import sqlite3
import time
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any, Self

from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.exc import DisconnectionError
from sqlalchemy.pool import ConnectionPoolEntry

from tonedown.threads import NativeThreads

CONNECTIONS = 12

# A thread for each connection: the one that holds the lock must always be able to commit.
_run = NativeThreads(CONNECTIONS).run


class _Cursor(sqlite3.Cursor):
    def execute(self, sql: str, parameters: Any = (), /) -> Self:
        return _run(super().execute, sql, parameters)

    def executemany(self, sql: str, rows: Iterable[Any], /) -> Self:
        return _run(super().executemany, sql, rows)

    def fetchall(self) -> list[Any]:
        return _run(super().fetchall)


class _Connection(sqlite3.Connection):
    def cursor(self, factory: Any = _Cursor) -> Any:
        return super().cursor(factory)

    def commit(self) -> None:
        _run(super().commit)


def sqlite_engine(url: URL, patience: float) -> Engine:
    engine = create_engine(
        url,
        hide_parameters=True,
        pool_size=CONNECTIONS,
        max_overflow=0,
        pool_timeout=patience,
        pool_use_lifo=True,
        connect_args={"factory": _Connection, "timeout": patience, "isolation_level": None},
    )

    _follow_the_file(engine, Path(url.database or ""))

    @event.listens_for(engine, "connect")
    def configure(connection: _Connection, _record: object) -> None:
        _switch_to_wal(connection, patience)
        for pragma in ("synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
            # Left open, the cursor would be freed later on the event loop, which would then wait
            # for whatever this connection's thread is waiting for.
            connection.cursor().execute(f"PRAGMA {pragma}").close()

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A transaction that reads first and writes later would fail at once instead of waiting.
        writes = connection.get_execution_options().get("writes")
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")

    return engine


def _switch_to_wal(connection: _Connection, patience: float) -> None:
    """When two workers switch a new file at once, SQLite refuses one instead of making it wait."""
    deadline = time.monotonic() + patience
    while True:
        try:
            with closing(connection.cursor()) as cursor:
                cursor.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)


def _follow_the_file(engine: Engine, path: Path) -> None:
    """SQLite would go on committing to a deleted file, or start an empty one in its place."""
    opened = False

    def identity() -> int | None:
        try:
            return path.stat().st_ino
        except OSError:
            return None

    @event.listens_for(engine, "do_connect")
    def never_create_it_again(*_arguments: object) -> None:
        if opened and identity() is None:
            raise sqlite3.OperationalError(f"{path} is missing")

    @event.listens_for(engine, "checkout")
    def reconnect_if_it_moved(_connection: object, entry: ConnectionPoolEntry, _: object) -> None:
        nonlocal opened
        opened = True
        if entry.info.setdefault("file", file := identity()) != file:
            raise DisconnectionError
