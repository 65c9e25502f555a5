"""Trains the shared encoder and all its heads in one run."""

import math
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Protocol

import torch
from tokenizers import Tokenizer
from torch import Tensor

from tonedown_models.corpora.post import Post
from tonedown_models.heads import HEAD
from tonedown_models.training.batches import Example, by_length, collate, encode
from tonedown_models.training.loop import DEVICE, mixed_precision, run_rounds
from tonedown_models.training.losses import encoder_loss
from tonedown_models.training.network import Network

ROUND = 2000
# Each round adds the tenth of some fresh harmless posts that the model likes least.
_MINED_FROM = 0.4


class Source(Protocol):
    def draw(self, count: int) -> list[Post]: ...
    def ordinary(self, count: int) -> list[Post]: ...


def train_encoder(
    network: Network,
    tokenizer: Tokenizer,
    source: Source,
    *,
    examples: int,
    learning_rate: float,
    seed: int,
    checkpoint: Path,
) -> None:
    size = min(ROUND, examples)
    drawn = 0

    def play(number: int) -> Iterator[tuple[float, Tensor]]:
        nonlocal drawn
        # A resumed run draws the finished rounds again, to reach the same place in each corpus.
        for _ in range(drawn, number + 1):
            posts, harmless = source.draw(size), source.ordinary(int(size * _MINED_FROM))
        drawn = number + 1
        random = Random(f"{seed} {number}")
        chosen, candidates = (
            [encode(post, tokenizer, network.shape.phrases, random) for post in group]
            for group in (posts, harmless)
        )
        groups = by_length(chosen + _hardest(network, candidates, len(candidates) // 10))
        random.shuffle(groups)
        for index, group in enumerate(groups):
            batch = collate(group, DEVICE)
            with mixed_precision():
                stage_logits, states = network(batch.ids, batch.mask)
            loss = encoder_loss(stage_logits, network.token_head(states.float()), batch)
            yield (index + 0.5) / len(groups), loss

    network.to(DEVICE)
    optimisers = _optimisers(network, learning_rate)
    run_rounds(network, optimisers, play, math.ceil(examples / size), checkpoint)
    network.cpu()


def _optimisers(network: Network, rate: float) -> list[torch.optim.Optimizer]:
    heads = [*network.text_heads.parameters(), *network.token_head.parameters()]
    body = [*network.layers.parameters(), *network.norm.parameters()]
    groups = [{"params": body, "lr": rate}, {"params": heads, "lr": 5 * rate}]
    return [
        torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True),
        torch.optim.SparseAdam([network.words.weight], lr=2 * rate),
    ]


@torch.no_grad()
def _hardest(network: Network, harmless: list[Example], count: int) -> list[Example]:
    scored: list[tuple[float, Example]] = []
    for group in by_length(harmless):
        batch = collate(group, DEVICE)
        with mixed_precision():
            (logits,), _ = network(batch.ids, batch.mask, stages=1)
        scored += zip(logits[:, HEAD["attack"]].tolist(), group, strict=True)
    return [example for _, example in sorted(scored, key=lambda pair: -pair[0])[:count]]
