"""Socket.IO packets, read so that every event, however malformed, reaches one handler."""

from socketio import packet

MESSAGE = "message"


class GuardedPacket(packet.Packet):  # type: ignore[misc]
    """Turns an event into `message(name, payload)`, with None for what cannot be read.

    Left alone, the library drops unreadable events without an answer, and lets a client call the
    `connect` and `disconnect` handlers by emitting their names.
    """

    packet_type: int
    data: object

    def decode(self, encoded_packet: str | bytes) -> int:
        try:
            super().decode(encoded_packet)
        except (ValueError, RecursionError):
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
