"""The few numbers, fitted on dev rows, that decide when to leave early and what to underline."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

_FILE = "calibration.json"


@dataclass(frozen=True)
class Calibration:
    # By stage: text leaves early when its chance of being rude or an attack is below this.
    exits: tuple[float, ...] = ()
    # A word is underlined when one of its tokens scores at least this.
    underline: float = 0.4

    @classmethod
    def read(cls, folder: Path) -> "Calibration":
        return cls(**json.loads((folder / _FILE).read_bytes()))

    def write(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(asdict(self)) + "\n", encoding="utf-8")
