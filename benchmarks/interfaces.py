"""What each interface costs, as a ratio to the bare Python call on the same new texts."""

import csv
import json
import random
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import click
import pyarrow as pa
import pyarrow.parquet as pq
from openpyxl import Workbook

import tonedown
from tonedown.serving.scratch import ScratchServer

OPENINGS = ["Thanks for the", "I disagree with the", "Only an idiot would trust the", "Look at the"]
TOPICS = ["timetable", "recipe", "review", "budget", "photos", "forecast", "patch", "match report"]
SMALL_FILE_ROWS = 10
CHECK = "/v1/check"
ANALYZE = "/v1alpha1/comments:analyze"
TONEDOWN = [sys.executable, "-m", "tonedown"]
BARE_CALL = "import sys, tonedown; tonedown.check_many(open(sys.argv[1]).read().splitlines())"
# A child's peak memory starts from its parent's, so a small process stands between.
MEASURED = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
sys.exit(status != 0)
"""

chance = random.Random(0)


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_memory: float


def new_texts(count: int) -> list[str]:
    """Sentences that no cache has seen."""
    return [
        f"{chance.choice(OPENINGS)} {chance.choice(TOPICS)} in post {chance.randrange(10**7)}."
        for _ in range(count)
    ]


def cost_of(*command: str | Path) -> Cost:
    printed = subprocess.check_output([sys.executable, "-c", MEASURED, *command])
    return Cost(*map(float, printed.split()))


def seconds_of(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def report(name: str, seconds: float, bare_seconds: float, note: str = "") -> None:
    times = f"{seconds * 1000:9.1f} ms {bare_seconds * 1000:9.1f} ms"
    print(f"{name:34} {times} {seconds / bare_seconds:6.2f}x  {note}", flush=True)


def measure_http(home: Path, repeats: int) -> None:
    def analyze(texts: list[str]) -> dict[str, Any]:
        return {"comment": {"text": texts[0]}, "requestedAttributes": {"TOXICITY": {}}}

    cases: list[tuple[str, str, int, Callable[[], list[str]]]] = [
        ("HTTP, one sentence", CHECK, repeats * 50, lambda: new_texts(1)),
        ("Perspective, one sentence", ANALYZE, repeats * 50, lambda: new_texts(1)),
        ("HTTP, 200 sentences in one text", CHECK, repeats, lambda: [" ".join(new_texts(200))]),
        ("HTTP, batch of 200", CHECK, repeats, lambda: new_texts(200)),
    ]
    with ScratchServer(home, env={"TONEDOWN_API_RATE": "1000000"}) as server:
        key = server.access.keys.create("benchmark").token
        headers = {"Authorization": f"Bearer {key}", "X-Goog-Api-Key": key}
        connection = HTTPConnection("127.0.0.1", server.port)

        def post(path: str, texts: list[str]) -> None:
            body = {"texts": texts} if path == CHECK else analyze(texts)
            connection.request("POST", path, json.dumps(body).encode(), headers)
            response = connection.getresponse()
            answer = response.read()
            if response.status != 200 or b'"busy"' in answer:
                raise SystemExit(f"{path} did not check the texts: {answer[:200]!r}")

        tonedown.check("This loads the models.")
        for name, path, count, make_texts in cases:
            samples = [make_texts() for _ in range(count)]
            served = [seconds_of(partial(post, path, texts)) for texts in samples]
            bare = [seconds_of(partial(tonedown.check_many, texts)) for texts in samples]
            report(name, median(served), median(bare))
            connection.close()  # The server drops a connection that has been idle.


def measure_start(folder: Path, repeats: int) -> None:
    def seconds(*command: str | Path) -> float:
        return median(cost_of(*command).seconds for _ in range(repeats))

    [text] = new_texts(1)
    bare = seconds(sys.executable, "-c", BARE_CALL, write_files(folder, [text])["txt"])
    report("tonedown --help", seconds(*TONEDOWN, "--help"), bare)
    report("tonedown check --json TEXT", seconds(*TONEDOWN, "check", "--json", text), bare)


def measure_files(folder: Path, rows: int) -> None:
    small_peaks: dict[str, float] = {}
    for count in (SMALL_FILE_ROWS, rows):
        files = write_files(folder, new_texts(count))
        bare = cost_of(sys.executable, "-c", BARE_CALL, files.pop("txt"))
        for suffix, file in files.items():
            cost = cost_of(*TONEDOWN, "check", "--file", file, "--output", folder / f"out.{suffix}")
            growth = cost.peak_memory / small_peaks.setdefault(suffix, cost.peak_memory)
            note = f"CPU {cost.cpu_seconds / bare.cpu_seconds:.2f}x"
            if count > SMALL_FILE_ROWS:
                note += f", peak memory {growth:.2f}x that of {SMALL_FILE_ROWS} rows"
            report(f"{suffix}, {count:,} rows", cost.seconds, bare.seconds, note)


def write_files(folder: Path, texts: list[str]) -> dict[str, Path]:
    files = {kind: folder / f"posts.{kind}" for kind in ("txt", "csv", "jsonl", "xlsx", "parquet")}
    table = [("id", "text"), *enumerate(texts)]
    files["txt"].write_text("\n".join(texts))
    with files["csv"].open("w", newline="") as stream:
        csv.writer(stream).writerows(table)
    records = [{"id": number, "text": text} for number, text in enumerate(texts)]
    files["jsonl"].write_text("\n".join(map(json.dumps, records)))
    pq.write_table(pa.Table.from_pylist(records), files["parquet"])
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in table:
        sheet.append(row)
    book.save(files["xlsx"])
    return files


@click.command(help=__doc__)
@click.option("--rows", default=2000, show_default=True, help="Rows in the large files.")
@click.option("--repeats", default=3, show_default=True, help="Runs behind each median.")
def main(rows: int, repeats: int) -> None:
    print(f"{'':34} {'interface':>12} {'bare call':>12} {'ratio':>7}")
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        measure_http(folder / "home", repeats)
        measure_start(folder, repeats)
        measure_files(folder, rows)


if __name__ == "__main__":
    main()
