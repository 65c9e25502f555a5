"""What an operator chooses: a nudge, or an experiment that compares several."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from tonedown.live.messages import Config, Mode
from tonedown_models.results import DEFAULT_THRESHOLD

PostSource = Literal["browser", "site"]

MAX_ARMS = 6
HOUR = 3_600
DAY = 24 * HOUR

ONE_LINE = r"^[^\p{Cc}]*$"
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80, pattern=ONE_LINE)
]
Wording = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300, pattern=ONE_LINE)
]
Threshold = Annotated[float, Field(ge=2, le=10)]  # at 1, every text would be flagged


class Nudge(BaseModel):
    """What a writer meets when a draft reaches the threshold."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    mode: Mode = "rewrite"
    threshold: Threshold = DEFAULT_THRESHOLD
    prompt: Wording = Config().prompt

    def describe(self) -> str:
        if self.mode == "off":
            return "no nudge"
        wording = f", “{self.prompt}”" if self.mode == "prompt" else ""
        return f"{self.mode} from intensity {self.threshold:g}{wording}"


class Arm(Nudge):
    name: Name
    weight: float = Field(default=1, ge=0.01, le=1_000)

    @property
    def nudge(self) -> Nudge:
        return Nudge(mode=self.mode, threshold=self.threshold, prompt=self.prompt)


class Design(BaseModel):
    """An experiment's fixed terms. The first arm is the control."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    name: Name
    arms: tuple[Arm, ...] = Field(min_length=2, max_length=MAX_ARMS)
    window_days: float = Field(default=7, gt=0, le=365)
    post_source: PostSource = "browser"

    @model_validator(mode="after")
    def _arms_can_be_told_apart(self) -> Self:
        if len({arm.name.casefold() for arm in self.arms}) < len(self.arms):
            raise ValueError("each arm needs a name of its own")
        return self

    @property
    def weights(self) -> list[float]:
        return [arm.weight for arm in self.arms]

    @property
    def window(self) -> float:
        """For how many seconds after entering a writer is followed."""
        return self.window_days * DAY

    @property
    def measuring_threshold(self) -> float:
        """The one threshold that decides entry and outcomes in every arm.

        It is the lowest at which any arm nudges. Were it higher, that arm could talk its writers
        out of entering, and those who did enter would no longer be comparable.
        """
        nudging = [arm for arm in self.arms if arm.mode != "off"]
        return min(arm.threshold for arm in nudging or self.arms)
