"""The Engine.IO connections under the sockets. They open before any token is seen."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any
from wsgiref.types import WSGIEnvironment

import gevent
from flask import Flask
from flask_socketio import SocketIO

from tonedown.live.packets import GuardedPacket
from tonedown.live.roster import MAX_CONNECTIONS, Roster
from tonedown.live.websocket import WebSocket
from tonedown.settings import MAX_MESSAGE_BYTES

MAX_TRANSPORTS = MAX_CONNECTIONS + 500
MAX_UNCOLLECTED = 500
STRANGER_SECONDS = 10


def socketio_server(app: Flask, polling: bool) -> Any:
    """The server inside Flask-SocketIO, whose handlers need no request around each keystroke."""
    logger = logging.getLogger(__name__)
    logger.setLevel(logging.ERROR)  # Below this level the libraries log whole packets.
    options: dict[str, Any] = {
        "async_mode": "gevent",
        "transports": ["polling", "websocket"] if polling else ["websocket"],
        # A token lets a client in, and no cookie does, so another origin gains nothing.
        "cors_allowed_origins": "*",
        "cors_credentials": False,
        "max_http_buffer_size": MAX_MESSAGE_BYTES,
        # Under the 30 s after which a browser stops an extension's idle service worker.
        "ping_interval": 20,
        "serializer": GuardedPacket,
        "logger": logger,
        "engineio_logger": logger,
    }
    return SocketIO(app, **options).server  # type: ignore[attr-defined]


class Transports:
    def __init__(self, server: Any, roster: Roster) -> None:
        self._manager = server.manager
        self._engine_io = engine_io = server.eio
        self._roster = roster
        self._accepting = True
        engine_io.on("connect", partial(self._open, engine_io.handlers["connect"]))
        driver = partial(WebSocket, admitted=self._admitted)
        engine_io._async = {**engine_io._async, "websocket": driver}

    def close_all(self) -> None:
        """With no Engine.IO goodbye, after which some clients would not reconnect."""
        self._accepting = False
        for transport in list(self._engine_io.sockets.values()):
            transport.close(wait=False, abort=True)

    def socket_left(self, sid: str) -> None:
        self._await_token(self._manager.eio_sid_from_sid(sid, "/"))

    def close_if_not_reading(self, sid: str) -> None:
        """A WebSocket pushes back, but a long-polling client can post and never collect."""
        transport = self._engine_io.sockets.get(self._manager.eio_sid_from_sid(sid, "/"))
        if transport and not transport.upgraded and transport.queue.qsize() > MAX_UNCOLLECTED:
            transport.close(wait=False, abort=True)

    def _open(self, accept: Callable[..., None], id: str, environ: WSGIEnvironment) -> bool:
        if not self._accepting or len(self._engine_io.sockets) > MAX_TRANSPORTS:
            return False
        accept(id, environ)
        self._await_token(id)
        return True

    def _await_token(self, id: str) -> None:
        gevent.spawn_later(STRANGER_SECONDS, self._close_stranger, id)

    def _close_stranger(self, id: str) -> None:
        if id in self._engine_io.sockets and not self._admitted(id):
            self._engine_io.sockets.pop(id).close(wait=False)

    def _admitted(self, id: str) -> bool:
        return self._roster.get(self._manager.sid_from_eio_sid(id, "/")) is not None
