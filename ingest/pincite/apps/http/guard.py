"""What every request must pass, and the headers that every answer carries."""

import re
from collections.abc import Iterable, Sequence

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pincite.apps.http.answers import problem
from pincite.apps.http.tokens import Token, identify

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
_LONGEST_ADDRESS = 16_000
_PORT = re.compile(r":\d*\Z")
_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; font-src 'self'; "
    b"connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_SAFETY_HEADERS = [
    (b"content-security-policy", _POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-store"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
]


class Guard:
    """Plain ASGI, since Starlette's own kind of middleware starts a task for each request."""

    def __init__(self, app: ASGIApp, hosts: Iterable[str], tokens: Sequence[Token]) -> None:
        self.app = app
        self._hosts = {host.lower().strip("[]") for host in (*LOOPBACK_NAMES, *hosts)}
        self._tokens = tokens

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_SAFETY_HEADERS]
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self.app)(scope, receive, send_safely)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        # A hostile site can point its own name at this address, but a browser then sends that name.
        if _PORT.sub("", host).strip("[]") not in self._hosts:
            return problem(403, "this server does not answer to that host name; see --allow-host")
        if _is_from_another_site(scope["method"], headers, host):
            return problem(403, "requests from other sites are refused")
        if len(scope["path"]) + len(scope["query_string"]) > _LONGEST_ADDRESS:
            return problem(414, f"the address is longer than {_LONGEST_ADDRESS:,} characters")
        if scope["path"].startswith("/api/"):
            if not (caller := identify(self._tokens, headers.get("authorization", ""))):
                return problem(401, "a valid token is needed", {"WWW-Authenticate": "Bearer"})
            scope["user"] = caller
        return None


def _is_from_another_site(method: str, headers: Headers, host: str) -> bool:
    """A link from elsewhere, such as a chatbot's citation, is a GET with no Origin, and is welcome."""
    if (origin := headers.get("origin")) is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
        return True
    return method not in ("GET", "HEAD") and headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
