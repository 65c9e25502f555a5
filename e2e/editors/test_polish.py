"""Keyboard use, screen readers, and boxes that are hard to draw in."""

import pytest
from playwright.sync_api import expect

from e2e.accessibility import serious_faults
from e2e.editors.composer import INSULT


@pytest.mark.parametrize("editor", ["textarea", "slate", "shadow", "dialog"])
def test_the_keyboard_reaches_everything(compose, editor):
    form = compose(editor)
    form.write(INSULT)
    expect(form.host.get_by_role("status")).to_contain_text("Alt+Shift+R")
    form.keyboard.press("Alt+Shift+R")
    rewrite, sentence = form.first_rewrite()
    expect(rewrite).to_be_focused()
    form.keyboard.press("Shift+Tab")
    expect(form.card.get_by_role("button").last).to_be_focused()
    form.keyboard.press("Escape")
    expect(form.card).to_be_hidden()
    expect(form.field).to_be_focused()
    form.keyboard.press("Alt+Shift+R")
    form.keyboard.press("Enter")
    form.settle()
    form.keyboard.type("!")
    form.expect_text(f"{sentence}!")


def test_axe_finds_nothing_serious(compose, writer):
    writer.set_mode("prompt")
    form = compose()
    form.write(INSULT)
    form.open_card()
    assert serious_faults(form.page) == []
    assert form.card.evaluate("card => getComputedStyle(card).animationName") == "none"
    form.keyboard.press("Control+Enter")
    expect(form.button("Edit")).to_be_focused()
    assert serious_faults(form.page) == []
    form.keyboard.press("Escape")
    expect(form.field).to_be_focused()
    assert form.posts() == []


def test_a_one_line_box_shows_its_underline(compose):
    form = compose("input")
    form.write(f"{'The station opens early. ' * 4}{INSULT}")
    form.assert_underlines_on_their_words()
    form.keyboard.press("Home")
    expect(form.underlines).to_have_count(0)


def test_underlines_follow_a_field_that_moves_and_stay_in_its_scrolling_box(compose):
    form = compose()
    form.write(INSULT)
    form.frame.evaluate("document.querySelector('h1').style.marginBottom = '90px'")
    form.assert_underlines_on_their_words()
    form.keyboard.press("Tab")
    expect(form.meter).to_be_hidden()
    form.frame.evaluate("document.querySelector('.box').style = 'height: 60px; overflow: auto'")
    form.field.focus()
    expect(form.underlines).not_to_have_count(0)
    form.frame.evaluate("document.querySelector('.box').scrollTop = 50")
    expect(form.underlines).to_have_count(0)


def test_markup_in_a_draft_stays_text(compose):
    form = compose()
    form.write("Listen you idiot, the <b>train</b> leaves at 14:05.")
    form.open_card()
    expect(form.card).to_contain_text("<b>train</b>")


def test_the_card_shows_in_a_dialog_that_is_opened_again(compose):
    form = compose("dialog")
    form.write(INSULT)
    form.frame.evaluate("document.querySelector('dialog').close()")
    expect(form.field).not_to_be_focused()
    form.frame.evaluate("document.querySelector('dialog').showModal()")
    form.field.click(position={"x": 400, "y": 60})
    form.open_card()
    assert "idiot" not in form.accept()


def test_an_edit_that_comes_out_wrong_is_undone(compose):
    form = compose("contenteditable")
    form.write(INSULT)
    form.open_card()
    # This page widens the selection first, so the edit takes the whole draft.
    form.field.evaluate("""field => field.addEventListener("beforeinput", () => {
        getSelection().selectAllChildren(field);
    }, {once: true})""")
    form.first_rewrite()[0].click()
    expect(form.button("Copy the rewrite")).to_be_visible()
    assert form.text() == INSULT
