"""Held-out public posts for the model benchmarks, which nothing was trained or tuned on."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path
from random import Random
from typing import Any

import click

from tonedown_models.corpora.registry import load_public, rows_of

data_option = click.option(
    "--data",
    type=click.Path(exists=True, path_type=Path),
    envvar="TONEDOWN_DATA",
    help="A folder of corpora.  [default: download them]",
)


class Posts:
    def __init__(self, data: Path | None) -> None:
        self._corpora = load_public(data)
        self._random = Random(0)

    def _sample(self, count: int, *names: str, category: str | None = None) -> list[str]:
        rows = (post for name in names for post in rows_of(self._corpora, name, "test"))
        texts = sorted({post.text for post in rows if category in (None, post.category)})
        return self._random.sample(texts, count)

    def ordinary(self, count: int) -> list[str]:
        return self._sample(count, "goemotions", "tweet_sentiment", category="ordinary")

    def toxic(self, count: int) -> list[str]:
        return self._sample(count, "detox_2021")

    def everyday(self, count: int) -> list[str]:
        """Nine in ten ordinary."""
        posts = self.ordinary(count - count // 10) + self.toxic(count // 10)
        return self._random.sample(posts, count)

    def export(self, count: int) -> list[str]:
        """Like a site's export: Reddit, Twitter and Gab posts of every length and temper."""
        return self._sample(count, "goemotions", "tweet_sentiment", "cad", "gab_hate", "sbic")


def seconds(work: Callable[[Any], object], inputs: Iterable[Any]) -> float:
    """The mean time for one input."""
    count, start = 0, time.perf_counter()
    for each in inputs:
        work(each)
        count += 1
    return (time.perf_counter() - start) / count


def report(work: str, ours: float, theirs: float) -> None:
    print(f"{work:<52}{ours * 1000:9.2f} ms{theirs * 1000:10.2f} ms{theirs / ours:8.1f} times")
