"""A result in a terminal: the meter, the coloured spans and the rewrites."""

import re

from rich.console import Console
from rich.text import Text

from tonedown.display.parts import METER_STEPS, band, headline, pieces
from tonedown_models.results import Result

# A post must not be able to send the terminal commands of its own.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def show(text: str, result: Result) -> None:
    console = Console(highlight=False, soft_wrap=True)
    report = _report(text, result, meter="#-" if console.options.ascii_only else "█░")
    for line in report:
        line.plain = line.plain.encode(console.encoding, "replace").decode(console.encoding)
        console.print(line)


def _report(text: str, result: Result, meter: str) -> list[Text]:
    if result.intensity is None:
        return [Text(headline(result), "yellow")]
    _, colour = band(result.intensity)
    steps = round(result.intensity)
    bar = Text.assemble((meter[0] * steps, colour), (meter[1] * (METER_STEPS - steps), "dim"))
    lines = [Text.assemble(bar, " ", (headline(result), "bold"))]
    if result.spans:
        marked = [
            (_printable(piece), f"underline bold {colour}" if span else "")
            for piece, span in pieces(text, result.spans)
        ]
        lines += [Text(), Text.assemble(*marked)]
        lines += [
            Text.assemble((f"  {span.kind}: ", "dim"), _printable(span.text))
            for span in result.spans
        ]
    if result.suggestions:
        lines += [Text(), Text("Milder:", "bold")]
    for suggestion in result.suggestions:
        rewrite = [
            (_printable(edit.replacement), "bold green") if edit else (_printable(piece), "")
            for piece, edit in pieces(text, suggestion.edits)
        ]
        level = (f"  {suggestion.intensity:.1f}  ", band(suggestion.intensity)[1])
        lines.append(Text.assemble(level, *rewrite))
    if result.advice:
        lines += [Text(), Text(result.advice, "italic")]
    return lines


def _printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))
