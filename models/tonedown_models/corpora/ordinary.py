"""Readers of everyday text. Nobody screened it for abuse, so `weak_labels` labels it."""

import csv

from tonedown_models.corpora.files import CorpusFiles
from tonedown_models.corpora.post import Post, Posts, Split, named_splits, split_by_hash

_HEATED_EMOTIONS = {"2", "3", "10", "11"}  # anger, annoyance, disapproval, disgust


def goemotions(files: CorpusFiles) -> Posts:
    for file, split in named_splits("{}.tsv", "train", "dev", "test"):
        for row in files.rows(file, names=["text", "emotions", "id"], dtype=str):
            heated = _HEATED_EMOTIONS & set(row["emotions"].split(","))
            yield Post(row["text"], split, category="heated" if heated else "ordinary")


def tweet_sentiment(files: CorpusFiles) -> Posts:
    """The larger file, which its authors call test, is the one to train on."""
    for part in ("test", "val"):
        texts, moods = files.lines(f"{part}_text.txt"), files.lines(f"{part}_labels.txt")
        for text, mood in zip(texts, moods, strict=True):
            split: Split = "dev" if split_by_hash(text) == "dev" else "train"
            category = "heated" if mood == "0" else "ordinary"
            yield Post(text, "test" if part == "val" else split, category=category)


def hinglish_top(files: CorpusFiles) -> Posts:
    for file, split in named_splits("{}.tsv", "train", "validation", "test"):
        for row in files.rows(file, quoting=csv.QUOTE_NONE):
            yield Post(row["cs_query"], split, category="ordinary")
