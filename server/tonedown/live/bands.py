"""What an embed sees. Exact scores would let anyone tune a disguise against a public key."""

from typing import Any


def band_floor(intensity: float) -> int:
    """1 harmless, 3 rude, 5 an insult, 7 a slur, 9 a threat."""
    return min(max((int(intensity) - 1) // 2 * 2 + 1, 1), 9)


def in_bands(payload: dict[str, Any]) -> dict[str, Any]:
    """A verdict or suggestions, with bands for intensities and no other score."""
    banded = dict(payload)
    if banded.get("intensity") is not None:
        banded["intensity"] = band_floor(banded["intensity"])
    for name in banded.keys() & {"scores", "score", "similarity"}:
        banded[name] = None
    for name in banded.keys() & {"spans", "suggestions"}:
        banded[name] = [in_bands(item) for item in banded[name]]
    return banded
