"""A fast, small robots.txt engine (RFC 9309) that says why a URL is allowed or not.

>>> import robotgate
>>> rules = robotgate.Rules("User-agent: *\\nDisallow: /private", "ExampleBot")
>>> rules.is_allowed("https://example.com/private/a")
False
>>> rules.check("/private/a")
Verdict(allowed=False, reason='rule', line=2, rule='/private')
"""

from robotgate._filter import Filter
from robotgate._native import (
    Agent,
    ArchiveError,
    Page,
    Protego,
    Robots,
    Rules,
    Verdict,
    __version__,
    add_reports,
    check,
    crawlers,
    responses,
    robots_url,
    scan,
    summary,
)
from robotgate._store import store
from robotgate._types import (
    Change,
    Crawler,
    Decision,
    Finding,
    Fix,
    Link,
    Record,
    RequestRate,
    Response,
    Row,
    Share,
    Tags,
    VisitTime,
)

__all__ = [
    "Agent",
    "ArchiveError",
    "Change",
    "Crawler",
    "Decision",
    "Filter",
    "Finding",
    "Fix",
    "Link",
    "Page",
    "Protego",
    "Record",
    "RequestRate",
    "Response",
    "Robots",
    "Row",
    "Rules",
    "Share",
    "Tags",
    "Verdict",
    "VisitTime",
    "__version__",
    "add_reports",
    "check",
    "crawlers",
    "responses",
    "robots_url",
    "scan",
    "store",
    "summary",
]
