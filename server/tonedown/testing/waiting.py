"""Waiting for the assistant without sleeping."""

from playwright.sync_api import Frame, FrameLocator, Page

TIMEOUT_MS = 30_000

FINAL_STATE = """(host, timeout) => new Promise((resolve) => {
    const look = () => host.dataset.state === "settled" && resolve("settled");
    new MutationObserver(look).observe(host, {attributeFilter: ["data-state"]});
    setTimeout(() => resolve(host.dataset.state), timeout);
    look();
})"""


def settled(page: Page | Frame | FrameLocator) -> None:
    """Wait until the verdict on the field's current text is drawn, with its rewrites if any."""
    state = page.locator("[data-tonedown]").evaluate(FINAL_STATE, TIMEOUT_MS, timeout=TIMEOUT_MS)
    if state != "settled":
        raise AssertionError(f"Tonedown is still {state} after {TIMEOUT_MS // 1000} s.")
