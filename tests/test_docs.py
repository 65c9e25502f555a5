"""The commands in the docs work. CONTRIBUTING.md says which blocks are run."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import click
import pytest

from tonedown.cli import main
from tonedown.serving.scratch import ScratchServer
from tonedown.settings import DEFAULT_PORT

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)


def blocks(page, *languages):
    found = BLOCK.findall(page.read_text("utf-8"))
    return [(language, dedent(code)) for language, code in found if language in languages]


def name_of(page):
    return page.name


@pytest.fixture(scope="module")
def own_server(tmp_path_factory):
    """Not the shared one, because the pages create and revoke things."""
    with ScratchServer(tmp_path_factory.mktemp("docs")) as server:
        yield server


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "sh", "python")], ids=name_of)
def test_the_examples_run(page, own_server, tmp_path):
    environment = {
        **os.environ,
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "TONEDOWN_HOME": str(own_server.home),
        "TONEDOWN_KEY": own_server.access.keys.create(page.stem).token,
    }
    shell = "".join(code for _, code in blocks(page, "sh"))
    python = "".join(code for _, code in blocks(page, "python"))
    for command, script in [(["bash", "-euxo", "pipefail"], shell), ([sys.executable], python)]:
        done = subprocess.run(
            [*command, "-c", script.replace(f"http://127.0.0.1:{DEFAULT_PORT}", own_server.url)],
            cwd=tmp_path,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "bash")], ids=name_of)
def test_commands_that_are_not_run_exist(page):
    script = "".join(code for _, code in blocks(page, "bash")).replace("\\\n", " ")
    makefile = (ROOT / "Makefile").read_text()
    for target in re.findall(r"^make (\w+)", script, re.MULTILINE):
        assert f"\n{target}:" in makefile
    for line in re.findall(r"(?:^|bin/|[=|&]\S* )tonedown ([^|&;)\n]*)", script, re.MULTILINE):
        command, words = main, shlex.split(line, comments=True)
        while isinstance(command, click.Group) and words and not words[0].startswith("-"):
            command = command.get_command(click.Context(command), words.pop(0))
            assert command, line
        known = {name for option in command.params for name in option.opts + option.secondary_opts}
        used = {word.partition("=")[0] for word in words if word.startswith("--")}
        assert used <= known | {"--help"}, line


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text("utf-8"))
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
