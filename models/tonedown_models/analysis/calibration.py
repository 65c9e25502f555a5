"""The few numbers, fitted on dev rows, that stand between the encoder and a result."""

import json
import math
from dataclasses import asdict, dataclass
from pathlib import Path

_FILE = "calibration.json"


@dataclass(frozen=True)
class Calibration:
    # By stage: text leaves early when its chance of being rude or an attack is below this.
    exits: tuple[float, ...] = ()
    # A word is underlined when one of its tokens scores at least this.
    underline: float = 0.4
    # The head for "rude" fires more readily than raters say "toxic". Raising it to a power
    # corrects that, and leaves plain cases near 1, where Perspective's users set thresholds.
    toxicity_power: float = 1.0

    def shown(self, head: str, chance: float) -> float:
        """A head's chance as a result gives it."""
        return round(math.pow(chance, self.toxicity_power if head == "toxicity" else 1), 4)

    @classmethod
    def read(cls, folder: Path) -> "Calibration":
        return cls(**json.loads((folder / _FILE).read_bytes()))

    def write(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(asdict(self)) + "\n", encoding="utf-8")
