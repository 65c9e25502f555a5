"""What is read, and what is not. The wire is the witness."""

import pytest
from playwright.sync_api import expect

from e2e.editors.composer import HARMLESS, INSULT
from e2e.editors.pages import EDITORS
from e2e.site import underlined, write
from tonedown.testing import settled

NEVER_READ = [
    '<input name="cardNumber">',
    '<input name="user_email">',
    '<input inputmode="numeric">',
    '<input maxlength="6">',
    '<input placeholder="Search posts">',
    "<label>Phone <input></label>",
    '<span id="hint">Enter the code we sent you</span><input aria-labelledby="hint">',
    '<form><input><input type="password" hidden></form>',
    '<input style="-webkit-text-security: disc">',
    '<textarea name="q"></textarea>',
    '<textarea aria-label="Recovery phrase"></textarea>',
    '<div role="search"><div contenteditable>.</div></div>',
    "<div data-tonedown-ignore><textarea></textarea></div>",
    '<div><div><input type="password" onclick="this.type = \'text\'"></div></div>',
]
PRIVATE = [
    '<textarea aria-label="Message @alice"></textarea>',
    '<div data-testid="dmComposerTextInput"><textarea></textarea></div>',
    '<form class="msg-form"><textarea></textarea></form>',
    "<form><textarea></textarea><select><option value=direct>Only them</select></form>",
]
PUBLIC = [
    '<textarea placeholder="Add a comment"></textarea>',
    '<input aria-label="Write a reply">',
    '<div contenteditable spellcheck="false" data-gramm="false" role="combobox">.</div>',
]
FIELDS = "textarea, input:visible, [contenteditable]"


def test_sensitive_fields_are_skipped_and_private_messages_marked(writer, wire, site):
    snippets = [*NEVER_READ, *PRIVATE, *PUBLIC]
    page = writer.open(site.add("".join(f"<section>{snippet}</section>" for snippet in snippets)))
    for number, snippet in enumerate(snippets):
        page.locator("section").nth(number).locator(FIELDS).click()
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(f"{number}")
        if snippet not in NEVER_READ:
            settled(page)
    sent = {snippets[int(draft["text"])]: "private" in draft for draft in wire.sent("draft")}
    assert sent == dict.fromkeys(PRIVATE, True) | dict.fromkeys(PUBLIC, False)


def test_text_that_a_script_adds_waits_for_the_writer(compose, wire):
    form = compose("contenteditable")
    form.write(HARMLESS)
    form.field.evaluate("""field => {
        field.dispatchEvent(new InputEvent("beforeinput", {bubbles: true}));
        document.execCommand("insertText", false, " Planted by the page.");
    }""")
    expect(form.meter).to_have_accessible_name("Tonedown: Not checked")
    assert not wire.carried("Planted")
    form.keyboard.type("!")
    form.settle()
    assert wire.carried("Planted")


@pytest.mark.parametrize("editor", EDITORS)
def test_an_input_method_is_left_alone_until_it_commits(compose, editor, wire):
    form = compose(editor)
    form.write(f"{INSULT} ")
    method = form.page.context.new_cdp_session(form.page)
    for text in ("に", "にほ"):
        at = {"selectionStart": len(text), "selectionEnd": len(text)}
        method.send("Input.imeSetComposition", {"text": text, **at})
    expect(form.host).to_have_attribute("data-state", "checking")
    form.meter.click()
    expect(form.card).to_be_hidden()
    method.send("Input.insertText", {"text": "日本"})
    form.expect_text(f"{INSULT} 日本")
    wire.wait_until(lambda: wire.sent("draft")[-1]["text"] == f"{INSULT} 日本")
    assert not any("に" in draft["text"] for draft in wire.sent("draft"))


def test_an_oversized_draft_says_so_and_recovers(compose):
    form = compose()
    form.keyboard.insert_text("word " * 10_001)
    form.meter.click()
    expect(form.card).to_contain_text("too long")
    form.keyboard.press("Control+a")
    form.write(INSULT)
    expect(form.underlines).not_to_have_count(0)


def test_a_field_added_later_in_a_shadow_root_is_found(writer, site):
    page = writer.open(site.url)
    page.evaluate("""() => {
        const root = document.body.appendChild(document.createElement("div"))
            .attachShadow({mode: "open"});
        root.innerHTML = `<button>Reply</button><textarea aria-label="Late"></textarea>`;
        root.firstChild.focus();
    }""")
    write(page, INSULT, "Late")
    assert "idiot" in underlined(page)
