"""The WebSocket under Engine.IO, with bounded memory and back pressure.

Engine.IO's own driver buffers a message of any size before it checks the size, reads ahead without
limit, and negotiates compression, which holds zlib's buffers for each connection. This one reads
only when asked, so a flood waits in the sender's TCP buffers.
"""

import errno
import io
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn
from wsgiref.types import StartResponse, WSGIEnvironment

import gevent
from gevent.lock import Semaphore
from wsproto import ConnectionType, WSConnection, events
from wsproto.frame_protocol import CloseReason
from wsproto.utilities import ProtocolError

from tonedown.access.limits import Bucket, Rate
from tonedown.settings import MAX_MESSAGE_BYTES

SOCKET_KEY = "gunicorn.socket"
MAX_STRANGER_BYTES = 16_384
MAX_UNSENT_PACKETS = 64
BYTE_RATE = Rate(per_second=1_000_000, burst=2 * MAX_MESSAGE_BYTES)
FRAME_RATE = Rate(per_second=200, burst=1000)
_SEND_SECONDS = 20
_GOODBYE_SECONDS = 1


class WebSocket:
    def __init__(self, handler: Any, _server: object, admitted: Callable[[str], bool]) -> None:
        self._handler = handler
        self._session = handler.__self__
        self._admitted = admitted
        self._protocol = WSConnection(ConnectionType.SERVER)
        self._sending = Semaphore()
        self._bytes, self._frames = Bucket(), Bucket()

    def __call__(self, environ: WSGIEnvironment, _start_response: StartResponse) -> NoReturn:
        self._socket: socket.socket = environ[SOCKET_KEY]
        try:
            with suppress(ProtocolError, OSError, ValueError):
                self._accept(environ)
                self._handler(self)
        finally:
            self._session.close(wait=False, abort=True)
            self._session.server.sockets.pop(self._session.sid, None)
            self._hang_up()
        # Both servers take this to mean that no HTTP response is due.
        raise ConnectionResetError(errno.ECONNRESET, "The WebSocket has closed")

    def wait(self) -> str | None:
        """The next message, or None at the end. The protocol has no binary ones: skip them."""
        message, size = io.StringIO(), 0
        while event := self._next_event():
            match event:
                case events.TextMessage():
                    size += len(event.data.encode())
                    if self._too_big(size):
                        self._send(events.CloseConnection(CloseReason.MESSAGE_TOO_BIG))
                        return None
                    message.write(event.data)
                    if event.message_finished and size:
                        return message.getvalue()
                case events.Ping():
                    self._send(event.response())
                case events.CloseConnection():
                    self.close()
                    return None
        return None

    def send(self, message: str) -> None:
        self._send(events.TextMessage(message))

    def close(self) -> None:
        with suppress(ProtocolError, OSError):
            self._send(events.CloseConnection(CloseReason.GOING_AWAY))
        gevent.spawn_later(_GOODBYE_SECONDS, self._hang_up)

    def _too_big(self, size: int) -> bool:
        if size <= MAX_STRANGER_BYTES:
            return False
        return size > MAX_MESSAGE_BYTES or not self._admitted(self._session.sid)

    def _accept(self, environ: WSGIEnvironment) -> None:
        names = ("HOST", "CONNECTION", "UPGRADE", "SEC-WEBSOCKET-KEY", "SEC-WEBSOCKET-VERSION")
        headers = [(name, environ.get("HTTP_" + name.replace("-", "_"), "")) for name in names]
        encoded = [(name.encode(), value.encode("latin-1")) for name, value in headers]
        self._protocol.initiate_upgrade_connection(encoded, "/")
        next(self._protocol.events())
        self._send(events.AcceptConnection())

    def _next_event(self) -> events.Event | None:
        while self._session.queue.qsize() > MAX_UNSENT_PACKETS and not self._session.closed:
            gevent.sleep(0.05)
        while (event := next(self._protocol.events(), None)) is None:
            data = self._socket.recv(65_536)
            if not data:
                return None
            _pace(self._bytes, BYTE_RATE, len(data))
            self._protocol.receive_data(data)
        if getattr(event, "frame_finished", True):
            _pace(self._frames, FRAME_RATE, 1)
        return event

    def _send(self, event: events.Event) -> None:
        try:
            with self._sending, gevent.Timeout(_SEND_SECONDS, TimeoutError):
                self._socket.sendall(self._protocol.send(event))
        except TimeoutError:
            self._session.close(wait=False, abort=True)
            self._hang_up()
            raise

    def _hang_up(self) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)


def _pace(bucket: Bucket, rate: Rate, cost: int) -> None:
    while wait := bucket.take(rate, cost):
        gevent.sleep(wait)
