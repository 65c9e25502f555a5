"""The long-lived parts of one worker, as routes reach them."""

from collections.abc import Callable
from dataclasses import dataclass, field

from flask import Flask, current_app

from tonedown.access import Access
from tonedown.access.limits import Limiter
from tonedown.live.nudges import NoExperiments, Nudges
from tonedown.scheduling import Scheduler
from tonedown.settings import Settings
from tonedown.store import Store
from tonedown.store.changes import Changes


@dataclass
class Services:
    settings: Settings
    store: Store
    changes: Changes
    access: Access
    limiter: Limiter
    scheduler: Scheduler
    nudges: Nudges = field(default_factory=NoExperiments)
    setup_url: Callable[[], str | None] = lambda: None
    """Where the holder of the start link creates the first operator, while there is none."""
    draining: bool = False


def services(app: Flask | None = None) -> Services:
    found: Services = (app or current_app).extensions["tonedown"]
    return found
