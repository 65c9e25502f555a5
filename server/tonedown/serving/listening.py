"""The listening socket, and the rule that only loopback goes without TLS."""

import os
import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

from tonedown.errors import Refusal
from tonedown.settings import Settings, is_loopback

MAX_OPEN_REQUESTS = 4000


def check_exposure(settings: Settings) -> None:
    if bool(settings.certificate) != bool(settings.private_key):
        raise _refusal("--certificate and --private-key go together.")
    if not is_loopback(settings.host) and not (settings.certificate or settings.proxies):
        raise _refusal(
            "A server that other machines can reach needs TLS. Give --certificate and "
            "--private-key, or name the proxy that provides it with --proxy."
        )
    if not settings.public_url and (settings.proxies or _is_every_address(settings.host)):
        raise _refusal("Give --public-url, the https:// address at which writers reach the server.")
    if settings.public_url:
        _check_public_url(settings.public_url)
    if settings.certificate:
        _check_certificate(settings)


def listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family, backlog=2048)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "Unknown host"
        raise _refusal(
            f"Cannot listen on {settings.host}:{settings.port}: {reason}. "
            "Choose another --host or --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _check_public_url(address: str) -> None:
    try:
        url = urlsplit(address)
        bare = not (url.path.strip("/") or url.query or url.fragment or url.username)
        if not (url.scheme in ("http", "https") and url.hostname and bare and url.port != 0):
            raise ValueError
    except ValueError:
        raise _refusal("--public-url looks like https://tonedown.example, with no path.") from None
    if url.scheme == "http" and not is_loopback(url.hostname):
        raise _refusal("--public-url must start with https:// unless it is this computer.")


def _check_certificate(settings: Settings) -> None:
    import ssl

    try:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(str(settings.certificate), settings.private_key, password="")
    except OSError:
        raise _refusal(
            "--certificate and --private-key must be a matching PEM pair, with no passphrase."
        ) from None


def _is_every_address(host: str) -> bool:
    try:
        return ip_address(host).is_unspecified
    except ValueError:
        return not host


def _refusal(problem: str) -> Refusal:
    return Refusal("invalid_request", problem)
