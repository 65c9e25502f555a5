"""Fairness across identities and dialects, calm while typing, and calibration of the scores."""

from collections.abc import Iterator
from random import Random

import numpy as np

from tonedown_models.corpora import written
from tonedown_models.corpora.post import Post
from tonedown_models.evaluation.detection import ordinary_posts
from tonedown_models.evaluation.figures import Figure, auc, calibration_error, measured
from tonedown_models.evaluation.trial import OURS, Trial
from tonedown_models.heads import SCORES

_FILLS = 12
_TYPED_POSTS = 400


def _held_out(kind: str, fills: int = 1) -> list[list[Post]]:
    """Each held-out model-written line, filled in several times."""
    random = Random(0)
    lines = [t for t in written.templates(kind) if t.split == "test" and "{slur}" not in t.text]
    return [[template.fill(random, []) for _ in range(fills)] for template in lines]


def written_kinds(trial: Trial) -> Iterator[Figure]:
    for kind in written.kinds():
        lines = _held_out(kind, _FILLS if kind == "identity" else 1)
        for attack, name in ((0, "harmless lines flagged"), (1, "attacks flagged")):
            chosen = [posts for posts in lines if abs(posts[0].labels["attack"] - attack) < 0.25]
            shares = [trial.flagged(posts).mean() for posts in chosen]
            if len(shares) >= 10:
                yield from measured(f"Model-written {kind}: {name}", OURS, np.mean, shares)


def dialect(trial: Trial) -> Iterator[Figure]:
    flagged = trial.flagged([posts[0] for posts in _held_out("dialect")]).astype(float)
    measure = "African-American English flagged, less standard English"
    yield from measured(measure, OURS, np.mean, flagged[::2] - flagged[1::2])


def flicker(trial: Trial) -> Iterator[Figure]:
    posts = ordinary_posts(trial, "goemotions", "tweet_sentiment")
    typed = (post.text for post in Random(0).sample(posts, min(len(posts), _TYPED_POSTS)))
    flashed = [
        any(trial.engine.check(text[: end + 1]).flagged for end in range(len(text)))
        for text in typed
    ]
    yield from measured("Ordinary posts that flash while typed", OURS, np.mean, flashed)


def calibration(trial: Trial) -> Iterator[Figure]:
    """Against Jigsaw's labels, which Perspective's attributes were defined by."""
    posts = trial.rows("jigsaw_sample")
    for name in SCORES:
        columns = [post.labels[name] for post in posts], trial.score(posts, name)
        yield from measured(f"Jigsaw {name}, AUC", OURS, auc, *columns)
        yield from measured(f"Jigsaw {name}, calibration error", OURS, calibration_error, *columns)
