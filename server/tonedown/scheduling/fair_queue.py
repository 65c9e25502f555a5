"""A queue in which clients take turns, however much each has waiting."""

from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

Item = TypeVar("Item", bound=Hashable)


class FairQueue(Generic[Item]):
    def __init__(self) -> None:
        self._clients: OrderedDict[str, dict[Item, None]] = OrderedDict()
        self._size = 0

    def __len__(self) -> int:
        return self._size

    @property
    def clients(self) -> int:
        return len(self._clients)

    def waiting(self, client: str) -> int:
        return len(self._clients.get(client, ()))

    def add(self, client: str, item: Item) -> None:
        self._clients.setdefault(client, {})[item] = None
        self._size += 1

    def remove(self, client: str, item: Item) -> bool:
        """Whether the item was still waiting."""
        items = self._clients.get(client, {})
        if item not in items:
            return False
        del items[item]
        self._size -= 1
        if not items:
            del self._clients[client]
        return True

    def pop(self) -> Item:
        """The oldest item of the client whose turn it is, who then goes to the back."""
        client, items = next(iter(self._clients.items()))
        item = next(iter(items))
        self._clients.move_to_end(client)
        self.remove(client, item)
        return item
