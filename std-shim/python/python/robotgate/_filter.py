"""Judges the URLs of any site, for several crawlers, by a store or by archives."""

from __future__ import annotations

import warnings
from dataclasses import asdict
from itertools import islice
from typing import TYPE_CHECKING, Any, cast

from robotgate._native import Agent, Judge
from robotgate._store import arrow, sort_sources
from robotgate._types import Settings, Sources

if TYPE_CHECKING:
    from collections.abc import Iterable
    from os import PathLike

    import pyarrow as pa

    from robotgate._native import _Date, _Dialect, _OnError, _Sources, _Url
    from robotgate._types import Decision

# The store is read once for this many URLs.
_BATCH_ROWS = 65_536

_PICKLE_FORMAT = 2


def settings(
    agent: str | Agent | Iterable[str | Agent] = (),
    *,
    purpose: str | Iterable[str] = (),
    signal: str | Iterable[str] = (),
    **others: Any,
) -> Settings:
    """Return the settings for the keywords of a `Filter`."""
    return Settings(
        agents=[agent] if isinstance(agent, str | Agent) else list(agent),
        purposes=[purpose] if isinstance(purpose, str) else list(purpose),
        signals=[signal] if isinstance(signal, str) else list(signal),
        **others,
    )


class Filter:
    """Passes a URL only if every agent may fetch it, as `robotgate filter` does.

    `sources` is one store or compiled filter, or whatever `robotgate.store` takes. A damaged
    record raises `ArchiveError`, unless `on_error` is given to take it. Threads can share a filter.
    Its pickle holds the store's path, or all that it read from other sources.
    """

    __module__ = "robotgate"

    _date_field: str | None = None

    def __init__(
        self,
        sources: _Sources,
        agent: str | Agent | Iterable[str | Agent] = (),
        *,
        purpose: str | Iterable[str] = (),
        signal: str | Iterable[str] = (),
        as_of: _Date | None = None,
        allow_unknown: bool = False,
        allow_twins: bool = False,
        allow_unreachable: bool = False,
        dialect: _Dialect = "lenient",
        size_limit: int | None = None,
        on_error: _OnError | None = None,
    ) -> None:
        self._settings = settings(
            agent,
            purpose=purpose,
            signal=signal,
            as_of=as_of,
            allow_unknown=allow_unknown,
            allow_twins=allow_twins,
            allow_unreachable=allow_unreachable,
            dialect=dialect,
            size_limit=size_limit,
        )
        self._judge = Judge.of_sources(self._settings, sort_sources(sources, on_error))
        if self._judge.count_origins() == 0:
            message = "the sources hold no site's robots.txt, so every origin is unknown"
            warnings.warn(message, stacklevel=2)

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

    def check(self, url: _Url, date: _Date | None = None) -> Decision:
        """Say whether `url` passes, and why. With a `date`, the file in effect then counts too."""
        dates = None if date is None else [date]
        self._note_dates(None if date is None else "date")
        return cast("Decision", self._judge.check([url], dates, only_rejects=False)[0])

    def check_all(self, urls: Iterable[object], dates: Iterable[object] | None = None) -> pa.Table:
        """Judge a column from pyarrow, Polars or pandas, without holding the GIL. It needs pyarrow.

        The table has a row for each URL, and a column for each field of a `Decision`.
        """
        self._note_dates(None if dates is None else "dates")
        return arrow().check_all(self._judge, urls, dates)

    def split(
        self, table: object, column: str = "url", *, date_column: str | None = None
    ) -> tuple[pa.Table, pa.Table]:
        """Return the rows of an Arrow table that pass, and the rejects with a struct `decision`."""
        self._note_dates(date_column)
        kept, rejects = arrow().split(self._judge, table, column, date_column)
        return kept, rejects

    def report(self) -> dict[str, Any]:
        """Return the policy, and the counts of what this object judged. A copy starts at 0."""
        return self._judge.report(self._date_field)

    def compile(self, path: str | PathLike[str]) -> None:
        """Write a small file that a `Filter` takes in place of the store, and is far faster on."""
        self._judge.compile(path)

    def _note_dates(self, field: str | None) -> None:
        self._date_field = field or self._date_field

    def __getstate__(self) -> dict[str, Any]:
        saved = self._judge.saved()
        store = saved if isinstance(saved, bytes) else str(saved)
        return {"format": _PICKLE_FORMAT, "store": store, "settings": asdict(self._settings)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["format"] > _PICKLE_FORMAT:
            raise ValueError(f"the filter has format {state['format']}: it needs a newer robotgate")
        given = state["settings"] if state["format"] > 1 else _from_format_1(state["settings"])
        self._settings = Settings(**given)
        if isinstance(state["store"], bytes):
            self._judge = Judge.of_image(self._settings, state["store"])
        else:
            self._judge = Judge.of_sources(self._settings, Sources([state["store"]], []))


def _from_format_1(given: dict[str, Any]) -> dict[str, Any]:
    """Keep the meaning of agents and signals that are now refused as slips."""

    def usable(agent: str | Agent) -> str | Agent:
        if isinstance(agent, str):
            try:
                Agent(agent)
            except ValueError:
                return Agent(agent, exact=True)
        return agent

    agents, signals = map(usable, given["agents"]), (f"{key}=no" for key in given["signals"])
    return given | {"agents": list(agents), "signals": list(signals)}
