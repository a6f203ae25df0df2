"""Judges the URLs of any site, for several crawlers, by a store or by archives."""

from __future__ import annotations

import re
import warnings
from dataclasses import asdict
from itertools import islice
from typing import TYPE_CHECKING, Any

from robotgate._native import Agent, Judge, crawlers
from robotgate._types import Settings

if TYPE_CHECKING:
    from collections.abc import Iterable

    import pyarrow as pa

    from robotgate._native import _Dialect, _OnError, _Source, _Url
    from robotgate._types import Decision

# The store is read once for this many URLs.
_BATCH_ROWS = 65_536

_PICKLE_FORMAT = 1
_USUAL_SIGNALS = ("ai-train", "ai-input", "search", "train-ai", "train-genai", "bots")


def choose_agents(
    agent: str | Agent | Iterable[str | Agent], purpose: str | Iterable[str]
) -> list[str | Agent]:
    """Return the given agents, and then every known crawler with one of the purposes."""
    agents: list[str | Agent] = [agent] if isinstance(agent, str | Agent) else list(agent)
    known = {crawler.name.lower() for crawler in crawlers()}
    known_purposes = {crawler.purpose for crawler in crawlers()}
    for names in (given for given in agents if isinstance(given, str)):
        if sum(name in known for name in re.split("[,; ]", names.lower())) > 1:
            warnings.warn(
                f"{names!r} is read as one crawler, and a comma list as its fallback order: "
                "to heed several crawlers, pass a list",
                stacklevel=3,
            )
        elif names in known_purposes:
            warnings.warn(f"{names!r} is taken for a crawler's name: use purpose=", stacklevel=3)
    purposes = {purpose} if isinstance(purpose, str) else set(purpose)
    if unknown := purposes - known_purposes:
        choices = ", ".join(sorted(known_purposes))
        raise ValueError(f"no crawler has the purpose {unknown.pop()!r}: choose from {choices}")
    agents += [crawler.name for crawler in crawlers() if crawler.purpose in purposes]
    if not agents:
        raise ValueError("a filter needs at least one agent or purpose")
    return agents


def choose_signals(signal: str | Iterable[str]) -> list[str]:
    """Return the uses to ask about, and warn of one that may be misspelt."""
    keys = [signal] if isinstance(signal, str) else list(signal)
    for key in keys:
        if key.lower() not in _USUAL_SIGNALS:
            usual = ", ".join(_USUAL_SIGNALS)
            warnings.warn(f"sites seldom signal {key!r}; the usual uses are {usual}", stacklevel=3)
    return keys


class Filter:
    """Passes a URL only if every agent may fetch it, as `robotgate filter` does.

    `sources` is one store, or WARC archives. A damaged record raises `ArchiveError`, unless
    `on_error` is given to take it. Threads can share a filter. Its pickle holds the store's path,
    or all that it read from archives.
    """

    __module__ = "robotgate"

    def __init__(
        self,
        sources: _Source | Iterable[_Source],
        agent: str | Agent | Iterable[str | Agent] = (),
        *,
        purpose: str | Iterable[str] = (),
        signal: str | Iterable[str] = (),
        allow_unknown: bool = False,
        allow_unreachable: bool = False,
        dialect: _Dialect = "lenient",
        size_limit: int | None = None,
        on_error: _OnError | None = None,
    ) -> None:
        agents, signals = choose_agents(agent, purpose), choose_signals(signal)
        self._settings = Settings(
            agents, signals, allow_unknown, allow_unreachable, dialect, size_limit
        )
        self._judge = Judge.of_sources(self._settings, sources, on_error)

    def is_allowed(self, url: _Url) -> bool | None:
        """Say whether `url` passes, or return `None` if it is held back as its origin is unknown.

        A URL with no scheme or host does not pass.
        """
        return self._judge.are_allowed([url])[0]

    def are_allowed(self, urls: Iterable[_Url | None]) -> list[bool | None]:
        """Answer `is_allowed` for many URLs, without holding the GIL. A null does not pass."""
        if isinstance(urls, str | bytes) or hasattr(urls, "geturl"):
            raise TypeError("expected an iterable of URLs, not one URL")
        values = iter(urls.to_pylist() if hasattr(urls, "to_pylist") else urls)
        answers = []
        while batch := list(islice(values, _BATCH_ROWS)):
            answers += self._judge.are_allowed(batch)
        return answers

    def check(self, url: _Url) -> Decision:
        """Say whether `url` passes, and why."""
        return self._judge.check(url)

    def check_all(self, urls: Iterable[object]) -> pa.Table:
        """Judge a column from pyarrow, Polars or pandas, without holding the GIL. It needs pyarrow.

        The table has a row for each URL, and a column for each field of a `Decision`.
        """
        try:
            from robotgate._arrow import check_all
        except ImportError as error:
            raise ImportError("check_all needs pyarrow: install robotgate[arrow]") from error
        return check_all(self._judge, urls)

    def __getstate__(self) -> dict[str, Any]:
        saved = self._judge.saved()
        store = saved if isinstance(saved, bytes) else str(saved)
        return {"format": _PICKLE_FORMAT, "store": store, "settings": asdict(self._settings)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["format"] != _PICKLE_FORMAT:
            raise ValueError(f"the filter has format {state['format']}: it needs a newer robotgate")
        self._settings = Settings(**state["settings"])
        if isinstance(state["store"], bytes):
            self._judge = Judge.of_image(self._settings, state["store"])
        else:
            self._judge = Judge.of_sources(self._settings, state["store"], None)
