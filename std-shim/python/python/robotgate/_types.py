"""The plain values that the native module returns.

Only those that Protego has are tuples. The rest can gain a field without breaking any unpacking.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import time
from typing import Any, Literal, NamedTuple, TypedDict


class RequestRate(NamedTuple):
    """At most `requests` in `seconds`, between two times of day in UTC if the file gives them."""

    requests: int
    seconds: int
    start_time: time | None
    end_time: time | None


class VisitTime(NamedTuple):
    """The times of day, in UTC, between which to crawl. The span may wrap past midnight."""

    start_time: time
    end_time: time


@dataclass(frozen=True)
class Record:
    """One `field: value` line of a file."""

    line: int
    field: str
    value: str


def _freeze(value: object, *lists: str) -> None:
    for name in lists:
        object.__setattr__(value, name, tuple(getattr(value, name)))


def _span(span: dict[str, int]) -> tuple[int, int]:
    return span["start"], span["end"]


@dataclass(frozen=True)
class Fix:
    """An edit: put `replacement` in place of the bytes in `span`.

    It is `safe` if it is proved to change no verdict, delay, signal or sitemap.
    """

    description: str
    span: tuple[int, int]
    replacement: bytes
    safe: bool


@dataclass(frozen=True)
class Finding:
    """A mistake in a file. Spans are offsets into its bytes, as UTF-8 if it was text or UTF-16.

    On the last finding listed under a name, `omitted` is how many more there are.
    """

    name: str
    level: Literal["note", "warning", "error"]
    line: int
    span: tuple[int, int]
    message: str
    explanation: str
    related_span: tuple[int, int] | None
    fix: Fix | None
    omitted: int

    @classmethod
    def _from_json(cls, fields: dict[str, Any]) -> "Finding":
        fields["span"] = _span(fields["span"])
        if related := fields["related_span"]:
            fields["related_span"] = _span(related)
        if fix := fields["fix"]:
            fix.update(span=_span(fix["span"]), replacement=fix["replacement"].encode())
            fields["fix"] = Fix(**fix)
        return cls(**fields)


@dataclass(frozen=True)
class Change:
    """One difference in effect between two files, as in `robotgate diff --json`."""

    agents: tuple[str, ...]
    change: str
    url: str | None
    old_line: int | None
    new_line: int | None
    old_value: str | None
    new_value: str | None

    @classmethod
    def _from_json(cls, fields: dict[str, Any], seen: dict[object, object]) -> "Change":
        # Changes for the same agents share one tuple, since a file may name thousands.
        agents = tuple(fields["agents"])
        fields["agents"] = seen.setdefault(agents, agents)
        return cls(**fields)


@dataclass(frozen=True)
class Tags:
    """What a crawler may do with a page. `unavailable_after` is in seconds since 1970."""

    may_index: bool
    may_follow: bool
    flags: frozenset[str]
    max_snippet: int | None
    max_video_preview: int | None
    max_image_preview: Literal["none", "standard", "large"] | None
    unavailable_after: int | None


@dataclass(frozen=True)
class Link:
    """The target of an `<a>` or `<area>` as written, which may be relative."""

    href: str
    may_follow: bool
    ugc: bool
    sponsored: bool


@dataclass(frozen=True)
class Crawler:
    """A known crawler: a line of `robotgate crawlers --json`. Its `name` serves as an agent."""

    name: str
    operator: str
    purpose: str
    purposes: tuple[str, ...]
    fallbacks: tuple[str, ...]
    follows_star: bool
    dialect: str
    page: str
    confirmed: bool

    def __post_init__(self) -> None:
        _freeze(self, "purposes", "fallbacks")


@dataclass(frozen=True)
class Response:
    """An HTTP response from an archive, with the first 2 MiB of its body decoded."""

    url: str
    date: str | None
    status: int
    location: str | None
    body: bytes = field(repr=False)
    truncated: bool


@dataclass(frozen=True)
class Decision:
    """Whether a URL passes a `Filter`, and why. It is true if the URL passes."""

    allowed: bool
    reason: str
    agent: str | None
    rule: str | None
    line: int | None
    status: int | None
    captured: str | None
    truncated: bool
    agents: tuple[str, ...]
    group: Literal["named", "star"] | None
    robots_url: str | None
    hash: str | None

    def __post_init__(self) -> None:
        _freeze(self, "agents")

    def __bool__(self) -> bool:
        return self.allowed


@dataclass(frozen=True)
class Settings:
    """Everything about a filter but its store."""

    agents: Sequence[object]
    signals: Sequence[str]
    purposes: Sequence[str] = ()
    as_of: object = None
    allow_unknown: bool = False
    allow_twins: bool = False
    allow_unreachable: bool = False
    dialect: str = "lenient"
    size_limit: int | None = None


@dataclass(frozen=True)
class Sources:
    """Files for the native module to read, and tables that come to it as named lists of rows."""

    files: list[object]
    tables: list[tuple[str, Iterable[list[dict[str, Any]]]]]
    on_error: object = None


class _SiteColumns(TypedDict, total=False):
    origin: str
    captured: str | None
    names: list[str]


class Row(_SiteColumns):
    """What a response, or a site of a store, means for one agent: a line of `robotgate scan`."""

    source: str
    url: str | None
    status: int | None
    agent: str
    access: Literal["rules", "allow_all", "disallow_all", "redirect", "unknown"]
    named: bool
    allowed: bool | None
    rules: int
    crawl_delay: float | None
    sitemaps: list[str]
    signals: list[str]
    truncated: bool
    reach: Literal["all", "some", "none", "undecided"] | None


class Share(TypedDict):
    """How the sites treat one agent: a line of `robotgate scan --summary`."""

    agent: str
    sites: int
    blocked: int
    share: float | None
    named: int
    unreachable: int
    unresolved: int
    reach_all: int
    reach_some: int
    reach_none: int
