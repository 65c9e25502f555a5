"""The example in docs/testing.md passes as printed, in a project of its own."""

import re
import subprocess
import sys
from pathlib import Path

from e2e.conftest import CHROMIUM_ARGS

MANUAL = Path(__file__).parents[1] / "docs/testing.md"


def test_the_documented_example_on_a_host_that_needs_permission(site, tmp_path):
    conftest, example, options = re.findall(r"```py\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    options = options.replace("]}", f'], "args": {CHROMIUM_ARGS}}}')
    (tmp_path / "conftest.py").write_text(f"import pytest\n{conftest}\n{options}")
    example = example.replace("localhost:3000", f"staging.example:{site.port}")
    (tmp_path / "test_comments.py").write_text(example)
    command = [sys.executable, "-m", "pytest", "--basetemp", tmp_path / "scratch"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "1 passed" in run.stdout, run.stdout + run.stderr
