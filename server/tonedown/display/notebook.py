"""A result as HTML. Styles are inline, and suit light and dark notebooks."""

from html import escape

from tonedown.display.parts import METER_STEPS, band, headline, pieces
from tonedown_models.results import Result, Span, Suggestion


def to_html(text: str, result: Result) -> str:
    if result.intensity is None:
        return _block(headline(result))
    _, colour = band(result.intensity)
    marked = "".join(
        _mark(piece, span, colour) if span else _escaped(piece)
        for piece, span in pieces(text, result.spans)
    )
    blocks = [
        _block(f"{_meter(result.intensity, colour)} <b>{headline(result)}</b>"),
        _block(marked),
        *(_block(_diff(text, suggestion)) for suggestion in result.suggestions),
        _block(f"<i>{_escaped(result.advice)}</i>") if result.advice else "",
    ]
    # The classes keep MathJax from typesetting whatever stands between two dollar signs.
    return (
        '<div class="tex2jax_ignore mathjax_ignore" '
        f'style="border-left:3px solid {colour};padding:1px 12px">{"".join(blocks)}</div>'
    )


def _meter(intensity: float, colour: str) -> str:
    share = f"{intensity / METER_STEPS:.0%}"
    return (
        '<span style="display:inline-block;width:80px;height:8px;border-radius:4px;'
        f'background:linear-gradient(90deg,{colour} {share},#8884 {share})"></span>'
    )


def _mark(piece: str, span: Span, colour: str) -> str:
    return (
        f'<mark style="background:{colour}30;color:inherit;border-bottom:2px solid {colour}">'
        f'{_escaped(piece)}<small style="opacity:.7;margin:0 .4em">{span.kind}</small></mark>'
    )


def _diff(text: str, suggestion: Suggestion) -> str:
    changes = "".join(
        f'<del style="opacity:.55">{_escaped(piece)}</del>'
        f'<ins style="background:#16a34a30;text-decoration:none">{_escaped(edit.replacement)}</ins>'
        if edit
        else _escaped(piece)
        for piece, edit in pieces(text, suggestion.edits)
    )
    _, colour = band(suggestion.intensity)
    return f'<b style="color:{colour}">{suggestion.intensity:.1f}</b>  {changes}'


def _block(html: str) -> str:
    return f'<div dir="auto" style="margin:6px 0;white-space:pre-wrap">{html}</div>'


def _escaped(text: str) -> str:
    return escape(text.encode(errors="replace").decode())
