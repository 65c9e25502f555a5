"""A bare WebSocket, for messages that a well-behaved client would not send."""

import json
from contextlib import suppress

import websocket

from tests.socket_client import PATIENCE


class RawSocket:
    def __init__(self, server, auth=None, origin=None):
        url = server.url.replace("http", "ws") + "/socket.io/?EIO=4&transport=websocket"
        self.wire = websocket.create_connection(url, timeout=PATIENCE, origin=origin)
        self.wire.recv()
        self._calls = 10**13  # Past any id in a made-up packet.
        if auth:
            self.wire.send("40" + json.dumps(auth))
            self.accepted = self.wire.recv().startswith("40")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.wire.shutdown()

    def call(self, body):
        """Sends `body` as an event's JSON, and returns the acknowledgement."""
        self._calls += 1
        self.wire.send(f"42{self._calls}{body}")
        prefix = f"43{self._calls}["
        while not (packet := self.wire.recv()).startswith(prefix):
            assert packet, "The server closed the connection"
            if packet == "2":
                self.wire.send("3")
        return json.loads(packet[len(prefix) - 1 :])[0]

    def last_words(self, message):
        """Sends `message`, and returns the packets that come before the connection closes."""
        packets = []
        with suppress(ConnectionError, websocket.WebSocketConnectionClosedException):
            self.wire.send(message)
            while packet := self.wire.recv():
                packets.append(packet)
        return packets
