"""How well the verdicts agree with public labels."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from tonedown_models.corpora.post import Post
from tonedown_models.corpora.registry import rows_of
from tonedown_models.evaluation.figures import (
    Column,
    Figure,
    character_f1,
    macro_f1,
    measured,
    pearson,
)
from tonedown_models.evaluation.trial import OURS, Trial
from tonedown_models.results import DEFAULT_THRESHOLD

ORDINARY = ("goemotions", "tweet_sentiment", "hinglish_top")


def ordinary_posts(trial: Trial, *corpora: str) -> list[Post]:
    return [post for name in corpora for post in trial.rows(name) if post.category == "ordinary"]


def hatecheck(trial: Trial) -> Iterator[Figure]:
    posts = trial.rows("hatecheck")
    hateful = np.array([post.labels["hate"] == 1 for post in posts], dtype=bool)
    tests = np.array([post.category for post in posts])
    for system, said in trial.systems(posts, trial.score(posts, "hate") >= 0.5).items():
        right = said == hateful
        yield from measured("HateCheck accuracy", system, np.mean, right)
        yield from measured("HateCheck, hateful", system, np.mean, right[hateful])
        yield from measured("HateCheck, not hateful", system, np.mean, right[~hateful])
        by_test = sorted((right[tests == test].mean(), test) for test in set(tests))
        for _, test in by_test[: 3 * (system == OURS)]:
            yield from measured(f"HateCheck, weak test {test}", OURS, np.mean, right[tests == test])
    if posts and trial.peers:
        right = (trial.detoxify(posts, "hate") >= 0.5) == hateful
        yield from measured("HateCheck accuracy", "Detoxify, identity score", np.mean, right)


def false_alarms(trial: Trial) -> Iterator[Figure]:
    for corpus in ORDINARY:
        posts = ordinary_posts(trial, corpus)
        for system, flagged in trial.systems(posts, trial.flagged(posts)).items():
            yield from measured(f"Ordinary posts flagged, {corpus}", system, np.mean, flagged)
    results = trial.results(ordinary_posts(trial, *ORDINARY))
    refused = [result.status != "checked" for result in results]
    yield from measured("Ordinary posts taken for another language", OURS, np.mean, refused)


def recall(trial: Trial) -> Iterator[Figure]:
    """Detoxify's cut is set to flag as many ordinary English posts as we do."""
    ordinary = ordinary_posts(trial, "goemotions", "tweet_sentiment")
    abusive = {
        "CAD": [p for p in trial.rows("cad") if "Identity" in p.category or "Person" in p.category],
        "HateXplain": [p for p in trial.rows("hatexplain") if p.category == "hatespeech"],
    }
    for name, posts in abusive.items():
        yield from measured(f"Recall, {name}", OURS, np.mean, trial.flagged(posts))
        if trial.peers and ordinary and posts:
            cut = np.quantile(trial.detoxify(ordinary), 1 - trial.flagged(ordinary).mean())
            yield from measured(f"Recall, {name}", "Detoxify", np.mean, trial.detoxify(posts) > cut)


def spans(trial: Trial) -> Iterator[Figure]:
    posts = trial.rows("toxic_spans")
    # Only flagged posts have spans. The lower threshold shows the tagger apart from the verdict.
    for system, threshold in ((OURS, DEFAULT_THRESHOLD), (f"{OURS}, threshold 2", 2)):
        found = (trial.engine.check(post.text, threshold=threshold).spans for post in posts)
        scores = [
            character_f1(post.spans or [], [(span.start, span.end) for span in ours])
            for post, ours in zip(posts, found, strict=True)
        ]
        yield from measured("Toxic spans, character F1", system, np.mean, scores)


def hatexplain(trial: Trial) -> Iterator[Figure]:
    """Our scores become its three classes at two cuts, which are chosen on its dev rows."""

    def classes(posts: list[Post], cuts: tuple[float, float]) -> tuple[Column, Column]:
        hateful = trial.score(posts, "hate") * trial.score(posts, "severe_toxicity") >= cuts[0]
        milder = np.where(trial.score(posts, "intensity") >= cuts[1], "offensive", "normal")
        return np.array([p.category for p in posts]), np.where(hateful, "hatespeech", milder)

    if dev := rows_of(trial.corpora, "hatexplain", "dev"):
        grid = product(np.arange(0.2, 0.8, 0.04).tolist(), np.arange(3.5, 7, 0.25).tolist())
        best = max(grid, key=lambda cuts: macro_f1(*classes(dev, cuts)))
        truth, said = classes(trial.rows("hatexplain"), best)
        yield from measured("HateXplain macro-F1", OURS, macro_f1, truth, said)


def intensity(trial: Trial) -> Iterator[Figure]:
    for corpus in ("measuring_hate", "popquorn"):
        posts = [post for post in trial.rows(corpus) if post.rating is not None]
        ratings = [post.rating for post in posts]
        for system, rated in trial.systems(posts, trial.score(posts, "intensity")).items():
            yield from measured(f"Intensity Pearson, {corpus}", system, pearson, ratings, rated)


def hindi(trial: Trial) -> Iterator[Figure]:
    for corpus in ("macd", "thar"):
        posts = trial.rows(corpus)
        abusive = [post.category == "abusive" for post in posts]
        for system, said in trial.systems(posts, trial.flagged(posts)).items():
            yield from measured(f"{corpus.upper()} macro-F1", system, macro_f1, abusive, said)


def dynahate(trial: Trial) -> Iterator[Figure]:
    posts = trial.rows("dynahate")
    hateful, said = [p.category == "hate" for p in posts], trial.score(posts, "hate") >= 0.5
    yield from measured("DynaHate macro-F1", OURS, macro_f1, hateful, said)
