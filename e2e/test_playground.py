import pytest
from playwright.sync_api import expect

from e2e.accessibility import serious_faults
from e2e.site import INSULT, accept_rewrite, underlined, write


@pytest.fixture
def playground(page, tonedown_server):
    page.goto(tonedown_server.link)
    expect(page.get_by_text("Connected", exact=True)).to_be_visible()
    return page


def test_an_example_is_underlined_rewritten_and_posted(playground):
    playground.get_by_role("button", name="An insult with a point").click()
    assert "idiot" in underlined(playground)
    accept_rewrite(playground)
    expect(playground.locator(".underline")).to_have_count(0)
    playground.get_by_role("button", name="Reply").click()
    reply = playground.get_by_role("list", name="Conversation").get_by_role("listitem").last
    expect(reply).to_contain_text("nurses")
    expect(reply).not_to_contain_text("idiot")


def test_the_visitor_can_try_the_prompt_and_markup_stays_text(playground):
    playground.get_by_role("radio", name="Ask first").check()
    write(playground, "You are a pathetic idiot. <b>Really</b>", "Your reply")
    assert underlined(playground)
    playground.get_by_role("button", name="Reply").click()
    playground.get_by_role("button", name="Post anyway").click()
    expect(playground.get_by_role("list", name="Conversation")).to_contain_text("<b>Really</b>")


def test_the_invite_leaves_the_address_bar_and_outlives_a_reload(playground, tonedown_server):
    assert playground.url == f"{tonedown_server.url}/"
    playground.reload()
    write(playground, INSULT, "Your reply")
    assert "idiot" in underlined(playground)


@pytest.mark.parametrize("fragment", ["", "#invite=made-up"])
def test_without_a_good_invite_it_says_what_to_do(page, tonedown_server, fragment):
    page.goto(f"{tonedown_server.url}/{fragment}")
    expect(page.get_by_text("Not checking.")).to_be_visible()
    expect(page.get_by_text("ask whoever runs this server")).to_be_visible()


def test_with_the_extension_on_only_the_playground_runs(writer, wire):
    writer.enable(writer.server.url)
    page = writer.open(writer.server.link)
    write(page, INSULT, "Your reply")
    assert "idiot" in underlined(page)
    expect(page.locator("[data-tonedown]")).to_have_count(1)
    assert wire.sent("draft") == []


def test_the_pages_are_accessible_fit_a_phone_and_stay_on_their_server(page, tonedown_server):
    requested, errors = [], []
    page.on("request", lambda request: requested.append(request.url))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.set_viewport_size({"width": 360, "height": 700})
    for address in (tonedown_server.link, f"{tonedown_server.url}/privacy"):
        page.goto(address)
        assert errors == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert serious_faults(page) == []
    expect(page.get_by_role("heading", level=1)).to_contain_text(tonedown_server.url.split("//")[1])
    assert all(address.startswith(tonedown_server.url) for address in requested)
