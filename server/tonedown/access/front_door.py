"""Checks on every request, sockets included, before it reaches the application."""

import json
from collections.abc import Iterable
from ipaddress import ip_address
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.middleware.proxy_fix import ProxyFix
from werkzeug.wrappers import Response

from tonedown.errors import Refusal
from tonedown.settings import Settings, is_loopback

_PROBES = ("/healthz", "/readyz")


class FrontDoor:
    def __init__(self, app: WSGIApplication, settings: Settings) -> None:
        self._app = app
        self._proxies = settings.proxies
        self._names = {"localhost", urlsplit(settings.url).hostname}
        self._forwarded = ProxyFix(self._admit, x_for=1, x_proto=1)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        peer = ip_address(environ.get("REMOTE_ADDR", "127.0.0.1"))
        from_proxy = any(peer in network for network in self._proxies)
        return (self._forwarded if from_proxy else self._admit)(environ, start_response)

    def _admit(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        refusal = None if environ.get("PATH_INFO") in _PROBES else self._refusal(environ)
        if refusal is None:
            return self._app(environ, start_response)
        response = Response(
            json.dumps(refusal.payload()), refusal.status, mimetype="application/json"
        )
        return response(environ, start_response)

    def _refusal(self, environ: WSGIEnvironment) -> Refusal | None:
        if not self._is_ours(environ.get("HTTP_HOST", "")):
            return Refusal("unknown_host", "This server has another name. See --public-url.")
        local = is_loopback(environ.get("REMOTE_ADDR", "127.0.0.1"))
        if not local and environ["wsgi.url_scheme"] != "https":
            return Refusal("tls_required", "Drafts and keys may cross a network only over HTTPS.")
        return None

    def _is_ours(self, host: str) -> bool:
        """A page can point its own name at this server, but it cannot do that with an address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return "@" not in host and (name in self._names or bool(ip_address(name)))
        except ValueError:
            return False
