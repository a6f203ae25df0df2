"""A drop-in for `urllib.robotparser`: `from robotgate.robotparser import RobotFileParser`."""

from __future__ import annotations

import socket
import urllib.error
import urllib.request
import urllib.robotparser
from collections.abc import Iterable
from typing import TYPE_CHECKING
from urllib.robotparser import RequestRate

from robotgate._native import Robots, Rules

if TYPE_CHECKING:
    from robotgate._native import _Url

__all__ = ["RequestRate", "RobotFileParser"]

# For how many `User-Agent` headers a parser keeps the rules.
_CACHE_SIZE = 64


class RobotFileParser(urllib.robotparser.RobotFileParser):
    """One site's robots.txt. Until it has been read, everything is disallowed.

    `useragent` is a crawler's name or its whole `User-Agent` header.
    """

    url: str

    def __init__(self, url: str = "") -> None:
        # The base class's `entries` are left out, since they would always be empty.
        self.last_checked = 0
        self.set_url(url)
        self._keep(None)

    def read(self) -> None:
        """Fetch the file with `urlopen`, which raises if the site cannot be reached."""
        try:
            response = urllib.request.urlopen(self.url, timeout=socket.getdefaulttimeout() or 30)
        except urllib.error.HTTPError as error:
            response = error
        with response:
            # A file: or ftp: URL has no status.
            if response.status is None:
                self.parse(response.read())
                return
            # urllib has given up on a redirect. And a 401 or 403 is often meant only for urllib's
            # own `User-Agent`, so it is no sign that the site lacks a file.
            is_refused = 300 <= response.status < 400 or response.status in (401, 403)
            outcome, robots = ("unreachable", None) if is_refused else Robots._of_response(response)
        self._keep(robots)
        self.allow_all = outcome == "unavailable"
        self.disallow_all = outcome == "unreachable"

    def parse(self, lines: Iterable[str] | str | bytes) -> None:
        """Read the lines of a file, or its whole text, in place of any earlier one."""
        if not isinstance(lines, str | bytes):
            lines = "\n".join(line.rstrip("\r\n") for line in lines)
        self._keep(Robots(lines))

    def can_fetch(self, useragent: str, url: _Url) -> bool:
        """Say whether the crawler may fetch a whole URL or a path."""
        if self.disallow_all or self.allow_all:
            return not self.disallow_all
        rules = self._rules(useragent)
        # To the original, what follows `//` is a host.
        url = f"http:{url}" if isinstance(url, str) and url.startswith("//") else url
        return rules is not None and rules.is_allowed(url)

    def crawl_delay(self, useragent: str) -> float | None:  # type: ignore[override]
        """Return the seconds to wait between requests, as an `int` if they are whole."""
        rules = self._rules(useragent)
        delay = rules.crawl_delay if rules else None
        return int(delay) if delay is not None and delay.is_integer() else delay

    def request_rate(self, useragent: str) -> RequestRate | None:
        """Return the crawler's slowest request rate."""
        rules = self._rules(useragent)
        rate = rules.request_rate if rules else None
        return RequestRate(rate.requests, rate.seconds) if rate else None

    def site_maps(self) -> list[str] | None:
        """Return the sitemap URLs, if there are any."""
        return (self._robots.sitemaps or None) if self._robots else None

    def __str__(self) -> str:
        records = self._robots.records if self._robots else []
        return "\n".join(f"{record.field.capitalize()}: {record.value}" for record in records)

    def _keep(self, robots: Robots | None) -> None:
        self._robots = robots
        self._by_header: dict[str, Rules] = {}
        self.allow_all = self.disallow_all = False
        if robots is not None:
            self.modified()

    def _rules(self, header: str) -> Rules | None:
        robots, by_header = self._robots, self._by_header
        if (rules := by_header.get(header)) is None and robots is not None:
            if len(by_header) >= _CACHE_SIZE:
                by_header.clear()
            rules = by_header[header] = robots.for_agent(robots._agent_of(header))
        return rules
