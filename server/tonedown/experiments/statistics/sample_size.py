"""How many writers an experiment needs."""

from math import ceil
from statistics import NormalDist

from pydantic import BaseModel, ConfigDict, Field, field_validator

from tonedown.experiments.statistics.intervals import ALPHA, anytime_multiplier

# Below this the normal approximation is not to be trusted for counts as skewed as flagged posts.
MIN_WRITERS_PER_ARM = 100


class SizeQuestion(BaseModel):
    """`mean` and `deviation` describe flagged posts per entered writer, without the nudge."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    mean: float = Field(ge=0.001, le=10_000)
    deviation: float = Field(gt=0, le=10_000)
    effect: float = Field(ge=-1, le=10)
    power: float = Field(default=0.9, ge=0.5, le=0.999)
    arms: int = Field(default=2, ge=2, le=100)

    @field_validator("effect")
    @classmethod
    def _is_a_change(cls, effect: float) -> float:
        if abs(effect) < 0.001:
            raise ValueError("must be a change of at least 0.1%")
        return effect

    def _writers_at(self, multiplier: float) -> int:
        """Writers per arm for an interval that reaches this many standard errors each way."""
        errors = multiplier + NormalDist().inv_cdf(self.power)
        return ceil(2 * (errors * self.deviation / (self.effect * self.mean)) ** 2)

    def writers_for_one_look(self) -> int:
        """The usual fixed-horizon size, which is too small for anyone who peeks."""
        return self._writers_at(NormalDist().inv_cdf(1 - ALPHA / (self.arms - 1) / 2))

    def writers_per_arm(self) -> int:
        """The size at which the peeking-proof interval has the power asked for.

        Its width depends on the size, so the smallest sufficient size is found by bisection.
        """
        low, high = MIN_WRITERS_PER_ARM, 2**80
        while low < high:
            middle = (low + high) // 2
            if self._writers_at(anytime_multiplier(2 * middle, self.arms - 1)) <= middle:
                high = middle
            else:
                low = middle + 1
        return low
