"""Who may call the server, and what each may do."""

import hmac
import re
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Struct

from pincite.errors import UsageError

# The name becomes a folder in document ids.
_NAME = re.compile(r"[A-Za-z0-9][\w.-]{0,63}", re.ASCII)


class Caller(NamedTuple):
    name: str
    groups: tuple[str, ...]
    can_write: bool


LOCAL = Caller("local", (), True)
"""Whoever reaches a server that has no tokens."""


class Token(NamedTuple):
    digest: bytes
    caller: Caller


class _Entry(Struct, forbid_unknown_fields=True):
    token: Annotated[str, Meta(min_length=24, pattern=r"^[!-~]+\Z")]
    groups: tuple[str, ...] = ()
    write: bool = False


def load_tokens(path: Path) -> list[Token]:
    """From a TOML file with one table for each token."""
    try:
        entries = msgspec.toml.decode(path.read_text("utf-8-sig"), type=dict[str, _Entry])
    except (msgspec.DecodeError, UnicodeError) as error:
        raise UsageError(f"{path}: not a file of tokens: {error}") from None
    if not entries:
        raise UsageError(f"{path} holds no token")
    if not all(map(_NAME.fullmatch, entries)):
        raise UsageError(f"{path}: a token's name has up to 64 letters, digits, dots, dashes and underscores")
    if len({entry.token for entry in entries.values()}) < len(entries):
        raise UsageError(f"{path}: two names have the same token")
    return [Token(_digest(entry.token), Caller(name, entry.groups, entry.write)) for name, entry in entries.items()]


def identify(tokens: Sequence[Token], authorization: str) -> Caller | None:
    """Digests of equal length are compared with every token, so the time taken says nothing of any."""
    if not tokens:
        return LOCAL
    scheme, _, given = authorization.partition(" ")
    digest = _digest(given.strip())
    found = [token.caller for token in tokens if hmac.compare_digest(token.digest, digest)]
    return found[0] if found and scheme.lower() == "bearer" else None


def _digest(token: str) -> bytes:
    return sha256(token.encode()).digest()
