"""The few numbers, fitted on dev rows, that turn the encoder's logits into verdicts."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

_FILE = "calibration.json"


@dataclass(frozen=True)
class Calibration:
    # By head: the slope and offset applied to its logit.
    heads: dict[str, tuple[float, float]] = field(default_factory=dict)
    # By stage: text leaves early when its chance of being rude or an attack is below this.
    exits: tuple[float, ...] = ()
    underline: float = 0.4

    @classmethod
    def read(cls, folder: Path) -> "Calibration":
        return cls(**json.loads((folder / _FILE).read_bytes()))

    def write(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(asdict(self)) + "\n", encoding="utf-8")
