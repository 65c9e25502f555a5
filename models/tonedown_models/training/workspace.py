"""A scratch copy of the weights, so that a stopped run loses nothing and can carry on."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tonedown_models.manifest import Manifest, WeightsError


@contextmanager
def workspace(source: Path, output: Path, command: str, inputs: str = "") -> Iterator[Path]:
    """Yields a folder that holds `weights`, and moves those to `output` on success.

    The same command, weights and `inputs` get the same folder, with its checkpoints.
    """
    manifest = Manifest.read(source)
    versions = [manifest.verify(source, model) for model in ("encoder", "generator")]
    if output.exists() and any(output.iterdir()) and not (output / "manifest.json").exists():
        raise WeightsError(f"{output} holds other files. Choose a new or empty folder.")
    run = hashlib.sha256(f"{command} {versions} {inputs}".encode()).hexdigest()[:8]
    folder = output.resolve().with_name(f"{output.resolve().name}.unfinished-{run}")
    weights = folder / "weights"
    if not weights.exists():
        shutil.copytree(source, folder / "copying", dirs_exist_ok=True).rename(weights)
    yield folder
    Manifest.write(weights, [*manifest.commands, command])
    shutil.copytree(weights, output, dirs_exist_ok=True)
    shutil.rmtree(folder)
