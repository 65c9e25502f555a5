"""Writes the generator as an int8 CTranslate2 model, and reads it back into PyTorch."""

import io
import json
import shutil
import struct
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from ctranslate2.converters import TransformersConverter
from tokenizers import Tokenizer
from transformers import PreTrainedTokenizerFast, T5Config, T5ForConditionalGeneration

_NUMBER_TYPES = [np.float32, np.int8, np.int16, np.int32]
# CTranslate2's name for each of a block's matrices, and the PyTorch ones stacked in it.
_BLOCK = {
    "self_attention/layer_norm/gamma": ["0.layer_norm"],
    "self_attention/linear_0/weight": [f"0.SelfAttention.{part}" for part in "qkv"],
    "self_attention/linear_1/weight": ["0.SelfAttention.o"],
    "self_attention/relative_attention_bias": ["0.SelfAttention.relative_attention_bias"],
    "attention/layer_norm/gamma": ["1.layer_norm"],
    "attention/linear_0/weight": ["1.EncDecAttention.q"],
    "attention/linear_1/weight": ["1.EncDecAttention.k", "1.EncDecAttention.v"],
    "attention/linear_2/weight": ["1.EncDecAttention.o"],
    "ffn/layer_norm/gamma": ["{last}.layer_norm"],
    "ffn/linear_0/weight": ["{last}.DenseReluDense.wi"],
    "ffn/linear_1/weight": ["{last}.DenseReluDense.wo"],
}


def export_generator(model: T5ForConditionalGeneration, tokenizer: Tokenizer, folder: Path) -> None:
    with TemporaryDirectory() as source:
        model.save_pretrained(source)
        markers = {"eos_token": "</s>", "pad_token": "<pad>", "unk_token": "<unk>"}
        wrapped = PreTrainedTokenizerFast(tokenizer_object=tokenizer, **markers)  # type: ignore[no-untyped-call]
        wrapped.save_pretrained(source)
        TransformersConverter(source).convert(str(folder), quantization="int8", force=True)
        shutil.copy(Path(source, "config.json"), folder / "t5.json")
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)


def import_generator(folder: Path) -> tuple[T5ForConditionalGeneration, Tokenizer]:
    settings = json.loads((folder / "t5.json").read_bytes())
    model = T5ForConditionalGeneration(T5Config.from_dict(settings, attn_implementation="eager"))
    stored = _read_variables(folder / "model.bin")
    state = {"shared.weight": stored["decoder/embeddings/weight"]}
    for side, last in (("encoder", 1), ("decoder", 2)):
        state[f"{side}.final_layer_norm.weight"] = stored[f"{side}/layer_norm/gamma"]
        for layer in range(settings["num_layers"]):
            for name, parts in _BLOCK.items():
                if (stacked := stored.get(f"{side}/layer_{layer}/{name}")) is not None:
                    for part, value in zip(parts, stacked.chunk(len(parts)), strict=True):
                        state[f"{side}.block.{layer}.layer.{part.format(last=last)}.weight"] = value
    with torch.no_grad():
        for name, parameter in model.named_parameters():
            parameter.copy_(state[name])
    return model, Tokenizer.from_file(str(folder / "tokenizer.json"))


def _read_variables(path: Path) -> dict[str, torch.Tensor]:
    """Parses CTranslate2's model file, for which it has no reader in Python."""
    file = io.BytesIO(path.read_bytes())

    def number(form: str) -> Any:
        return struct.unpack(form, file.read(struct.calcsize(form)))[0]

    def text() -> str:
        return file.read(number("H"))[:-1].decode()

    _version, _kind, _revision = number("I"), text(), number("I")
    stored = {}
    for _ in range(number("I")):
        name, shape = text(), [number("I") for _ in range(number("B"))]
        kind = _NUMBER_TYPES[number("B")]
        stored[name] = torch.tensor(np.frombuffer(file.read(number("I")), kind).reshape(shape))
    for _ in range(number("I")):
        alias, name = text(), text()
        stored[alias] = stored[name]
    return {
        name: value / stored[f"{name}_scale"][:, None] if f"{name}_scale" in stored else value
        for name, value in stored.items()
    }
