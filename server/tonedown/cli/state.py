"""The server's database, for commands that read or change it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

import click

from tonedown.errors import Refusal
from tonedown.settings import Settings
from tonedown.store import Store


@contextmanager
def refusals_as_errors() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise click.ClickException(refusal.message) from None


@contextmanager
def open_store() -> Iterator[Store]:
    with refusals_as_errors(), closing(Store.open(Settings.from_environment())) as store:
        yield store
