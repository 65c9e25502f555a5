"""Fits, on dev rows, where flagging starts, what is underlined, and what may leave early."""

from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import torch
from scipy.special import expit, logit

from tonedown_models.analysis.analyser import Analyser
from tonedown_models.analysis.calibration import Calibration
from tonedown_models.analysis.encoder import Chances, Encoder, suspicion
from tonedown_models.analysis.intensity import intensity
from tonedown_models.corpora.post import Post
from tonedown_models.corpora.registry import Corpora, rows_of
from tonedown_models.evaluation.figures import character_f1
from tonedown_models.heads import HEAD
from tonedown_models.results import DEFAULT_THRESHOLD
from tonedown_models.rewriting.passage import Passage
from tonedown_models.text.tokens import tokenise
from tonedown_models.text.windows import WHOLE_POST
from tonedown_models.training.loop import console
from tonedown_models.training.onnx_export import export_encoder, import_encoder

FALSE_ALARMS = 0.018
# The share of suspect posts that each early exit may wave through.
_EXIT_MISSES = 0.004
_LATEST_EXIT = 0.2
_HOSTILE = ("dynahate", "cad", "macd", "thar", "toxic_spans", "paradetox")


def calibrate(folder: Path, corpora: Corpora) -> None:
    """A setting whose corpus is absent stays as it is."""
    encoder = Encoder(folder)

    def dev(name: str, most: int) -> list[Post]:
        short = [p for p in rows_of(corpora, name, "dev") if len(p.text) <= WHOLE_POST]
        return Random(0).sample(short, min(most, len(short)))

    def stages(post: Post) -> list[Chances]:
        ids = tokenise(encoder.tokenizer, post.text).ids
        return [chances for chances, _ in encoder.stages(ids)]

    everyday = dev("goemotions", 4000) + dev("tweet_sentiment", 1300)
    if ordinary := [stages(post)[-1] for post in everyday if post.category == "ordinary"]:
        _shift(folder, "attack", _attack_offset(ordinary))
    if contrasts := dev("dynahate", 2000):
        _shift(folder, "hate", _hate_offset(contrasts, [stages(post)[-1] for post in contrasts]))
    encoder = Encoder(folder)
    fitted = encoder.calibration
    if hostile := [stages(post) for name in _HOSTILE for post in dev(name, 600)]:
        fitted = replace(fitted, exits=_exits(hostile))
    if marked := dev("toxic_spans", 700):
        fitted = replace(fitted, underline=_underline(encoder, marked))
    if rated := rows_of(corpora, "jigsaw_sample", "dev"):
        fitted = replace(fitted, toxicity_power=_toxicity_power(folder, rated))
    fitted.write(folder)
    console.log(fitted)


def _attack_offset(ordinary: list[Chances]) -> float:
    """The most that the attack logit can be raised within the budget for false alarms."""

    def flagged(offset: float) -> float:
        shifted = (c | {"attack": expit(logit(c["attack"]) + offset)} for c in ordinary)
        return float(np.mean([intensity(chances) >= DEFAULT_THRESHOLD for chances in shifted]))

    offsets = np.arange(0.5, -3, -0.05).tolist()
    return float(next((o for o in offsets if flagged(o) <= FALSE_ALARMS), offsets[-1]))


def _hate_offset(posts: list[Post], answers: list[Chances]) -> float:
    """The offset at which as many posts score over a half as are labelled hateful."""
    share = np.mean([post.labels["hate"] for post in posts])
    return -float(logit(np.quantile([chances["hate"] for chances in answers], 1 - share)))


def _shift(folder: Path, head: str, offset: float) -> None:
    network, tokenizer = import_encoder(folder)
    with torch.no_grad():
        for stage in range(len(network.text_heads)):
            network.get_parameter(f"text_heads.{stage}.bias")[HEAD[head]] += offset
    export_encoder(network, tokenizer, folder)
    console.log(f"Moved the {head} logit by {offset:+.2f}")


def _exits(posts: list[list[Chances]]) -> tuple[float, ...]:
    by_stage = np.array([[suspicion(chances) for chances in post] for post in posts])
    suspect = by_stage[by_stage[:, -1] >= 0.5, :-1]
    if not suspect.size:
        return ()
    cuts = np.minimum(np.quantile(suspect, _EXIT_MISSES, axis=0), _LATEST_EXIT)
    return tuple(cuts.round(3).tolist())


def _toxicity_power(folder: Path, posts: list[Post]) -> float:
    """Fitted to the kind of ratings that Perspective's scores were made to match."""
    analyser = Analyser(Encoder(folder, calibration=Calibration()))
    scores = np.array([getattr(analyser.check(p.text).scores, "toxicity", 0.0) for p in posts])
    toxic = np.array([post.labels["toxicity"] for post in posts])
    return float(min(range(1, 6), key=lambda power: np.square(scores**power - toxic).mean()))


def _underline(encoder: Encoder, posts: list[Post]) -> float:
    passages = [(post.spans or [], Passage.read(encoder, post.text)) for post in posts]

    def f1(least: float) -> float:
        return sum(character_f1(truth, p.attacking_words(least)) for truth, p in passages)

    return float(max(np.arange(0.3, 0.7, 0.05).round(2).tolist(), key=f1))
