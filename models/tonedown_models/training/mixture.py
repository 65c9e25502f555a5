"""What the encoder trains on: how often each corpus is drawn, and how a draw is varied."""

from pathlib import Path
from random import Random

from tonedown_models.corpora import written
from tonedown_models.corpora.files import CorpusFiles
from tonedown_models.corpora.post import Post, letters
from tonedown_models.corpora.registry import Corpora, held_out_letters, rows_of
from tonedown_models.results import Edit, apply_edits
from tonedown_models.text.alignment import word_edits
from tonedown_models.training import augment
from tonedown_models.training.fluency import whole_or_broken
from tonedown_models.training.weak_labels import completed

SHARES = {
    "dynahate": 24,
    "written": 22,
    "identities": 7,
    "fluency": 14,
    "relabelled": 6,
    "toxic_spans": 9,
    "measuring_hate": 7,
    "macd": 9,
    "goemotions": 6,
    "paradetox": 3,
    "cad": 3,
    "hatexplain": 2.5,
    "thar": 5,
    "tweet_sentiment": 1.2,
    "scored": 2,
    "hatemoji_build": 1.5,
    "gab_hate": 0.5,
    "appdia": 0.7,
    "davidson": 0.4,
    "latent_hatred": 0.3,
    "uli": 0.3,
    "gothate": 0.1,
    "sbic": 0.3,
    "popquorn": 0.3,
    "hindi_detox": 0.6,
    "hinglish_top": 0.3,
    "paradetox_pilot": 0.4,
    "counter_context": 0.2,
    "reddit_misogyny": 0.1,
    "jigsaw_sample": 0.3,
    "wiki_detox": 0.1,
}
# Each of these lines stands for many different sentences, so it is drawn three times as often.
_MANY_FILLINGS = ("frames", "slots")
EVERYDAY = ("goemotions", "tweet_sentiment")


class Mixture:
    """Draws training posts. Each corpus is gone through in full before any row repeats."""

    def __init__(self, corpora: Corpora, slurs: list[str], seed: int) -> None:
        self._random = Random(seed)
        self._slurs = slurs
        self._held_out = held_out_letters(corpora)
        pools: dict[str, list[Post] | list[written.Template]] = {
            name: rows_of(corpora, name, "train") for name in SHARES
        }
        pools["scored"] = [p for p in rows_of(corpora, "measuring_hate", "train") if p.rating]
        kinds = [*written.kinds(), *_MANY_FILLINGS, *_MANY_FILLINGS]
        pools["written"] = [t for k in kinds for t in written.templates(k) if t.split == "train"]
        rewrites = (
            r for name in SHARES for p in rows_of(corpora, name, "train") for r in p.rewrites
        )
        everyday = (completed(p) for name in EVERYDAY for p in rows_of(corpora, name, "train"))
        self._ordinary = [post for post in everyday if post.labels.get("toxicity") == 0]
        pools["identities"] = [p for p in self._ordinary if augment.SOMEBODY.search(p.text)]
        whole = [*rewrites, *(post.text for post in self._ordinary)]
        pools["fluency"] = [
            Post(text, "train", {"natural": 1.0})
            for text in whole
            if len(text) < 90 and letters(text) not in self._held_out
        ]
        self._pools = {name: pool for name, pool in pools.items() if pool}
        self._unseen: dict[str, list[int]] = {name: [] for name in self._pools}

    def draw(self, count: int) -> list[Post]:
        names = self._random.choices(list(self._pools), [SHARES[n] for n in self._pools], k=count)
        return [variant for name in names for variant in self._variants(name)]

    def ordinary(self, count: int) -> list[Post]:
        """Harmless posts, whole or half-typed, among which to look for false alarms."""
        posts = self._random.sample(self._ordinary, min(count, len(self._ordinary)))
        return [augment.half_typed(p, self._random) if i % 2 else p for i, p in enumerate(posts)]

    def _next(self, name: str) -> Post | None:
        pool, unseen = self._pools[name], self._unseen[name]
        if not unseen:
            unseen += self._random.sample(range(len(pool)), len(pool))
        row = pool[unseen.pop()]
        if isinstance(row, Post):
            return augment.fitted(completed(row), self._random)
        post = row.fill(self._random, self._slurs)
        return None if letters(post.text) in self._held_out else post

    def _variants(self, name: str) -> list[Post]:
        random, post = self._random, self._next(name)
        if post is None or not post.labels:
            return []
        if name == "identities":
            return [augment.about_a_group(post, random)]
        if name == "fluency":
            return [whole_or_broken(post.text, random)]
        if post.rewrites:
            return [post, *self._rewritten(post)] if random.random() < 0.6 else [post]
        if random.random() < (0.25 if name == "written" else 0.06):
            post = augment.misspelt(post, random)
        if len(post.text) < 130 and self._ordinary and random.random() < 0.07:
            post = augment.surrounded(post, random.choice(self._ordinary).text, random)
        return [post]

    def _rewritten(self, post: Post) -> list[Post]:
        """The rewrite, which is mild and natural, or what deleting instead of rewording leaves."""
        rewrite = self._random.choice(post.rewrites)
        edits = word_edits(post.text, rewrite)
        if any(edit.replacement for edit in edits) and self._random.random() < 0.4:
            cut = apply_edits(post.text, [Edit(edit.start, edit.end, "") for edit in edits])
            return [Post(cut, "train", {"natural": 0.25})]
        mild = completed(Post(rewrite, "train", {"attack": 0.08, "natural": 0.95}))
        return [] if letters(rewrite) in self._held_out else [mild]


def listed_slurs(data: Path | None) -> list[str]:
    """Fillers for the `{slur}` placeholder, from Surge AI's list where it is at hand."""
    if data is not None and not (data / "lexicons").is_dir():
        return ["[slur]"]
    rows = CorpusFiles("lexicons", data).rows("profanity_en.csv")
    kinds = ("racial", "sexual orientation", "mental")
    severe = [r for r in rows if r["category_1"].startswith(kinds) and r["severity_rating"] > 1.9]
    return [row["canonical_form_1"] for row in severe]
