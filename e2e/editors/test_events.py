"""What experiments hear from the editor."""

import pytest
from playwright.sync_api import expect

from e2e.editors.composer import CHAT, HARMLESS, INSULT
from tonedown.experiments.control import Control
from tonedown.experiments.design import Arm, Design

ENDINGS = ("posted", "abandoned")


@pytest.fixture
def join_experiment(writer, wire):
    """Starts an experiment whose arms all have one mode."""
    control = Control(writer.server.store, "test")
    started = []

    def join(mode):
        arms = tuple(Arm(name=name, mode=mode) for name in "AB")
        started.append(control.create(Design(name=f"All {mode}", arms=arms)))
        writer.server.command("experiments", "start", str(started[-1]))
        # The default differs from the arms, so hearing their mode means hearing of the experiment.
        writer.await_mode(mode)

    yield join
    for number in started:
        control.stop(number)


def await_endings(wire, count):
    def endings():
        return [event for event in wire.sent("event") if event["type"] in ENDINGS]

    wire.wait_until(lambda: len(endings()) >= count)
    return endings()


@pytest.mark.parametrize("mode", ["off", "underline", "prompt"])
def test_posting_is_detected_alike_in_every_mode(compose, wire, site, join_experiment, mode):
    join_experiment(mode)
    chat = site.add(CHAT)
    ways = [
        (lambda: compose("lexical"), lambda box: box.button("Post").click()),
        (lambda: compose(url=chat), lambda box: box.keyboard.press("Enter")),
        (lambda: compose(url=chat), lambda box: box.button("Send").click()),
    ]
    for count, (open_box, post) in enumerate(ways, 1):
        box = open_box()
        box.write(INSULT)
        if mode == "off":
            expect(box.underlines).to_have_count(0)
            expect(box.meter).to_be_hidden()
        post(box)
        if mode == "prompt":
            box.button("Post anyway").click()
        await_endings(wire, count)

    box = compose("contenteditable")
    box.write(HARMLESS)
    box.keyboard.press("Enter")
    box.keyboard.press("Control+a")
    box.keyboard.press("Delete")
    await_endings(wire, 4)
    box.write(HARMLESS)
    box.page.goto("about:blank")

    endings = await_endings(wire, 5)
    expected = [("posted", INSULT)] * 3 + [("abandoned", None)] * 2
    assert [(event["type"], event.get("text")) for event in endings] == expected
    assert len({event["draft"] for event in endings}) == 5
    assert {draft["draft"] for draft in wire.sent("draft")} == {e["draft"] for e in endings}
    shown = [event for event in wire.sent("event") if event["type"] == "shown"]
    assert len(shown) == (0 if mode == "off" else 3)


def test_a_drafts_story_is_reported_and_a_private_one_is_not(compose, wire, join_experiment):
    join_experiment("prompt")
    private = compose("messages/textarea")
    private.write(INSULT)
    private.button("Post").click()
    private.button("Post anyway").click()

    form = compose()
    form.write(INSULT)
    form.open_card()
    form.accept()
    form.keyboard.press("Control+z")
    form.expect_text(INSULT)
    form.settle()
    form.field.evaluate("field => field.setSelectionRange(11, 16)")
    form.write("moron")
    form.open_card()
    form.button("Dismiss").click()
    form.button("Post").click()
    form.button("Post anyway").click()
    await_endings(wire, 1)
    story = [event["type"] for event in wire.sent("event")]
    assert story == ["shown", "accepted", "edited", "dismissed", "posted"]


def test_nothing_is_sent_when_off_outside_an_experiment(compose, writer, wire):
    form = compose()
    form.write(HARMLESS)
    writer.set_mode("off")
    expect(form.meter).to_be_hidden()
    form.write(f" {INSULT}")
    form.button("Post").click()
    writer.set_mode("underline")
    form.field.click()
    form.write("Later.")
    assert not wire.carried("idiot")
    assert wire.sent("event") == []
