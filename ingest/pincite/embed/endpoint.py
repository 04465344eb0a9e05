"""One request to an OpenAI-compatible embeddings endpoint, tried again while its failure may pass."""

import random
import time
from base64 import b64decode
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cache

import httpx2
import msgspec

from pincite.embed.own import KEY_VARIABLE, authorization_for
from pincite.errors import ModelError

ATTEMPTS = 6
FIRST_WAIT_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 60
_TIMEOUT = httpx2.Timeout(120, connect=10)
_SHOWN_CHARACTERS = 200


class _Item(msgspec.Struct):
    index: int
    embedding: list[float]


class _Answer(msgspec.Struct):
    data: list[_Item]


def request_vectors(url: str, model: str, texts: list[str], dimensions: int | None) -> list[list[float]]:
    """In the order of the texts, whatever the order of the answer."""
    body = {"model": model, "input": texts, "encoding_format": "float"}
    response = _post(url, body | ({"dimensions": dimensions} if dimensions else {}))
    try:
        items = msgspec.json.decode(response.content, type=_Answer).data
    except (msgspec.DecodeError, UnicodeError) as error:
        raise ModelError(f"{url} did not answer with embeddings: {error}") from error
    if len(items) != len(texts):
        raise ModelError(f"{url} gave {len(items)} vectors for {len(texts)} texts")
    items.sort(key=lambda item: item.index)
    if any(item.index != place for place, item in enumerate(items)):
        raise ModelError(f"{url} gave vectors with a repeated or missing index")
    return [item.embedding for item in items]


def _post(url: str, body: object) -> httpx2.Response:
    authorization = authorization_for(url)
    headers = {"Authorization": authorization} if authorization else {}
    for attempt in range(1, ATTEMPTS + 1):
        wait = FIRST_WAIT_SECONDS * 2 ** (attempt - 1) * random.uniform(1, 1.25)
        try:
            response = _client().post(url, json=body, headers=headers)
        except httpx2.TransportError as error:
            trouble = f"cannot be reached ({_shown(str(error), authorization) or type(error).__name__})"
        except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
            raise ModelError(f"the request to {url} failed: {type(error).__name__}") from None
        else:
            if response.is_success:
                return response
            trouble = _refusal(response, authorization)
            if response.status_code != 429 and not response.is_server_error:
                raise ModelError(f"{url} {trouble}")
            wait = max(wait, _seconds_asked(response.headers.get("Retry-After", "")))
        if wait > LONGEST_WAIT_SECONDS:
            raise ModelError(f"{url} {trouble}, and asks for a wait of {wait:,.0f} seconds")
        if attempt < ATTEMPTS:
            time.sleep(wait)
    raise ModelError(f"{url} {trouble}; gave up after {ATTEMPTS} attempts")


@cache
def _client() -> httpx2.Client:
    try:
        return httpx2.Client(timeout=_TIMEOUT, follow_redirects=False)
    except (ValueError, ImportError, httpx2.InvalidURL):
        raise ModelError("HTTP_PROXY, HTTPS_PROXY or ALL_PROXY is not the URL of an http or https proxy") from None


def _seconds_asked(retry_after: str) -> float:
    """The header holds a number of seconds or a date."""
    with suppress(ValueError):
        return float(retry_after)
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    return 0


def _refusal(response: httpx2.Response, authorization: str | None) -> str:
    status = f"answered {response.status_code} {httpx2.codes.get_reason_phrase(response.status_code)}".strip()
    if response.status_code in (401, 403):  # The text of these often quotes a part of the key.
        return f"{status}; {'check the key' if authorization else f'set {KEY_VARIABLE}'}"
    if 300 <= response.status_code < 400:
        return f"{status}; redirects are not followed, so name the final URL"
    said = _shown(response.text, authorization)
    return f"{status}: {said}" if said else status


def _shown(text: str, authorization: str | None) -> str:
    """Another party's words as one short line, without the credentials that they may repeat."""
    scheme, _, token = (authorization or "").partition(" ")
    pair = b64decode(token).decode().split(":", 1) if scheme == "Basic" else []
    for secret in sorted(filter(None, [token, *pair]), key=len, reverse=True):
        text = text.replace(secret, "***")
    return "".join(filter(str.isprintable, " ".join(text.split())[:_SHOWN_CHARACTERS]))
