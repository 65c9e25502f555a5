"""Serving with gevent's own server, where gunicorn cannot run. Import it after patching."""

import logging
import signal
import socket
from typing import Any

import gevent
from gevent.event import Event
from gevent.pool import Pool
from gevent.pywsgi import WSGIHandler, WSGIServer

from tonedown.live.websocket import SOCKET_KEY
from tonedown.serving.listening import MAX_OPEN_REQUESTS
from tonedown.serving.worker import Worker
from tonedown.settings import Settings

logger = logging.getLogger(__name__)


class _Handler(WSGIHandler):
    def get_environ(self) -> dict[str, Any]:
        return {**super().get_environ(), SOCKET_KEY: self.socket}

    def log_error(self, msg: str, *args: object) -> None:
        """gevent would quote the request."""
        logger.warning("Refused a request that is not valid HTTP")


def run(settings: Settings, listener: socket.socket) -> None:
    worker = Worker(settings)
    tls: dict[str, Any] = {}
    if settings.certificate:
        tls = {"certfile": str(settings.certificate), "keyfile": str(settings.private_key)}
    server = WSGIServer(
        listener, worker.app, spawn=Pool(MAX_OPEN_REQUESTS), log=None, handler_class=_Handler, **tls
    )
    stop = Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: gevent.spawn(stop.set))
    server.start()
    worker.print_start_link()
    stop.wait()
    server.close()
    worker.drain()
    server.stop(timeout=2)
