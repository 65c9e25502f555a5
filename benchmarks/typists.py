"""How many typists each server carries, with 95% of keys answered within 250 ms."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import psutil

from benchmarks._typing import Wire, percentile, posts, type_for
from tonedown.live.roster import MAX_CONNECTIONS
from tonedown.serving.scratch import ScratchServer

LIMIT_SECONDS = 0.25
PRECISION = 0.08


@dataclass(frozen=True)
class Contender:
    name: str
    url: str
    token: str
    ready_seconds: float
    worker: psutil.Process


@dataclass(frozen=True)
class Figures:
    typists: int
    ready_seconds: float
    megabytes: float


@contextmanager
def tonedown(workers: int) -> Iterator[Contender]:
    started = time.perf_counter()
    with (
        TemporaryDirectory() as home,
        ScratchServer(Path(home), "--workers", str(workers)) as server,
    ):
        ready = time.perf_counter() - started
        token = server.access.keys.create("typists").token
        worker = psutil.Process(server.process.pid).children()[0]
        yield Contender("Tonedown", server.url, token, ready, worker)


@contextmanager
def plain_server(threads: int) -> Iterator[Contender]:
    started = time.perf_counter()
    command = [sys.executable, "-m", "benchmarks._plain_server", str(threads)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            assert process.stdout
            if not (url := process.stdout.readline().decode().strip()):
                raise click.ClickException(f"The peer did not start. Try: {' '.join(command)}")
            ready = time.perf_counter() - started
            yield Contender("Detoxify", url, "", ready, psutil.Process(process.pid))
        finally:
            process.terminate()


def p95(server: Contender, typists: int, seconds: float, supply: Iterator[str]) -> float:
    with ExitStack() as stack:
        wires = [
            stack.enter_context(closing(Wire(server.url, server.token))) for _ in range(typists)
        ]
        return percentile(type_for(seconds, wires, supply), 0.95)


def measure(server: Contender, first: int, most: int, seconds: float, texts: list[str]) -> Figures:
    """Doubles the typists until the limit is missed, then halves the gap."""
    supply = posts(texts)
    with closing(Wire(server.url, server.token)) as wire:  # Loads what rewriting loads lazily.
        wire.call(1, "draft", {"field": "box", "revision": 1, "text": "Go home now, you idiot."})
        p95(server, 1, min(seconds, 3), supply)
    passed, failed, typists = 0, most + 1, min(first, most)
    while failed - passed > max(1, passed * PRECISION):
        wait = p95(server, typists, seconds, supply)
        click.echo(f"  {server.name}, {typists} typists: p95 {wait * 1000:.0f} ms")
        passed, failed = (typists, failed) if wait < LIMIT_SECONDS else (passed, typists)
        typists = min(typists * 2, most) if failed > most else (passed + failed) // 2
    return Figures(passed, server.ready_seconds, server.worker.memory_info().rss / 1e6)


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--workers", default=1, help="Our workers, and the peer's inference threads.")
@click.option("--seconds", default=10.0, help="The length of each trial.")
@click.option("--most", default=MAX_CONNECTIONS, help="The most typists to try.")
@click.option("--posts", "file", type=click.Path(exists=True, path_type=Path), help="One a line.")
def main(workers: int, seconds: float, most: int, file: Path | None) -> None:
    texts = [line for line in file.read_text("utf-8").splitlines() if line] if file else []
    with tonedown(workers) as server:
        ours = measure(server, 32 * workers, most, seconds, texts)
    with plain_server(workers) as server:
        theirs = measure(server, 2 * workers, most, seconds, texts)

    click.echo(f"{'':24}{'Tonedown':>10}{'Detoxify':>10}{'Ratio':>8}")
    for name, mine, peer in (
        ("Typists", ours.typists, theirs.typists),
        ("Seconds to ready", ours.ready_seconds, theirs.ready_seconds),
        ("Worker's memory, MB", ours.megabytes, theirs.megabytes),
    ):
        ratio = f"{mine / peer:.2f}" if peer else "none"
        click.echo(f"{name:24}{round(mine, 1):>10}{round(peer, 1):>10}{ratio:>8}")


if __name__ == "__main__":
    main()
