"""Starting Chromium, with the extension that the server hands out."""

import json
import shutil
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tonedown.playground.routes import BUNDLES


def launch_options() -> dict[str, Any]:
    """The system's Chromium if there is one, else Playwright's own full build."""
    system = shutil.which("chromium")
    # Playwright's default, the headless shell, cannot load extensions.
    return {"executable_path": system} if system else {"channel": "chromium"}


def unpack_extension(folder: Path, hosts: Sequence[str] = ()) -> Path:
    """Unzip the download. `hosts` are granted, since no test can answer the browser's prompt."""
    with zipfile.ZipFile(BUNDLES / "tonedown-chrome.zip") as download:
        download.extractall(folder)
    manifest_file = folder / "manifest.json"
    manifest = json.loads(manifest_file.read_text(encoding="utf-8"))
    manifest["host_permissions"] += [f"*://{host}/*" for host in hosts]
    manifest_file.write_text(json.dumps(manifest), encoding="utf-8")
    return folder
