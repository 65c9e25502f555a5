"""From the link that the server prints to a milder comment on another site."""

import re
import zipfile

import pytest
from playwright.sync_api import expect

from e2e.site import INSULT, ORDINARY, accept_rewrite, meter, underlined
from tonedown.testing import settled

# Measured apart from the product: where the browser itself would set these words.
WORD_BOX = """([field, word]) => {
    const style = getComputedStyle(field);
    const pen = document.createElement("canvas").getContext("2d");
    pen.font = style.font;
    const left = field.getBoundingClientRect().left + field.clientLeft
        + parseFloat(style.paddingLeft)
        + pen.measureText(field.value.slice(0, field.value.indexOf(word))).width;
    return [left, left + pen.measureText(word).width];
}"""


def test_pair_type_accept_and_post(launch_writer, site):
    writer = launch_writer(paired=False)
    playground = writer.context.new_page()
    playground.goto(writer.server.link)
    with writer.context.expect_page() as opened:
        playground.get_by_role("button", name="Connect the extension").click()
    consent = opened.value.get_by_role("dialog")
    expect(consent).to_contain_text(writer.server.url)
    consent.get_by_role("button", name="Agree and connect").click()
    expect(opened.value.get_by_text("Connected", exact=True)).to_be_visible()

    page = writer.context.new_page()
    page.goto(site.url)
    writer.popup(page).get_by_role("switch", name="Check on").check()
    page.bring_to_front()
    field = page.get_by_label("Comment")
    field.click()
    expect(page.locator("[data-tonedown]")).to_be_attached()
    field.press_sequentially(f"🎉 {INSULT}")

    words = underlined(page)
    assert "idiot" in words
    assert "train" not in words
    line = page.locator("[data-tonedown] .underline[data-text*=idiot]")
    left, right = page.evaluate(WORD_BOX, [field.element_handle(), line.get_attribute("data-text")])
    box = line.bounding_box()
    assert [box["x"], box["x"] + box["width"]] == pytest.approx([left, right], abs=2)

    accept_rewrite(page)
    expect(meter(page)).to_have_accessible_name(re.compile("Harmless|Rude"))
    milder = field.input_value()
    page.get_by_role("button", name="Post").click()
    assert site.comments.get(timeout=30) == milder
    assert "idiot" not in milder
    assert "🎉" in milder
    assert "leaves at 14:05" in milder


def test_an_ordinary_sentence_shows_nothing(writer, site):
    page = writer.open(site.url)
    page.get_by_label("Comment").press_sequentially(ORDINARY)
    settled(page)
    expect(page.locator("[data-tonedown] .underline")).to_have_count(0)
    expect(page.get_by_role("dialog")).to_have_count(0)


@pytest.mark.parametrize("name", ["Chrome", "Firefox"])
def test_the_download_holds_every_file_that_its_manifest_names(page, tonedown_server, name):
    page.goto(tonedown_server.url)
    with page.expect_download() as started:
        page.get_by_role("link", name=f"For {name}").click()
    with zipfile.ZipFile(started.value.path()) as download:
        named = re.findall(r'"([\w-]+\.(?:js|html|png))"', download.read("manifest.json").decode())
        assert {"content.js", "icon-128.png"} <= set(named) <= set(download.namelist())
