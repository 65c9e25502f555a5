"""The assistant comes back by itself, and says so while it is away."""

import itertools
import re

from playwright.sync_api import expect

from e2e.site import INSULT, ORDINARY, meter, underlined, write
from tonedown.testing import settled

NOT_CHECKED = "Tonedown: Not checked"


def is_reply(frame):
    return frame.startswith("43")  # Socket.IO's frame for an acknowledgement


def checking_page(writer, site):
    page = writer.open(site.url)
    write(page, ORDINARY)
    settled(page)
    return page


def test_a_stopped_worker(writer, wire, site):
    page = checking_page(writer, site)
    before = wire.handshakes
    devtools = writer.context.new_cdp_session(page)
    devtools.send("ServiceWorker.enable")
    devtools.send("ServiceWorker.stopAllWorkers")
    write(page, INSULT)
    assert "idiot" in underlined(page)
    assert wire.handshakes > before


def test_a_restarted_server(writer, site):
    page = checking_page(writer, site)
    popup = writer.popup(page)
    writer.server.stop()
    try:
        expect(popup.get_by_text("Not checking.")).to_be_visible()
        assert popup.evaluate("chrome.action.getBadgeText({})") == "!"
        write(page, INSULT)
        expect(meter(page)).to_have_accessible_name(NOT_CHECKED)
    finally:
        writer.server.start()
    assert "idiot" in underlined(page)
    expect(popup.get_by_text("Connected", exact=True)).to_be_visible()


def test_a_socket_that_went_silent_as_after_sleep(writer, wire, site):
    page = checking_page(writer, site)
    before = wire.handshakes
    wire.withhold = lambda frame: wire.handshakes == before and not frame.startswith("0")
    write(page, INSULT)
    assert "idiot" in underlined(page)
    assert wire.handshakes > before


def test_an_update_takes_over_open_tabs(launch_writer, site):
    writer = launch_writer()
    page = checking_page(writer, site)
    old = page.locator("[data-tonedown]").element_handle()
    manifest = writer.extension / "manifest.json"
    manifest.write_text(re.sub(r'"version": "[^"]+"', '"version": "99.0"', manifest.read_text()))
    extensions = writer.context.new_page()
    extensions.goto("chrome://extensions")
    extensions.locator("#devMode").click()
    extensions.locator("#dev-reload-button").click()
    expect(extensions.get_by_text("99.0")).to_be_visible()
    page.bring_to_front()
    page.wait_for_function("old => !old.isConnected", arg=old)
    write(page, INSULT)
    assert "idiot" in underlined(page)
    expect(page.locator("[data-tonedown]")).to_have_count(1)


def test_a_revoked_token_is_shown(writer, tap, site):
    wire = tap()
    key = writer.server.access.keys.create("soon revoked")
    writer.ask("pair", wire.url, {"key": key.token})
    page = checking_page(writer, site)
    writer.server.access.keys.revoke(key.key.id)
    expect(writer.popup(page).get_by_text(re.compile("Not checking.*revoked"))).to_be_visible()
    write(page, INSULT)
    expect(meter(page)).to_have_accessible_name(NOT_CHECKED)


def test_thirty_tabs_share_one_socket_under_late_and_lost_replies(writer, wire, site):
    writer.enable(site.url)
    tabs = [writer.context.new_page() for _ in range(30)]
    for tab in tabs:
        tab.goto(site.url)
        tab.get_by_label("Comment").focus()
    writer.set_mode("underline")
    before = wire.handshakes
    wire.withhold = is_reply
    # Each insult lies at its own offset, so another tab's verdict would mark the wrong letters.
    texts = [ORDINARY if n % 2 else f"{'Hi. ' * (n // 2)}{INSULT}" for n in range(30)]
    for tab, text in zip(tabs, texts, strict=True):
        tab.keyboard.insert_text(text)
    wire.wait_until(lambda: len(wire.withheld) >= len(tabs))
    every_fifth_lost = itertools.cycle([False, True, True, True, True])
    wire.release(keep=lambda frame: next(every_fifth_lost))

    for tab, text in zip(tabs, texts, strict=True):
        words = underlined(tab)
        assert (words == "") if text == ORDINARY else ("idiot" in words)
    assert len({draft["field"] for draft in wire.sent("draft")}) == len(tabs)
    assert wire.handshakes == before


def test_an_oversized_paste_is_refused_before_it_is_sent(writer, wire, site):
    page = checking_page(writer, site)
    write(page, "word " * 10_001)
    expect(meter(page)).to_have_accessible_name(NOT_CHECKED)
    write(page, INSULT)
    assert "idiot" in underlined(page)
    assert not wire.carried("word word")
