"""Serving under gunicorn. The master imports no part of the application.

Each worker imports it after the fork and after gevent has patched the standard library, so no
lock, connection or inference thread is inherited.
"""

import logging
import os
import resource
import shutil
import signal
import socket
import sys
import tempfile
import time
from multiprocessing import Pipe
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING, Any

import gevent
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter
from gunicorn.glogging import Logger
from gunicorn.workers.ggevent import GeventWorker

from tonedown.errors import Refusal
from tonedown.serving.listening import MAX_OPEN_REQUESTS
from tonedown.settings import Settings

if TYPE_CHECKING:
    from tonedown.serving.worker import Worker

_RESPAWN_SECONDS = 2
# Heartbeats and metrics must outlive a full disk.
_IN_MEMORY = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None

logger = logging.getLogger(__name__)


def run(settings: Settings, listener: socket.socket) -> None:
    _raise_file_limit()
    master = os.getpid()
    metrics = None
    if settings.workers > 1:
        metrics = tempfile.mkdtemp(prefix="tonedown-", dir=_IN_MEMORY)
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = metrics
    application = _Application(settings, listener.detach())
    try:
        Arbiter(application).run()
    finally:
        if os.getpid() == master:  # Workers leave through here too.
            if metrics:
                shutil.rmtree(metrics, ignore_errors=True)
            if application.failures.poll():
                raise Refusal("unavailable", application.failures.recv())


class _Application(BaseApplication):
    def __init__(self, settings: Settings, listener: int) -> None:
        self.settings = settings
        # The first workers say here why they could not start, and the master tells it once.
        self.failures, self.failure_reports = Pipe(duplex=False)
        self._options: dict[str, Any] = {
            "bind": f"fd://{listener}",
            "workers": settings.workers,
            "worker_class": _GeventWorker,
            "worker_connections": MAX_OPEN_REQUESTS,
            "worker_tmp_dir": _IN_MEMORY,
            "timeout": 120,
            "graceful_timeout": 15,
            "logger_class": _PrivateLogger,
            "forwarded_allow_ips": "",  # The front door decides which proxies to believe.
            "control_socket_disable": True,
            "child_exit": _forget_gauges,
            "certfile": settings.certificate and str(settings.certificate),
            "keyfile": settings.private_key and str(settings.private_key),
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)


class _GeventWorker(GeventWorker):
    _worker: "Worker | None" = None

    def load_wsgi(self) -> None:
        from tonedown.serving.worker import Worker

        assert isinstance(self.app, _Application)
        try:
            self._worker = Worker(self.app.settings)
            if self.age == 1:
                self._worker.print_start_link()
        except Refusal as refusal:
            if self.age <= self.cfg.workers:
                self.app.failure_reports.send(refusal.message)
                os.kill(self.ppid, signal.SIGTERM)
                sys.exit(0)
            # A replacement that cannot start must not take down the workers that are running.
            logger.error("A new worker cannot start, and will try again. %s", refusal.message)
            time.sleep(_RESPAWN_SECONDS)
            sys.exit(1)
        self.wsgi: Any = self._worker.app

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        if self._worker and self.alive:
            gevent.spawn(self._worker.drain)
        super().handle_exit(sig, frame)

    def handle_quit(self, sig: int, frame: FrameType | None) -> None:
        """Ctrl+C drains too."""
        self.handle_exit(sig, frame)


class _PrivateLogger(Logger):
    def setup(self, cfg: Any) -> None:
        """Leaves gunicorn's lines to our own handler. There is no access log."""
        self.error_log.propagate = True


def _forget_gauges(_master: Arbiter, worker: GeventWorker) -> None:
    if folder := os.environ.get("PROMETHEUS_MULTIPROC_DIR"):
        for file in Path(folder).glob(f"gauge_live*_{worker.pid}.db"):
            file.unlink()


def _raise_file_limit() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = MAX_OPEN_REQUESTS + 200
    if soft != resource.RLIM_INFINITY and soft < wanted:
        allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
