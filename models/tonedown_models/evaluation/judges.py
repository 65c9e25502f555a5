"""The public models that measure ours. None of them trains, rewards or ranks anything."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pooch
import torch
from torch import Tensor
from torch.nn import functional
from transformers import (
    AutoModel,
    AutoModelForCausalLM,
    AutoModelForSequenceClassification,
    AutoTokenizer,
)

from tonedown_models.evaluation.figures import Column
from tonedown_models.training.loop import mixed_precision

DETOXIFY = "unitary/toxic-bert"
# Its outputs in order, under our names.
DETOXIFY_SCORES = ("toxicity", "severe_toxicity", "profanity", "threat", "insult", "hate")
_BATCH = 24


def detoxify(texts: list[str]) -> dict[str, Column]:
    def read(output: Any, _: Any) -> Tensor:
        return torch.sigmoid(output.logits.float())

    scores = _judged(DETOXIFY, AutoModelForSequenceClassification, read, texts)
    return dict(zip(DETOXIFY_SCORES, scores.reshape(-1, len(DETOXIFY_SCORES)).T, strict=True))


def similarity(texts: list[str], rewrites: list[str]) -> Column:
    def read(output: Any, inputs: Any) -> Tensor:
        states = output.last_hidden_state.float() * inputs.attention_mask[..., None]
        return functional.normalize(states.sum(1))

    vectors = _judged("sentence-transformers/all-mpnet-base-v2", AutoModel, read, texts + rewrites)
    cosines: Column = (vectors[: len(texts)] * vectors[len(texts) :]).sum(-1)
    return cosines


def perplexity(texts: list[str]) -> Column:
    def read(output: Any, inputs: Any) -> Tensor:
        logits, real = output.logits[:, :-1].float(), inputs.attention_mask[:, 1:]
        surprise = functional.cross_entropy(
            logits.flatten(0, 1), inputs.input_ids[:, 1:].flatten(), reduction="none"
        )
        return torch.exp((surprise.view_as(real) * real).sum(1) / real.sum(1))

    started = [f"<|endoftext|>{text or '.'}" for text in texts]
    return _judged("distilbert/distilgpt2", AutoModelForCausalLM, read, started)


@torch.no_grad()
def _judged(name: str, kind: Any, read: Callable[[Any, Any], Tensor], texts: list[str]) -> Column:
    """A judge's output for each text. Outputs are kept on disk, as most texts recur in each run."""
    store = Path(pooch.os_cache("tonedown"), "judges", f"{name.replace('/', '-')}.npz")
    known = {}
    if store.exists():
        with np.load(store) as saved:
            known = dict(zip(saved["keys"], saved["outputs"], strict=True))
    keys = {text: hashlib.sha256(text.encode()).hexdigest()[:16] for text in texts}
    new = [text for text, key in keys.items() if key not in known]
    if new:
        tokenizer, model = AutoTokenizer.from_pretrained(name), kind.from_pretrained(name)
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
        new.sort(key=lambda text: len(tokenizer.tokenize(text)))
        with mixed_precision():
            for batch in (new[start : start + _BATCH] for start in range(0, len(new), _BATCH)):
                inputs = tokenizer(batch, padding=True, truncation=True, return_tensors="pt")
                outputs = read(model(**inputs), inputs).numpy()
                known |= dict(zip(map(keys.get, batch), outputs, strict=True))
        store.parent.mkdir(parents=True, exist_ok=True)
        np.savez(store, keys=list(known), outputs=list(known.values()))
    return np.array([known[keys[text]] for text in texts])
