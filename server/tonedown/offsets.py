"""Results as they go over the wire, where offsets count UTF-16 units as JavaScript does."""

import re
from bisect import bisect_left
from dataclasses import asdict
from typing import Any

from tonedown_models.results import Result, Rewrites

_TWO_UNIT_CHARACTER = re.compile("[\U00010000-\U0010ffff]")


class Utf16Offsets:
    """Turns code point offsets in one text into UTF-16 offsets."""

    def __init__(self, text: str) -> None:
        self._wide = [match.start() for match in _TWO_UNIT_CHARACTER.finditer(text)]

    def __call__(self, offset: int) -> int:
        return offset + bisect_left(self._wide, offset)


def to_wire(text: str, found: Result | Rewrites) -> dict[str, Any]:
    """What was found in `text` as JSON data, with every span and edit in UTF-16 units."""
    payload = asdict(found)
    edits = [edit for suggestion in payload["suggestions"] for edit in suggestion["edits"]]
    convert = Utf16Offsets(text)
    for item in [*payload.get("spans", []), *edits]:
        item["start"], item["end"] = convert(item["start"]), convert(item["end"])
    return payload
