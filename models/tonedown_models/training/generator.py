"""Fine-tunes the generator to fill gaps as the given examples do."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import T5ForConditionalGeneration

from tonedown_models.results import Edit
from tonedown_models.rewriting.prompt import answer, prompt
from tonedown_models.training.loop import DEVICE, mixed_precision, run_rounds

BASE_MODEL = "google-t5/t5-small"
_ROUND = 1536
_BATCH = 32
_IGNORED = -100


@dataclass(frozen=True)
class Filling:
    """A text, its intensity, and the edits that the generator should learn to write."""

    text: str
    intensity: float
    edits: list[Edit]


def base_generator() -> tuple[T5ForConditionalGeneration, Tokenizer]:
    model = T5ForConditionalGeneration.from_pretrained(BASE_MODEL, attn_implementation="eager")
    return model, Tokenizer.from_pretrained(BASE_MODEL)


def train_generator(
    model: T5ForConditionalGeneration,
    tokenizer: Tokenizer,
    examples: list[Filling],
    learning_rate: float,
    checkpoint: Path,
) -> None:
    """One pass over the examples, which come already shuffled."""

    def play(number: int) -> Iterator[tuple[float, Tensor]]:
        rows = (_encode(row, tokenizer) for row in examples[number * _ROUND :][:_ROUND])
        by_length = iter(sorted(rows, key=lambda row: len(row[0]) + 2 * len(row[1])))
        batches = list(iter(lambda: list(islice(by_length, _BATCH)), []))
        Random(number).shuffle(batches)
        for index, batch in enumerate(batches):
            ids = pad_sequence([row[0] for row in batch], batch_first=True).to(DEVICE)
            labels = pad_sequence([row[1] for row in batch], True, _IGNORED).to(DEVICE)
            with mixed_precision():
                loss = model(ids, attention_mask=ids != 0, labels=labels, use_cache=False).loss
            yield (index + 0.5) / len(batches), loss

    # Dropout stays off: on a CPU it costs more time than two epochs gain from it.
    torch.nn.Module.to(model, DEVICE).train(False)
    model.shared.requires_grad_(False)
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(trained, learning_rate, fused=True)
    run_rounds(model, [optimiser], play, math.ceil(len(examples) / _ROUND), checkpoint)
    model.cpu()


def _encode(example: Filling, tokenizer: Tokenizer) -> tuple[Tensor, Tensor]:
    gaps = [(edit.start, edit.end) for edit in example.edits]
    asked = tokenizer.encode(prompt(example.text, gaps, example.intensity))
    answered = tokenizer.encode(answer([edit.replacement for edit in example.edits]))
    return torch.tensor(asked.ids), torch.tensor(answered.ids)
