"""Fills in the labels that follow from the ones a corpus gives.

Word lists appear here only to decide which guesses are too unsafe to train on.
"""

import re
from dataclasses import replace

from tonedown_models.corpora.post import Post
from tonedown_models.text.lexicon import WORD, lexicon

_SWEARING = re.compile(
    r"f+u+c+k|f\*|shit|\b(?:bitch\w*|cunts?|damn\w*|goddamn\w*|ass|asses|\w*asshole\w*|dumbass"
    r"|dicks?|dickhead|cocks?|pussy|bastards?|wtf|stfu|crap|piss\w*|twats?|sluts?|whores?)\b"
)
_ONLY_IN_ATTACKS = ("hate", "insult", "threat", "severe_toxicity")
_VIOLENCE = re.compile(r"kill|die|dead|death|sho+t|burn|hang|murder|beat|punch|rape|bomb|gas|hurt")


def completed(post: Post) -> Post:
    lowered = post.text.lower()
    rough = any(word in lexicon().rough for word in WORD.findall(lowered))
    swears = bool(_SWEARING.search(lowered))
    labels = dict(post.labels)
    if post.category in ("ordinary", "heated") and not rough:
        labels = {"attack": 0.0, "toxicity": 0.0 if post.category == "ordinary" else 0.05}
    if post.category == "ordinary" and rough:
        labels = {"attack": 0.03}
    if "attack" not in labels and not rough and labels.get("toxicity", labels.get("hate")) == 0:
        labels["attack"] = 0.02
    if swears:
        labels = {"profanity": 1.0, "toxicity": 0.95} | labels
    elif not rough and post.text.isascii() and labels.get("attack", 0) < 0.1:
        labels = {"profanity": 0.0} | labels
    attack = labels.get("attack")
    spans = post.spans
    if attack is not None and attack < 0.1:
        labels = dict.fromkeys(_ONLY_IN_ATTACKS, 0.0) | labels
        if not rough:
            labels.setdefault("toxicity", 0.03)
            spans = spans or []
    elif attack is not None and attack > 0.6:
        labels.setdefault("toxicity", 1.0)
    if post.text.isascii() and not _VIOLENCE.search(lowered) and rough:
        labels.setdefault("threat", 0.0)
    return replace(post, labels=labels, spans=spans)
