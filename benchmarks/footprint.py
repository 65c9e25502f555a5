"""A serving worker's memory and time to ready, against a plain server that holds Detoxify."""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import requests

from tonedown.serving.scratch import ScratchServer

INSULT = "Listen you idiot, the train leaves at 14:05."


def megabytes(process: psutil.Process) -> float:
    return float(process.memory_info().rss / 1e6)


def ours() -> tuple[float, float, float]:
    """Seconds to ready, then the worker's memory before and after the generator has loaded."""
    start = time.perf_counter()
    with TemporaryDirectory() as home, ScratchServer(Path(home)) as server:
        ready = time.perf_counter() - start
        bearer = {"Authorization": f"Bearer {server.access.keys.create('benchmark').token}"}
        sizes = []
        for rewrite in (False, True):
            body = {"text": INSULT, "rewrite": rewrite}
            answer = requests.post(f"{server.url}/v1/check", json=body, headers=bearer, timeout=60)
            answer.raise_for_status()
            parent = psutil.Process(server.process.pid)
            sizes.append(max(map(megabytes, [parent, *parent.children()])))
        return ready, sizes[0], sizes[1]


def theirs() -> tuple[float, float]:
    start = time.perf_counter()
    command = [sys.executable, "-m", "benchmarks._plain_server", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as peer:
        assert peer.stdout
        peer.stdout.readline()
        measured = time.perf_counter() - start, megabytes(psutil.Process(peer.pid))
        peer.terminate()
    return measured


def main() -> None:
    # The better of two, so that neither side pays for a cold disk cache.
    (ready, checking, rewriting), (peer_ready, peer) = min(ours(), ours()), min(theirs(), theirs())
    print(f"Time to ready      {ready:6.1f} s  {peer_ready:6.1f} s  {ready / peer_ready:.2f}")
    print(f"Memory, checking   {checking:6.0f} MB {peer:6.0f} MB {checking / peer:.2f}")
    print(f"Memory, rewriting  {rewriting:6.0f} MB {peer:6.0f} MB {rewriting / peer:.2f}")


if __name__ == "__main__":
    main()
