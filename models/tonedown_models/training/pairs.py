"""Gap-filling examples from posts with rewrites."""

import re
from collections.abc import Callable
from random import Random

from tonedown_models.corpora import written
from tonedown_models.corpora.registry import Corpora, rows_of
from tonedown_models.results import Edit
from tonedown_models.rewriting.prompt import MAX_GAPS
from tonedown_models.text.alignment import word_edits
from tonedown_models.text.lexicon import WORD, lexicon
from tonedown_models.training.generator import Filling

# The small sets are the ones that reword insults rather than delete swearing.
_REPEATS = {
    "paradetox": 1,
    "paradetox_pilot": 1,
    "pseudoparadetox": 1,
    "appdia": 2,
    "relabelled": 3,
    "written": 4,
}
# In use the tagger draws the gaps, and often a little wider than a person would.
_LOOSE_GAPS = 0.4


def pair_examples(corpora: Corpora, rate: Callable[[str], float]) -> list[Filling]:
    """`rate` gives a text's intensity, which the generator is told."""
    examples = []
    pools = {name: rows_of(corpora, name, "train") for name in _REPEATS}
    random = Random(0)
    lines = written.templates("grievances")
    pools["written"] = [line.fill(random, []) for line in lines if line.split == "train"]
    for name, repeats in _REPEATS.items():
        for post in pools[name]:
            text = post.text.replace("’", "'")
            options = {tuple(_joined(text, word_edits(text, r))) for r in post.rewrites}
            usable = sorted((list(e) for e in options if _is_local(text, list(e))), key=str)
            if usable and text.isascii():
                intensity = rate(text)
                for edits in usable * repeats:
                    loose = random.random() < _LOOSE_GAPS
                    chosen = _widened(text, edits, random) if loose else edits
                    examples.append(Filling(text, intensity, chosen))
    return examples


def _widened(text: str, edits: list[Edit], random: Random) -> list[Edit]:
    """One gap takes in an innocent word or two beside it, which the answer then puts back."""
    index = random.randrange(len(edits))
    edit = edits[index]
    floor = edits[index - 1].end if index else 0
    ceiling = edits[index + 1].start if index + 1 < len(edits) else len(text)
    before = re.findall(r"(?<![\w'])[\w']+ (?=(?:[\w']+ )?\Z)", text[floor : edit.start])
    after = re.match(r" [\w']+", text[edit.end : ceiling])
    left = "".join(before[random.randint(0, len(before)) :])
    right = after[0] if after and (not left or random.random() < 0.3) else ""
    words = " ".join(f"{left}{edit.replacement}{right}".split())
    wider = Edit(edit.start - len(left), edit.end + len(right), words)
    return [*edits[:index], wider, *edits[index + 1 :]]


def _joined(text: str, edits: list[Edit]) -> list[Edit]:
    """Edits with only one short word between them are one change of phrasing."""
    joined = edits[:1]
    for edit in edits[1:]:
        last = joined[-1]
        between = text[last.end : edit.start]
        if len(between) <= 5 and between.strip().isalpha():
            words = f"{last.replacement}{between}{edit.replacement}".strip()
            joined[-1] = Edit(last.start, edit.end, words)
        else:
            joined.append(edit)
    return joined


def _is_local(text: str, edits: list[Edit]) -> bool:
    """Whether the rewrite is a few short, clean changes, not a paraphrase of everything."""
    added = [WORD.findall(edit.replacement.lower()) for edit in edits]
    return (
        0 < len(edits) < MAX_GAPS
        and sum(edit.end - edit.start for edit in edits) < 0.75 * len(text)
        and all(len(words) <= 5 for words in added)
        and not any(word in lexicon().rough for words in added for word in words)
    )
