"""For Scrapy: a middleware in place of its own for robots.txt, or only a parser for that one."""

from __future__ import annotations

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import scrapy
from scrapy import robotstxt, signals
from scrapy.downloadermiddlewares.httpcache import HttpCacheMiddleware
from scrapy.exceptions import IgnoreRequest, NotConfigured, StopDownload
from scrapy.http import Headers
from scrapy.http.request import NO_CALLBACK
from scrapy.utils.project import data_path

from robotgate import Protego, _http, robots_url
from robotgate._scrapy_slots import Slots
from robotgate.fetch import Answer, Cache, Pacer, Request

if TYPE_CHECKING:
    from scrapy.crawler import Crawler
    from scrapy.http import Response
    from typing_extensions import Self

__all__ = ["RobotParser", "RobotsTxtMiddleware"]

logger = logging.getLogger(__name__)

# Redirects, retries, expiry and the size limit are decided here.
_ROBOTS_META = {
    "allow_offsite": True,
    "autothrottle_dont_adjust_delay": True,
    "dont_cache": True,
    "dont_obey_robotstxt": True,
    "dont_redirect": True,
    "dont_retry": True,
    "download_fail_on_dataloss": True,
    "download_maxsize": 0,
}
# What a request for robots.txt takes from the one that needs it, so that it goes the same way.
_ROUTE_META = ("proxy", "bindaddress", "_auth_proxy", "download_slot", "_robotgate_site")

# A request that has waited this many seconds for robots.txt makes room for others.
_PATIENCE = 0.25


@dataclass
class _Download:
    """A request for robots.txt: how many more bytes are wanted, and the response as it came."""

    room: int
    response: _http.Response | None = None


class RobotsTxtMiddleware:
    """Obeys robots.txt, with its status, its expiry and its delay, and heeds `Retry-After`.

    It needs Scrapy 2.14 or later on asyncio. A subclass may replace `cache` and `pacer`.
    """

    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        if not settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured("ROBOTSTXT_OBEY is not set, so robots.txt is not obeyed")
        if scrapy.version_info < (2, 14):
            raise RuntimeError("robotgate's middleware needs Scrapy 2.14 or later")
        # Earlier releases lack this, and `RobotParser` serves them too.
        from scrapy.utils.asyncio import is_asyncio_available

        if not is_asyncio_available():
            raise RuntimeError("robotgate's middleware needs Scrapy's default, asyncio reactor")
        store = settings.get("ROBOTGATE_STORE")
        if store is None and settings.getbool("HTTPCACHE_ENABLED"):
            # This error turns Scrapy's cache off. It must not turn this middleware off too.
            with suppress(NotConfigured):
                store = Path(data_path(settings["HTTPCACHE_DIR"], createdir=True), "robotgate.db")
        self.crawler: Any = crawler
        self.cache = Cache(store=store)
        self._slots = Slots(crawler)
        self._refreshes: dict[str, asyncio.Task[Answer]] = {}
        self._failing: set[str] = set()
        self._downloads: WeakKeyDictionary[scrapy.Request, _Download] = WeakKeyDictionary()
        crawler.signals.connect(self._count_bytes, signals.bytes_received)
        crawler.signals.connect(self._keep_response, signals.response_downloaded)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        """Make the middleware, as Scrapy does."""
        return cls(crawler)

    @property
    def pacer(self) -> Pacer:
        """What decides how long a site that answers 429 or 503 is left alone."""
        return self._slots.pacer

    @pacer.setter
    def pacer(self, pacer: Pacer) -> None:
        self._slots.pacer = pacer

    async def process_request(self, request: scrapy.Request) -> scrapy.Request | Response | None:
        """Drop a request that is disallowed, and give any other its site's delay."""
        if request.meta.get("dont_obey_robotstxt") or request.url.startswith(("data:", "file:")):
            return None
        self._slots.choose(request)
        answer = self.cache._recall("*", request.url)
        is_unknown = answer is None or answer.outcome == "unreachable"
        if is_unknown and (replayed := self._replay(request)):
            return replayed
        if answer is None and (answer := await self._await_robots(request)) is None:
            return request.replace(dont_filter=True)
        if (robots := answer.robots) is not None:
            header = self.crawler.settings["ROBOTSTXT_USER_AGENT"] or self._user_agent(request)
            answer = await self._check(robots._agent_of(header), request)
        if not answer:
            logger.debug("Forbidden by robots.txt (%s): %s", answer.reason, request)
            self.crawler.stats.inc_value("robotstxt/forbidden")
            if answer.outcome == "unreachable":
                self.crawler.stats.inc_value("robotstxt/unreachable")
            raise IgnoreRequest("Forbidden by robots.txt")
        if seconds := self._slots.seconds_to_wait(request.url):
            await self._slots.hold(asyncio.sleep(seconds))
            return request.replace(dont_filter=True)
        self._slots.admit(request, answer.delay)
        return None

    def _replay(self, request: scrapy.Request) -> Response | None:
        """Return the page if Scrapy's HTTP cache has it, since the site is then asked nothing."""
        cache = self.crawler.get_downloader_middleware(HttpCacheMiddleware)
        if not cache or request.meta.get("dont_cache"):
            return None
        if not cache.policy.should_cache_request(request):
            return None
        response: Response | None = cache.storage.retrieve_response(self.crawler.spider, request)
        if response is None or not cache.policy.is_cached_response_fresh(response, request):
            return None
        self.crawler.stats.inc_value("httpcache/hit")
        response.flags.append("cached")
        return response

    async def _await_robots(self, request: scrapy.Request) -> Answer | None:
        """Return `None` after a long wait. The scheduler then shares out the turns again."""
        site = robots_url(request.url)
        is_first = site not in self._refreshes
        if is_first:
            self._refreshes[site] = asyncio.ensure_future(self._check("*", request))
            self._refreshes[site].add_done_callback(lambda _: self._refreshes.pop(site))
        refresh = self._refreshes[site]
        # The first keeps its place while its request is under way, which bounds how many are.
        while not refresh.done() and site not in self._failing:
            await asyncio.wait([refresh], timeout=_PATIENCE)
            if not is_first:
                break
        if is_long := not refresh.done():
            await self._slots.hold(asyncio.shield(refresh))
        if refresh.done() and (error := refresh.exception()):
            raise error
        return None if is_long else await self._check("*", request)

    async def _check(self, agent: Any, request: scrapy.Request) -> Answer:
        give_up_at = None

        async def send(robots_request: Request) -> _http.Response:
            nonlocal give_up_at
            hold_time = self.crawler.settings.getfloat("ROBOTGATE_HOLD_TIME", 120)
            give_up_at = give_up_at or time.monotonic() + hold_time
            return await self._persist(robots_request, request, give_up_at)

        try:
            answer = await self.cache.check_async(agent, request.url, send)
        finally:
            self._failing.discard(robots_url(request.url))
        if give_up_at and answer.outcome == "unreachable":
            message = "%s is unreachable, so requests to its site are dropped for %d s: %s"
            logger.warning(message, robots_url(answer.url), answer.expires_in, answer.cause)
        return answer

    async def _persist(
        self, request: Request, page: scrapy.Request, give_up_at: float
    ) -> _http.Response:
        """Try again while the site is down, so that the cache hears only of a lasting outage."""
        pause = 0.125
        while True:
            left = give_up_at - time.monotonic()
            wait = pause = min(2 * pause, 30, left)
            is_last = left <= 0 or self._slots.is_closing()
            with suppress(*(() if is_last else (Exception,))):
                response = await self._download(request, page)
                if any(it[0].lower() == b"retry-after" for it in response.headers):
                    wait = max(wait, self._slots.report(request.url, response))
                is_up = response.status < 500 and response.status != 429
                if is_up or is_last or wait > left:
                    return response
            self._failing.add(robots_url(page.url))
            await asyncio.sleep(wait)

    async def _download(self, request: Request, page: scrapy.Request) -> _http.Response:
        headers = {"User-Agent": self._user_agent(page), **request.headers}
        if "proxy" in page.meta and "Proxy-Authorization" in page.headers:
            headers["Proxy-Authorization"] = page.headers["Proxy-Authorization"] or b""
        meta = {key: page.meta[key] for key in _ROUTE_META if key in page.meta} | _ROBOTS_META
        meta["download_timeout"] = min(self.crawler.settings.getfloat("DOWNLOAD_TIMEOUT"), 30)
        sent = scrapy.Request(request.url, NO_CALLBACK, headers=headers, meta=meta)
        self._slots.choose(sent)
        download = self._downloads[sent] = _Download(request.body_limit)
        stats = self.crawler.stats
        stats.inc_value("robotstxt/request_count")
        response = await self.crawler.engine.download_async(sent)
        stats.inc_value("robotstxt/response_count")
        stats.inc_value(f"robotstxt/response_status_count/{response.status}")
        # Another middleware may have answered in the site's place.
        return download.response or replace(_http.head(response), body=response.body)

    def _user_agent(self, request: scrapy.Request) -> str | bytes:
        """Return the header that Scrapy's later middlewares will leave on the request."""
        settings = self.crawler.settings
        default = Headers(settings.getdict("DEFAULT_REQUEST_HEADERS")).get("User-Agent")
        last = getattr(self.crawler.spider, "user_agent", settings["USER_AGENT"])
        return request.headers.get("User-Agent") or default or last or ""

    def _count_bytes(self, data: bytes, request: scrapy.Request) -> None:
        if download := self._downloads.get(request):
            download.room -= len(data)
            if download.room <= 0:
                raise StopDownload(fail=False)

    def _keep_response(self, response: Response, request: scrapy.Request) -> None:
        if download := self._downloads.get(request):
            download.response = replace(_http.head(response), body=response.body)
            # Scrapy would inflate all of it, and the cache inflates only what counts.
            response.headers.pop("Content-Encoding", None)


class RobotParser(robotstxt.RobotParser):
    """One site's robots.txt, as Scrapy's own middleware asks for it."""

    def __init__(self, robotstxt_body: bytes) -> None:
        self._parser = Protego.parse(robotstxt_body)

    @classmethod
    def from_crawler(cls, crawler: Crawler, robotstxt_body: bytes) -> Self:
        """Read a downloaded file."""
        return cls(robotstxt_body)

    def allowed(self, url: str | bytes, user_agent: str | bytes) -> bool:
        """Say whether the crawler with this `User-Agent` header may fetch `url`."""
        return self._parser.can_fetch(url, user_agent)

    def crawl_delay(self, user_agent: str | bytes) -> float | None:
        """Return the seconds that the crawler should wait between requests."""
        return self._parser.crawl_delay(user_agent)
