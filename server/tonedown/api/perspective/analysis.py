"""Answers `comments:analyze` with the models' scores."""

from tonedown.api.admission import charge
from tonedown.api.perspective.errors import PerspectiveError, invalid, language_not_supported
from tonedown.api.perspective.messages import (
    AnalyzeCommentRequest,
    AnalyzeCommentResponse,
    AttributeScores,
    Score,
    SpanScore,
    TextEntry,
)
from tonedown.offsets import Utf16Offsets
from tonedown.services import services
from tonedown_models.results import LANGUAGES, Scores

MAX_COMMENT_BYTES = 20_480
# Each attribute, and the field of `Scores` that answers it.
ATTRIBUTES = {
    "TOXICITY": "toxicity",
    "SEVERE_TOXICITY": "severe_toxicity",
    "IDENTITY_ATTACK": "hate",
    "INSULT": "insult",
    "PROFANITY": "profanity",
    "THREAT": "threat",
}
_UNDETERMINED = "und"

Stretch = tuple[int, int, Scores]


def analyze(client: str, request: AnalyzeCommentRequest) -> AnalyzeCommentResponse:
    text = comment_text(request.comment)
    thresholds = _thresholds(request)
    charge(client, [text])
    readable = [code for code in request.languages if _primary_subtag(code) in LANGUAGES]
    if request.languages and not readable:
        return _unscored(request, request.languages)

    [result] = services().scheduler.check(client, [text])
    detected = [result.language or _UNDETERMINED]
    if result.status == "unsupported_language":
        return _unscored(request, detected)
    if result.scores is None:
        raise PerspectiveError(503, "The server is busy. Try again shortly.")

    stretches: list[Stretch] = [(0, len(text), result.scores)]
    if request.span_annotations:
        stretches = services().scheduler.score_sentences(client, text)
    utf16 = Utf16Offsets(text)
    stretches = [(utf16(start), utf16(end), scores) for start, end, scores in stretches]
    return AnalyzeCommentResponse(
        attribute_scores={
            name: _attribute_scores(name, threshold, result.scores, stretches)
            for name, threshold in thresholds.items()
        },
        languages=readable or detected,
        detected_languages=detected,
        client_token=request.client_token,
    )


def comment_text(comment: TextEntry) -> str:
    if comment.type == "HTML":
        raise invalid("Currently, only 'PLAIN_TEXT' comments are supported")
    if not comment.text:
        raise invalid("Comment must be non-empty.", "COMMENT_EMPTY")
    size = len(comment.text.encode(errors="surrogatepass"))
    if size > MAX_COMMENT_BYTES:
        raise invalid(
            f"Comment text was too many bytes. Value ({size}) exceeded limit "
            f"({MAX_COMMENT_BYTES}).",
            "COMMENT_TOO_LONG",
        )
    return comment.text


def _thresholds(request: AnalyzeCommentRequest) -> dict[str, float]:
    """The attributes to score, each with the lowest score that the client wants to see."""
    requested = request.requested_attributes
    if not requested:
        raise invalid("Missing requested_attributes", "NO_REQUESTED_ATTRIBUTES")
    unknown = [name for name in requested if name not in ATTRIBUTES]
    if unknown and not request.drop_unsupported_attributes:
        raise invalid(f"Unknown requested attribute: {unknown[0]}")
    return {name: requested[name].score_threshold for name in requested if name in ATTRIBUTES}


def _unscored(request: AnalyzeCommentRequest, languages: list[str]) -> AnalyzeCommentResponse:
    if not request.drop_unsupported_attributes:
        raise language_not_supported(next(iter(request.requested_attributes)), languages)
    return AnalyzeCommentResponse(
        attribute_scores={},
        languages=languages,
        detected_languages=languages,
        client_token=request.client_token,
    )


def _attribute_scores(
    name: str, threshold: float, whole: Scores, stretches: list[Stretch]
) -> AttributeScores:
    def shown(scores: Scores) -> Score | None:
        value = getattr(scores, ATTRIBUTES[name])
        return Score(value=value, type="PROBABILITY") if value >= threshold else None

    spans = [
        SpanScore(begin=begin, end=end, score=score)
        for begin, end, scores in stretches
        if (score := shown(scores))
    ]
    return AttributeScores(span_scores=spans, summary_score=shown(whole))


def _primary_subtag(code: str) -> str:
    return code.replace("_", "-").partition("-")[0].lower()
