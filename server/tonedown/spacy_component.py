"""A spaCy pipeline component: `nlp.add_pipe("tonedown")`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from spacy.language import Language
from spacy.tokens import Doc

import tonedown
from tonedown.arguments import checked_threshold
from tonedown_models.results import DEFAULT_THRESHOLD

SPANS_KEY = "tonedown"


@dataclass
class Tonedown:
    """Sets `doc.spans["tonedown"]`, `doc._.intensity`, `doc._.flagged` and `doc._.tonedown`."""

    threshold: float
    rewrite: bool

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        unread = iter(docs)
        while batch := list(islice(unread, batch_size)):
            texts = [doc.text for doc in batch]
            results = tonedown.check_many(texts, rewrite=self.rewrite, threshold=self.threshold)
            yield from map(_annotate, batch, results)


def _annotate(doc: Doc, result: tonedown.Result) -> Doc:
    # Only plain data goes on the Doc, so that DocBin and n_process can serialise it.
    doc._.tonedown = result.to_dict()
    doc._.intensity = result.intensity
    doc._.flagged = result.flagged
    spans = (
        doc.char_span(span.start, span.end, label=span.kind, alignment_mode="expand")
        for span in result.spans
    )
    doc.spans[SPANS_KEY] = [span for span in spans if span]
    return doc


@Language.factory(
    "tonedown",
    default_config={"threshold": DEFAULT_THRESHOLD, "rewrite": False},
    assigns=["doc.spans", "doc._.tonedown", "doc._.intensity", "doc._.flagged"],
)
def make_component(nlp: Language, name: str, threshold: float, rewrite: bool) -> Tonedown:
    for attribute in ("tonedown", "intensity", "flagged"):
        if not Doc.has_extension(attribute):
            Doc.set_extension(attribute, default=None)
    return Tonedown(checked_threshold(threshold), rewrite)
