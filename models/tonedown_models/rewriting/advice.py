"""One line of advice for a flagged draft that has no honest rewrite."""

from tonedown_models.results import Kind, Result

_ADVICE: dict[Kind, str] = {
    "threat": "This reads as a threat. Take it out, and say what you want to change instead.",
    "hate": "This attacks people for who they are. Name the action you object to, not the group.",
    "insult": "This goes after the person. Say what you disagree with, and why.",
    "profanity": "The swearing may drown out your point. Try saying it without.",
}


def advice_for(verdict: Result) -> str:
    """The advice for the gravest kind of attack in the draft."""
    kinds = {span.kind for span in verdict.spans}
    return next((line for kind, line in _ADVICE.items() if kind in kinds), _ADVICE["insult"])
