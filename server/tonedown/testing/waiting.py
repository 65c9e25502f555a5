"""Waiting for the assistant without sleeping."""

from playwright.sync_api import Frame, FrameLocator, Page, expect

TIMEOUT_MS = 30_000


def settled(page: Page | Frame | FrameLocator) -> None:
    """Wait until the verdict on the field's current text is drawn, with its rewrites if any."""
    expect(page.locator("[data-tonedown]")).to_have_attribute(
        "data-state", "settled", timeout=TIMEOUT_MS
    )
