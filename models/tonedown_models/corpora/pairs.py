"""Readers of the corpora of rude posts with milder rewrites."""

from collections import defaultdict

import pandas as pd

from tonedown_models.corpora.files import CorpusFiles
from tonedown_models.corpora.post import Post, Posts, Split, named_splits, split_by_hash


def _pair(text: str, rewrites: list[str], split: Split | None = None) -> Post:
    labels = {"toxicity": 1.0, "rewritable": 1.0}
    return Post(text, split or split_by_hash(text), labels, rewrites=[r for r in rewrites if r])


def paradetox(files: CorpusFiles) -> Posts:
    rewritten = set()
    for row in files.rows("paradetox.tsv"):
        rewritten.add(row["toxic"])
        yield _pair(row["toxic"], [row["neutral1"], row["neutral2"], row["neutral3"]])
    for row in files.rows("paradetox_cannot_rewrite.tsv"):
        text = row["INPUT:toxic_comment"]
        if row["OUTPUT:reasons"] == '{"toxic_content":true}' and text not in rewritten:
            yield Post(text, split_by_hash(text), {"toxicity": 1.0, "rewritable": 0.2})


def paradetox_pilot(files: CorpusFiles) -> Posts:
    rewrites = defaultdict(list)
    for row in files.rows("parallel_detoxification_dataset_small.tsv"):
        rewrites[row["toxic_comment"]].append(row["civil_comment"])
    return (_pair(text, versions) for text, versions in rewrites.items())


def pseudoparadetox(files: CorpusFiles) -> Posts:
    rows = files.rows("llama3_8b_baseline_gen_t02_p09_10shot_en_detox_part.csv")
    rewrites = {row["en_toxic_comment"]: row["generated_neutral_sentence"] for row in rows}
    return (_pair(text, [rewrite]) for text, rewrite in rewrites.items())


def appdia(files: CorpusFiles) -> Posts:
    for file, split in named_splits("original-{}.tsv", "train", "dev", "test"):
        for row in files.rows(file):
            yield _pair(row["offensive-text"], [row["style-transferred-text"]], split)


def hindi_detox(files: CorpusFiles) -> Posts:
    for row in files.rows("hi_parallel_detoxification.test.csv"):
        yield _pair(row["toxic_comment"], [row["civil_comment"]])
    for text, rewrite in pd.read_parquet(files.path("hi-00000-of-00001.parquet")).to_numpy():
        yield _pair(text, [rewrite])


def detox_2021(files: CorpusFiles) -> Posts:
    """The rewrites are the published outputs of CondBERT and ParaGeDi, in that order."""
    names = ["test_10k_toxic", "condbert.txt", "paragedi_with_mined_paraphraser.txt"]
    for text, *outputs in zip(*map(files.lines, names), strict=True):
        yield Post(text, "test", rewrites=outputs)
