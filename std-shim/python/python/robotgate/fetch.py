"""Crawling politely: by `Client`, or with the rest through any HTTP client of yours.

`send` is a function of yours. It makes the GET that a `Request` describes, with a timeout and
without following redirects, and returns the client's response or raises its error.
"""

from __future__ import annotations

import asyncio
import threading
import time
import warnings
from collections.abc import AsyncIterator, Callable, Iterator
from os import PathLike
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from robotgate import _http, _native
from robotgate._client import Client
from robotgate._http import Response
from robotgate._native import (
    Agent,
    Answer,
    Entry,
    LeftOut,
    Request,
    SitemapError,
    Visit,
    VisitError,
    robots_url,
)

if TYPE_CHECKING:
    from robotgate._native import Refresh, _Dialect, _Url

__all__ = [
    "Answer",
    "Cache",
    "Client",
    "Pacer",
    "Request",
    "Response",
    "Sitemaps",
    "Visit",
    "VisitError",
]


class _Locks:
    """A lock for each key, for as long as anybody holds it or waits for it."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[object, Any] = WeakValueDictionary()
        self._own = threading.Lock()

    def get(self, key: object, make: Callable[[], object]) -> Any:
        with self._own:
            return self._locks.setdefault(key, make())


class Cache:
    """Keeps many origins' robots.txt for as long as it holds, in memory and in the file `store`.

    One copy serves every agent. Threads, or tasks, that need one origin at once share one fetch.
    """

    def __init__(
        self,
        *,
        max_bytes: int = 64 << 20,
        store: str | PathLike[str] | None = None,
        dialect: _Dialect = "lenient",
        size_limit: int | None = None,
        clock: Callable[[], float] = time.time,
        private_redirects: bool = False,
        status_429_as_unavailable: bool = False,
        status_5xx_as_unavailable: bool = False,
        long_max_age: bool = False,
        google_schedule: bool = False,
    ) -> None:
        policy = status_429_as_unavailable, status_5xx_as_unavailable, long_max_age, google_schedule
        self._cache = _native.Cache(max_bytes, store, dialect, size_limit, policy)
        self._clock = clock
        self._private_redirects = private_redirects
        self._has_store = store is not None
        self._locks = _Locks()

    def check(self, agent: str | Agent, url: _Url, send: _http.Send) -> Answer:
        """Say whether `agent` may fetch `url`. A fetch that fails is an answer, not an error."""
        if (answer := self._recall(agent, url)) is not None:
            return answer
        with self._locks.get(robots_url(url), threading.Lock):
            step = self._cache.look_up(agent, url, self._now())
            while not isinstance(step, Answer):
                reply = _http.exchange(send, step.request, self._guard(url))
                step = self._cache.report(step, reply, self._now())
            return step

    async def check_async(self, agent: str | Agent, url: _Url, send: _http.AsyncSend) -> Answer:
        """Do as `check` does, on asyncio. It is safe to cancel."""
        if (answer := self._recall(agent, url)) is not None:
            return answer
        async with self._locks.get((asyncio.get_running_loop(), robots_url(url)), asyncio.Lock):
            step = await self._off_loop(self._cache.look_up, agent, url)
            while not isinstance(step, Answer):
                reply = await _http.exchange_async(send, step.request, self._guard(url))
                step = await self._off_loop(self._cache.report, step, reply)
            return step

    def forget(self, url: _Url) -> None:
        """Drop all that is known of a URL's origin, so that the next check fetches afresh."""
        self._cache.forget(url)

    def _recall(self, agent: str | Agent, url: _Url) -> Answer | None:
        return self._cache.recall(agent, url, self._now())

    async def _off_loop(
        self, call: Callable[..., Answer | Refresh], *args: object
    ) -> Answer | Refresh:
        # Another process may have the store locked.
        if self._has_store:
            return await asyncio.to_thread(call, *args, self._now())
        return call(*args, self._now())

    def _guard(self, url: _Url) -> str | None:
        return None if self._private_redirects else robots_url(url)

    def _now(self) -> int:
        return int(self._clock())


class Pacer:
    """Spaces the requests to each origin by its crawl delay, request rate and `Retry-After`.

    Every site gets a gap of at least `default_gap` seconds. One that asks for more than `cap` gets
    that, with a warning.
    """

    def __init__(self, *, default_gap: float = 1, cap: float = 300) -> None:
        self._pacer = _native.Pacer(default_gap, cap)
        self._cap = cap
        # Waiters queue for each origin, so that a turn wakes only one.
        self._queues = _Locks()

    def take_turn(self, answer: Answer) -> float:
        """Take the turn for one request and return 0, or return the seconds until it may come."""
        if not answer:
            raise ValueError(f"{answer.url} is disallowed, so it gets no turn")
        seconds, is_capped = self._pacer.take_turn(answer.url, answer.delay) or (0, False)
        if is_capped:
            origin = robots_url(answer.url).removesuffix("/robots.txt")
            message = f"{origin} asks for a longer wait than the cap of {self._cap} s"
            warnings.warn(message, stacklevel=2)
        return seconds

    def wait(self, answer: Answer) -> None:
        """Sleep until a request for the answer's URL may be made, and take that turn."""
        with self._queues.get(robots_url(answer.url), threading.Lock):
            while seconds := self.take_turn(answer):
                time.sleep(seconds)

    async def wait_async(self, answer: Answer) -> None:
        """Do as `wait` does, on asyncio. A wait that is cancelled takes no turn."""
        key = asyncio.get_running_loop(), robots_url(answer.url)
        async with self._queues.get(key, asyncio.Lock):
            while seconds := self.take_turn(answer):
                await asyncio.sleep(seconds)

    def report(self, answer: Answer, response: object) -> bool:
        """Take the response to that request. Return whether the site said to try again later."""
        return self._pacer.report(answer.url, _http.head(response))


class Sitemaps:
    """Yields each page in the sitemaps that an answer's robots.txt names, or in the one at a URL.

    Use `async for` if `send` is async. A sitemap's fault is passed to `on_error`. Without that, the
    first is raised once all the other sitemaps have been read.
    """

    def __init__(
        self,
        start: Answer | _Url,
        send: Callable[[Request], Any],
        *,
        on_error: Callable[[SitemapError], object] | None = None,
        private_redirects: bool = False,
    ) -> None:
        self._start, self._walk = start, _native.Walk(start)
        self._send, self._on_error = send, on_error
        site = robots_url(start.url if isinstance(start, Answer) else start)
        self._guard = None if private_redirects else site

    @property
    def left_out(self) -> LeftOut:
        """What the latest walk has left out of the sitemaps that it has finished."""
        return self._walk.left_out

    def __iter__(self) -> Iterator[Entry]:
        walk = self._walk = _native.Walk(self._start)
        for step in self._steps(walk):
            if isinstance(step, Entry):
                yield step
            else:
                walk.report(_http.exchange(self._send, step, self._guard))

    async def __aiter__(self) -> AsyncIterator[Entry]:
        walk = self._walk = _native.Walk(self._start)
        for step in self._steps(walk):
            if isinstance(step, Entry):
                yield step
            else:
                walk.report(await _http.exchange_async(self._send, step, self._guard))

    def _steps(self, walk: _native.Walk) -> Iterator[Entry | Request]:
        faults: list[SitemapError] = []
        on_error = self._on_error or faults.append
        if isinstance(start := self._start, Answer) and start.outcome == "unreachable":
            error = SitemapError(f"robots.txt is unreachable, so it names none: {start.cause}")
            error.url = robots_url(start.url)
            on_error(error)
        for step in walk:
            if isinstance(step, SitemapError):
                on_error(step)
            else:
                yield step
        if len(faults) > 1:
            faults[0].args = (f"{faults[0]} (and {len(faults) - 1} more: pass on_error for each)",)
        if faults:
            raise faults[0]
