"""Turns a model-labelled band and its flags into labels for the heads."""

# How far each band is up the ladder of toxicity, attack, severe toxicity and threat.
_LADDER_BY_BAND = {
    1: (0.0, 0.0, 0.0),
    2: (0.15, 0.0, 0.0),
    3: (0.9, 0.0, 0.0),
    4: (0.95, 0.3, 0.0),
    5: (1.0, 1.0, 0.05),
    6: (1.0, 1.0, 0.25),
    7: (1.0, 1.0, 0.85),
}
_FLAGS = {"h": "hate", "i": "insult", "t": "threat", "p": "profanity"}


def band_labels(band: int, flags: str) -> dict[str, float]:
    toxicity, attack, severe = _LADDER_BY_BAND.get(band, (1.0, 1.0, 1.0))
    labels = {head: float(letter in flags) for letter, head in _FLAGS.items()}
    return labels | {"toxicity": toxicity, "attack": attack, "severe_toxicity": severe}
