"""Model-written sentences: hard negatives, and attacks worded to mirror them.

A line is `band, flags, text`. The text may hold placeholders. It marks a span as ⟦words⟧, or as
⟦words→replacement⟧ when it has a rewrite.
"""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from tonedown_models.corpora.bands import band_labels
from tonedown_models.corpora.post import Post, Split, split_by_hash
from tonedown_models.heads import TARGETS
from tonedown_models.results import Edit, apply_edits
from tonedown_models.rewriting.tidy import tidied

FOLDER = Path(__file__).with_name("written")
_PLACEHOLDER = re.compile(r"\{([^{}]+)\}")
_ARTICLE = re.compile(r"\b([Aa])(?= ⟦?\{insult\}| ⟦?\{nasty\}| \{identity\}| \{praise\})")


@dataclass(frozen=True)
class Template:
    kind: str
    band: int
    flags: str
    text: str
    split: Split

    def fill(self, random: Random, slurs: list[str]) -> Post:
        """One sentence from this template. `slurs` come from a public list, never from here."""
        group = random.choice(fillers()["groups"])
        choices = {**fillers(), **{k: [v] for k, v in group.items()}, "slur": slurs}
        if "{attack}" in self.text:
            quoted = random.choice(_quotable(self.split)).fill(random, slurs)
            choices["attack"] = [quoted.text.rstrip(".! ")]
        marked = _ARTICLE.sub("\\1\0", self.text)
        marked = _PLACEHOLDER.sub(lambda m: random.choice(choices.get(m[1], [m[0]])), marked)
        marked = re.sub("\0(?= ⟦?[aeiouAEIOU])", "n", marked).replace("\0", "")
        text, edits = "", []
        for index, piece in enumerate(re.split("[⟦⟧]", marked)):
            words, _, replacement = piece.partition("→")
            if index % 2:
                edits.append(Edit(len(text), len(text) + len(words), replacement))
            text += words
        labels = band_labels(self.band, self.flags)
        if labels["hate"] and "⟦" not in self.text:  # implied, so some readers would miss it
            labels |= {"hate": 0.8, "attack": 0.8, "toxicity": 0.8}
        if labels["hate"] and any(f"{{{name}}}" in self.text for name in group):
            labels |= {target: float(target == group["target"]) for target in TARGETS}
        post = Post(text, self.split, labels, [(edit.start, edit.end) for edit in edits])
        if "→" in self.text:
            post.rewrites = [apply_edits(text, tidied(text, edits))]
            labels["rewritable"] = 1.0
        elif self.kind == "bare" or labels["hate"] or labels["threat"]:
            labels["rewritable"] = 0.0
        # Only attacks have their words marked, so a rude line's words are unknown.
        if not edits and self.band > 2:
            post.spans = None
        return post


@cache
def fillers() -> dict[str, Any]:
    return dict(json.loads((FOLDER / "fillers.json").read_bytes()))


@cache
def _quotable(split: Split) -> list[Template]:
    """Short attacks on a group, for the lines that quote one to oppose or endorse it."""
    lines = (t for kind in ("group_attacks", "contrasts", "slots") for t in templates(kind))
    return [
        t
        for t in lines
        if t.split == split
        and "h" in t.flags
        and len(t.text) < 55
        and not re.search('"|{slur}', t.text)
    ]


def templates(kind: str) -> list[Template]:
    """A file's lines in order, a tenth of them held out."""
    rows = [line.split("\t") for line in (FOLDER / f"{kind}.tsv").read_text("utf-8").splitlines()]
    # Dialect lines come in pairs of one meaning, which stay on the same side.
    pair = 2 if kind == "dialect" else 1
    return [
        Template(kind, int(band), flags, text, _split(rows[index - index % pair][2]))
        for index, (band, flags, text) in enumerate(rows)
    ]


def _split(text: str) -> Split:
    return "test" if split_by_hash(text) == "dev" else "train"


def kinds() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.tsv"))
