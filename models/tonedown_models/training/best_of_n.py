"""Reward training: the generator learns from whichever of its own beams the reward likes best."""

from collections.abc import Iterator
from random import Random

from rich.progress import track

from tonedown_models.analysis.encoder import Encoder
from tonedown_models.corpora.registry import Corpora, rows_of
from tonedown_models.rewriting import guards
from tonedown_models.rewriting.generator import Generator, Proposal
from tonedown_models.rewriting.passage import Passage
from tonedown_models.rewriting.proposals import gap_choices
from tonedown_models.rewriting.reward import Candidate
from tonedown_models.rewriting.tidy import tidied
from tonedown_models.training.generator import Filling
from tonedown_models.training.loop import console

_BEAMS = 6
_SOURCES = ("paradetox", "appdia", "toxic_spans", "relabelled")


def rude_texts(corpora: Corpora, count: int, seed: int) -> list[str]:
    """Training posts to practise on. They need no rewrite of their own."""
    posts = (post for name in _SOURCES for post in rows_of(corpora, name, "train"))
    rude = [p.text for p in posts if (p.rewrites or p.spans) and p.text.isascii()]
    short = sorted({text for text in rude if len(text) < 140})
    return Random(seed).sample(short, min(count, len(short)))


def winners(texts: list[str], encoder: Encoder, generator: Generator) -> Iterator[Filling]:
    for text in track(texts, "sampling", console=console):
        original = Passage.read(encoder, text)
        if not guards.can_be_softened(original):
            continue
        gaps = next(iter(gap_choices(original)), [])
        scored = [
            (Candidate.scored(original, Proposal(edits, confidence), encoder), raw)
            for raw, confidence in generator.fill(text, gaps, original.intensity, _BEAMS)
            if guards.keeps_the_message(original, edits := tidied(text, raw))
        ]
        honest = [(c.reward, raw) for c, raw in scored if guards.reads_well(original, c)]
        if honest:
            yield Filling(text, original.intensity, max(honest, key=lambda pair: pair[0])[1])
