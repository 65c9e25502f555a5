"""What an operator can set. Each setting is also the environment variable TONEDOWN_<NAME>."""

import os
from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network, ip_address
from pathlib import Path

from platformdirs import user_data_path

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8765
DEFAULT_API_RATE = 50.0
MAX_MESSAGE_BYTES = 2_000_000


@dataclass(frozen=True, slots=True)
class Settings:
    home: Path
    database_url: str = field(default="", repr=False)
    redis_url: str | None = field(default=None, repr=False)
    secret: str | None = field(default=None, repr=False)
    models: Path | None = None
    api_rate: float = DEFAULT_API_RATE
    """Texts a second for each key, over HTTP."""
    host: str = DEFAULT_HOST
    port: int = DEFAULT_PORT
    public_url: str | None = None
    workers: int = 1
    certificate: Path | None = None
    private_key: Path | None = None
    proxies: tuple[IPv4Network | IPv6Network, ...] = ()

    @classmethod
    def from_environment(cls) -> "Settings":
        """The settings that every command shares; `tonedown serve` adds its options to them."""
        return cls(
            home=Path(os.environ.get("TONEDOWN_HOME") or user_data_path("tonedown", False)),
            database_url=os.environ.get("TONEDOWN_DATABASE_URL", ""),
            redis_url=os.environ.get("TONEDOWN_REDIS_URL") or None,
            secret=os.environ.get("TONEDOWN_SECRET") or None,
            public_url=os.environ.get("TONEDOWN_PUBLIC_URL") or None,
        )

    @property
    def url(self) -> str:
        """Where writers reach the server. Links come from here, never from a Host header."""
        if self.public_url:
            return self.public_url.rstrip("/")
        scheme = "https" if self.certificate else "http"
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{scheme}://{host}:{self.port}"

    @property
    def secure(self) -> bool:
        return self.url.startswith("https:")

    @property
    def alone(self) -> bool:
        """Whether one process receives every request."""
        return self.workers == 1 and not self.redis_url


def is_loopback(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback
