"""The 1 to 10 rating: the encoder's chance of each step up the scale, times the step's height."""

from tonedown_models.analysis.encoder import Chances
from tonedown_models.results import Kind

HARMLESS = 2.0


def intensity(chances: Chances) -> float:
    attack, threat = chances["attack"], chances["threat"]
    rude = max(chances["toxicity"], attack)
    degrading = max(chances["severe_toxicity"], threat)
    steps = (
        0.9 * chances["hostility"] + 2.2 * rude + attack * (2.4 + 1.6 * degrading + 1.9 * threat)
    )
    return round(1 + steps, 1)


def kind_of(chances: Chances) -> Kind:
    if chances["threat"] >= 0.5:
        return "threat"
    if chances["hate"] >= 0.5:
        return "hate"
    return "profanity" if chances["profanity"] >= 0.5 > chances["attack"] else "insult"
