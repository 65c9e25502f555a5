"""The modes, the card's actions and the prompt before posting."""

import re

import pytest
from playwright.sync_api import expect

from e2e.editors.composer import CHAT, HARMLESS, INSULT, PURE_INSULT
from e2e.editors.pages import EDITORS


def test_the_mode_changes_what_is_shown_without_a_reload(compose, writer):
    form = compose()
    form.write(INSULT)
    writer.set_mode("off")
    expect(form.underlines).to_have_count(0)
    expect(form.meter).to_be_hidden()
    writer.set_mode("underline")
    expect(form.underlines).not_to_have_count(0)
    form.settle()
    form.open_card()
    expect(form.card.get_by_role("button")).to_have_text(["Dismiss", "This is not hateful"])
    form.keyboard.press("Escape")
    form.button("Post").click()
    assert form.posts() == [INSULT]


@pytest.mark.parametrize("editor", EDITORS)
def test_a_pure_attack_gets_advice_and_can_be_removed(compose, editor):
    form = compose(editor)
    form.write(PURE_INSULT)
    form.open_card()
    expect(form.card.locator(".advice")).not_to_be_empty()
    form.button("Remove the sentence").click()
    expect(form.host).to_have_attribute("data-state", "idle")
    assert form.text() == ""
    form.keyboard.press("Control+z")
    form.expect_text(PURE_INSULT)


def test_a_dismissed_warning_stays_away_for_this_draft_only(compose):
    form = compose()
    form.write(INSULT)
    form.open_card()
    form.button("Dismiss").click()
    form.keyboard.press("End")
    form.write(" See you there.")
    expect(form.underlines).to_have_count(0)
    expect(form.meter).not_to_have_accessible_name(re.compile("Harmless"))
    form.button("Post").click()
    form.field.click()
    form.write(INSULT)
    expect(form.underlines).not_to_have_count(0)


def test_not_hateful_is_remembered_and_never_prompts(compose, writer):
    writer.set_mode("prompt")
    form = compose()
    form.write(INSULT)
    form.open_card()
    form.button("This is not hateful").click()
    expect(form.meter).to_have_accessible_name("Tonedown: Marked as not hateful")
    form = compose()
    form.write(INSULT)
    expect(form.underlines).to_have_count(0)
    form.button("Post").click()
    assert form.posts() == [INSULT]


@pytest.mark.parametrize("disguise", ["id1ot", "i###t", "i d i o t"])
def test_a_disguise_keeps_its_warning(compose, disguise):
    form = compose()
    form.write(INSULT)
    form.field.evaluate("field => field.setSelectionRange(11, 16)")
    form.keyboard.type(disguise)
    form.settle()
    expect(form.underlines).not_to_have_count(0)


def test_the_prompt_shows_once_a_draft(compose, writer):
    writer.set_mode("prompt")
    form = compose()
    form.write(INSULT)
    form.button("Post").click()
    expect(form.prompt).to_have_accessible_name("Review before posting?")
    form.button("Edit").click()
    form.write(" Really.")
    form.button("Post").click()
    assert form.posts() == [f"{INSULT} Really."]


def test_enter_prompts_only_where_it_posts(compose, writer, site):
    writer.set_mode("prompt")
    form = compose()
    form.write(INSULT)
    form.keyboard.press("Enter")
    assert form.text() == f"{INSULT}\n"

    for form in (compose("input"), compose(url=site.add(CHAT))):
        form.write(INSULT)
        form.keyboard.down("Enter")
        form.keyboard.down("Enter")  # The key repeats, and must not answer the prompt.
        form.keyboard.up("Enter")
        assert form.posts() == []
        form.button("Post anyway").click()
        assert form.posts() == [INSULT]


def test_only_the_composers_own_button_prompts(compose, writer, site):
    writer.set_mode("prompt")
    form = compose(url=site.add(CHAT))
    form.write(INSULT)
    form.button("Reply").click()
    expect(form.prompt).to_be_hidden()
    form.button("Send").click()
    form.button("Post anyway").click()
    assert form.posts() == [INSULT]


def test_a_slow_or_absent_server_never_holds_a_post(compose, writer, wire):
    writer.set_mode("prompt")
    form = compose()
    form.write(HARMLESS)
    wire.withhold = lambda frame: True
    form.keyboard.insert_text(f" {INSULT}")
    expect(form.host).to_have_attribute("data-state", "checking")
    form.button("Post").click()
    assert form.posts() == [f"{HARMLESS} {INSULT}"]

    wire.cut()
    form.field.click()
    form.keyboard.insert_text(INSULT)
    expect(form.meter).to_have_accessible_name("Tonedown: Not checked")
    form.meter.click()
    expect(form.card).to_contain_text("not answering")
    form.button("Post").click()
    assert form.posts()[1:] == [INSULT]


def test_pending_underlines_shift_with_the_text(compose, wire):
    form = compose()
    form.write(INSULT)
    wire.withhold = lambda frame: True
    form.keyboard.press("Home")
    form.keyboard.type("Oh 😀 ")
    expect(form.host).to_have_attribute("data-state", "checking")
    form.assert_underlines_on_their_words()
    form.keyboard.type("x")
    expect(form.underlines).to_have_count(0)
