"""The pytest plugin."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Any

import pytest
from playwright.sync_api import Playwright, sync_playwright

from tonedown.testing.server import ScratchServer
from tonedown.testing.writer import Writer

DEFAULT_MODE = "rewrite"


@pytest.fixture(scope="session")
def playwright() -> Iterator[Playwright]:
    """Named as in pytest-playwright, so that the two plugins share one instance."""
    with sync_playwright() as instance:
        yield instance


@pytest.fixture(scope="session")
def tonedown_server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[ScratchServer]:
    """A real server with the shipped models, on a free port and a scratch folder."""
    with ScratchServer(tmp_path_factory.mktemp("tonedown")) as server:
        yield server


@pytest.fixture(scope="session")
def writer_options() -> dict[str, Any]:
    """Override it to give `hosts`, Chromium `args` or any option of a Playwright context."""
    return {}


@pytest.fixture(scope="session")
def shared_writer(
    playwright: Playwright,
    tonedown_server: ScratchServer,
    writer_options: dict[str, Any],
    tmp_path_factory: pytest.TempPathFactory,
) -> Iterator[Writer]:
    """The one profile behind `writer`."""
    shared = Writer(
        playwright, tmp_path_factory.mktemp("writer"), tonedown_server, **writer_options
    )
    with shared.context:
        shared.pair()
        yield shared


@pytest.fixture
def writer(shared_writer: Writer) -> Iterator[Writer]:
    """A paired, consenting browser in the mode `rewrite`. It is shared, and reset between tests."""
    shared_writer.set_mode(DEFAULT_MODE)
    yield shared_writer
    shared_writer.reset()
    shared_writer.server.set_mode(DEFAULT_MODE)


@pytest.fixture
def launch_writer(
    playwright: Playwright,
    request: pytest.FixtureRequest,
    writer_options: dict[str, Any],
    tmp_path_factory: pytest.TempPathFactory,
) -> Iterator[Callable[..., Writer]]:
    """Starts a profile of its own for each call. They close when the test ends."""
    with ExitStack() as profiles:

        def launch(server: ScratchServer | None = None, paired: bool = True) -> Writer:
            server = server or request.getfixturevalue("tonedown_server")
            launched = Writer(
                playwright, tmp_path_factory.mktemp("writer"), server, **writer_options
            )
            profiles.enter_context(launched.context)
            if paired:
                launched.pair()
            return launched

        yield launch
