"""The Socket.IO server: who is let in, what they may say, and how they are shown out."""

import logging
import time
from collections.abc import Callable
from functools import partial
from wsgiref.types import WSGIEnvironment

import gevent
from flask import Flask
from socketio.exceptions import ConnectionRefusedError

from tonedown import metrics
from tonedown.access.gate import Credentials
from tonedown.access.limits import Rate, refuse_if_waiting
from tonedown.access.tables import ACCESS
from tonedown.errors import Refusal, internal_error, parse
from tonedown.live.configs import Configs
from tonedown.live.connection import Connection
from tonedown.live.drafts import Drafts, Payload
from tonedown.live.messages import Draft, Message, OptOut
from tonedown.live.packets import MESSAGE
from tonedown.live.roster import Roster
from tonedown.live.transports import Transports, socketio_server
from tonedown.services import Services

MESSAGE_RATE = Rate(per_second=50, burst=200)
DRAIN_SECONDS = 10

logger = logging.getLogger(__name__)


class Sockets:
    def __init__(self, app: Flask, services: Services) -> None:
        self._services = services
        self._roster = Roster()
        self._drafts = Drafts(services)
        self._configs = Configs(services, self._roster)
        self._answering = 0
        self._handlers: dict[str, Callable[[Connection, object], Payload | None]] = {
            "draft": self._draft,
            "event": self._event,
            "opt_out": self._opt_out,
            "forget": self._forget,
        }
        self._server = socketio_server(app, polling=services.settings.alone)
        self._server.on("connect", self._connect)
        self._server.on("disconnect", self._disconnect)
        self._server.on(MESSAGE, self._message)
        self._transports = Transports(self._server, self._roster)
        services.changes.subscribe(ACCESS, self._close_revoked)

    def drain(self) -> None:
        """Answers what is in hand, then closes transports, which tells clients to reconnect."""
        self._services.draining = True
        deadline = time.monotonic() + DRAIN_SECONDS
        while self._answering and time.monotonic() < deadline:
            gevent.sleep(0.02)
        self._transports.close_all()

    def _connect(self, sid: str, environ: WSGIEnvironment, auth: object) -> None:
        try:
            if self._services.draining:
                raise Refusal("unavailable", "The server is shutting down.")
            if not isinstance(auth, dict) or not auth.get("token"):
                raise Refusal("unauthorized", 'Connect with auth={"token": ...}.')
            access = self._services.access
            writer = access.writer(parse(Credentials, auth), environ.get("HTTP_ORIGIN"))
            emit = partial(self._server.emit, to=sid)
            connection = Connection(sid, writer, environ.get("REMOTE_ADDR", ""), emit)
            self._configs.join(connection)
        except Exception as error:
            refusal = _as_refusal(error)
            raise ConnectionRefusedError(refusal.message, refusal.payload()["error"]) from None
        gevent.spawn(self._welcome, connection)  # It must follow the packet that accepts.

    def _welcome(self, connection: Connection) -> None:
        connection.send_config()
        self._close_if_revoked(connection)

    def _disconnect(self, sid: str, _reason: str) -> None:
        if connection := self._roster.get(sid):
            self._roster.remove(connection)
            for job in list(connection.newest.values()):
                self._drafts.cancel(job)
            self._transports.socket_left(sid)

    def _close_revoked(self, _id: str | None) -> None:
        for connection in self._roster:
            self._close_if_revoked(connection)

    def _close_if_revoked(self, connection: Connection) -> None:
        if self._services.access.is_revoked(connection.writer):
            connection.emit("revoked", {})
            self._server.disconnect(connection.sid)

    def _message(self, sid: str, name: str | None, payload: object) -> Payload:
        self._answering += 1
        try:
            self._transports.close_if_not_reading(sid)
            connection = self._roster.get(sid)
            if connection is None:
                raise Refusal("unavailable", "This connection has closed.")
            refuse_if_waiting(connection.messages.take(MESSAGE_RATE))
            if name is None:
                raise Refusal("invalid_request", "A message is one flat JSON object.")
            if name not in self._handlers:
                raise Refusal("unknown_event", f"The events are: {', '.join(self._handlers)}.")
            return self._handlers[name](connection, payload) or {"ok": True}
        except Exception as error:
            return _as_refusal(error).payload()
        finally:
            self._answering -= 1

    def _draft(self, connection: Connection, payload: object) -> Payload:
        return self._drafts.answer(connection, parse(Draft, payload))

    def _event(self, connection: Connection, payload: object) -> None:
        self._services.nudges.record(connection.writer, payload)

    def _opt_out(self, connection: Connection, payload: object) -> None:
        self._services.nudges.opt_out(connection.writer, parse(OptOut, payload).opted_out)
        self._configs.refresh(connection.writer.id)

    def _forget(self, connection: Connection, payload: object) -> None:
        parse(Message, payload)
        self._services.nudges.forget(connection.writer)
        self._configs.refresh(connection.writer.id)


def _as_refusal(error: Exception) -> Refusal:
    if not isinstance(error, Refusal):
        logger.error("A socket handler failed", exc_info=error)
        error = internal_error()
    metrics.REFUSALS.labels(error.code).inc()
    return error
