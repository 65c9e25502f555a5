# Only the top conftest may name plugins, so the fixtures are imported instead.
# ruff: noqa: F401, F811
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from e2e.site import serve_site
from e2e.wire import Wire
from tonedown.testing.chromium import launch_options
from tonedown.testing.fixtures import (
    launch_writer,
    playwright,
    shared_writer,
    tonedown_server,
    writer,
)
from tonedown.testing.waiting import TIMEOUT_MS

CHROMIUM_ARGS = [
    # Every name leads to this computer, so that no test can reach a real site.
    "--host-resolver-rules=MAP * 127.0.0.1",
    "--no-proxy-server",
    # The tests' own TLS servers make their certificates on the spot.
    "--ignore-certificate-errors",
]

expect.set_options(timeout=TIMEOUT_MS)


@pytest.fixture(scope="session")
def writer_options():
    return {"args": CHROMIUM_ARGS}


@pytest.fixture(scope="session")
def browser(playwright, writer_options):
    """Chromium without the extension."""
    with playwright.chromium.launch(**launch_options(), **writer_options) as chromium:
        yield chromium


@pytest.fixture
def page(browser):
    with browser.new_context(ignore_https_errors=True) as context:
        yield context.new_page()


@pytest.fixture
def site():
    with serve_site() as running:
        yield running


@pytest.fixture
def tap(writer):
    """Routes the shared writer's socket through a new `Wire`, until the test ends."""
    with ExitStack() as wires:

        def start(host=None):
            wire = wires.enter_context(Wire(writer.server, host))
            writer.ask("pair", wire.url, {"key": writer.server.access.keys.create("tapped").token})
            return wire

        yield start
        writer.ask("pair", writer.server.url, {"code": writer.server.pairing_code()})


@pytest.fixture
def wire(tap):
    return tap()
