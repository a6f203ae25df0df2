"""Keeps sites' delays through Scrapy's downloader slots. This is all that knows its internals."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Awaitable
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit
from weakref import WeakKeyDictionary

from scrapy import signals

from robotgate._http import head
from robotgate.fetch import Pacer

if TYPE_CHECKING:
    from scrapy import Request
    from scrapy.crawler import Crawler
    from scrapy.http import Response

# In a request's meta: the host and port that its slot is for, unless the spider chose the slot.
_SITE = "_robotgate_site"


class Slots:
    """Gives each slot its site's delay and `Retry-After`, and holds requests outside the slots."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler: Any = crawler
        self._cap = crawler.settings.getfloat("ROBOTGATE_DELAY_CAP", 300)
        self.pacer = Pacer(default_gap=0, cap=self._cap)
        self._delays: WeakKeyDictionary[Request, float] = WeakKeyDictionary()
        crawler.signals.connect(self.choose, signals.request_scheduled)
        crawler.signals.connect(self._slow_down, signals.request_reached_downloader)
        # `process_response` would miss every response that is retried or redirected.
        crawler.signals.connect(self._take_response, signals.response_downloaded)

    def choose(self, request: Request) -> None:
        """Put a request in its site's slot. Scrapy's is the host's, and outlasts a redirect."""
        meta, url = request.meta, urlsplit(request.url)
        if "download_slot" in meta and _SITE not in meta:
            return
        if meta.get(_SITE) != (site := url.netloc.rpartition("@")[2]):
            meta[_SITE] = site
            meta.pop("download_slot", None)
            is_set_up = url.hostname in self._crawler.settings.getdict("DOWNLOAD_SLOTS")
            if site.lower().strip("[]") != url.hostname and not is_set_up:
                meta["download_slot"] = site

    def admit(self, request: Request, delay: float | None) -> None:
        """Note the delay of a request that is on its way to its slot."""
        self._delays[request] = min(delay or 0, self._cap)
        if delay:
            request.meta["autothrottle_dont_adjust_delay"] = True

    def seconds_to_wait(self, url: str) -> float:
        """Return how much longer the site has asked to be left alone."""
        seconds, _ = self.pacer._pacer.take_turn(url, None) or (0, False)
        return seconds

    def report(self, url: str, response: object) -> float:
        """Take a response, and return how long its site is to be left alone."""
        self.pacer._pacer.report(url, head(response))
        return self.seconds_to_wait(url)

    async def hold(self, work: Awaitable[object]) -> None:
        """Wait for `work` or the crawl's end, and meanwhile give up the caller's concurrency."""
        engine, task = self._crawler.engine, asyncio.ensure_future(work)
        room = 1 if engine.downloader.total_concurrency else 0
        engine.downloader.total_concurrency += room
        engine._slot.nextcall.schedule()
        try:
            while not task.done() and not self.is_closing():
                await asyncio.wait([task], timeout=1)
        finally:
            engine.downloader.total_concurrency -= room
            task.cancel()

    def is_closing(self) -> bool:
        """Say whether the crawl is being stopped."""
        slot = self._crawler.engine._slot
        return slot is None or slot.closing is not None

    def _slot_of(self, request: Request) -> Any:
        return self._crawler.engine.downloader.slots[request.meta["download_slot"]]

    def _slow_down(self, request: Request) -> None:
        slot, delay = self._slot_of(request), self._delays.get(request, 0)
        # Before Scrapy 2.19 it is a flag, for half the delay either way.
        name = "jitter" if hasattr(slot, "jitter") else "randomize_delay"
        jitter = 0.5 if getattr(slot, name) is True else getattr(slot, name)
        if delay:
            slot.concurrency = 1
        if slot.delay * (1 - jitter) < delay:
            slot.delay = max(slot.delay, delay)
            setattr(slot, name, 0)

    def _take_response(self, response: Response, request: Request) -> None:
        is_page = request in self._delays
        if not is_page and not request.url.endswith("/robots.txt"):
            return
        slot, seconds = self._slot_of(request), self.report(request.url, response) if is_page else 0
        # Its clock depends on its version.
        now = min(time.time(), time.monotonic(), key=lambda it: abs(it - slot.lastseen))
        if seconds:
            # A slot with no delay does not look at the time.
            slot.delay = slot.delay or 1e-6
        # A site's delay runs from the end of a response, and Scrapy's from the request's start.
        if seconds or not is_page or self._delays[request]:
            slot.lastseen = max(slot.lastseen, now + seconds)
