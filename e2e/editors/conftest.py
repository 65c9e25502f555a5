import json
from urllib.parse import urlencode

import pytest

from e2e.editors.composer import Composer
from e2e.editors.pages import EDITORS, PLACES, serve_pages


@pytest.fixture(scope="session")
def origin():
    with serve_pages() as address:
        yield address


@pytest.fixture(params=[*EDITORS, *PLACES])
def editor(request):
    return request.param


@pytest.fixture
def compose(writer, origin):
    """Opens a comment form. An error that the page's editor throws fails the test."""
    opened = []

    def open_form(name="textarea", seed=None, url=None):
        query = urlencode({"seed": json.dumps(seed)} if seed else {})
        opened.append(Composer(writer.open(url or f"{origin}/{name}.html?{query}")))
        return opened[-1]

    yield open_form
    assert [error for composer in opened for error in composer.errors] == []
