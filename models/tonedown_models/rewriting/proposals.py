"""Where candidate rewrites come from: the edit tagger at once, the generator a moment later."""

from collections.abc import Iterator

import numpy as np

from tonedown_models.heads import FIRST_PHRASE
from tonedown_models.results import Edit
from tonedown_models.rewriting.generator import Generator
from tonedown_models.rewriting.passage import Passage
from tonedown_models.text.windows import Range, sentences

_LIKELY_PHRASE = 0.12
_BEAMS = (5, 3)


def gap_choices(passage: Passage) -> list[list[Range]]:
    """Sets of words to replace: those that people would change, then fewer, then more."""
    pairs = list(zip(passage.offensive, passage.to_change, strict=True))
    either = [max(offensive, changed) for offensive, changed in pairs]
    both = [min(1.5 * offensive + 0.3, changed + offensive) for offensive, changed in pairs]
    choices = [passage.words(either, 0.5), passage.words(both, 0.65), passage.words(either, 0.25)]
    return [gaps for i, gaps in enumerate(choices) if gaps and gaps not in choices[:i]]


def from_tagger(passage: Passage, phrases: list[str]) -> Iterator[list[Edit]]:
    """Deletions and stock phrases, in any language that the encoder reads."""
    choices = gap_choices(passage)
    for gaps in choices:
        options = [_likely_phrases(passage, gap, phrases) for gap in gaps]
        for rank in range(2):
            chosen = [likely[min(rank, len(likely) - 1)] for likely in options]
            yield [Edit(*gap, phrase) for gap, phrase in zip(gaps, chosen, strict=True)]
    if choices:
        yield from _without_hostile_sentences(passage, choices[0])


def _likely_phrases(passage: Passage, gap: Range, phrases: list[str]) -> list[str]:
    if passage.language != "en":
        return [""]
    inside = [i for i, (a, b) in enumerate(passage.ranges) if gap[0] <= a < b <= gap[1]]
    logits = passage.token_logits[inside, FIRST_PHRASE:].mean(axis=0)
    weights = np.exp(logits - logits.max())
    first, second = np.argsort(-weights)[:2]
    plausible = weights[second] > _LIKELY_PHRASE * weights[first]
    return [phrases[first], phrases[second]] if plausible else [phrases[first]]


def _without_hostile_sentences(passage: Passage, gaps: list[Range]) -> Iterator[list[Edit]]:
    """Drops each sentence that is mostly attack, when others make the point."""
    parts = sentences(passage.text)
    hostile = [
        (start, end)
        for start, end in parts
        if sum(b - a for a, b in gaps if start <= a < end) > 0.2 * (end - start)
    ]
    if 0 < len(hostile) < len(parts):
        rest = [gap for gap in gaps if not any(a < gap[1] and gap[0] < b for a, b in hostile)]
        yield [Edit(start, end, "") for start, end in hostile + rest]


def from_generator(passage: Passage, generator: Generator) -> Iterator[list[Edit]]:
    if passage.language == "en":
        choices = gap_choices(passage)
        for gaps, beams in zip(choices[:1] + choices[1:][-1:], _BEAMS, strict=False):
            yield from generator.fill(passage.text, gaps, passage.intensity, beams)
