"""The word-level edits that turn a text into its rewrite."""

from difflib import SequenceMatcher

import regex

from tonedown_models.results import Edit

WORD_OR_SIGN = regex.compile(r"\w+(?:(?:['’]|\*+)\w+)*\**|\X(?<!\s)")


def word_edits(text: str, rewrite: str) -> list[Edit]:
    """Edits that change words. Changes of case, spacing or punctuation alone are passed over."""
    old, new = list(WORD_OR_SIGN.finditer(text)), list(WORD_OR_SIGN.finditer(rewrite))
    matcher = SequenceMatcher(None, [_bare(m[0]) for m in old], [_bare(m[0]) for m in new], False)
    edits: list[Edit] = []
    for _, first, last, new_first, new_last in matcher.get_opcodes():
        before = "".join(m[0] for m in old[first:last])
        after = "".join(m[0] for m in new[new_first:new_last])
        if _letters(before) == _letters(after):
            continue
        # An insertion replaces the word after it, so that every edit has words to point at.
        grow = int(first == last)
        if last + grow > len(old):
            continue
        added = new[new_first : new_last + grow]
        replacement = rewrite[added[0].start() : added[-1].end()] if added else ""
        edits.append(Edit(old[first].start(), old[last + grow - 1].end(), replacement))
    return edits


def _bare(token: str) -> str:
    return _letters(token) or token


def _letters(text: str) -> str:
    return regex.sub(r"[\p{P}\s]", "", text.lower())
