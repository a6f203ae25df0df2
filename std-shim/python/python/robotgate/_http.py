"""Reads the responses of the usual HTTP clients, and imports none of them."""

import asyncio
import socket
import time
import urllib.error
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from http.client import IncompleteRead
from typing import Any, Literal
from urllib.parse import urlsplit

from robotgate._native import Request

Send = Callable[[Request], object]
AsyncSend = Callable[[Request], Awaitable[object]]

_CHUNK = 1 << 16

# A client's timeout is for each read, so a site that drips bytes would never meet it. A body gets
# this many seconds, and one more for each chunk's worth that has come.
BODY_SECONDS = 30.0

# These are mistakes in the program, and must not pass for a site that is down.
_MISTAKES = (AssertionError, AttributeError, ImportError, KeyError, NameError, TypeError)


@dataclass(frozen=True)
class Response:
    """A response, for a client whose own is not understood. The body must not have broken off."""

    status: int
    headers: Mapping[str, str] | Iterable[tuple[str | bytes, str | bytes]] = ()
    body: str | bytes = b""


@dataclass(frozen=True)
class Failure:
    """A request that got no whole answer, and as much of the body as came."""

    kind: Literal["connection", "broken_body", "refused_redirect"]
    detail: str
    headers: Mapping[str, str] | Iterable[tuple[str | bytes, str | bytes]] = ()
    body: bytes = b""


class _Body:
    """Gathers a body. As a context, it turns an error in reading into a failure."""

    def __init__(self, start: Response, limit: int) -> None:
        self._start, self._limit, self._bytes = start, limit, bytearray()
        self._error: Exception | None = None
        self._began = time.monotonic()

    def add(self, chunk: bytes) -> bool:
        """Say whether more is wanted."""
        self._bytes += chunk
        if time.monotonic() - self._began > BODY_SECONDS + len(self._bytes) / _CHUNK:
            raise TimeoutError("the body came too slowly")
        return len(self._bytes) < self._limit

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if isinstance(error, Exception) and not isinstance(error, _MISTAKES):
            self._error = error
        return self._error is not None

    def reply(self) -> Response | Failure:
        if self._error is None:
            return replace(self._start, body=bytes(self._bytes))
        headers = self._start.headers
        return Failure("broken_body", _describe(self._error), headers, bytes(self._bytes))


def head(response: Any) -> Response:
    """Return the status and the headers, and leave the body unread."""
    status = getattr(response, "status_code", None) or getattr(response, "status", None)
    if not isinstance(status, int) or not hasattr(response, "headers"):
        raise TypeError(f"expected an HTTP response, not {type(response).__name__}")
    # requests and httpx join repeated headers, which would spread one tag's agent over the next.
    headers: Any = getattr(getattr(response, "raw", None), "headers", response.headers) or ()
    if hasattr(headers, "multi_items"):
        headers = headers.raw
    elif hasattr(headers, "items"):
        headers = headers.items()
    lists = ((name, value if isinstance(value, list) else [value]) for name, value in headers)
    pairs = [(name, value) for name, values in lists for value in values]
    if hasattr(response, "iter_content") or hasattr(response, "getcode"):
        pairs = [(name, _as_sent(value)) for name, value in pairs]
    return Response(status, pairs)


def _as_sent(value: str) -> str | bytes:
    """Undo the Latin-1 in which requests and urllib read a header, though sites send UTF-8."""
    return value.encode("latin-1") if max(value, default="") <= "\xff" else value


def receive(response: Any, limit: int) -> Response | Failure:
    """Read a response, with about `limit` bytes of its body at most if that is still to come."""
    if not 200 <= (start := head(response)).status < 300:
        return start
    chunks = _chunks(response)
    with (body := _Body(start, limit)):
        all(map(body.add, chunks))
    return body.reply()


async def receive_async(response: Any, limit: int) -> Response | Failure:
    """Do as `receive` does, for an async client."""
    start = head(response)
    if not 200 <= start.status < 300 or (chunks := _async_chunks(response)) is None:
        return receive(response, limit)
    with (body := _Body(start, limit)):
        async for chunk in chunks:
            if not body.add(chunk):
                break
    return body.reply()


def exchange(send: Send, request: Request, guard: str | None) -> Response | Failure:
    """Make one request through `send`, and close its response. `guard` is as for `_refusal`."""
    if _is_guarded(request, guard) and (refusal := _refusal(request, guard)):
        return refusal
    try:
        response = send(request)
    except urllib.error.HTTPError as error:
        response = error
    except Exception as error:
        return _reply_in(error, request)
    try:
        return receive(response, request.body_limit)
    finally:
        if hasattr(response, "close"):
            response.close()


async def exchange_async(
    send: AsyncSend, request: Request, guard: str | None
) -> Response | Failure:
    """Do as `exchange` does, for an async client."""
    if _is_guarded(request, guard) and (
        refusal := await asyncio.to_thread(_refusal, request, guard)
    ):
        return refusal
    try:
        response = await send(request)
    except Exception as error:
        return _reply_in(error, request)
    try:
        return await receive_async(response, request.body_limit)
    finally:
        if hasattr(response, "aclose") and not getattr(response, "is_closed", False):
            await response.aclose()
        elif hasattr(response, "release"):
            response.release()


def _reply_in(error: Exception, request: Request) -> Response | Failure:
    """Return what an error of `send` says about the site, or raise it if that is nothing."""
    if isinstance(error, _MISTAKES):
        raise error
    if repr(request) in str(error):
        raise TypeError("send is given a Request, and must pass on its url") from error
    # This is what `raise_for_status` raises, in requests, httpx or aiohttp.
    for holder in (getattr(error, "response", None), error):
        status = getattr(holder, "status_code", None) or getattr(holder, "status", None)
        if (
            isinstance(status, int)
            and status >= 300
            and getattr(holder, "headers", None) is not None
        ):
            return head(holder)
    return Failure("connection", _describe(error))


def _is_ours_to_decode(response: Any) -> bool:
    """Clients take compressed data that breaks off for whole, so the native module undoes it."""
    return response.headers.get("content-encoding", "").lower() in ("gzip", "deflate", "br")


def _chunks(response: Any) -> Iterable[bytes]:
    if hasattr(response, "iter_bytes"):  # httpx
        is_raw = _is_ours_to_decode(response) and not response.is_stream_consumed
        return response.iter_raw() if is_raw else response.iter_bytes()  # type: ignore[no-any-return]
    if hasattr(response, "iter_content"):  # requests
        # A plain `read` waits for the whole chunk, however slowly that comes.
        if hasattr(response.raw, "read1") and not getattr(response, "_content_consumed", True):
            decodes = not _is_ours_to_decode(response)
            return iter(partial(response.raw.read1, _CHUNK, decode_content=decodes), b"")
        return response.iter_content(_CHUNK)  # type: ignore[no-any-return]
    if isinstance(body := getattr(response, "body", None), str | bytes):  # Scrapy, and our own
        return [body.encode(errors="surrogateescape") if isinstance(body, str) else body]
    if hasattr(response, "geturl") and hasattr(response, "getcode"):  # urllib
        if response.closed or (hasattr(response, "isclosed") and response.isclosed()):
            raise ValueError("the body of the response has been read already")
        return _urllib_chunks(response)
    raise TypeError(
        f"cannot read the body of a {type(response).__name__} here: "
        "pass robotgate.fetch.Response(status, headers, body)"
    )


def _urllib_chunks(response: Any) -> Iterator[bytes]:
    yield from iter(partial(getattr(response, "read1", response.read), _CHUNK), b"")
    # A sized `read` says nothing of a body that breaks off.
    if missing := getattr(response, "length", None):
        raise IncompleteRead(b"", missing)


def _async_chunks(response: Any) -> AsyncIterator[bytes] | None:
    if hasattr(response, "aiter_bytes"):  # httpx
        is_raw = _is_ours_to_decode(response) and not response.is_stream_consumed
        return response.aiter_raw() if is_raw else response.aiter_bytes()  # type: ignore[no-any-return]
    if hasattr(getattr(response, "content", None), "iter_chunked"):
        return _aiohttp_chunks(response)
    return None


async def _aiohttp_chunks(response: Any) -> AsyncIterator[bytes]:
    # A body that has been read is gone from the stream, but `read` remembers it.
    if response.content.at_eof():
        yield await response.read()
    async for chunk in response.content.iter_chunked(_CHUNK):
        yield chunk


def _is_guarded(request: Request, guard: str | None) -> bool:
    return guard is not None and not request.may_connect_to("127.0.0.1")


def _refusal(request: Request, guard: str | None) -> Failure | None:
    """Refuse a private address that a site led to, unless the site at `guard` has one too."""

    def private_address(url: str) -> str | None:
        try:
            found = socket.getaddrinfo(urlsplit(url).hostname, None)
        except (OSError, UnicodeError):
            # The client, or its proxy, will say what is wrong with the name.
            return None
        addresses = (str(it[4][0]).partition("%")[0] for it in found)
        return next((it for it in addresses if not request.may_connect_to(it)), None)

    if guard is None or urlsplit(guard).hostname == urlsplit(request.url).hostname:
        return None
    address = request._refused_address or private_address(request.url)
    if address is None or private_address(guard):
        return None
    return Failure("refused_redirect", f"{address} is not a public address")


def _describe(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"
