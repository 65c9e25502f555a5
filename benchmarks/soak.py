"""A worker's memory while writers in an experiment type, post, misbehave and reconnect."""

import math
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import linear_regression, median
from tempfile import TemporaryDirectory
from uuid import uuid4

import click
import psutil
import requests

from benchmarks._typing import Wire, posts, type_for
from tonedown.access import Writer
from tonedown.experiments.control import Control
from tonedown.experiments.design import Arm, Design
from tonedown.serving.scratch import ScratchServer

ROUND_SECONDS = 3
_NOT_A_REVISION = 10**9


def start_experiment(server: ScratchServer) -> None:
    control = Control(server.store, "soak")
    arms = Arm(name="Control", mode="off"), Arm(name="Rewrites", mode="rewrite")
    model = requests.get(f"{server.url}/healthz", timeout=60).json()["model"]
    control.start(control.create(Design(name="Soak", arms=arms)), model)


def one_round(server: ScratchServer, tokens: list[str], supply: Iterator[str]) -> int:
    """Ends by dropping every connection with a draft in hand. Returns the keys pressed."""
    with ExitStack() as stack:
        wires = [stack.enter_context(closing(Wire(server.url, token))) for token in tokens]
        keys = len(type_for(ROUND_SECONDS, wires, supply))
        for wire in wires:
            post = {"id": str(uuid4()), "type": "posted", "text": next(supply)}
            answer = wire.call(_NOT_A_REVISION, "event", post)
            assert b'"ok":true' in answer, answer
            wire.emit(0, "draft", {"malformed": True})
            wire.emit(0, "draft", {"field": "last", "revision": 1, "text": next(supply)})
    return keys


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--minutes", default=1.0, help="Caches fill first; 20 shows whether memory is flat.")
@click.option("--typists", default=20)
def main(minutes: float, typists: int) -> None:
    supply = posts()
    samples: list[tuple[float, float]] = []
    keys = 0
    with TemporaryDirectory() as home, ScratchServer(Path(home)) as server:
        [worker] = psutil.Process(server.process.pid).children()
        start_experiment(server)
        writers = (Writer(f"writer{number}", "extension", "soak") for number in range(typists))
        tokens = [server.access.tokens.sign(writer) for writer in writers]
        started, reported = time.monotonic(), 0
        while len(samples) < 4 or samples[-1][0] < minutes:
            keys += one_round(server, tokens, supply)
            samples.append(((time.monotonic() - started) / 60, worker.memory_info().rss / 1e6))
            if math.floor(samples[-1][0]) > reported:
                reported += 1
                files = worker.num_fds()
                click.echo(f"  Minute {reported}: {samples[-1][1]:.1f} MB, {files} open files")
        log = server.log.read_text()

    half, quarter = len(samples) // 2, len(samples) // 4
    middle = median(size for _, size in samples[quarter:half])
    last = median(size for _, size in samples[-quarter:])
    slope = linear_regression(*zip(*samples[half:], strict=True)).slope
    click.echo(f"{keys:,} keys and {len(samples) * typists:,} connections in {minutes:g} minutes")
    click.echo(f"Second quarter {middle:.1f} MB, last quarter {last:.1f} MB: {last / middle:.3f}")
    click.echo(f"Growth in the second half: {slope:.2f} MB a minute")
    if log:
        raise click.ClickException(f"The server logged:\n{log}")


if __name__ == "__main__":
    main()
