"""Open the port, warm the store up, and serve until stopped."""

import gc
import logging
import socket
from collections.abc import Sequence
from ipaddress import ip_address
from pathlib import Path

import uvicorn

from pincite.api import Store
from pincite.apps.http.app import create_app
from pincite.apps.http.protocol import BoundedProtocol
from pincite.apps.http.tokens import load_tokens
from pincite.errors import UsageError

log = logging.getLogger("pincite")


def serve(
    store: Store, host: str, port: int, tokens_file: Path | None, allowed_hosts: Sequence[str], max_upload_mb: int
) -> None:
    tokens = load_tokens(tokens_file) if tokens_file else []
    with _listen(host, port, loopback_only=not tokens) as listener:
        store.prepare()
        app = create_app(store, tokens, [host, *allowed_hosts], max_upload_mb)
        gc.freeze()  # A full collection over all that is loaded by now would stall every request in flight.
        log.info(
            "serving %s at http://%s:%d", store.path, f"[{host}]" if ":" in host else host, listener.getsockname()[1]
        )
        # No access log: addresses hold quotes and document names.
        config = uvicorn.Config(
            app, http=BoundedProtocol, log_level="warning", access_log=False, server_header=False, ws="none"
        )
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int, loopback_only: bool) -> socket.socket:
    """The address that is checked is the one that is bound, whatever the name resolves to later."""
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        if loopback_only and not ip_address(address[0]).is_loopback:
            raise UsageError(f"{host} can be reached from other machines; give --tokens to listen on it")
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        raise UsageError(f"cannot listen on {host}, port {port}: {error}") from error
    # Connections inherit it. Without it, a body can wait 40 ms for the client to acknowledge the headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
