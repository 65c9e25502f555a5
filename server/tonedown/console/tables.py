"""Who may use the console. Passwords, link codes and login cookies are all stored as hashes."""

from datetime import datetime
from typing import Literal

from sqlalchemy import ForeignKey, String, Text
from sqlalchemy.orm import Mapped, mapped_column

from tonedown.store.tables import Base, now

Role = Literal["operator", "moderator"]


class Account(Base):
    __tablename__ = "accounts"

    name: Mapped[str] = mapped_column(String(64), primary_key=True)
    role: Mapped[Role] = mapped_column(String(16))
    password_hash: Mapped[str] = mapped_column(Text)
    created_at: Mapped[datetime] = mapped_column(default=now)


class AccountLink(Base):
    """A one-time link on which a person chooses a password."""

    __tablename__ = "account_links"

    code_hash: Mapped[str] = mapped_column(String(64), primary_key=True)
    name: Mapped[str | None] = mapped_column(String(64))  # None: the first operator picks one
    role: Mapped[Role] = mapped_column(String(16))
    expires_at: Mapped[datetime]


class Login(Base):
    __tablename__ = "logins"

    token_hash: Mapped[str] = mapped_column(String(64), primary_key=True)
    account_name: Mapped[str] = mapped_column(ForeignKey("accounts.name"))
    expires_at: Mapped[datetime]
