"""Archives and URLs for the tests of filtering."""

import json
from pathlib import Path

import robotgate

TWELVE = [
    *("GPTBot", "CCBot", "ClaudeBot", "Google-Extended", "Applebot-Extended", "Bytespider"),
    *("Meta-ExternalAgent", "Amazonbot", "AI2Bot", "PerplexityBot", "cohere-ai", "Diffbot"),
]


def response(url, head, body="", *, day=1, date=None, kind="response", field="X-Note: none"):
    block = f"HTTP/1.1 {head}\r\n\r\n".encode() + (body.encode() if isinstance(body, str) else body)
    date = date or f"2025-06-{day:02}T12:00:00Z"
    header = (
        f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\n{field}\r\n"
        f"WARC-Date: {date}\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return header.encode() + block + b"\r\n\r\n"


def real_urls(archives):
    """A few URLs of every site in the archives."""
    captured = (it.url for archive in archives for it in robotgate.responses(archive))
    origins = sorted({robotgate.robots_url(url).removesuffix("/robots.txt") for url in captured})
    return [origin + path for path in ("/", "/search?q=a", "/wp-admin/") for origin in origins]


SITES = json.loads((Path(__file__).parents[2] / "tests/warc/sites.json").read_text())


def opt_outs():
    """The table of sites, as an archive."""
    records = (
        response(
            it["url"],
            f"{it['status']} X\r\nLocation: {it.get('location', '')}",
            it["body"],
            date=it["date"],
            field="WARC-Truncated: time" if it.get("cut") else "X-Note: none",
        )
        for site in SITES
        for it in site["captures"]
    )
    return b"".join(records)
