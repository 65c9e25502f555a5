"""`tonedown check`, run as a user runs it."""

import json
import os
import re
import subprocess
import sys

import pytest
from click.testing import CliRunner

from tonedown.cli import COMMANDS, main

INSULT = "Listen you idiot, the train leaves at 14:05."
COMMAND = [sys.executable, "-m", "tonedown", "check"]


def run(*arguments, stdin=b"", **environment):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        env={**os.environ, **environment},
        timeout=120,
    )


def invoke(*arguments):
    return CliRunner().invoke(main, ["check", *map(str, arguments)])


def test_json_is_the_python_result(engine):
    result = json.loads(invoke("--json", f"😀 {INSULT}").stdout)
    expected = engine.check(f"😀 {INSULT}")
    assert result["intensity"] == expected.intensity
    assert [span["start"] for span in result["spans"]] == [span.start for span in expected.spans]
    assert not json.loads(invoke("--json", "--threshold", 10, INSULT).stdout)["flagged"]


def test_a_forgotten_file_option_is_pointed_out():
    assert "--file" in invoke(__file__).stderr
    assert invoke("Thanks " * 1000).stderr == ""


def test_a_terminal_shows_the_meter_the_spans_and_the_rewrites():
    shown = run(f"{INSULT} [bold]\x1b[2J", FORCE_COLOR="1", TERM="xterm").stdout.decode()
    assert "█" in shown
    assert re.search(r"\x1b\[1;4;[\d;]+m[^\x1b]*idiot", shown)
    assert "14:05" in shown.partition("Milder:")[2]
    assert "[bold]" in shown
    assert "\x1b[2J" not in shown


def test_an_ascii_terminal_still_gets_the_verdict():
    done = run(f"😀 {INSULT}", PYTHONIOENCODING="ascii")
    assert done.returncode == 0
    assert b"# Flagged" in done.stdout.replace(b"-", b"")


def test_standard_input_is_checked_line_by_line():
    done = run("--rewrite", stdin=f"{INSULT}\r\nThanks\r\n".encode())
    first, second = map(json.loads, done.stdout.splitlines())
    assert first["text"] == INSULT
    assert "14:05" in first["result"]["suggestions"][0]["text"]
    assert second["result"]["flagged"] is False
    assert b"Rows: 2 (lines). Flagged: 1." in done.stderr


def test_a_workbook_can_be_piped(tmp_path):
    book = tmp_path / "posts.xlsx"
    assert run("--output", book, stdin=f'id,Comment\n7,"{INSULT}"\n'.encode()).returncode == 0
    row = json.loads(run("--file", "-", stdin=book.read_bytes()).stdout)
    assert (row["id"], row["Comment"], row["result"]["flagged"]) == ("7", INSULT, True)


def test_being_stopped_leaves_the_old_output_and_nothing_else(tmp_path):
    output = tmp_path / "out.csv"
    output.write_text("good")
    with subprocess.Popen([*COMMAND, "--output", output], stdin=subprocess.PIPE) as process:
        # More than a pipe holds, so this returns only once rows are being written.
        process.stdin.write(b"Thanks for writing this\n" * 10_000)
        process.stdin.flush()
        process.terminate()
        assert process.wait(60) != 0
    assert [path.read_text() for path in tmp_path.iterdir()] == ["good"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--threshold", "nan", "Hi"], "from 1 to 10"),
        (["--file", "absent.csv"], "does not exist"),
        (["--file", "posts.csv", "Hi"], "without a TEXT"),
        (["--file", "posts.csv", "--column", "body"], "'id', 'text'"),
        (["--file", "posts.csv", "--encoding", "klingon"], "not a text encoding"),
        (["--file", "posts.csv", "--output", "posts.csv"], "replace the input"),
        (["--file", "posts.csv", "--output", "out.pdf"], "must end in"),
        (["--file", "posts.csv", "--output", "absent/out.csv"], "Cannot write"),
        (["--models", ".", "Hi"], "Error: "),
    ],
)
def test_a_mistake_gets_a_message(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "posts.csv").write_text("id,text\n1,Hi\n")
    result = invoke(*arguments)
    assert isinstance(result.exception, SystemExit)
    assert message in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["posts.csv"]


@pytest.mark.parametrize("name", COMMANDS)
def test_every_listed_command_has_help(name):
    assert f"Usage: main {name}" in CliRunner().invoke(main, [name, "--help"]).stdout
