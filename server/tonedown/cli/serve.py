"""`tonedown serve`."""

from dataclasses import replace
from importlib.util import find_spec
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any

import click

from tonedown.settings import DEFAULT_API_RATE, DEFAULT_HOST, DEFAULT_PORT, Settings

_FILE = click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path)
_FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)
_HAS_GUNICORN = bool(find_spec("fcntl") and find_spec("gunicorn"))


def _network(text: str) -> IPv4Network | IPv6Network:
    return ip_network(text, strict=False)


@click.command(context_settings={"auto_envvar_prefix": "TONEDOWN", "show_default": True})
@click.option("--host", default=DEFAULT_HOST, help="Any address but loopback needs TLS.")
@click.option("--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, help="0 picks one.")
@click.option("--workers", type=click.IntRange(min=1), default=1, help="Up to one for each core.")
@click.option("--models", type=_FOLDER, help="Weights to use instead of the shipped ones.")
@click.option("--public-url", help="The address at which writers reach the server.")
@click.option("--certificate", type=_FILE, help="A PEM certificate chain, to serve HTTPS.")
@click.option("--private-key", type=_FILE, help="The certificate's PEM key.")
@click.option(
    "--proxy",
    "proxies",
    type=_network,
    multiple=True,
    envvar="TONEDOWN_PROXY",
    metavar="ADDRESS",
    help="The address or network of a TLS proxy whose X-Forwarded headers are believed.",
)
@click.option(
    "--api-rate",
    type=click.FloatRange(min=0, min_open=True),
    default=DEFAULT_API_RATE,
    help="Texts a second for each key, over HTTP.",
)
@click.option(
    "--server",
    type=click.Choice(["gunicorn", "gevent"] if _HAS_GUNICORN else ["gevent"]),
    default="gunicorn" if _HAS_GUNICORN else "gevent",
    help="gevent's own server is for systems where gunicorn cannot run.",
)
def serve(server: str, **options: Any) -> None:
    """Run the server, and print the link that opens the playground.

    Each option can also be set in the environment, as TONEDOWN_PORT and so on.
    """
    if server == "gevent":
        if options["workers"] > 1:
            raise click.UsageError("More than one worker needs gunicorn.")
        from gevent import monkey

        monkey.patch_all()

    from tonedown.errors import Refusal
    from tonedown.logs import configure_logging
    from tonedown.serving.listening import check_exposure, listen

    configure_logging()
    try:
        settings = replace(Settings.from_environment(), **options)
        check_exposure(settings)
        listener = listen(settings)
        settings = replace(settings, port=listener.getsockname()[1])
        if server == "gevent":
            from tonedown.serving.with_gevent import run
        else:
            from tonedown.serving.with_gunicorn import run
        run(settings, listener)
    except Refusal as refusal:
        raise click.ClickException(refusal.message) from None
