"""The stages of `tonedown train`. Each reads a weights folder and improves it in place."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from random import Random

import torch

from tonedown_models.analysis.calibration import Calibration
from tonedown_models.analysis.encoder import Encoder
from tonedown_models.analysis.intensity import intensity
from tonedown_models.corpora.post import CorpusError
from tonedown_models.corpora.registry import Corpora
from tonedown_models.corpora.relabelled import load_corpora
from tonedown_models.rewriting.generator import Generator
from tonedown_models.text.tokens import tokenise
from tonedown_models.training.batches import common_phrases
from tonedown_models.training.best_of_n import rude_texts, winners
from tonedown_models.training.calibrate import calibrate
from tonedown_models.training.ctranslate_export import export_generator, import_generator
from tonedown_models.training.encoder import train_encoder
from tonedown_models.training.generator import Filling, base_generator, train_generator
from tonedown_models.training.mixture import Mixture, listed_slurs
from tonedown_models.training.onnx_export import export_encoder, import_encoder
from tonedown_models.training.pairs import pair_examples
from tonedown_models.training.pretrained import start_from_base


@dataclass
class Run:
    """Where a setting is None, each stage uses its own default."""

    weights: Path
    checkpoints: Path
    data: Path | None
    seed: int
    from_base: bool
    examples: int | None
    learning_rate: float | None

    @cached_property
    def corpora(self) -> Corpora:
        return load_corpora(self.data)


def encoder(run: Run) -> None:
    folder = run.weights / "encoder"
    if run.from_base:
        posts = [p for posts in run.corpora.values() for p in posts if p.split == "train"]
        network, tokenizer = start_from_base((p.text for p in posts), common_phrases(posts))
    else:
        network, tokenizer = import_encoder(folder)
    train_encoder(
        network,
        tokenizer,
        Mixture(run.corpora, listed_slurs(run.data), run.seed),
        examples=run.examples or 200_000,
        learning_rate=run.learning_rate or 1.2e-4,
        seed=run.seed,
        checkpoint=run.checkpoints / "encoder.pt",
    )
    export_encoder(network, tokenizer, folder)
    Calibration().write(folder)


def calibration(run: Run) -> None:
    calibrate(run.weights / "encoder", run.corpora)


def generator(run: Run) -> None:
    rater = Encoder(run.weights / "encoder")

    def rate(text: str) -> float:
        return intensity(rater.run(tokenise(rater.tokenizer, text).ids).chances)

    pairs, random = pair_examples(run.corpora, rate), Random(run.seed)
    twice = [pair for _ in range(2) for pair in random.sample(pairs, len(pairs))]
    _fine_tune(run, "generator", twice[: run.examples], run.learning_rate or 8e-4)


def reward(run: Run) -> None:
    texts = rude_texts(run.corpora, run.examples or 4000, run.seed)
    models = Encoder(run.weights / "encoder"), Generator(run.weights / "generator")
    _fine_tune(run, "reward", list(winners(texts, *models)), run.learning_rate or 2e-4)


def _fine_tune(run: Run, stage: str, examples: list[Filling], learning_rate: float) -> None:
    if not examples:
        raise CorpusError(f"The {stage} stage found no rude English posts to learn from.")
    folder = run.weights / "generator"
    fresh = run.from_base and stage == "generator"
    model, tokenizer = base_generator() if fresh else import_generator(folder)
    checkpoint = run.checkpoints / f"{stage}.pt"
    train_generator(model, tokenizer, examples, learning_rate, checkpoint)
    export_generator(model, tokenizer, folder)


def run_stages(run: Run, names: list[str]) -> None:
    """Runs each named stage that an earlier attempt did not finish."""
    stages = {stage.__name__: stage for stage in (encoder, calibration, generator, reward)}
    torch.manual_seed(run.seed)
    for name in names:
        finished = run.checkpoints / f"{name}.finished"
        if not finished.exists():
            stages[name](run)
            finished.touch()
