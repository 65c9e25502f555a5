"""`tonedown keys`."""

from collections.abc import Iterator
from datetime import datetime, timedelta

import click
from rich.console import Console
from rich.table import Table

from tonedown.access import Access
from tonedown.access.invites import LIFETIME, invite_link
from tonedown.access.tables import revoke as revoke_id
from tonedown.cli.state import open_store
from tonedown.experiments import audit
from tonedown.settings import Settings
from tonedown.store import Store
from tonedown.store.tables import now


@click.group()
def keys() -> None:
    """Create, list and revoke keys and invites. A running server follows at once."""


@keys.command()
@click.argument("name")
@click.option("--origin", help="Make a publishable key for this site: https://forum.example")
def create(name: str, origin: str | None) -> None:
    """Create a key. It is the last word printed, and cannot be shown again."""
    with open_store() as store:
        new = Access(store).keys.create(name, origin)
        _log(store, f"Created the key “{new.key.name}”")
    if new.signing_secret:
        click.echo(f"Signing secret, for the site's backend only: {new.signing_secret}")
        click.echo(f"Publishable key for {new.key.origin}: {new.token}")
    else:
        click.echo(f"Secret key, shown only this once: {new.token}")


@keys.command()
@click.argument("name")
@click.option("--uses", type=click.IntRange(1, 10**9), default=1, help="Browsers it may pair.")
@click.option("--days", type=click.IntRange(1, 3650), default=LIFETIME.days, help="Days it lasts.")
def invite(name: str, uses: int, days: int) -> None:
    """Create a link that opens the playground and pairs the extension.

    It points at TONEDOWN_PUBLIC_URL, or else at the default local address.
    """
    with open_store() as store:
        code = Access(store).invites.create(name, uses=uses, lifetime=timedelta(days=days))
        _log(store, f"Created the invite “{name}”")
    click.echo(invite_link(Settings.from_environment().url, code))


@keys.command("list")
def list_all() -> None:
    """List keys, invites and the newest paired writers."""
    with open_store() as store:
        rows = list(_rows(Access(store)))
    if not rows:
        click.echo("Nothing yet. Try: tonedown keys create NAME")
        return
    table = Table("ID", "Kind", "Name", "Created", "State", box=None, pad_edge=False)
    table.columns[0].no_wrap = True
    for row in rows:
        table.add_row(*row)
    Console(markup=False, emoji=False, highlight=False).print(table)


@keys.command()
@click.argument("id")
def revoke(id: str) -> None:
    """Revoke a key, an invite or a writer by its ID, and close its sockets."""
    with open_store() as store:
        revoke_id(store, id)
        _log(store, f"Revoked {id}")
    click.echo(f"Revoked {id}.")


def _log(store: Store, action: str) -> None:
    with store.write() as session:
        audit.log(session, audit.command_line_actor(), action)


def _rows(access: Access) -> Iterator[tuple[str, ...]]:
    def dates(
        created: datetime, revoked: datetime | None, state: str = "active"
    ) -> tuple[str, str]:
        return f"{created:%Y-%m-%d}", "revoked" if revoked else state

    for key in access.keys.list():
        kind, name = (
            ("publishable", f"{key.name} {key.origin}") if key.origin else ("secret", key.name)
        )
        yield key.id, kind, name, *dates(key.created_at, key.revoked_at)
    invites = {link.id: link for link in access.invites.list()}
    for link in invites.values():
        state = "expired" if link.expires_at <= now() else f"{link.used}/{link.uses} used"
        yield link.id, "invite", link.name, *dates(link.created_at, link.revoked_at, state)
    for writer in access.pairing.writers():
        link = invites[writer.invite_id]
        revoked = writer.revoked_at or link.revoked_at
        yield writer.id, "writer", link.name, *dates(writer.created_at, revoked)
