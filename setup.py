"""Builds the browser code into the wheel. The package's metadata is in setup.cfg."""

import shutil
import subprocess
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

EXTENSION = Path(__file__).parent / "extension"


class BuildWithBrowserCode(build_py):
    def run(self) -> None:
        # An editable install serves the checkout's own bundles, which make builds.
        if not self.editable_mode:
            build_browser_code()
        super().run()


def build_browser_code() -> None:
    npm = shutil.which("npm")
    if npm is None:
        raise SystemExit("Building Tonedown from source needs Node 20 or newer. A wheel does not.")
    if not (EXTENSION / "node_modules").exists():
        subprocess.run([npm, "ci", "--omit=dev", "--no-audit"], cwd=EXTENSION, check=True)
    subprocess.run([npm, "run", "build"], cwd=EXTENSION, check=True)


setup(cmdclass={"build_py": BuildWithBrowserCode})
