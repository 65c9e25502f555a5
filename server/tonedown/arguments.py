"""The arguments that the interfaces pass to the models."""

import os

MIN_THRESHOLD = 1
MAX_THRESHOLD = 10
# Threads for many texts. Past a few, they mostly wait for the GIL.
WORKERS = min(os.cpu_count() or 1, 8)


def checked_threshold(value: float | str) -> float:
    threshold = float(value)
    if not MIN_THRESHOLD <= threshold <= MAX_THRESHOLD:
        raise ValueError(
            f"The threshold is an intensity from {MIN_THRESHOLD} to {MAX_THRESHOLD}, not {value}."
        )
    return threshold


def checked_text(value: object, name: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a str, not {type(value).__name__}.")
    return value
