"""A short stretch of a draft, with all that the encoder says about it."""

from dataclasses import dataclass
from functools import cached_property

from tonedown_models.analysis.encoder import Array, Chances, Encoder, sigmoid
from tonedown_models.analysis.intensity import intensity
from tonedown_models.analysis.language import language_of
from tonedown_models.analysis.marks import attacking_words, marked_words
from tonedown_models.heads import EDIT, SPAN
from tonedown_models.text.tokens import Tokens, tokenise
from tonedown_models.text.windows import Range


@dataclass(frozen=True)
class Passage:
    text: str
    tokens: Tokens
    chances: Chances
    vectors: Array
    token_logits: Array

    @classmethod
    def read(cls, encoder: Encoder, text: str) -> "Passage":
        tokens = tokenise(encoder.tokenizer, text)
        result = encoder.run(tokens.ids, may_exit=False)
        assert result.token_logits is not None
        return cls(text, tokens, result.chances, result.vectors, result.token_logits)

    @property
    def intensity(self) -> float:
        return intensity(self.chances)

    @cached_property
    def language(self) -> str:
        return language_of(self.text, self.tokens.plain.text)

    @cached_property
    def ranges(self) -> list[Range]:
        return self.tokens.ranges()

    @cached_property
    def offensive(self) -> list[float]:
        """Each token's chance of being part of the attack."""
        return sigmoid(self.token_logits[:, SPAN])

    @cached_property
    def to_change(self) -> list[float]:
        """Each token's chance that a person softening this text would change it."""
        return sigmoid(self.token_logits[:, EDIT])

    def words(self, chances: list[float], least: float) -> list[Range]:
        return [(m.start, m.end) for m in marked_words(self.text, self.ranges, chances, least)]

    def attacking_words(self, least: float) -> list[Range]:
        marks = attacking_words(self.text, self.ranges, self.offensive, least)
        return [(mark.start, mark.end) for mark in marks]
