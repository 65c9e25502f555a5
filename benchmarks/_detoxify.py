"""The peer: Detoxify's model, in PyTorch as Detoxify runs it, and as an int8 ONNX export."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import onnxruntime
import torch
from onnxruntime.quantization import quantize_dynamic
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from tonedown_models.evaluation.judges import DETOXIFY


class Detoxify:
    def __init__(self) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(DETOXIFY)
        self._model = AutoModelForSequenceClassification.from_pretrained(DETOXIFY).eval()

    @torch.inference_mode()
    def predict(self, texts: str | list[str]) -> object:
        inputs = self._tokenizer(texts, return_tensors="pt", truncation=True, padding=True)
        return self._model(**inputs).logits.sigmoid().tolist()

    def predict_sorted(self, texts: list[str], batch: int = 32) -> None:
        ordered = sorted(texts, key=lambda text: len(self._tokenizer.tokenize(text)))
        for start in range(0, len(ordered), batch):
            self.predict(ordered[start : start + batch])

    def as_int8(self, threads: int) -> Callable[[str], object]:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        with TemporaryDirectory() as folder:
            full, small = Path(folder, "full.onnx"), Path(folder, "int8.onnx")
            example = self._tokenizer("An example.", return_tensors="pt").input_ids
            axes = {"ids": {1: "tokens"}}
            torch.onnx.export(
                self._model, (example,), full, input_names=["ids"], dynamic_axes=axes, dynamo=False
            )
            quantize_dynamic(full, small)
            session = onnxruntime.InferenceSession(small, options)

        def predict(text: str) -> object:
            ids = self._tokenizer(text, return_tensors="np", truncation=True).input_ids
            return session.run(None, {"ids": ids})

        return predict
