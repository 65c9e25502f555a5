"""Runs axe on a page."""

from pathlib import Path

AXE = Path(__file__).parents[1] / "extension/node_modules/axe-core/axe.min.js"


def serious_faults(page):
    """What axe rates serious or critical, in the light scheme and the dark one."""
    # Evaluated rather than added as a tag, which the page's content policy would refuse.
    page.evaluate(f"() => {{ {AXE.read_text(encoding='utf-8')} }}")
    faults = []
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        faults += [
            f"{scheme}: {rule['id']}: {node['html'][:120]}"
            for rule in page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
            for node in rule["nodes"]
            if node["impact"] in ("serious", "critical")
        ]
    return faults
