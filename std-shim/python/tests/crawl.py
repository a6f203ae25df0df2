"""Archives and URLs for the tests of filtering."""

import robotgate

TWELVE = [
    *("GPTBot", "CCBot", "ClaudeBot", "Google-Extended", "Applebot-Extended", "Bytespider"),
    *("Meta-ExternalAgent", "Amazonbot", "AI2Bot", "PerplexityBot", "cohere-ai", "Diffbot"),
]


def response(url, head, body="", *, day=1, kind="response", field="X-Note: none"):
    block = f"HTTP/1.1 {head}\r\n\r\n".encode() + (body.encode() if isinstance(body, str) else body)
    header = (
        f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\n{field}\r\n"
        f"WARC-Date: 2025-06-{day:02}T12:00:00Z\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return header.encode() + block + b"\r\n\r\n"


def real_urls(archives):
    """A few URLs of every site in the archives."""
    captured = (it.url for archive in archives for it in robotgate.responses(archive))
    origins = sorted({robotgate.robots_url(url).removesuffix("/robots.txt") for url in captured})
    return [origin + path for path in ("/", "/search?q=a", "/wp-admin/") for origin in origins]
