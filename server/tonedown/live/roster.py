"""The connections on this worker, within their limits."""

from collections import defaultdict
from collections.abc import Iterator

from tonedown import metrics
from tonedown.errors import Refusal
from tonedown.live.connection import Connection

MAX_CONNECTIONS = 2000
MAX_FOR_A_WRITER = 32
MAX_VISITORS_FROM_AN_ADDRESS = 64


class Roster:
    def __init__(self) -> None:
        self._by_sid: dict[str, Connection] = {}
        self._groups: defaultdict[str, set[Connection]] = defaultdict(set)

    def __iter__(self) -> Iterator[Connection]:
        return iter(list(self._by_sid.values()))

    def get(self, sid: str) -> Connection | None:
        return self._by_sid.get(sid)

    def of_writer(self, writer_id: str) -> list[Connection]:
        return list(self._groups.get(writer_id, ()))

    def add(self, connection: Connection) -> None:
        limits = _limits(connection)
        if len(self._by_sid) >= MAX_CONNECTIONS:
            raise Refusal("too_many_connections", "The server has no room for another connection.")
        if any(len(self._groups.get(group, ())) >= limit for group, limit in limits.items()):
            raise Refusal("too_many_connections", "Too many of your connections are open.")
        self._by_sid[connection.sid] = connection
        for group in limits:
            self._groups[group].add(connection)
        metrics.CONNECTIONS.set(len(self._by_sid))

    def remove(self, connection: Connection) -> None:
        del self._by_sid[connection.sid]
        for group in _limits(connection):
            self._groups[group].remove(connection)
            if not self._groups[group]:
                del self._groups[group]
        metrics.CONNECTIONS.set(len(self._by_sid))


def _limits(connection: Connection) -> dict[str, int]:
    writer = connection.writer
    limits = {writer.id: MAX_CONNECTIONS if writer.kind == "key" else MAX_FOR_A_WRITER}
    if writer.kind in ("visitor", "playground"):  # These can make up new identities at will.
        limits[f"from {connection.address}"] = MAX_VISITORS_FROM_AN_ADDRESS
    return limits
