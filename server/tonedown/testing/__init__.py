"""Pytest fixtures that put the real extension, on a scratch server, into a Playwright test.

Add `pytest_plugins = ["tonedown.testing.fixtures"]` to the top `conftest.py`. See docs/testing.md.
"""

from tonedown.testing.server import ScratchServer
from tonedown.testing.waiting import settled
from tonedown.testing.writer import Writer

__all__ = ["ScratchServer", "Writer", "settled"]
