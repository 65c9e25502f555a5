"""From a draft to its verdict."""

from collections.abc import Iterator

from tonedown_models.analysis.encoder import Encoder
from tonedown_models.analysis.reader import Reader
from tonedown_models.analysis.verdict import verdict
from tonedown_models.results import DEFAULT_THRESHOLD, MAX_CHARACTERS, Result
from tonedown_models.text.windows import windows

_WINDOWS_PER_STEP = 3


class Analyser:
    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        self.reader = Reader(encoder)

    def check(self, text: str, threshold: float = DEFAULT_THRESHOLD) -> Result:
        return next(filter(None, self.steps(text, threshold)))

    def steps(self, text: str, threshold: float) -> Iterator[Result | None]:
        """None after every few new windows, so that a caller can take turns, then the verdict."""
        if len(text) > MAX_CHARACTERS:
            yield Result.unchecked("too_long")
            return
        readings, new = [], 0
        for start, end in windows(text):
            window = text[start:end]
            reading = self.reader.recall(window)
            if reading is None:
                if new and new % _WINDOWS_PER_STEP == 0:
                    yield None
                reading = self.reader.read(window)
                new += 1
            readings.append((start, reading))
        yield verdict(text, readings, threshold)
