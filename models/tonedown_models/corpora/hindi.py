"""Readers of the Hindi and Hinglish corpora of hate and abuse."""

from statistics import fmean
from typing import Any

from tonedown_models.corpora.files import CorpusFiles
from tonedown_models.corpora.post import Post, Posts, Split, named_splits, split_by_hash


def macd(files: CorpusFiles) -> Posts:
    for file, split in named_splits("hindi_{}.csv", "train", "val", "test"):
        for row in files.rows(file):
            abusive = row["label"] == 0
            labels = {"attack": 1.0} if abusive else {"attack": 0.0, "toxicity": 0.05}
            yield Post(row["text"], split, labels, category="abusive" if abusive else "not")


def thar(files: CorpusFiles) -> Posts:
    for row in files.rows("THAR-Dataset.csv"):
        hateful = row["SubTask1"] == "AntiReligion"
        labels = {"hate": 0.0, "attack": 0.05}
        if hateful:
            labels = {"hate": 1.0, "attack": 1.0, "religion": 1.0}
        category = "abusive" if hateful else "not"
        yield Post(row["Comment"], split_by_hash(row["Comment"]), labels, category=category)


def uli(files: CorpusFiles) -> Posts:
    splits: list[Split] = ["train", "test"]
    for split in splits:
        for language in ("en", "hi"):
            explicit = {r["text"]: _vote(r) for r in files.rows(f"{split}_{language}_l3.csv")}
            for row in files.rows(f"{split}_{language}_l1.csv"):
                gendered, crude = _vote(row), explicit.get(row["text"], 0.0)
                labels = {"toxicity": max(gendered, crude, 0.2)}
                if gendered > 0.5:
                    labels["attack"] = 0.85
                elif crude == 0:
                    labels["attack"] = 0.15
                yield Post(row["text"].replace("<handle replaced>", "@user "), split, labels)


def _vote(row: dict[str, Any]) -> float:
    votes = [float(v) for name, v in row.items() if "_a" in name and v not in ("", "NL")]
    return fmean(votes or [0.0])


def gothate(files: CorpusFiles) -> Posts:
    by_class = [
        {"attack": 0.85, "hate": 0.6},
        {"attack": 0.75, "toxicity": 0.9},
        {"attack": 0.3},
        {"attack": 0.05, "hate": 0.02},
    ]
    parts: list[tuple[str, Split]] = [("val", "train"), ("test", "test")]
    for part, split in parts:
        for row in files.rows(f"{part}_final.csv"):
            yield Post(row["text"], split, dict(by_class[row["label"]]))
