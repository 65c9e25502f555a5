"""Token buckets, shared through Redis where there is one."""

import logging
import time
from dataclasses import dataclass

from cachetools import LRUCache

from tonedown.access.secrets import digest
from tonedown.errors import Refusal
from tonedown.logs import Outage

_REMEMBERED = 50_000
_REDIS_PATIENCE_SECONDS = 0.5
_REDIS_RETRY_SECONDS = 1.0

# Bucket.take, run inside Redis so that it is atomic and uses one clock.
_TAKE = """
local per_second, burst, cost = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
local clock = redis.call('TIME')
local now = clock[1] + clock[2] / 1e6
local full_at = math.max(tonumber(redis.call('GET', KEYS[1]) or 0), now) + cost / per_second
local wait = full_at - now - burst / per_second
if wait > 1e-4 then return tostring(wait) end
redis.call('SET', KEYS[1], string.format('%.6f', full_at), 'EX', math.ceil(full_at - now) + 1)
return '0'
"""


@dataclass(frozen=True, slots=True)
class Rate:
    per_second: float
    burst: float


class Bucket:
    __slots__ = ("_full_at",)

    def __init__(self) -> None:
        self._full_at = 0.0

    def take(self, rate: Rate, cost: float = 1) -> float:
        """Takes `cost` and returns 0, or takes nothing and returns the seconds to wait."""
        now = time.monotonic()
        full_at = max(self._full_at, now) + cost / rate.per_second
        wait = full_at - now - rate.burst / rate.per_second
        if wait > 1e-4:
            return wait
        self._full_at = full_at
        return 0


def refuse_if_waiting(wait: float) -> None:
    if wait:
        raise Refusal("rate_limited", "Too many requests. Slow down.", retry_after=wait)


class Limiter:
    """While Redis is away, each worker goes on limiting by itself."""

    def __init__(self, redis_url: str | None = None) -> None:
        self._buckets: LRUCache[str, Bucket] = LRUCache(_REMEMBERED)
        self._shared = SharedBuckets(redis_url) if redis_url else None

    def spend(self, name: str, rate: Rate, cost: float = 1) -> None:
        name = digest(name)  # Of bounded size, and Redis learns no addresses or user names.
        wait = self._shared.take(name, rate, cost) if self._shared else None
        if wait is None:
            wait = self._buckets.setdefault(name, Bucket()).take(rate, cost)
        refuse_if_waiting(wait)

    def is_shared(self) -> bool | None:
        """Whether Redis answers; None where there is none."""
        if self._shared is None:
            return None
        return self._shared.take("probe", Rate(1, 1), cost=0) is not None


class SharedBuckets:
    def __init__(self, url: str) -> None:
        try:
            import redis

            client = redis.Redis.from_url(
                url,
                socket_timeout=_REDIS_PATIENCE_SECONDS,
                socket_connect_timeout=_REDIS_PATIENCE_SECONDS,
            )
        except ImportError:
            raise Refusal("unavailable", "Redis needs: pip install 'tonedown[cluster]'") from None
        except ValueError:
            raise Refusal("unavailable", "TONEDOWN_REDIS_URL is not a redis:// URL.") from None
        self._take = client.register_script(_TAKE)
        self._failure = redis.RedisError
        self._away_until = 0.0
        self._outage = Outage(logging.getLogger(__name__))

    def take(self, name: str, rate: Rate, cost: float) -> float | None:
        if time.monotonic() < self._away_until:
            return None
        try:
            return float(self._take([f"tonedown:{name}"], [rate.per_second, rate.burst, cost]))
        except self._failure as error:
            self._away_until = time.monotonic() + _REDIS_RETRY_SECONDS
            self._outage.report(f"Redis cannot be used, so each worker limits alone: {error}")
            return None
