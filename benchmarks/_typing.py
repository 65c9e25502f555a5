"""Simulated typists on one thread, light enough to share a machine with the server."""

import heapq
import json
import math
import random
import selectors
import socket
import time
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

import websocket

KEYS_A_SECOND = 5
_GRACE_SECONDS = 1.0

# Model-written clauses. One post in ten ends in an insult.
_OPENINGS = (
    "I watched the match last night",
    "We tried that recipe at the weekend",
    "The council met again on Tuesday",
    "My sister ordered the same laptop",
    "That update came out this morning",
    "Honestly I read the whole thread twice",
)
_ENDINGS = (
    "and it was better than I expected.",
    "but I still think the old way was simpler.",
    "and nobody could explain where the money went.",
    "so let me know if you want the details.",
    "and I am really annoyed about how long it took.",
)
_INSULTS = ("and only a moron like you would defend it.", "so stop whining, you pathetic idiot.")


def posts(given: Sequence[str] = ()) -> Iterator[str]:
    """Each begins with a number of its own, so that no cache has seen any part of it."""
    chance = random.Random(0)
    for number in count(1000):
        ending = chance.choice(_INSULTS if number % 10 == 0 else _ENDINGS)
        post = chance.choice(given) if given else f"{chance.choice(_OPENINGS)} {ending}"
        yield f"{number}: {post}"


class Wire:
    """A Socket.IO connection that frames its own messages, which costs less than a client."""

    def __init__(self, url: str, token: str) -> None:
        address = url.replace("http", "ws", 1) + "/socket.io/?EIO=4&transport=websocket"
        self._handshake = websocket.create_connection(address, timeout=60)
        self._handshake.recv()
        self._handshake.send("40" + json.dumps({"token": token}))
        answer = self._handshake.recv()
        if answer[:2] != "40":
            raise ConnectionError(answer)
        assert self._handshake.sock
        self.socket: socket.socket = self._handshake.sock
        self._unread = b""

    def emit(self, number: int, event: str, data: object) -> None:
        self._send(f"42{number}{json.dumps([event, data])}".encode())

    def call(self, number: int, event: str, data: object) -> bytes:
        self.emit(number, event, data)
        while True:
            for answered, answer in self.acknowledgements():
                if answered == number:
                    return answer

    def acknowledgements(self) -> list[tuple[int, bytes]]:
        """Reads once, and answers pings."""
        received = self.socket.recv(1 << 16)
        if not received:
            raise ConnectionError("The server closed the connection")
        self._unread += received
        found = []
        while (packet := self._next_packet()) is not None:
            if packet == b"2":
                self._send(b"3")
            elif packet.startswith(b"43"):
                number, _, answer = packet[2:].partition(b"[")
                found.append((int(number), answer))
        return found

    def close(self) -> None:
        self.socket.close()

    def _send(self, packet: bytes) -> None:
        size = len(packet)
        if size < 126:
            length = bytes([0x80 | size])
        else:
            length = b"\xfe" + size.to_bytes(2) if size < 1 << 16 else b"\xff" + size.to_bytes(8)
        self.socket.sendall(b"\x81" + length + bytes(4) + packet)  # A zero mask changes nothing.

    def _next_packet(self) -> bytes | None:
        if len(self._unread) < 2:
            return None
        start = {126: 4, 127: 10}.get(self._unread[1], 2)
        end = start + (int.from_bytes(self._unread[2:start]) or self._unread[1])
        if len(self._unread) < end:
            return None
        packet, self._unread = self._unread[start:end], self._unread[end:]
        return packet


def is_verdict(answer: bytes) -> bool:
    return b'"status":"checked"' in answer


@dataclass
class Typist:
    wire: Wire
    post: str
    typed: int
    revision: int = 0
    unanswered: deque[tuple[int, float]] = field(default_factory=deque)

    def press(self, due: float, supply: Iterator[str]) -> None:
        if self.typed == len(self.post):
            self.post, self.typed = next(supply), len("1000:")
        self.typed += 1
        self.revision += 1
        self.unanswered.append((self.revision, due))
        draft = {"field": "box", "revision": self.revision, "text": self.post[: self.typed]}
        self.wire.emit(self.revision, "draft", draft)

    def read(self) -> Iterator[float]:
        """The wait of each key that has just been answered. Busy counts as never."""
        for revision, answer in self.wire.acknowledgements():
            if b'"superseded"' in answer:
                continue
            now = time.perf_counter() if is_verdict(answer) else math.inf
            while self.unanswered and self.unanswered[0][0] <= revision:
                yield now - self.unanswered.popleft()[1]


def type_for(seconds: float, wires: Sequence[Wire], supply: Iterator[str]) -> list[float]:
    """For every key, the time until a verdict on its revision or a later one.

    A key is timed from when it was due, so a generator that falls behind hides nothing.
    """
    chance = random.Random(len(wires))
    typists = [
        Typist(wire, post, chance.randrange(len("1000:"), len(post)))
        for wire, post in zip(wires, supply, strict=False)
    ]
    now = time.perf_counter()
    end = now + seconds
    due = [(now + chance.random() / KEYS_A_SECOND, index) for index in range(len(typists))]
    heapq.heapify(due)
    waits: list[float] = []
    with selectors.DefaultSelector() as selector:
        for typist in typists:
            selector.register(typist.wire.socket, selectors.EVENT_READ, typist)
        while now < end or (now < end + _GRACE_SECONDS and any(t.unanswered for t in typists)):
            while due[0][0] <= min(now, end):
                at, index = due[0]
                typists[index].press(at, supply)
                # Uneven like a person's: about one gap in seven is long enough for rewrites.
                gap = chance.gammavariate(4, 1 / KEYS_A_SECOND / 4)
                heapq.heapreplace(due, (at + gap, index))
            for key, _ in selector.select(due[0][0] - now if due[0][0] < end else 0.01):
                waits += key.data.read()
            now = time.perf_counter()
    return waits + [math.inf for typist in typists for _ in typist.unanswered]


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[math.ceil(share * len(values)) - 1]
