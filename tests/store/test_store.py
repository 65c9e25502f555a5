import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from threading import Timer

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from tonedown.errors import Refusal
from tonedown.services import services
from tonedown.settings import Settings
from tonedown.store import Store, changes
from tonedown.store.changes import Changes, announce
from tonedown.store.tables import Base


@pytest.fixture
def store(app):
    return services(app).store


def test_the_migrations_build_the_tables_that_the_code_declares(store):
    with store.read() as session:
        context = MigrationContext.configure(session.connection())
        assert compare_metadata(context, Base.metadata) == []


def test_each_installation_has_a_lasting_private_secret(settings, store, tmp_path):
    with (
        closing(Store.open(settings)) as same,
        closing(Store.open(replace(settings, home=tmp_path))) as other,
    ):
        assert store.secret == same.secret != other.secret
    assert not [path for path in settings.home.iterdir() if path.stat().st_mode & 0o077]


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("nonsense", "not a database URL"),
        ("mysql://db/tonedown", "PostgreSQL or a SQLite file"),
        ("sqlite://", "PostgreSQL or a SQLite file"),
        ("sqlite:///{}/missing/db", "unable to open"),
        ("sqlite:///{}/notes.txt", "not a database"),
        ("postgresql://me:hunter2@/db?host={}", "cannot be used"),
    ],
)
def test_a_database_that_cannot_be_opened_is_explained(settings, tmp_path, url, message):
    (tmp_path / "notes.txt").write_text("Shopping list. " * 100)
    with pytest.raises(Refusal, match=message) as caught:
        Store.open(replace(settings, database_url=url.format(tmp_path)))
    assert "hunter2" not in caught.value.message


def test_a_newer_database_is_left_alone(settings, store):
    with closing(sqlite3.connect(settings.home / "tonedown.db")) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(Refusal, match="another version"):
        Store.open(settings)


def test_news_arrives_once_and_only_if_committed(store):
    news, heard = Changes(store), []
    news.subscribe("topic", heard.append)
    with pytest.raises(ZeroDivisionError), store.write() as session:
        announce(session, "topic", "undone")
        raise ZeroDivisionError
    with store.write() as session:
        announce(session, "topic", "done")
        announce(session, "other")
    news.poll()
    news.poll()
    assert heard == ["done"]


def test_a_worker_that_missed_news_refreshes_everything(store, monkeypatch):
    monkeypatch.setattr(changes, "KEPT", 2)
    news, heard = Changes(store), []
    news.subscribe("topic", heard.append)
    with store.write() as session:
        for topic in ("topic", "other", "other"):
            announce(session, topic, "subject")
    news.poll()
    assert heard == [None]


WRITERS_ON_NEW_CONNECTIONS = """
from gevent import monkey; monkey.patch_all()
import gevent
from tonedown.settings import Settings
from tonedown.store import Store
from tonedown.store.changes import announce

def write():
    with store.write() as session:
        announce(session, "topic")

store = Store.open(Settings.from_environment())
for _ in range(30):
    store.close()
    gevent.joinall([gevent.spawn(write) for _ in range(6)], raise_error=True)
"""


def test_a_writer_that_waits_for_the_lock_does_not_stall_the_one_that_holds_it(settings):
    command = [sys.executable, "-c", WRITERS_ON_NEW_CONNECTIONS]
    subprocess.run(command, env={"TONEDOWN_HOME": str(settings.home)}, check=True)


def test_a_new_database_waits_for_another_worker_that_is_creating_it(tmp_path):
    other = sqlite3.connect(tmp_path / "tonedown.db", check_same_thread=False)
    other.execute("BEGIN IMMEDIATE")
    finishing = Timer(0.3, other.close)
    finishing.start()
    store = Store.open(Settings(tmp_path))
    finishing.join()
    with store.read() as session:
        assert session.connection().exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
    store.close()
