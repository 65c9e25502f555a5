"""A real `tonedown serve` on a free port with state of its own, for tests and benchmarks."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from tonedown.access import Access
from tonedown.settings import Settings
from tonedown.store import Store

_PATIENCE_SECONDS = 180


class ScratchServer:
    link: str
    url: str
    invite: str
    process: "subprocess.Popen[str]"

    def __init__(self, home: Path, *arguments: str, env: Mapping[str, str] | None = None) -> None:
        self.home = home
        self.log = home / "server.log"
        self.port = 0
        self._arguments = arguments
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("TONEDOWN_")}
        self.env = {**inherited, "TONEDOWN_HOME": str(home), **(env or {})}

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_exception: object) -> None:
        self.stop()
        if "store" in vars(self):
            self.store.close()

    @cached_property
    def store(self) -> Store:
        url, secret = self.env.get("TONEDOWN_DATABASE_URL", ""), self.env.get("TONEDOWN_SECRET")
        return Store.open(Settings(self.home, database_url=url, secret=secret))

    @cached_property
    def access(self) -> Access:
        return Access(self.store)

    def start(self) -> None:
        """Returns once the server is ready. A second start takes the same port."""
        self.home.mkdir(parents=True, exist_ok=True)
        command = [sys.executable, "-m", "tonedown", "serve", "--port", str(self.port)]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*command, *self._arguments],
                env=self.env,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                start_new_session=True,
            )
        assert self.process.stdout
        with ThreadPoolExecutor(1) as reader:
            try:
                line = reader.submit(self.process.stdout.readline).result(_PATIENCE_SECONDS)
            except BaseException:
                self.kill()
                raise
        if not line:
            self._reap()
            raise RuntimeError(f"The server did not start:\n{self.log.read_text()}")
        self.link = line.split()[-1]
        url, self.invite = self.link.split("/#invite=")
        self.port = self.port or urlsplit(url).port or 0
        # Behind a proxy, the link names the proxy.
        self.url = url if urlsplit(url).port == self.port else f"http://127.0.0.1:{self.port}"

    def stop(self) -> None:
        """Shuts it down as a service manager would."""
        self.process.terminate()
        self._reap()

    def kill(self) -> None:
        """Ends it and its workers with no chance to tidy up."""
        if sys.platform == "win32":
            self.process.kill()
        else:
            os.killpg(self.process.pid, signal.SIGKILL)
        self._reap()

    def _reap(self) -> None:
        self.process.wait(_PATIENCE_SECONDS)
        assert self.process.stdout
        self.process.stdout.close()
