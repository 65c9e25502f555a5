"""The one error shape, on the socket and over HTTP."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError

Model = TypeVar("Model", bound=BaseModel)

STATUSES = {
    "invalid_request": 400,
    "unknown_host": 400,
    "unauthorized": 401,
    "expired": 401,
    "forbidden": 403,
    "wrong_origin": 403,
    "tls_required": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "conflict": 409,
    "too_large": 413,
    "rate_limited": 429,
    "too_many_connections": 429,
    "internal": 500,
    "busy": 503,
    "unavailable": 503,
}


class Refusal(Exception):
    """A failure that the caller is told about. Its message never quotes a draft."""

    def __init__(self, code: str, message: str, *, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.retry_after = retry_after

    @property
    def status(self) -> int:
        return STATUSES.get(self.code, 400)

    def payload(self) -> dict[str, dict[str, str]]:
        return {"error": {"code": self.code, "message": self.message}}


def internal_error() -> Refusal:
    return Refusal("internal", "The server failed. Its log says where.")


def parse(model: type[Model], data: object) -> Model:
    """`data` as a `model`, or a refusal that names the first wrong key but not its value."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        first = error.errors(include_input=False, include_url=False)[0]
        where = ".".join(str(part)[:40] for part in first["loc"]) or "message"
        problem = "Input should be an object" if first["type"] == "model_type" else first["msg"]
        raise Refusal("invalid_request", f"{where}: {problem}") from None
