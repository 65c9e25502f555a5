"""The writers who entered an experiment, as the analysis sees them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tonedown.experiments.statistics.estimates import Values


@dataclass(frozen=True)
class Cohort:
    """Named columns with one value a writer. `arm` holds the position of the writer's arm."""

    columns: Mapping[str, Values]

    def __getitem__(self, name: str) -> Values:
        return self.columns[name]

    def __len__(self) -> int:
        return len(self["arm"])

    def where(self, chosen: NDArray[np.bool_] | slice) -> "Cohort":
        return Cohort({name: values[chosen] for name, values in self.columns.items()})

    def arm_sizes(self, arms: int) -> list[int]:
        return [int(np.count_nonzero(self["arm"] == arm)) for arm in range(arms)]
