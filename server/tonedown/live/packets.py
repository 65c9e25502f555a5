"""Socket.IO packets, read so that every event, however malformed, reaches one handler."""

import re
from typing import Any

from engineio import json
from socketio import packet

MESSAGE = "message"

_SMALL = 4096
_FEW_VALUES = re.compile(r'(?:[^"]{0,100}+"(?:[^"\\]++|\\.)*+"){0,40}+[^"]{0,100}+', re.DOTALL)


class FlatJson:
    """Refuses, before parsing, a large message that is anything but a few long strings.

    Two megabytes of tiny lists would take 50 times their size, and stall the event loop.
    """

    dumps = staticmethod(json.dumps)

    @staticmethod
    def loads(text: str) -> Any:
        if len(text) > _SMALL and not _FEW_VALUES.fullmatch(text):
            raise ValueError("Too many values")
        try:
            return json.loads(text)
        except RecursionError:
            raise ValueError("Too deeply nested") from None


class GuardedPacket(packet.Packet):  # type: ignore[misc]
    """Turns an event into `message(name, payload)`, with None for what cannot be read.

    Left alone, the library drops unreadable events without an answer, and lets a client call the
    `connect` and `disconnect` handlers by emitting their names.
    """

    json = FlatJson
    packet_type: int
    data: object

    def decode(self, encoded_packet: str | bytes) -> int:
        try:
            super().decode(encoded_packet)
        except ValueError:
            self.data = None
        if self.packet_type in (packet.CONNECT, packet.DISCONNECT):
            return 0
        readable = self.packet_type == packet.EVENT and isinstance(self.data, list)
        match self.data if readable else None:
            case [str(name), payload]:
                self.data = [MESSAGE, name, payload]
            case [str(name)]:
                self.data = [MESSAGE, name, {}]
            case _:
                self.data = [MESSAGE, None, None]
        self.packet_type = packet.EVENT
        return 0
