"""Writes the encoder as int8 ONNX graphs, one a stage, and reads them back into PyTorch.

The graphs are built directly from ONNX Runtime's fused operators. They take one text at a time:
activations are then quantised by that text alone, and no verdict depends on its neighbours.
"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from tokenizers import Tokenizer

from tonedown_models.training.network import NORM_EPSILON, Network, Shape

_FUSED = "com.microsoft"
# With larger weights, sums of int8 products overflow on x86 processors that lack VNNI.
_LEVELS = 64


class _Graph:
    """A graph whose constants keep their PyTorch names, which is what lets them be read back."""

    def __init__(self, network: Network) -> None:
        self.weights = {name: value.numpy() for name, value in network.state_dict().items()}
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[str, NDArray[Any]] = {}

    def add(self, operator: str, *inputs: str, name: str = "", **attributes: Any) -> str:
        name = name or f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def constant(self, name: str, value: NDArray[Any] | None = None) -> str:
        self.constants[name] = self.weights[name] if value is None else value
        return name

    def quantised(self, name: str, *, transpose: bool) -> tuple[str, str]:
        """A matrix as int8, with a scale for each row."""
        weight = self.weights[name]
        scale = np.maximum(np.abs(weight).max(axis=1), 1e-8) / (_LEVELS if transpose else 127)
        levels = np.round(weight / scale[:, None]).astype(np.int8)
        return (
            self.constant(name, levels.T if transpose else levels),
            self.constant(f"{name}.scale", scale if transpose else scale[:, None]),
        )

    def linear(self, states: str, module: str) -> str:
        weight = self.quantised(f"{module}.weight", transpose=True)
        bias = self.constant(f"{module}.bias")
        return self.add("DynamicQuantizeMatMul", states, *weight, "", bias, domain=_FUSED)

    def add_and_norm(self, states: str, skipped: str, module: str) -> str:
        parameters = (self.constant(f"{module}.{part}") for part in ("weight", "bias"))
        added = self.add("Add", states, skipped)
        return self.add("LayerNormalization", added, *parameters, epsilon=NORM_EPSILON)

    def head(self, rows: str, module: str, name: str) -> None:
        parameters = (self.constant(f"{module}.{part}") for part in ("weight", "bias"))
        self.add("Gemm", rows, *parameters, name=name, transB=1)


def _embed(graph: _Graph) -> str:
    levels, scales = graph.quantised("words.weight", transpose=False)
    rows = graph.add("Cast", graph.add("Gather", levels, "input"), to=TensorProto.FLOAT)
    words = graph.add("Mul", rows, graph.add("Gather", scales, "input"))
    length = graph.add("Shape", "input", start=1)
    positions = graph.add("Slice", graph.constant("positions"), "zero", length)
    return graph.add_and_norm(words, positions, "norm")


def _layer(graph: _Graph, states: str, layer: str, shape: Shape) -> str:
    parts = [f"{layer}.{part}" for part in ("query", "key", "value")]
    qkv = graph.linear(states, f"{layer}.qkv")
    graph.nodes.append(helper.make_node("Split", [qkv], parts, axis=2, num_outputs=3))
    heads = shape.attention_heads
    attended = graph.add("MultiHeadAttention", *parts, num_heads=heads, domain=_FUSED)
    states = graph.add_and_norm(graph.linear(attended, f"{layer}.mix"), states, f"{layer}.mix_norm")
    wide = graph.add("Gelu", graph.linear(states, f"{layer}.up"), domain=_FUSED)
    return graph.add_and_norm(graph.linear(wide, f"{layer}.down"), states, f"{layer}.down_norm")


def _stage(network: Network, stage: int) -> onnx.ModelProto:
    shape, graph = network.shape, _Graph(network)
    graph.constant("zero", np.array([0]))
    states = "input" if stage else _embed(graph)
    for index in range(shape.exits[stage - 1] if stage else 0, shape.exits[stage]):
        states = _layer(graph, states, f"layers.{index}", shape)
    tokens = graph.add("Squeeze", states, "zero")
    pools = (graph.add(reduce, tokens, "zero") for reduce in ("ReduceMean", "ReduceMax"))
    graph.head(graph.add("Concat", *pools, axis=1), f"text_heads.{stage}", "logits")
    if stage + 1 == len(shape.exits):
        graph.head(tokens, "token_head", "output")
    else:
        graph.add("Identity", states, name="output")
    kind, axes = (TensorProto.FLOAT, [shape.width]) if stage else (TensorProto.INT64, [])
    proto = helper.make_graph(
        graph.nodes,
        f"stage{stage}",
        [helper.make_tensor_value_info("input", kind, [1, "tokens", *axes])],
        [helper.make_tensor_value_info(n, TensorProto.FLOAT, None) for n in ("logits", "output")],
        [numpy_helper.from_array(value, name) for name, value in graph.constants.items()],
    )
    opsets = [helper.make_opsetid("", 18), helper.make_opsetid(_FUSED, 1)]
    return helper.make_model(proto, opset_imports=opsets, ir_version=9)


def export_encoder(network: Network, tokenizer: Tokenizer, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for stage in range(len(network.shape.exits)):
        onnx.save(_stage(network, stage), folder / f"stage{stage}.onnx")
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    (folder / "shape.json").write_text(json.dumps(asdict(network.shape)), encoding="utf-8")


def import_encoder(folder: Path) -> tuple[Network, Tokenizer]:
    network = Network(Shape(**json.loads((folder / "shape.json").read_bytes())))
    constants = {
        tensor.name: numpy_helper.to_array(tensor)
        for stage in range(len(network.shape.exits))
        for tensor in onnx.load(folder / f"stage{stage}.onnx").graph.initializer
    }
    state = {}
    for name in network.state_dict():
        value = constants[name]
        if (scale := constants.get(f"{name}.scale")) is not None:
            value = (value * scale).T if scale.ndim == 1 else value * scale
        state[name] = torch.tensor(value)
    network.load_state_dict(state)
    return network, Tokenizer.from_file(str(folder / "tokenizer.json"))
