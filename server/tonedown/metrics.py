"""Prometheus metrics. Every label comes from a fixed set, never from a client."""

import os

from prometheus_client import REGISTRY, CollectorRegistry, Counter, Gauge, Histogram
from prometheus_client.exposition import generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)

CONNECTIONS = Gauge("tonedown_connections", "Open sockets", multiprocess_mode="livesum")
DRAFTS = Counter("tonedown_drafts", "Drafts, by their answer", ["outcome"])
DRAFTS_WAITING = Gauge("tonedown_drafts_waiting", "Queued drafts", multiprocess_mode="livesum")
VERDICT_SECONDS = Histogram("tonedown_verdict_seconds", "Draft to verdict", buckets=_SECONDS)
BATCH_SIZE = Histogram("tonedown_batch_size", "Drafts in a batch", buckets=(1, 2, 4, 8, 16, 32))
REWRITES = Counter("tonedown_rewrites", "Rewriting jobs, by their end", ["outcome"])
REFUSALS = Counter("tonedown_socket_refusals", "Socket errors, by code", ["code"])
HTTP_SECONDS = Histogram(
    "tonedown_http_seconds", "HTTP requests", ["endpoint", "status"], buckets=_SECONDS
)


def exposition() -> bytes:
    """The metrics of all this server's workers."""
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(REGISTRY)
    registry = CollectorRegistry()
    MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)
