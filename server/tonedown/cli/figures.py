"""What `train` and `evaluate` share: their table of figures, and their errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click
from rich.console import Console
from rich.table import Table

from tonedown_models.corpora.post import CorpusError
from tonedown_models.manifest import WeightsError

if TYPE_CHECKING:
    from tonedown_models.evaluation.figures import Figure


def print_figures(figures: "list[Figure]") -> None:
    table = Table("Measure", "System", "Value", "95% interval", "Rows", box=None)
    order = list(dict.fromkeys(figure.measure for figure in figures))
    for figure in sorted(figures, key=lambda figure: order.index(figure.measure)):
        interval = f"{figure.low:.3f} to {figure.high:.3f}"
        table.add_row(
            figure.measure, figure.system, f"{figure.value:.3f}", interval, str(figure.rows)
        )
    console = Console()
    console.width = max(console.width, 80 if console.is_terminal else 130)
    console.print(table)


@contextmanager
def training_errors() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise click.ClickException(
            f"This needs {error.name}. Install the train extra: pip install '.[train]'"
        ) from error
    except (CorpusError, WeightsError, OSError) as error:
        raise click.ClickException(str(error)) from error
