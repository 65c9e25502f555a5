"""What a keystroke costs over the socket in a long draft, and beside a client that misbehaves."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import count, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click
import psutil

from benchmarks._typing import Wire, is_verdict, percentile, posts, type_for
from tonedown.serving.scratch import ScratchServer
from tonedown_models.results import MAX_CHARACTERS

TYPISTS = 10
KEYS = 30

Misbehaviour = Callable[[Wire, int], None]


def new_text(supply: Iterator[str], characters: int) -> str:
    harmless = (post for post in supply if not post.partition(":")[0].endswith("0"))
    return " ".join(islice(harmless, characters // 40))[:characters]


def keystroke_seconds(wire: Wire, text: str) -> float:
    """The median over the text's last keys, at a pace within the rate limit."""
    waits = []
    for end in range(len(text) - KEYS, len(text) + 1):
        started = time.perf_counter()
        answer = wire.call(end, "draft", {"field": "box", "revision": end, "text": text[:end]})
        waits.append(time.perf_counter() - started)
        assert is_verdict(answer), answer
        time.sleep(0.02)
    return median(waits[1:])


def flood(wire: Wire, round: int) -> None:
    """As fast as the server reads, with each draft new and in a field of its own."""
    for number in range(round * 100, round * 100 + 100):
        draft = {"field": str(number), "revision": 1, "text": f"Flood number {number} is here."}
        (wire.call if number % 100 == 99 else wire.emit)(number, "draft", draft)


def paste(wire: Wire, round: int) -> None:
    text = " ".join(f"Bus {round} leaves stop {stop} at half past nine." for stop in range(1500))
    wire.call(round, "draft", {"field": "box", "revision": round, "text": text[:MAX_CHARACTERS]})


def p95_beside(
    misbehave: Misbehaviour, connect: Callable[[], Wire], seconds: float, supply: Iterator[str]
) -> float:
    done = threading.Event()

    def repeat(wire: Wire) -> None:
        for round in count(1):
            if done.is_set():
                return
            misbehave(wire, round)

    with ExitStack() as stack:
        neighbour, *wires = [stack.enter_context(closing(connect())) for _ in range(TYPISTS + 1)]
        thread = threading.Thread(target=repeat, args=[neighbour])
        thread.start()
        waits = type_for(seconds, wires, supply)
        done.set()
        thread.join()
    return percentile(waits, 0.95)


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--seconds", default=10.0, help="The length of each trial.")
@click.option("--drafts", default=5, help="How many drafts of each length.")
@click.option("--idle", default=900, help="How many idle connections to weigh.")
def main(seconds: float, drafts: int, idle: int) -> None:
    supply = posts()
    with TemporaryDirectory() as home, ScratchServer(Path(home)) as server:
        connect = partial(Wire, server.url, server.access.keys.create("neighbours").token)
        with closing(connect()) as wire:
            short, long = (
                median(keystroke_seconds(wire, new_text(supply, size)) for _ in range(drafts))
                for size in (100, 5000)
            )
        click.echo(f"A key at 100 characters: {short * 1000:.1f} ms")
        click.echo(f"A key at 5,000 characters: {long * 1000:.1f} ms, {long / short:.2f} times")

        beside = partial(p95_beside, connect=connect, seconds=seconds, supply=supply)
        beside(lambda _wire, _round: time.sleep(0.1))  # Loads what rewriting loads lazily.
        alone = beside(lambda _wire, _round: time.sleep(0.1))
        click.echo(f"p95 of {TYPISTS} typists, undisturbed: {alone * 1000:.1f} ms")
        for name, misbehave in (("a flood", flood), ("huge pastes", paste)):
            wait = beside(misbehave)
            click.echo(f"Beside {name}: {wait * 1000:.1f} ms, {wait / alone:.2f} times")

        [worker] = psutil.Process(server.process.pid).children()
        before = worker.memory_info().rss
        with ExitStack() as stack:
            for _ in range(idle):
                stack.enter_context(closing(connect()))
            click.echo(
                f"An idle connection: {(worker.memory_info().rss - before) / idle / 1e3:.0f} kB"
            )


if __name__ == "__main__":
    main()
