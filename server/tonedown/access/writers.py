"""Writers, and the tokens that name them."""

import time
from dataclasses import dataclass
from typing import Any, Literal

import jwt

from tonedown.access.secrets import derive
from tonedown.errors import Refusal

MAX_USER_LIFETIME_SECONDS = 3600
MAX_USER_ID = 256
_CLOCK_SKEW_SECONDS = 30

WriterKind = Literal["key", "extension", "playground", "site_user", "visitor"]


@dataclass(frozen=True, slots=True)
class Writer:
    id: str
    kind: WriterKind
    grant: str
    """The id of the key or invite that let this writer in."""

    @property
    def embedded(self) -> bool:
        return self.kind in ("site_user", "visitor")


class WriterTokens:
    """Signed rather than stored, so that writers can connect while the database is away."""

    def __init__(self, root_secret: str) -> None:
        self._secret = derive(root_secret, "writer tokens")

    def sign(self, writer: Writer, lifetime: int | None = None) -> str:
        claims: dict[str, Any] = {"sub": writer.id, "kind": writer.kind, "grant": writer.grant}
        if lifetime is not None:
            claims["exp"] = int(time.time()) + lifetime
        return jwt.encode(claims, self._secret, "HS256")

    def verify(self, token: str) -> Writer:
        claims = _decode(token, self._secret, ["sub"], "token")
        return Writer(claims["sub"], claims["kind"], claims["grant"])


def signed_user(token: str, signing_secret: str) -> str:
    """The user id in a token that a site's backend signed."""
    claims = _decode(token, signing_secret, ["sub", "exp"], "signed user")
    if int(claims["exp"]) > time.time() + MAX_USER_LIFETIME_SECONDS + _CLOCK_SKEW_SECONDS:
        raise Refusal("unauthorized", "A signed user's exp must be at most an hour ahead.")
    user: str = claims["sub"]
    if not 0 < len(user) <= MAX_USER_ID:
        raise Refusal("unauthorized", f"A signed user's sub has 1 to {MAX_USER_ID} characters.")
    return user


def _decode(token: str, secret: str, required: list[str], noun: str) -> dict[str, Any]:
    try:
        return jwt.decode(
            token, secret, ["HS256"], options={"require": required}, leeway=_CLOCK_SKEW_SECONDS
        )
    except jwt.ExpiredSignatureError:
        raise Refusal("expired", f"The {noun} has expired.") from None
    except (jwt.MissingRequiredClaimError, jwt.exceptions.InvalidSubjectError) as error:
        raise Refusal("unauthorized", f"The {noun} is not valid: {error}.") from None
    except (jwt.InvalidTokenError, UnicodeError):
        raise Refusal("unauthorized", f"The {noun} is not valid on this server.") from None
