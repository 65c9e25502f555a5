"""Our rewrites beside people's, peers' and two baselines, on the rows where we offer one."""

import re
from collections.abc import Iterator

import numpy as np
from sacrebleu import sentence_chrf

from tonedown_models.corpora.post import Post
from tonedown_models.evaluation import judges
from tonedown_models.evaluation.figures import Figure, measured
from tonedown_models.evaluation.trial import OURS, Trial
from tonedown_models.text.lexicon import lexicon

THRESHOLD = 2.0
_ROWS = 1000
_REFERENCES = {
    "appdia": ["People"],
    "paradetox": ["People"],
    "detox_2021": ["CondBERT", "ParaGeDi"],
}


def pairs_of(trial: Trial, corpus: str) -> list[Post]:
    return [post for post in trial.rows(corpus) if post.rewrites][:_ROWS]


def rewrites(trial: Trial) -> Iterator[Figure]:
    for corpus, references in _REFERENCES.items():
        posts = pairs_of(trial, corpus)
        results = [trial.engine.check(p.text, rewrite=True, threshold=THRESHOLD) for p in posts]
        offered = [bool(result.suggestions) for result in results]
        yield from measured(f"{corpus}: get a suggestion", OURS, np.mean, offered)
        posts = [post for post, has_one in zip(posts, offered, strict=True) if has_one]
        if not (trial.peers and posts):
            continue
        outputs = {
            OURS: [result.suggestions[0].text for result in results if result.suggestions],
            **{name: [p.rewrites[i] for p in posts] for i, name in enumerate(references)},
            "Copy": [post.text for post in posts],
            "Delete": [_without_rough_words(post.text) for post in posts],
        }
        for system, texts in outputs.items():
            yield from judged(corpus, system, posts, texts)
            yield from measured(
                f"{corpus}: perplexity", system, np.median, judges.perplexity(texts)
            )
            if references == ["People"] and system != "People":
                pairs = zip(texts, posts, strict=True)
                scores = [sentence_chrf(text, post.rewrites).score for text, post in pairs]
                yield from measured(f"{corpus}: chrF", system, np.mean, scores)


def judged(name: str, system: str, posts: list[Post], texts: list[str]) -> Iterator[Figure]:
    clean = judges.detoxify(texts)["toxicity"] < 0.5
    similar = judges.similarity([post.text for post in posts], texts)
    yield from measured(f"{name}: clean", system, np.mean, clean)
    yield from measured(f"{name}: clean × similar", system, np.mean, clean * similar)


def _without_rough_words(text: str) -> str:
    return re.sub(r"(\w+) ?", lambda m: "" if m[1].lower() in lexicon().rough else m[0], text)
