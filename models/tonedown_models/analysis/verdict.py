"""Combines the readings of a draft's windows into its verdict: the worst window decides."""

from collections import Counter

from tonedown_models.analysis.marks import Mark, merged
from tonedown_models.analysis.reader import Reading
from tonedown_models.results import LANGUAGES, Kind, Result, Scores, Span

# A window's start in the draft, and its reading.
Placed = tuple[int, Reading]
# Past this share of unreadable windows, finding nothing does not show that a draft is clean.
_MOSTLY_READ = 0.3


def verdict(text: str, windows: list[Placed], threshold: float) -> Result:
    read = [(start, reading) for start, reading in windows if reading.language in LANGUAGES]
    worst = max((reading for _, reading in read), key=lambda r: r.intensity, default=None)
    flagged = worst is not None and worst.intensity >= threshold and bool(text.strip())
    if worst is None or (not flagged and len(read) < (1 - _MOSTLY_READ) * len(windows)):
        others = Counter(r.language for _, r in windows if r.language not in LANGUAGES)
        return Result.unchecked("unsupported_language", others.most_common(1)[0][0])
    scores = Scores(*map(max, zip(*(reading.scores for _, reading in read), strict=True)))
    spans = _spans(text, [w for w in read if w[1].intensity >= threshold]) if flagged else []
    return Result("checked", flagged, worst.intensity, worst.language, scores, spans, [], None)


def _spans(text: str, flagged: list[Placed]) -> list[Span]:
    marks: dict[Mark, Kind] = {}
    for index, (start, reading) in enumerate(flagged):
        # Neighbouring windows share text: words found in one also explain the other.
        explained = any(
            start <= other_start + word.start < start + reading.length
            for other_start, other in flagged[max(0, index - 1) : index + 2]
            for word in other.words
        )
        for mark in reading.words if explained else [reading.sentence]:
            marks[Mark(start + mark.start, start + mark.end, mark.score)] = reading.kind
    kinds = {mark.start: kind for mark, kind in marks.items()}
    return [
        Span(start, end, text[start:end], kinds[start], round(score, 2))
        for start, end, score in merged(text, list(marks))
        if start < end
    ]
