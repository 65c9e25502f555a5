"""Times the console's pages on a real server whose experiment holds a million events.

python benchmarks/results.py [--events 1000000] [--repeats 3]
"""

import re
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click
import requests
from sqlalchemy import Integer, cast, func, select

from tonedown.console.accounts import Accounts
from tonedown.experiments.demo import fill_demo
from tonedown.experiments.tables import DraftRecord
from tonedown.experiments.tally import NUDGE_EVENTS
from tonedown.serving.scratch import ScratchServer
from tonedown.store import Store

EVENTS_PER_WRITER = 8  # a little under what the simulated writers average
TARGET_SECONDS = 2
PAGES = ("", "experiments", "experiments/size", "access", "audit", "experiments/1/export.csv")


def count_events(store: Store) -> int:
    """Only what browsers report: each draft's ending, and what happened to its nudge."""
    nudges = (func.sum(cast(getattr(DraftRecord, name), Integer)) for name in NUDGE_EVENTS)
    with store.read() as session:
        return int(sum(session.execute(select(func.count(DraftRecord.ending), *nudges)).one()))


def log_in(server: ScratchServer) -> requests.Session:
    browser, link = (
        requests.Session(),
        f"{server.url}{Accounts(server.store).first_operator_path()}",
    )
    [token] = re.findall(r'name="csrf_token" value="([^"]+)"', browser.get(link).text)
    form = {"csrf_token": token, "name": "benchmark", "password": "only for this run"}
    browser.post(link, form).raise_for_status()
    return browser


def seconds_to_load(browser: requests.Session, url: str) -> float:
    started = time.perf_counter()
    response = browser.get(url, allow_redirects=False)
    if response.status_code != 200:
        raise click.ClickException(f"{url} answered {response.status_code}.")
    return time.perf_counter() - started


@click.command()
@click.option("--events", default=1_000_000, show_default=True)
@click.option("--repeats", default=3, show_default=True)
def main(events: int, repeats: int) -> None:
    """Fails if even the first, cold load of the results takes over two seconds."""
    writers = events // EVENTS_PER_WRITER
    with TemporaryDirectory() as home, ScratchServer(Path(home)) as server:
        fill_demo(server.store, writers, effect=-0.2, seed=0)
        click.echo(f"{count_events(server.store):,} events from {writers:,} simulated writers")
        browser = log_in(server)
        timings = {
            page: [seconds_to_load(browser, f"{server.url}/console/{page}") for _ in range(repeats)]
            for page in ("experiments/1", *PAGES)
        }
    click.echo(f"{'page':<36}{'median':>10}{'slowest':>10}{'to home page':>14}")
    for page, seconds in timings.items():
        click.echo(
            f"/console/{page:<27}{median(seconds) * 1000:>7.0f} ms{max(seconds) * 1000:>7.0f} ms"
            f"{median(seconds) / median(timings['']):>13.1f}x"
        )
    if max(timings["experiments/1"]) > TARGET_SECONDS:
        raise click.ClickException(f"The results took over {TARGET_SECONDS} s.")


if __name__ == "__main__":
    main()
