"""Reads one window, and remembers the numbers so that a keystroke rereads only its own."""

from dataclasses import dataclass

from tonedown_models.analysis.encoder import Encoder, sigmoid
from tonedown_models.analysis.intensity import intensity, kind_of
from tonedown_models.analysis.language import language_of
from tonedown_models.analysis.marks import Mark, attacking_words
from tonedown_models.heads import SCORES, SPAN
from tonedown_models.results import Kind
from tonedown_models.text.tokens import tokenise
from tonedown_models.text.windows import Range, sentences

_GENERATION = 8192


@dataclass(frozen=True, slots=True)
class Reading:
    """What one window holds. It has offsets into the window, and none of its text."""

    length: int
    language: str
    intensity: float
    kind: Kind
    scores: tuple[float, ...]  # in the order of SCORES
    words: list[Mark]
    sentence: Mark  # to underline when no words stand out


class Reader:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        # Two generations bound the memory with no lock: each step is one atomic dict operation.
        self._recent: dict[int, Reading] = {}
        self._older: dict[int, Reading] = {}

    def recall(self, window: str) -> Reading | None:
        key = hash(window)  # 64 bits, with a secret seed in each process
        reading = self._recent.get(key)
        if reading is None and (reading := self._older.get(key)):
            self._keep(key, reading)
        return reading

    def read(self, window: str) -> Reading:
        reading = self.recall(window)
        if reading is None:
            reading = self._read(window)
            self._keep(hash(window), reading)
        return reading

    def forget(self) -> None:
        self._recent, self._older = {}, {}

    def _keep(self, key: int, reading: Reading) -> None:
        if len(self._recent) >= _GENERATION:
            self._recent, self._older = {}, self._recent
        self._recent[key] = reading

    def _read(self, window: str) -> Reading:
        tokens = tokenise(self._encoder.tokenizer, window)
        language = language_of(window, tokens.plain.text)
        whole = Mark(0, len(window), 0.0)
        if not tokens.plain.text.strip():
            nothing = (0.0,) * len(SCORES)
            return Reading(len(window), language, 1.0, "insult", nothing, [], whole)
        result = self._encoder.run(tokens.ids)
        chances = result.chances
        words: list[Mark] = []
        sentence = whole
        if result.token_logits is not None:
            ranges, marked = tokens.ranges(), sigmoid(result.token_logits[:, SPAN])
            real = [(c, a) for c, (a, b) in zip(marked, ranges, strict=True) if a < b]
            _, position = max(real, default=(0.0, 0))
            words = attacking_words(window, ranges, marked, self._encoder.calibration.underline)
            sentence = Mark(*_sentence_at(window, position), chances["attack"])
        scores = tuple(self._encoder.calibration.shown(name, chances[name]) for name in SCORES)
        rating, kind = intensity(chances), kind_of(chances)
        return Reading(len(window), language, rating, kind, scores, words, sentence)


def _sentence_at(text: str, position: int) -> Range:
    return next((s for s in sentences(text) if position < s[1]), (0, len(text)))
