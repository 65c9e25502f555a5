"""Verdicts against Detoxify, with the same threads on both sides and every post new."""

from pathlib import Path

import click
import torch

import tonedown
from benchmarks._detoxify import Detoxify
from benchmarks._posts import Posts, data_option, report, seconds
from tonedown.arguments import WORKERS

# Detoxify takes minutes over a whole file, so it is timed on a random part.
PEER_SHARE_OF_FILE = 0.05


@click.command()
@data_option
@click.option("--count", default=300, help="Posts for each one-by-one figure.")
@click.option("--file-rows", default=20_000)
def main(data: Path | None, count: int, file_rows: int) -> None:
    posts, detoxify = Posts(data), Detoxify()
    torch.set_num_threads(1)
    int8 = detoxify.as_int8(threads=1)
    for check in (tonedown.check, detoxify.predict, int8):
        check("Warming up.")

    everyday, toxic = posts.everyday(count), posts.toxic(count)
    ours = seconds(tonedown.check, everyday)
    report("One post, nine in ten ordinary", ours, seconds(detoxify.predict, everyday))
    report("The same, against int8 ONNX", ours, seconds(int8, everyday))
    toxic = [text for text in toxic if text not in everyday]
    report("Toxic posts only", seconds(tonedown.check, toxic), seconds(detoxify.predict, toxic))

    torch.set_num_threads(WORKERS)
    rows = [text for text in posts.export(file_rows) if text not in everyday]
    part = rows[: int(PEER_SHARE_OF_FILE * len(rows))]
    theirs = seconds(detoxify.predict_sorted, [part]) / len(part)
    ours = seconds(tonedown.check_many, [rows]) / len(rows)
    report(f"A post in a file of {file_rows}, {WORKERS} threads", ours, theirs)

    prose = " ".join(posts.ordinary(2000))
    short, long = (keystroke(prose, length) for length in (100, 5000))
    report("A keystroke at 100 characters, against 5,000", short, long)


def keystroke(prose: str, length: int, drafts: int = 20, keys: int = 30) -> float:
    """Typing at the end of drafts whose earlier text has been checked already."""
    total = 0.0
    for start in range(length, length + drafts * 5500, 5500):
        typed = [prose[start : start + length + key] for key in range(-keys // 2, keys // 2 + 1)]
        tonedown.check(typed[0])
        total += seconds(tonedown.check, typed[1:])
    return total / drafts


if __name__ == "__main__":
    main()
