"""How good a rewrite is: milder, the same in meaning, and natural.

It ranks candidates in use, and picks the samples that the generator is trained on.
"""

import math
from dataclasses import dataclass

import numpy as np

from tonedown_models.analysis.encoder import Array, Encoder
from tonedown_models.results import Edit, apply_edits
from tonedown_models.rewriting.generator import Proposal
from tonedown_models.rewriting.passage import Passage

# Tokens of unrelated sentences still match about this well.
_CHANCE_MATCH = 0.3


@dataclass(frozen=True)
class Candidate:
    edits: list[Edit]
    rewrite: Passage
    similarity: float
    reward: float

    @classmethod
    def scored(cls, original: Passage, proposal: Proposal, encoder: Encoder) -> "Candidate":
        rewrite = Passage.read(encoder, apply_edits(original.text, proposal.edits))
        meaning = similarity(original, rewrite)
        fall = original.intensity - rewrite.intensity
        fluency = 0.4 * rewrite.chances["natural"] + 0.09 * math.log(proposal.confidence + 1e-6)
        return cls(proposal.edits, rewrite, meaning, 0.1 * fall + meaning + fluency)


def similarity(original: Passage, rewrite: Passage) -> float:
    """How well each side's tokens find a match in the other. Attacking words count for less."""
    matches = _unit(original.vectors[1:-1]) @ _unit(rewrite.vectors[1:-1]).T
    if not matches.size:
        return 0.0
    weights = 1 - 0.8 * np.array(original.offensive[1:-1])
    kept, faithful = np.average(matches.max(axis=1), weights=weights), matches.max(axis=0).mean()
    match = 0.55 * kept + 0.45 * faithful
    return float(np.clip((match - _CHANCE_MATCH) / (1 - _CHANCE_MATCH), 0, 1))


def _unit(vectors: Array) -> Array:
    unit: Array = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return unit
