"""The encoder's outputs, in the order that training and the shipped files share."""

# Steps up the intensity scale: rude (3), an attack (5), a slur or dehumanising (7), violent (9).
LADDER = ("toxicity", "attack", "severe_toxicity", "threat")
TARGETS = ("race", "religion", "origin", "gender", "sexuality", "disability")

TEXT_HEADS = (
    *LADDER,
    "hate",
    "insult",
    "profanity",
    "hostility",  # Measuring Hate's scale, which also orders harmless posts
    "natural",  # reads as a whole sentence, with no word missing
    "rewritable",  # says something besides the attack
    *TARGETS,
)
HEAD = {name: index for index, name in enumerate(TEXT_HEADS)}

# A token's outputs: whether to underline it, whether to edit it, then what to put in its place.
SPAN, EDIT, FIRST_PHRASE = 0, 1, 2

# The heads that a result shows, in the order of `Scores`.
SCORES = ("hate", "toxicity", "severe_toxicity", "insult", "threat", "profanity")
