"""The int8 T5 that writes new words into the gaps of an English text."""

import math
from pathlib import Path
from typing import NamedTuple

from tokenizers import Tokenizer

from tonedown_models.results import Edit
from tonedown_models.rewriting.prompt import MAX_GAPS, fillings, prompt
from tonedown_models.text.windows import Range

_TOKENS_PER_GAP = 7


class Proposal(NamedTuple):
    edits: list[Edit]
    confidence: float  # the chance that its proposer gives it


class Generator:
    def __init__(self, folder: Path, threads: int = 1) -> None:
        from ctranslate2 import Translator  # large, and not needed for verdicts

        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._model = Translator(str(folder), compute_type="int8", intra_threads=threads)

    def fill(self, text: str, gaps: list[Range], intensity: float, count: int) -> list[Proposal]:
        """Up to `count` ways to fill every gap, likeliest first."""
        if not 0 < len(gaps) <= MAX_GAPS:
            return []
        encoding = self._tokenizer.encode(prompt(_spellable(text), gaps, intensity))
        (result,) = self._model.translate_batch(
            [[self._tokenizer.id_to_token(token) for token in encoding.ids]],
            beam_size=count,
            num_hypotheses=count,
            max_decoding_length=_TOKENS_PER_GAP * len(gaps) + 3,
            length_penalty=0,
            return_scores=True,
            disable_unk=True,
            return_end_token=True,
        )
        proposals = []
        for (*tokens, last), score in zip(result.hypotheses, result.scores, strict=True):
            answer = fillings("".join(tokens).replace("▁", " "))
            if last == "</s>" and len(answer) == len(gaps):
                edits = [Edit(*gap, words) for gap, words in zip(gaps, answer, strict=True)]
                proposals.append(Proposal(edits, math.exp(score)))
        return proposals


def _spellable(text: str) -> str:
    """The same length, without what T5 cannot spell or would take for one of its markers."""
    plain = text.replace("’", "'")
    return "".join(c if c.isascii() and c not in "<>" else " " for c in plain)
