"""What the built extension costs a page, and how soon an underline follows a key, in Chromium."""

import json
from itertools import count
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import click
from playwright.sync_api import Page, sync_playwright

from e2e.editors.pages import serve_pages
from tonedown.testing import ScratchServer, Writer, settled

FIELD = "textarea, [contenteditable=true]"
DRAFT_CHARACTERS = 5_000
KEY_GAP_MS = 80
ROUNDS = 3
INSULT = "Listen you idiot, train {0} leaves at 14:05."
TYPED = "and then we can all walk back along the river "

# From the key's own time stamp until just after the frame that holds the first underline.
WATCH_UNDERLINE = """host => {
    let pressed;
    addEventListener("keydown", (key) => { pressed = key.timeStamp }, {capture: true, once: true});
    window.painted = new Promise((resolve) => {
        const observer = new MutationObserver(() => {
            if (!host.shadowRoot.querySelector(".underline")) return;
            observer.disconnect();
            setTimeout(() => resolve(performance.now() - pressed));
        });
        observer.observe(host.shadowRoot, {childList: true, subtree: true});
    });
}"""
# A feed that keeps growing and scrolling, as on a social site.
BUSY_PAGE = """async () => {
    for (const end = performance.now() + 3000; performance.now() < end; ) {
        document.body.append(Object.assign(document.createElement("p"), {textContent: "A post"}));
        scrollBy(0, 20);
        await new Promise(requestAnimationFrame);
    }
}"""


def long_draft() -> list[str]:
    """Paragraphs of distinct sentences. The insult is in the last, where the typing goes on."""
    text = ""
    for number in count():
        text += f"Platform {number} opens early and tickets are sold at the window."
        text += " " if (number + 1) % 5 else "\n"
        if len(text) >= DRAFT_CHARACTERS:
            break
    return f"{text}{INSULT.format(1)} ".split("\n")


def open_form(writer: Writer, address: str, assisted: bool = True) -> Page:
    """The same server under another name is a site on which the extension is off."""
    page = writer.context.new_page()
    page.goto(address if assisted else address.replace("127.0.0.1", "localhost"))
    page.locator(FIELD).click()
    if assisted:
        page.locator("[data-tonedown]").wait_for(state="attached")
    return page


def thread_ms_per_key(writer: Writer, origin: str, editor: str, keys: int, assisted: bool) -> float:
    """All the CPU time of the page's main thread: script, style, layout and paint."""
    seed = json.dumps([[{"text": paragraph}] for paragraph in long_draft()])
    with open_form(writer, f"{origin}/{editor}.html?{urlencode({'seed': seed})}", assisted) as page:
        page.keyboard.press("Control+End")
        page.keyboard.type(TYPED, delay=KEY_GAP_MS / 4)
        if assisted:
            settled(page)
            page.locator("[data-tonedown] .underline").first.wait_for()
        session = writer.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def spent() -> float:
            metrics = session.send("Performance.getMetrics")["metrics"]
            return next(float(m["value"]) for m in metrics if m["name"] == "TaskDuration")

        before = spent()
        page.keyboard.type((TYPED * keys)[:keys], delay=KEY_GAP_MS)
        return (spent() - before) * 1000 / keys


def key_to_underline_ms(writer: Writer, origin: str, trials: int) -> list[float]:
    """A key brings an insult that the server has not seen into a harmless draft."""
    timings = []
    with open_form(writer, f"{origin}/textarea.html") as page:
        for trial in range(trials):
            page.locator(FIELD).fill("Good morning.")
            settled(page)
            page.locator("[data-tonedown]").evaluate(WATCH_UNDERLINE)
            # The text is put in silently, so that the timed key is the first to have it checked.
            page.wait_for_timeout(KEY_GAP_MS)
            insult = INSULT.format(trial).removesuffix(".")
            page.locator(FIELD).evaluate("(field, text) => { field.value = text }", insult)
            page.keyboard.press(".")
            timings.append(float(page.evaluate("painted")))
    return timings


def calls_typing_and_idle(writer: Writer, origin: str) -> tuple[int, int]:
    """Calls of the content script's functions, first with a focused field and then with none."""
    with writer.context.new_page() as page:
        session = writer.context.new_cdp_session(page)
        page.goto(f"{origin}/textarea.html")
        session.send("Profiler.enable")
        session.send("Profiler.startPreciseCoverage", {"callCount": True})
        page.reload()

        def calls() -> int:
            return sum(
                function["ranges"][0]["count"]
                for script in session.send("Profiler.takePreciseCoverage")["result"]
                if script["url"].startswith("chrome-extension://")
                for function in script["functions"]
            )

        page.locator(FIELD).click()
        page.locator("[data-tonedown]").wait_for(state="attached")
        page.keyboard.type(INSULT.format(1))
        settled(page)
        page.get_by_role("heading").click()
        page.locator("[data-tonedown] .meter").wait_for(state="hidden")
        typing = calls()
        page.evaluate(BUSY_PAGE)
        return typing, calls()


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--keys", default=30, help="Keystrokes in each of three rounds.")
@click.option("--trials", default=30, help="Underlines to time.")
@click.option("--editor", "editors", multiple=True, default=["textarea", "lexical"])
def main(keys: int, trials: int, editors: tuple[str, ...]) -> None:
    with (
        TemporaryDirectory() as scratch,
        ScratchServer(Path(scratch, "home")) as server,
        serve_pages() as origin,
        sync_playwright() as playwright,
    ):
        writer = Writer(playwright, Path(scratch), server)
        with writer.context:
            writer.pair()
            writer.enable(origin)
            size = (writer.extension / "content.js").stat().st_size
            click.echo(f"Content script: {size / 1000:.1f} KB (target: under 60)")
            typing, idle = calls_typing_and_idle(writer, origin)
            click.echo(f"Its calls: {typing:,} for a sentence, {idle} in 3 s unfocused (target: 0)")
            timings = key_to_underline_ms(writer, origin, trials)
            p95 = quantiles(timings, n=20, method="inclusive")[-1]
            click.echo(f"Key to painted underline: median {median(timings):.0f} ms, p95 {p95:.0f}")
            click.echo(f"Main-thread ms a key, in {len(' '.join(long_draft())):,} characters:")
            for editor in editors:
                rounds = [
                    [thread_ms_per_key(writer, origin, editor, keys, on) for on in (False, True)]
                    for _ in range(ROUNDS)
                ]
                off, on = (median(column) for column in zip(*rounds, strict=True))
                click.echo(
                    f"  {editor}: {off:.2f} alone, {on:.2f} assisted ({on / off:.2f}x), "
                    f"{on - off:.2f} ours (target: under 2)"
                )


if __name__ == "__main__":
    main()
