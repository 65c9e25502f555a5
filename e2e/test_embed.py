"""One script tag gives a site's own comment box the assistant."""

import json
import re
import time

import jwt
import pytest
from playwright.sync_api import expect

from e2e.site import FORM, INSULT, accept_rewrite, meter, underlined, write


@pytest.fixture
def key(tonedown_server, site):
    return tonedown_server.access.keys.create("forum", origin=site.url)


@pytest.fixture
def tag(tonedown_server, key):
    def script(attributes=""):
        source = f"{tonedown_server.url}/embed.js"
        return f'<script src="{source}" data-key="{key.token}" {attributes}></script>'

    return script


def credentials(page):
    """Collects what each of the page's sockets presents."""
    presented = []

    def note(frame):
        if frame.startswith("40"):
            presented.append(json.loads(frame[2:]))

    page.on("websocket", lambda socket: socket.on("framesent", note))
    return presented


def test_it_rewrites_in_bands_under_the_documented_policy(page, site, tag, tonedown_server):
    server = tonedown_server.url
    policy = f"default-src 'none'; script-src {server}; connect-src {server.replace('http', 'ws')}"
    page.goto(site.add(FORM + tag(), {"Content-Security-Policy": policy}))
    write(page, INSULT)
    assert "idiot" in underlined(page)
    expect(meter(page)).not_to_have_accessible_name(re.compile(r"\d"))
    accept_rewrite(page)
    expect(page.locator(".underline")).to_have_count(0)
    page.get_by_role("button", name="Post").click()
    assert "idiot" not in site.comments.get(timeout=30)


def test_the_key_works_on_no_other_origin(page, site, tag):
    page.goto(site.add(FORM + tag()).replace("127.0.0.1", "localhost"))
    with page.expect_console_message(lambda message: message.text.startswith("Tonedown:")):
        write(page, INSULT)
    expect(meter(page)).to_have_accessible_name("Tonedown: Not checked")


def test_a_secret_key_in_the_page_is_refused(page, site, tag, key):
    with page.expect_event("pageerror") as raised:
        page.goto(site.add(FORM + tag().replace(key.token, "td_sk_secret")))
    assert "publishable key" in raised.value.message


def test_only_the_chosen_fields_are_read_and_a_second_tag_is_harmless(page, site, tag):
    notes = '<textarea aria-label="Notes"></textarea>'
    page.goto(site.add(FORM + notes + 2 * tag('data-fields="form"')))
    write(page, INSULT, "Notes")
    expect(page.locator("[data-tonedown]")).to_have_count(0)
    write(page, INSULT)
    assert "idiot" in underlined(page)
    expect(page.locator("[data-tonedown]")).to_have_count(1)


def test_a_visitor_stays_one_writer(page, site, tag):
    presented = credentials(page)
    for address in 2 * [site.add(FORM + tag())]:
        page.goto(address)
        write(page, INSULT)
        assert underlined(page)
    first, second = presented
    assert first["visitor"] == second["visitor"]


def test_a_fresh_signed_user_is_fetched_in_place_of_an_expired_one(page, site, tag, key):
    expired, fresh = (
        jwt.encode({"sub": "user-42", "exp": int(time.time()) + life}, key.signing_secret, "HS256")
        for life in (-600, 600)
    )
    presented = credentials(page)
    attributes = f'data-token="{expired}" data-token-url="{site.add_text(fresh)}"'
    page.goto(site.add(FORM + tag(attributes)))
    write(page, INSULT)
    assert "idiot" in underlined(page)
    assert presented == [{"token": key.token, "user": fresh}]


@pytest.mark.parametrize("first", ["embed", "extension"])
def test_where_embed_and_extension_meet_only_the_embed_runs(writer, wire, site, tag, first):
    writer.enable(site.url, on=first == "extension")
    page = writer.context.new_page()
    page.goto(site.add(FORM + tag()))
    writer.enable(site.url)
    write(page, INSULT)
    assert "idiot" in underlined(page)
    expect(page.locator("[data-tonedown]")).to_have_count(1)
    assert wire.sent("draft") == []
