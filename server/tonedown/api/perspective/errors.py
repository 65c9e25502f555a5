"""Errors in Google's shape. Clients match on these types and messages."""

from typing import Any

_ERROR = "type.googleapis.com/google.commentanalyzer.v1alpha1.Error"
_ERROR_INFO = "type.googleapis.com/google.rpc.ErrorInfo"
_STATUS_NAMES = {
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    429: "RESOURCE_EXHAUSTED",
    500: "INTERNAL",
    503: "UNAVAILABLE",
}


class PerspectiveError(Exception):
    def __init__(self, status: int, message: str, detail: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.status = status
        self._detail = detail

    def payload(self) -> dict[str, Any]:
        error = {
            "code": self.status,
            "message": str(self),
            "status": _STATUS_NAMES.get(self.status, "INVALID_ARGUMENT"),
            "details": [self._detail] if self._detail else [],
        }
        return {"error": error}


def invalid(message: str, error_type: str = "INVALID_REQUEST", **more: Any) -> PerspectiveError:
    return PerspectiveError(400, message, {"@type": _ERROR, "errorType": error_type, **more})


def language_not_supported(attribute: str, languages: list[str]) -> PerspectiveError:
    return invalid(
        f"Attribute {attribute} does not support request languages: {','.join(languages)}",
        "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE",
        languageNotSupportedByAttributeError={
            "detectedLanguages": languages,
            "attribute": attribute,
        },
    )


def missing_key() -> PerspectiveError:
    return PerspectiveError(403, "This method needs an API key, as in ?key=KEY.")


def invalid_key() -> PerspectiveError:
    detail = {"@type": _ERROR_INFO, "reason": "API_KEY_INVALID"}
    return PerspectiveError(400, "API key not valid. Please pass a valid API key.", detail)
