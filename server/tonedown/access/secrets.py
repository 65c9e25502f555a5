"""Random secrets, and values that only this installation can derive."""

import hashlib
import hmac
import secrets


def new_id() -> str:
    return secrets.token_hex(8)


def new_secret(prefix: str = "") -> str:
    return prefix + secrets.token_hex(20)


def digest(secret: str) -> str:
    """A fast hash is enough: these secrets are 160 random bits, not passwords."""
    return hashlib.sha256(_bytes(secret)).hexdigest()


def derive(root: str, *purpose: str) -> str:
    """Only the last part of `purpose` may come from outside, so that parts cannot be confused."""
    return hmac.new(_bytes(root), _bytes("\n".join(purpose)), "sha256").hexdigest()


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
