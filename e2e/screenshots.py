"""Retakes docs/images/ from the real server, models and browsers: `python -m e2e.screenshots`."""

import base64
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from e2e.conftest import CHROMIUM_ARGS
from e2e.firefox import launch_firefox
from e2e.site import meter
from tonedown.testing import ScratchServer, Writer, settled

IMAGES = Path(__file__).parents[1] / "docs/images"
POINT_OUT = "button => button.style.cssText += 'outline: 3px solid #e2604f; outline-offset: -2px'"


def playground(writer):
    page = writer.context.new_page()
    page.goto(writer.server.link)
    expect(page.get_by_text("Connected", exact=True)).to_be_visible()
    page.get_by_role("button", name="An insult with a point").click()
    settled(page)
    meter(page).click()
    expect(page.get_by_role("button", name="Use rewrite").first).to_be_visible()
    page.mouse.move(0, 0)
    card = page.get_by_role("dialog").bounding_box()
    height = max(card["y"] + card["height"] + 28, 560)
    clip = {"x": 0, "y": 0, "width": page.evaluate("document.body.clientWidth"), "height": height}
    page.screenshot(path=IMAGES / "card.png", clip=clip, animations="disabled")
    page.keyboard.press("Escape")
    page.locator("#install ol").screenshot(path=IMAGES / "install-download.png")

    with writer.context.expect_page() as opened:
        page.get_by_role("button", name="Connect the extension").click()
    opened.value.get_by_role("dialog").screenshot(path=IMAGES / "install-consent.png")
    opened.value.get_by_role("button", name="Agree and connect").click()
    expect(opened.value.get_by_text("All set.")).to_be_visible()


def popup(writer):
    page = writer.context.new_page()
    page.route("**", lambda route: route.fulfill(body="", content_type="text/html"))
    page.goto("https://bsky.app/")
    panel = writer.popup(page)
    expect(panel.get_by_text("Connected", exact=True)).to_be_visible()
    panel.locator("body").screenshot(path=IMAGES / "popup.png", animations="disabled")


def chrome_install(writer):
    page = writer.context.new_page()
    page.set_viewport_size({"width": 960, "height": 440})
    page.goto("chrome://extensions")
    page.locator("#devMode").click()
    for control in ("#devMode", "#loadUnpacked"):
        page.locator(control).evaluate(POINT_OUT)
    page.mouse.move(0, 0)
    page.screenshot(path=IMAGES / "install-chrome.png", animations="disabled")


def firefox_install(profile):
    profile.mkdir()
    with launch_firefox(profile) as firefox:
        tab = firefox.open("about:debugging#/runtime/this-firefox")
        tab.until(
            f"({POINT_OUT})(document.querySelector('.qa-temporary-extension-install-button'))"
        )
        clip = {"type": "box", "x": 0, "y": 0, "width": 1040, "height": 340}
        picture = tab.send("browsingContext.captureScreenshot", clip=clip)["data"]
        (IMAGES / "install-firefox.png").write_bytes(base64.b64decode(picture))


def main():
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Path(scratch)
        with ScratchServer(folder / "home") as server:
            screen = {"viewport": {"width": 1160, "height": 900}, "device_scale_factor": 1.5}
            writer = Writer(playwright, folder, server, args=CHROMIUM_ARGS, **screen)
            with writer.context:
                for take in (playground, popup, chrome_install):
                    take(writer)
        firefox_install(folder / "firefox")


if __name__ == "__main__":
    main()
