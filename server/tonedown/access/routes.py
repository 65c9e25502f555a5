"""The routes behind an invite link: the playground's token, and pairing."""

from typing import Any, TypeVar

from flask import Blueprint, Response, request
from pydantic import BaseModel, ConfigDict, Field

from tonedown.access.gate import Credentials
from tonedown.access.limits import Rate
from tonedown.access.pairing import CODE_LIFETIME
from tonedown.access.secrets import new_id
from tonedown.access.writers import Writer
from tonedown.errors import Refusal, parse
from tonedown.services import services

PLAYGROUND_SECONDS = 12 * 3600
ADDRESS_RATE = Rate(per_second=1, burst=60)
_EXTENSION_SCHEMES = ("chrome-extension://", "moz-extension://")

blueprint = Blueprint("access", __name__, url_prefix="/v1")


class _Body(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class InviteBody(_Body):
    invite: str = Field(max_length=200)


class CodeBody(_Body):
    code: str = Field(max_length=200)


Body = TypeVar("Body", bound=_Body)


def bearer_token() -> str | None:
    authorization = request.authorization
    return authorization.token if authorization and authorization.type == "bearer" else None


@blueprint.post("/playground")
def open_playground() -> dict[str, Any]:
    access = services().access
    invite = access.invites.valid(_body(InviteBody).invite)
    writer = Writer(new_id(), "playground", invite.id)
    return {
        "token": access.tokens.sign(writer, PLAYGROUND_SECONDS),
        "expires_in": PLAYGROUND_SECONDS,
        "setup_url": services().setup_url() if invite.starts else None,
    }


@blueprint.post("/pairing/codes")
def offer_code() -> dict[str, Any]:
    access = services().access
    code = access.pairing.offer(access.invites.valid(_body(InviteBody).invite))
    return {"code": code, "expires_in": int(CODE_LIFETIME.total_seconds())}


@blueprint.post("/pairing/redeem")
def redeem_code() -> dict[str, str]:
    if request.origin is not None and not request.origin.startswith(_EXTENSION_SCHEMES):
        raise Refusal("wrong_origin", "Only the extension can redeem a pairing code.")
    access = services().access
    writer = access.pairing.redeem(_body(CodeBody).code)
    return {"token": access.tokens.sign(writer), "writer": writer.id}


@blueprint.get("/me")
def who_am_i() -> dict[str, str]:
    credentials = parse(Credentials, {"token": bearer_token() or ""})
    writer = services().access.writer(credentials, request.origin)
    return {"writer": writer.id, "kind": writer.kind}


@blueprint.after_request
def let_only_extensions_read(response: Response) -> Response:
    response.cache_control.no_store = True
    if request.origin and request.origin.startswith(_EXTENSION_SCHEMES):
        response.access_control_allow_origin = request.origin
        response.headers["Access-Control-Allow-Headers"] = "Authorization, Content-Type"
    return response


def _body(model: type[Body]) -> Body:
    services().limiter.spend(f"invites:{request.remote_addr}", ADDRESS_RATE)
    # Too short to hold nesting that would trouble the JSON parser.
    request.max_content_length = 500
    return parse(model, request.get_json(silent=True))
