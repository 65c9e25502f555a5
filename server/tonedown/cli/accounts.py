"""`tonedown accounts`: who may use the console."""

from typing import get_args

import click

from tonedown.cli.state import open_store
from tonedown.console.accounts import Accounts
from tonedown.console.tables import Role
from tonedown.experiments.audit import command_line_actor
from tonedown.settings import Settings


@click.group()
def accounts() -> None:
    """Invite, list and remove the console's operators and moderators."""


@accounts.command()
@click.argument("name")
@click.option("--role", type=click.Choice(get_args(Role)), help="[default: as it is, or operator]")
def invite(name: str, role: Role | None) -> None:
    """Print a one-time link on which NAME chooses a password, or resets it."""
    with open_store() as store:
        path = Accounts(store).invite(command_line_actor(), name, role)
    click.echo(f"This link works once, within a day: {Settings.from_environment().url}{path}")


@accounts.command("list")
def list_accounts() -> None:
    """List the accounts."""
    with open_store() as store:
        lines = [f"{account.role:<10}{account.name}" for account in Accounts(store).all()]
    click.echo("\n".join(lines) or "No accounts yet. Run: tonedown accounts invite NAME")


@accounts.command()
@click.argument("name")
def remove(name: str) -> None:
    """Delete an account and end its logins."""
    with open_store() as store:
        Accounts(store).remove(command_line_actor(), name)
    click.echo("Removed.")
