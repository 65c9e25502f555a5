"""Which arm a writer is in. It follows from a hash, so workers agree and nothing is stored."""

from collections.abc import Sequence
from hashlib import sha256


def assign(salt: str, writer: str, weights: Sequence[float], coverage: float) -> int | None:
    """The position of the writer's arm, or None outside the covered share (0 to 1) of writers.

    Each arm's range starts at its cumulative weight and is `coverage` times its weight wide, so
    raising the coverage adds writers and moves none.
    """
    digest = sha256(f"{salt}:{writer}".encode()).digest()
    point = int.from_bytes(digest[:6]) / 2**48 * sum(weights)
    start = 0.0
    for position, weight in enumerate(weights):
        if start <= point < start + coverage * weight:
            return position
        start += weight
    return None
