"""The Perspective API's three routes."""

from math import ceil
from typing import Any

from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import RequestEntityTooLarge

from tonedown.api.admission import charge, json_body
from tonedown.api.perspective import analysis, discovery, errors
from tonedown.api.perspective.errors import PerspectiveError
from tonedown.api.perspective.messages import (
    AnalyzeCommentRequest,
    SuggestCommentScoreRequest,
    SuggestCommentScoreResponse,
)
from tonedown.errors import Refusal, parse
from tonedown.services import services

blueprint = Blueprint("perspective", __name__)


@blueprint.get("/$discovery/rest")
def discovery_document() -> dict[str, Any]:
    if request.args.get("version", discovery.VERSION) != discovery.VERSION:
        raise PerspectiveError(404, f"The only version is {discovery.VERSION}.")
    root = services().settings.public_url or request.url_root
    return discovery.document(f"{root.rstrip('/')}/")


@blueprint.post(f"/{discovery.VERSION}/comments:analyze")
def analyze() -> dict[str, Any]:
    return analysis.analyze(_client(), parse(AnalyzeCommentRequest, json_body())).payload()


@blueprint.post(f"/{discovery.VERSION}/comments:suggestscore")
def suggest_score() -> dict[str, Any]:
    """Acknowledges a moderator's decision, so that clients carry on. Nothing is kept."""
    client = _client()
    suggestion = parse(SuggestCommentScoreRequest, json_body())
    charge(client, [analysis.comment_text(suggestion.comment)])
    if not suggestion.attribute_scores:
        raise errors.invalid("Missing attribute_scores")
    return SuggestCommentScoreResponse(
        requested_languages=suggestion.languages, client_token=suggestion.client_token
    ).payload()


def _client() -> str:
    token = request.args.get("key") or request.headers.get("X-Goog-Api-Key")
    if not token:
        raise errors.missing_key()
    return services().access.secret_key(token).id


@blueprint.errorhandler(PerspectiveError)
def _respond(error: PerspectiveError) -> ResponseReturnValue:
    return error.payload(), error.status


@blueprint.errorhandler(Refusal)
def _translate(refusal: Refusal) -> ResponseReturnValue:
    if refusal.status == 401:
        return _respond(errors.invalid_key())
    if refusal.status == 400:
        return _respond(errors.invalid(str(refusal)))
    headers = {"Retry-After": str(ceil(refusal.retry_after))} if refusal.retry_after else {}
    return PerspectiveError(refusal.status, str(refusal)).payload(), refusal.status, headers


@blueprint.errorhandler(RequestEntityTooLarge)
def _too_large(_: RequestEntityTooLarge) -> ResponseReturnValue:
    return _respond(errors.invalid("Request payload size exceeds the limit."))
