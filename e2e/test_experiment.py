"""An operator runs an experiment from the console, on writers in real browsers."""

import time
from itertools import count

import jwt
import pytest
from playwright.sync_api import expect

from e2e.accessibility import serious_faults
from e2e.site import FORM, INSULT, ORDINARY, accept_rewrite, underlined, write
from tonedown.experiments.assignment import assign
from tonedown.experiments.control import find_experiment
from tonedown.experiments.demo import fill_demo
from tonedown.testing import settled
from tonedown.testing.server import ScratchServer
from tonedown.testing.waiting import TIMEOUT_MS

PAGES = ["", "access", "team", "audit", *(f"experiments{to}" for to in ("", "/new", "/size", "/1"))]


@pytest.fixture
def server(tmp_path):
    with ScratchServer(tmp_path / "home") as server:
        yield server


@pytest.fixture
def console(browser, server):
    """The page of the first operator, who has followed the link that the server printed."""
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(server.link)
        page.get_by_role("link", name="Set up the console").click()
        page.get_by_label("Name").fill("ops")
        page.get_by_label("Password").fill("correct horse battery")
        press(page, "Save and log in")
        expect(page.get_by_text("Nudges are on")).to_be_visible()
        yield page


@pytest.fixture
def extensions(server, site, launch_writer):
    """Two writers' ids, and for each a way to open the site."""
    writers = {}
    for _ in range(2):
        profile = launch_writer(server)
        writers[server.access.pairing.writers()[0].id] = lambda own=profile: own.open(site.url)
    return writers


@pytest.fixture
def signed_users(browser, server, site):
    key = server.access.keys.create("Forum", site.url)

    def open_as(context, user):
        token = jwt.encode({"sub": user, "exp": int(time.time()) + 900}, key.signing_secret)
        tag = f'<script src="{server.url}/embed.js" data-key="{key.token}" data-token="{token}">'
        page = context.new_page()
        page.goto(site.add(f"{FORM}{tag}</script>"))
        return page

    with browser.new_context() as first, browser.new_context() as second:
        yield {
            server.access.site_writer(key.key.id, "1").id: lambda: open_as(first, "1"),
            server.access.site_writer(key.key.id, "2").id: lambda: open_as(second, "2"),
        }


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def deal_apart(server, writer_ids):
    """Half of all salts put two writers in one arm, so pick one that gives each their own."""
    with server.store.write() as session:
        find_experiment(session, 1, "draft").salt = next(
            salt
            for salt in map(str, count())
            if [assign(salt, writer, [1, 1], 1) for writer in writer_ids] == [0, 1]
        )


def expect_counts(console, expected):
    """The page has no script, so it is reloaded until the writers' events are in."""
    deadline = time.monotonic() + TIMEOUT_MS / 1000
    while True:
        console.reload()
        rows = console.get_by_role("group", name="Counts so far").get_by_role("row")
        cells = [row.split("\t") for row in rows.all_inner_texts()]
        shown = {label: numbers for label, *numbers in cells if label in expected}
        if shown == expected or time.monotonic() > deadline:
            assert shown == expected
            return


def post(page, site):
    press(page, "Post")
    return site.comments.get(timeout=30)


@pytest.mark.parametrize("writers", ["extensions", "signed_users"])
def test_two_writers_land_in_different_arms_and_are_counted(
    request, console, server, site, writers
):
    writers = request.getfixturevalue(writers)
    open_control, open_nudged = writers.values()
    control, nudged = open_control(), open_nudged()
    write(control, INSULT)
    assert "idiot" in underlined(control)

    console.get_by_role("link", name="Experiments").click()
    console.get_by_role("link", name="New experiment").click()
    console.get_by_placeholder("Do rewrites help?").fill("Rewrites")
    press(console, "Create")
    expect(console.get_by_text("Not started yet.")).to_be_visible()
    deal_apart(server, writers)
    press(console, "Start")
    expect(control.locator(".underline")).to_have_count(0)

    write(control, INSULT + " Hurry.")
    settled(control)
    expect(control.locator(".underline")).to_have_count(0)
    assert "idiot" in post(control, site)

    write(nudged, INSULT)
    assert "idiot" in underlined(nudged)
    accept_rewrite(nudged)
    expect(nudged.locator(".underline")).to_have_count(0)
    assert "idiot" not in post(nudged, site)
    nudged = open_nudged()
    write(nudged, ORDINARY)
    settled(nudged)
    post(nudged, site)

    expect_counts(
        console,
        {
            "Writers entered": ["1", "1"],
            "Posts": ["1", "2"],
            "Flagged posts": ["1", "0"],
            "Unscored posts": ["0", "0"],
            "Sent while flagged": ["1", "0"],
            "Revised": ["0", "1"],
            "Cancelled": ["0", "0"],
            "Nudge shown": ["0", "1"],
            "Suggestion accepted": ["0", "1"],
        },
    )
    expect(console.get_by_role("heading", name="Too early to tell.")).to_be_visible()

    nudged = open_nudged()
    field = write(nudged, INSULT)
    assert underlined(nudged)
    console.get_by_role("link", name="Nudges").click()
    press(console, "Switch all nudges off")
    expect(nudged.locator(".underline")).to_have_count(0)
    expect(field).to_have_value(INSULT)


def test_the_console_fits_a_phone_and_loads_nothing_from_elsewhere(console, server):
    fill_demo(server.store, writers=900, effect=-0.8, seed=0)
    server.access.keys.create("Forum", "https://a-rather-long-name.forum.example")
    requests, complaints = [], []
    console.on("request", lambda request: requests.append(request.url))
    console.on("console", lambda message: complaints.append(message.text))
    console.set_viewport_size({"width": 360, "height": 700})
    for path in PAGES:
        complaints.clear()  # axe itself trips the content policy
        assert console.goto(f"{server.url}/console/{path}").ok
        assert complaints == [], path
        assert console.evaluate("document.documentElement.scrollWidth") <= 360, path
        assert serious_faults(console) == [], path
    assert all(url.startswith(server.url) for url in requests)

    press(console, "Make the winner the default")
    press(console, "Confirm")
    expect(console.get_by_text("“Rewrite” was made the default.")).to_be_visible()
