"""Tries an installation as a new user would.

Run it with the installation's own Python, and give it the command that starts the server.
"""

import io
import json
import os
import re
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import ProxyHandler, Request, build_opener
from zipfile import ZipFile

INSULT = "Listen you idiot, the train leaves at 14:05."
PATIENCE_SECONDS = 900


@contextmanager
def serving(command: list[str]) -> Iterator[str]:
    """Yields the address in the link that the command prints."""
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True)
    try:
        for line in process.stdout or ():
            print(line.partition("#")[0].rstrip())
            if link := re.search(r"http://127\.0\.0\.1:\d+", line):
                yield link[0]
                return
        raise SystemExit("The server printed no link.")
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()


def fetch(url: str, body: object = None, key: str = "") -> bytes:
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    request = Request(url, json.dumps(body).encode() if body else None, headers)
    with build_opener(ProxyHandler({})).open(request) as response:
        return bytes(response.read())


def run(program: str, *arguments: str) -> str:
    return subprocess.check_output([Path(sys.executable).with_name(program), *arguments], text=True)


def check_pages(url: str) -> None:
    for page in ("/", "/console/"):
        assets = re.findall(r'(?:src|href)="(/[^"#]*\.\w+)"', fetch(url + page).decode())
        assert assets, f"{page} loads no script or style"
        for asset in assets:
            assert fetch(url + asset), asset
    assert fetch(f"{url}/embed.js")
    for browser in ("chrome", "firefox"):
        archive = ZipFile(io.BytesIO(fetch(f"{url}/bundles/tonedown-{browser}.zip")))
        assert json.loads(archive.read("manifest.json"))["manifest_version"] == 3


def check_verdicts(url: str) -> None:
    key = run("tonedown", "keys", "create", "first-use").split()[-1]
    over_http = json.loads(fetch(f"{url}/v1/check", {"text": INSULT, "rewrite": True}, key))
    assert over_http["flagged"] and over_http["suggestions"], over_http
    assert json.loads(run("tonedown", "check", "--json", "--rewrite", INSULT)) == over_http
    in_python = "import sys, tonedown; print(tonedown.check(sys.argv[1]).intensity)"
    assert float(run("python", "-c", in_python, INSULT)) == over_http["intensity"]


def main() -> None:
    signal.signal(signal.SIGALRM, lambda *_: sys.exit("The installation did not answer in time."))
    signal.alarm(PATIENCE_SECONDS)
    with TemporaryDirectory() as home:
        os.environ["TONEDOWN_HOME"] = home
        with serving(sys.argv[1:]) as url:
            check_pages(url)
            check_verdicts(url)
    assert not list(Path(sys.prefix).glob("lib/*/site-packages/torch")), "PyTorch was installed"
    print("The pages, the downloads and the checks work, without PyTorch.")


main()
