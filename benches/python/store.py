"""Builds stores of a made-up crawl, and times and weighs the commands that use them."""

import argparse
import csv
import gzip
import json
import random
import re
import sqlite3
import time
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from urllib.parse import urlsplit

from protego import Protego
from timing import Command, Cost, run
from warcio.archiveiterator import ArchiveIterator

# The crawlers of Apertus's filter.
TWELVE = [
    *("AI2Bot", "Applebot-Extended", "Bytespider", "CCBot", "ClaudeBot", "Diffbot", "FacebookBot"),
    *(
        "cohere-training-data-crawler",
        "Meta-ExternalAgent",
        "Google-Extended",
        "GPTBot",
        "PanguBot",
    ),
]
URLS = 1_000_000
PROTEGO_URLS = 20_000
URLS_PER_SITE = 100
RUNS = 3


class Crawl:
    """Origins with the statuses and files of a real archive, and the real paths of the corpus.

    So that files are shared about as often as in the archive, 40% of those that disallow a path get
    a rule of their own, and 70% of the others a sitemap of their own.
    """

    def __init__(self, corpus: Path) -> None:
        with gzip.open(corpus / "verdicts.tsv.gz", "rt", errors="replace", newline="\n") as table:
            rows = csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)
            urls = (row["url"].split("/", 3) for row in rows if row["origin"] == "real")
            self.paths = [parts[3] for parts in urls if len(parts) > 3 and parts[3].isprintable()]
        self.paths = [path for path in self.paths if "\\" not in path]
        self.responses: list[tuple[int, bytes, re.Match[bytes] | None]] = []
        with max((corpus / "warc").iterdir(), key=lambda it: it.stat().st_size).open("rb") as file:
            for record in ArchiveIterator(file):
                if record.rec_type == "response":
                    status = int(record.http_headers.get_statuscode())
                    body = record.content_stream().read() if status < 300 else b""
                    self.responses.append((status, body, re.search(rb"(?im)^disallow: */\S", body)))

    def records(self, size: int) -> Iterator[bytes]:
        """A WARC record for each origin. A redirect leads to the next origin."""
        chance = random.Random(0).random
        for n in range(size):
            status, body, rule = self.responses[n % len(self.responses)]
            digest = n % len(self.responses)
            if rule and chance() < 0.4:
                body = b"%bDisallow: /own-%d\n%b" % (body[: rule.start()], n, body[rule.start() :])
                digest = -n
            elif body and chance() < 0.7:
                body, digest = b"%b\nSitemap: %b/sitemap.xml\n" % (body, origin(n)), -n
            target = origin((n + 1) % size)
            head = b"HTTP/1.1 %d\r\nLocation: %b/robots.txt\r\n\r\n" % (status, target)
            # A store keeps the identifier and the digest. One of no known kind is not checked.
            yield (
                b"WARC/1.0\r\nWARC-Type: response\r\nWARC-Date: 2025-12-04T21:22:35Z\r\n"
                b"WARC-Record-ID: <urn:%d>\r\nWARC-Payload-Digest: number:%d\r\n"
                b"WARC-Target-URI: %b/robots.txt\r\nContent-Length: %d\r\n\r\n%b%b\r\n\r\n"
            ) % (n, digest, origin(n), len(head) + len(body), head, body)

    def urls(self, origins: Iterable[int]) -> list[str]:
        choose = random.Random(1).choice
        return [f"{origin(n).decode()}/{choose(self.paths)}" for n in origins]


def origin(n: int) -> bytes:
    """The names are in no order, as in a real crawl."""
    return b"https://www.site-%08x.example" % (n * 2654435761 % 2**32)


def with_protego(store: Path, urls: list[str]) -> list[str]:
    """What a user might write. It stops at the first crawler that is refused."""
    database = sqlite3.connect(store)

    @lru_cache(20_000)
    def parse(body: int) -> Protego:
        [text] = database.execute("SELECT bytes FROM bodies WHERE id = ?", [body]).fetchone()
        return Protego.parse(text.decode("utf-8-sig", errors="ignore"))

    @lru_cache(100_000)
    def site(address: str) -> Protego | bool:
        query = "SELECT access, body, target FROM captures WHERE address = ? ORDER BY date DESC"
        for _ in range(6):
            access, body, address = database.execute(query, [address]).fetchone() or [None] * 3
            if access != "redirect":
                return parse(body) if access == "rules" else access == "allow_all"
        return True

    def passes(url: str) -> bool:
        it = site("{}://{}".format(*urlsplit(url)))
        return it if isinstance(it, bool) else all(it.can_fetch(url, agent) for agent in TWELVE)

    return list(filter(passes, urls))


def write_inputs(crawl: Crawl, size: int, folder: Path) -> dict[str, Path]:
    sample = random.Random(2).choices
    urls = crawl.urls(sample(range(size), k=URLS))
    sites = sample(range(size), k=URLS // URLS_PER_SITE)
    lines = {
        "random": urls,
        "grouped": crawl.urls(n for n in sites for _ in range(URLS_PER_SITE)),
        "rows": [json.dumps({"url": it, "text": "word " * ((280 - len(it)) // 5)}) for it in urls],
        "single": urls[:1],
    }
    paths = {name: folder / f"{size}-{name}" for name in lines}
    for name, path in paths.items():
        path.write_text("\n".join(lines[name]) + "\n")
    archive = folder / f"{size}.warc"
    if not archive.exists():
        with archive.with_suffix(".part").open("wb") as file:
            file.writelines(crawl.records(size))
        archive.with_suffix(".part").rename(archive)
    return paths | {"archive": archive}


def build(command: Path, archive: Path, store: Path) -> Cost:
    for leftover in store.parent.glob(f"{store.name}*"):
        leftover.unlink()
    return run([command, "store", store, archive], cores=1)


def bench(command: Path, before: Path | None, crawl: Crawl, size: int, folder: Path) -> None:
    inputs = write_inputs(crawl, size, folder)
    store, compiled, small = folder / f"{size}.db", folder / f"{size}.filter", folder / "robots.txt"
    small.write_text("User-agent: *\nDisallow: /wp-admin/\nDisallow: /*?s=\nAllow: /wp-admin/a\n")
    purpose = "--purpose=ai_training"
    costs = {"store": build(command, inputs["archive"], store)}
    costs["compile"] = run([command, "compile", store, purpose, "-o", compiled], cores=1)
    report: Command = ["--report", folder / "report"]
    work: dict[str, tuple[Command, int, str]] = {
        "compiled, the first answer": ([command, "filter", compiled], 1, "single"),
        "compiled": ([command, "filter", compiled], 1, "random"),
        "compiled, two cores": ([command, "filter", compiled], 2, "random"),
        "compiled, JSON Lines": ([command, "filter", compiled], 1, "rows"),
        "compiled, grouped": ([command, "filter", compiled], 1, "grouped"),
        "compiled, with a report": ([command, "filter", compiled, *report], 1, "random"),
        "filter": ([command, "filter", store, purpose], 1, "random"),
        "filter, grouped": ([command, "filter", store, purpose], 1, "grouped"),
        "filter, with a report": ([command, "filter", store, purpose, *report], 1, "random"),
        "check": ([command, "check", small, "A"], 1, "random"),
    }
    if before:
        costs["store, before"] = build(before, inputs["archive"], old := folder / f"old-{size}.db")
        work["filter, before"] = ([before, "filter", old, purpose], 1, "random")
        work["filter, grouped, before"] = ([before, "filter", old, purpose], 1, "grouped")
        work["check, before"] = ([before, "check", small, "A"], 1, "random")
    rounds = [
        {
            name: run(line, cores=cores, source=inputs[it])
            for name, (line, cores, it) in work.items()
        }
        for _ in range(RUNS)
    ]
    costs |= {name: min(it[name] for it in rounds) for name in work}

    urls = inputs["random"].read_text().split("\n")[:PROTEGO_URLS]
    start = time.process_time()
    with_protego(store, urls)
    seconds = (time.process_time() - start) * URLS / PROTEGO_URLS
    costs["a script with Protego"] = Cost(seconds, seconds)

    sizes = ", ".join(f"{it.stat().st_size / size:,.0f} in {it.name}" for it in (store, compiled))
    print(f"{size:,} origins and {URLS:,} URLs. Bytes an origin: {sizes}")
    for name, cost in costs.items():
        print(f"  {name:<34}{cost}")
    for slower, faster in [
        ("filter", "compiled"),
        ("a script with Protego", "compiled"),
        ("compiled, JSON Lines", "compiled"),
        ("compiled", "compiled, two cores"),
        ("store", "compile"),
        *((f"{name}, before", name) for name in ("store", "filter", "filter, grouped", "check")),
        ("filter, before", "compiled"),
    ]:
        if slower in costs:
            ratio = costs[slower].seconds / costs[faster].seconds
            print(f"  {slower} / {faster}: {ratio:.2f}x the time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=Path, help="the robotgate command")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("folder", type=Path, help="where the crawls are kept for later runs")
    parser.add_argument("--origins", type=int, nargs="+", default=[1_000_000, 10_000_000])
    parser.add_argument("--before", type=Path, help="another build of the command, to compare with")
    args = parser.parse_args()
    crawl = Crawl(args.corpus)
    args.folder.mkdir(parents=True, exist_ok=True)
    for size in args.origins:
        bench(args.command, args.before, crawl, size, args.folder)


if __name__ == "__main__":
    main()
