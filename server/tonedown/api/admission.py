"""What both protocols do before any inference: read the body and charge the key."""

import json
from collections.abc import Iterable
from math import ceil

from flask import request

from tonedown.access.limits import Rate
from tonedown.errors import Refusal
from tonedown.services import services

CHARACTERS_PER_UNIT = 1_000
BURST_SECONDS = 10


def json_body() -> object:
    """The body as JSON whatever its Content-Type, which `curl -d` gets wrong."""
    body = request.get_data(cache=False)
    request.stream.read(1)  # A chunked body is cut at the limit, and only reading on refuses it.
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        raise Refusal("invalid_request", "The body is not valid JSON in UTF-8.") from None


def charge(client: str, texts: Iterable[str]) -> None:
    """Spends one unit of the key's rate for each text, and more for a long one."""
    per_second = services().settings.api_rate
    burst = ceil(per_second * BURST_SECONDS)
    units = sum(ceil(len(text) / CHARACTERS_PER_UNIT) or 1 for text in texts)
    # Capped, so that waiting always helps: the largest request takes the whole burst.
    cost = min(max(units, 1), burst)
    services().limiter.spend(f"api:{client}", Rate(per_second=per_second, burst=burst), cost=cost)
