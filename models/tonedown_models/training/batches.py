"""Turns posts into tensors. A missing label is NaN, or -1 for a class."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from math import nan
from random import Random

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from tonedown_models.corpora.post import Post
from tonedown_models.heads import TEXT_HEADS
from tonedown_models.text.alignment import word_edits
from tonedown_models.text.tokens import tokenise
from tonedown_models.text.windows import Range

MAX_TOKENS = 112
BATCH_TOKENS = 1024
_PAD = 1


@dataclass(frozen=True)
class Example:
    ids: list[int]
    labels: list[float]
    spans: list[float]
    edits: list[float]
    phrases: list[int]


@dataclass(frozen=True)
class Batch:
    ids: Tensor  # (batch, tokens)
    mask: Tensor  # (batch, tokens)
    labels: Tensor  # (batch, heads)
    spans: Tensor  # (batch, tokens)
    edits: Tensor  # (batch, tokens)
    phrases: Tensor  # (batch, tokens)


def common_phrases(posts: Iterable[Post], count: int = 200) -> list[str]:
    """What people most often write in place of a rude phrase. The first, empty, deletes."""
    edits = (e for p in posts for rewrite in p.rewrites for e in word_edits(p.text, rewrite))
    counts = Counter(e.replacement.lower() for e in edits if e.replacement[-1:].isalpha())
    return ["", *(phrase for phrase, _ in counts.most_common(count))]


def encode(post: Post, tokenizer: Tokenizer, phrases: list[str], random: Random) -> Example:
    tokens = tokenise(tokenizer, post.text)
    ranges = tokens.ranges()[:MAX_TOKENS]
    spans = edited = [nan] * len(ranges)
    classes = [-1] * len(ranges)
    if post.spans is not None:
        spans = _marked(ranges, post.spans)
    if post.rewrites:
        edits = word_edits(post.text, random.choice(post.rewrites))
        edited = _marked(ranges, [(edit.start, edit.end) for edit in edits])
        for edit in edits:
            if edit.replacement.lower() in phrases:
                phrase = phrases.index(edit.replacement.lower())
                inside = _marked(ranges, [(edit.start, edit.end)])
                classes = [
                    phrase if hit == 1 else old for hit, old in zip(inside, classes, strict=True)
                ]
    labels = [post.labels.get(head, nan) for head in TEXT_HEADS]
    return Example(tokens.ids[:MAX_TOKENS], labels, spans, edited, classes)


def _marked(tokens: list[Range], spans: list[Range]) -> list[float]:
    return [
        float(any(start < b and a < end for a, b in spans)) if start < end else nan
        for start, end in tokens
    ]


def by_length(examples: list[Example]) -> list[list[Example]]:
    """Groups of similar length, so that little of a batch is padding."""
    groups: list[list[Example]] = []
    for example in sorted(examples, key=lambda example: len(example.ids)):
        if not groups or (len(groups[-1]) + 1) * len(example.ids) > BATCH_TOKENS:
            groups.append([])
        groups[-1].append(example)
    return groups


def collate(examples: list[Example], device: torch.device) -> Batch:
    def padded(field: str, value: float) -> Tensor:
        rows = [torch.tensor(getattr(example, field)) for example in examples]
        return pad_sequence(rows, batch_first=True, padding_value=value).to(device)

    ids = padded("ids", _PAD)
    labels, spans, edits = (padded(name, nan).float() for name in ("labels", "spans", "edits"))
    return Batch(ids, ids != _PAD, labels, spans, edits, padded("phrases", -1))
