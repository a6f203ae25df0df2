"""Builds stores of a made-up crawl, and times and weighs `robotgate filter` on them."""

import argparse
import csv
import gzip
import json
import random
import sqlite3
import tarfile
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from urllib.parse import urlsplit

from protego import Protego
from timing import Command, Cost, run
from warcio.archiveiterator import ArchiveIterator

TWELVE = [
    *("GPTBot", "CCBot", "ClaudeBot", "Google-Extended", "Applebot-Extended", "Bytespider"),
    *("Meta-ExternalAgent", "Amazonbot", "AI2Bot", "PerplexityBot", "cohere-ai", "Diffbot"),
]
RANDOM_URLS = 200_000
PROTEGO_URLS = 3000
GROUPED_SITES = 10_000
URLS_PER_SITE = 100
RUNS = 2


class Crawl:
    """Origins with the statuses of a real archive, and the files and paths of the corpus.

    Where the archive has a file for the first time, the origin's file is made unlike any other.
    """

    def __init__(self, corpus: Path) -> None:
        with tarfile.open(corpus / "robots.tar.gz") as tar:
            entries = ((it.name, tar.extractfile(it)) for it in tar if it.isfile())
            files = {name: it.read() for name, it in entries if it and name.startswith("robots/")}
        paths = defaultdict(list)
        with gzip.open(corpus / "verdicts.tsv.gz", "rt", errors="replace", newline="\n") as table:
            for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE):
                if row["origin"] == "real" and row["url"].count("/") > 2:
                    paths[row["file"]].append(row["url"].split("/", 3)[3])
        any_paths = [path for some in paths.values() for path in some]
        self.files = list(files.values())
        self.paths = [paths.get(name, any_paths) for name in files]

        self.kinds: list[tuple[int, bool]] = []
        seen = set()
        with max((corpus / "warc").iterdir(), key=lambda it: it.stat().st_size).open("rb") as file:
            for record in ArchiveIterator(file):
                if record.rec_type == "response":
                    status = int(record.http_headers.get_statuscode())
                    body = record.content_stream().read() if status < 300 else b""
                    self.kinds.append((status, body not in seen))
                    seen.add(body)

    def records(self, origins: Iterable[int], size: int) -> Iterator[bytes]:
        """A WARC record for each origin. A redirect leads to the next of `size` origins."""
        for n in origins:
            status, is_unshared = self.kinds[n % len(self.kinds)]
            file = n % len(self.files)
            body = self.files[file] if status < 300 else b""
            if body and is_unshared:
                body, file = body + b"\n# %d\n" % n, -n
            head = b"HTTP/1.1 %d\r\nLocation: %b/robots.txt\r\n\r\n" % (
                status,
                origin((n + 1) % size),
            )
            # A store keeps the identifier and the digest. One of no known kind is not checked.
            yield (
                b"WARC/1.0\r\nWARC-Type: response\r\nWARC-Date: 2025-12-04T21:22:35Z\r\n"
                b"WARC-Record-ID: <urn:%d>\r\nWARC-Payload-Digest: number:%d\r\n"
                b"WARC-Target-URI: %b/robots.txt\r\nContent-Length: %d\r\n\r\n%b%b\r\n\r\n"
            ) % (n, file, origin(n), len(head) + len(body), head, body)

    def write_urls(self, path: Path, origins: Iterable[int]) -> Path:
        """Write a URL of each origin, with a path from its file's own site if there is one."""
        choose = random.Random(1).choice
        with path.open("wb") as file:
            for n in origins:
                tail = choose(self.paths[n % len(self.paths)])
                file.write(b"%b/%b\n" % (origin(n), tail.encode()))
        return path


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


def build(command: Path, crawl: Crawl, size: int, store: Path) -> None:
    """Build the store, unless an earlier run has done so and left its figures."""
    figures = store.with_suffix(".json")
    if not figures.exists():
        for leftover in store.parent.glob(f"{store.name}*"):
            leftover.unlink()
        cost = run([command, "store", store, "-"], cores=2, source=crawl.records(range(size), size))
        figures.write_text(json.dumps(cost))
    print(f"{size:,} origins, {store.stat().st_size / size:,.0f} bytes each")
    print(f"  {'building':<34}{Cost(*json.loads(figures.read_text()))}")


def bench(command: Path, crawl: Crawl, size: int, store: Path) -> None:
    folder, sample = store.parent, random.Random(2).choices
    sites = sample(range(size), k=GROUPED_SITES)
    grouped = crawl.write_urls(folder / "grouped", (n for n in sites for _ in range(URLS_PER_SITE)))
    shuffled = crawl.write_urls(folder / "random", sample(range(size), k=RANDOM_URLS))
    single = crawl.write_urls(folder / "single", sites[:1])

    one: Command = [command, "filter", store, f"--agent={TWELVE[0]}"]
    twelve: Command = [*one, *(f"--agent={agent}" for agent in TWELVE[1:])]
    work: dict[str, tuple[Command, int, Path]] = {
        "the first answer": (twelve, 2, single),
        "grouped, one crawler": (one, 1, grouped),
        "grouped, twelve": (twelve, 1, grouped),
        "random, one crawler": (one, 1, shuffled),
        "random, twelve, two cores": (twelve, 2, shuffled),
        "random, twelve": (twelve, 1, shuffled),
    }
    rounds = [
        {
            name: run(line, cores=cores, source=urls, output=folder / "kept")
            for name, (line, cores, urls) in work.items()
        }
        for _ in range(RUNS)
    ]
    seconds = {}
    for name in work:
        cost = min(costs[name] for costs in rounds)
        seconds[name] = cost.seconds
        print(f"  {name:<34}{cost}")

    urls = shuffled.read_text().split("\n")[:PROTEGO_URLS]
    start = time.process_time()
    theirs = set(with_protego(store, urls))
    protego_seconds = (time.process_time() - start) * RANDOM_URLS / PROTEGO_URLS
    ours = set((folder / "kept").read_text().split("\n")).intersection(urls)
    print(f"  of {len(urls)} URLs, {len(ours)} pass, and Protego differs on {len(ours ^ theirs)}")

    ratios = {
        "random, twelve against one: time": seconds["random, twelve"]
        / seconds["random, one crawler"],
        "grouped, twelve against one: time": seconds["grouped, twelve"]
        / seconds["grouped, one crawler"],
        "against Protego: speed": protego_seconds / seconds["random, twelve"],
        "two cores against one: speed": seconds["random, twelve"]
        / seconds["random, twelve, two cores"],
    }
    for name, ratio in ratios.items():
        print(f"  {name:<34}{ratio:>9.2f}x")
    counts = {"random, twelve": RANDOM_URLS, "grouped, twelve": GROUPED_SITES * URLS_PER_SITE}
    for name, count in counts.items():
        print(f"  {name}: {count / seconds[name]:,.0f} URLs a second")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=Path, help="the robotgate command")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("folder", type=Path, help="where the stores are kept for later runs")
    parser.add_argument("--origins", type=int, nargs="+", default=[1_000_000, 10_000_000])
    parser.add_argument("--build-only", action="store_true")
    args = parser.parse_args()
    crawl = Crawl(args.corpus)
    files = [is_unshared for status, is_unshared in crawl.kinds if status < 300]
    print(
        f"{len(files) / len(crawl.kinds):.0%} have a file, {sum(files) / len(files):.0%} unshared"
    )
    args.folder.mkdir(parents=True, exist_ok=True)
    for size in args.origins:
        store = args.folder / f"{size}.db"
        build(args.command, crawl, size, store)
        if not args.build_only:
            bench(args.command, crawl, size, store)


if __name__ == "__main__":
    main()
