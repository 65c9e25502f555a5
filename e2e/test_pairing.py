"""Consent comes first, and only the extension's own page can give it."""

import json

import pytest
from playwright.sync_api import expect

from e2e.accessibility import serious_faults
from e2e.site import INSULT, ORDINARY, underlined, write
from e2e.wire import Wire

LOOKALIKE = """<button onclick="offer()">Connect</button><script>
    function offer() {
        history.replaceState(null, "", "#pair=code&address=https://trusted.example");
        return !dispatchEvent(new Event("tonedown:pair", {cancelable: true}));
    }
    onload = () => setTimeout(() => console.log(offer() ? "taken" : "ignored"));
</script>"""


def enter_server(options, link, key=""):
    options.get_by_text("Enter a server yourself").click()
    options.get_by_label("Pairing link, or server address").fill(link)
    options.get_by_label("Key").fill(key)
    options.get_by_role("button", name="Continue").click()


def test_first_run_names_the_server_and_sends_nothing_before_consent(launch_writer, site):
    writer = launch_writer(paired=False)
    welcome = writer.welcome
    expect(welcome.get_by_role("heading", level=1)).to_contain_text("Choose the server")
    assert serious_faults(welcome) == []
    page = writer.open(site.url)
    expect(writer.popup(page).get_by_text("No server yet")).to_be_visible()

    with Wire(writer.server) as wire:
        welcome.bring_to_front()
        enter_server(welcome, wire.url, writer.server.access.keys.create("first run").token)
        expect(welcome.get_by_role("dialog")).to_contain_text(wire.url)
        assert serious_faults(welcome) == []
        write(page, ORDINARY)
        expect(page.locator("[data-tonedown]")).to_have_count(0)
        assert wire.frames == []

        welcome.get_by_role("button", name="Agree and connect").click()
        expect(welcome.get_by_text("Connected", exact=True)).to_be_visible()
        write(page, "").press_sequentially(INSULT)
        assert "idiot" in underlined(page)
        assert not wire.carried(ORDINARY)


def test_a_lookalike_page_can_only_offer_itself_and_changes_nothing(writer, site):
    page = writer.context.new_page()
    with page.expect_console_message(lambda message: message.type == "log") as without_a_click:
        page.goto(site.add(LOOKALIKE))
    assert without_a_click.value.text == "ignored"
    with writer.context.expect_page() as opened:
        page.get_by_role("button", name="Connect").click()
    options = opened.value
    expect(options.locator("#consent-address")).to_have_text(site.url)
    expect(options.get_by_role("dialog")).to_contain_text(f"current server, {writer.server.url}")
    options.get_by_role("button", name="Cancel").click()
    expect(options.get_by_text("Drafts go to")).to_contain_text(writer.server.url)


def test_a_page_can_neither_open_the_confirmation_nor_redeem_a_code(writer, site):
    page = writer.open(site.url)
    reach = "([url, init]) => fetch(url, init).then((r) => r.text(), () => 'blocked')"
    assert page.evaluate(reach, [f"{writer.origin}/options.html", {}]) == "blocked"
    assert page.evaluate("typeof window.chrome?.runtime") == "undefined"

    code = writer.server.pairing_code()
    headers = {"Content-Type": "application/json"}
    init = {"method": "POST", "headers": headers, "body": json.dumps({"code": code})}
    assert page.evaluate(reach, [f"{writer.server.url}/v1/pairing/redeem", init]) == "blocked"
    writer.ask("pair", writer.server.url, {"code": code})
    with pytest.raises(RuntimeError, match="already used"):
        writer.ask("pair", writer.server.url, {"code": code})


def test_the_popup_takes_up_an_offer_from_the_address_bar(writer):
    page = writer.context.new_page()
    page.goto(f"{writer.server.url}/#pair={writer.server.pairing_code()}")
    popup = writer.popup(page)
    with writer.context.expect_page() as opened:
        popup.get_by_role("button", name="Review and connect").click()
    opened.value.get_by_role("button", name="Agree and connect").click()
    expect(opened.value.get_by_text("All set.")).to_be_visible()


def test_where_no_extension_answers_the_playground_gives_a_link_to_paste(writer, page):
    page.goto(writer.server.link)
    page.get_by_role("button", name="Connect the extension").click()
    link = page.get_by_label("Or paste this into its settings")
    expect(link).to_be_visible()
    options = writer.page("options.html")
    enter_server(options, link.input_value())
    options.get_by_role("button", name="Agree and connect").click()
    expect(options.get_by_text("All set.")).to_be_visible()


@pytest.mark.parametrize(
    ("link", "reason"),
    [
        ("http://tonedown.test/#pair=code", "needs an https:// address"),
        ("localhost:8765", "Enter a key too"),
        ("localhost:8765/#invite=code", "That is an invite"),
    ],
)
def test_an_unusable_address_is_explained(writer, link, reason):
    options = writer.page("options.html")
    enter_server(options, link)
    expect(options.get_by_text(reason)).to_be_visible()
    expect(options.get_by_role("dialog")).to_be_hidden()


def test_a_wrong_key_leaves_the_working_server_in_place(writer):
    options = writer.page("options.html")
    enter_server(options, writer.server.url, "td_sk_wrong")
    options.get_by_role("button", name="Agree and connect").click()
    expect(options.get_by_role("alert")).not_to_be_empty()
    options.get_by_role("button", name="Cancel").click()
    options.get_by_role("button", name="Test the connection").click()
    expect(options.get_by_text("accepts this browser")).to_be_visible()
