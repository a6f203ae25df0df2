"""Times the Python package against Protego, on real files and the URLs crawled from their sites."""

import csv
import gzip
import sys
import tarfile
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import protego
import robotgate

AGENT = "ExampleBot"
RUNS = 5


def load(corpus: Path) -> tuple[dict[str, str], dict[str, list[str]]]:
    """Return each file's text, and the real URLs of those that have some."""
    texts = {}
    with tarfile.open(corpus / "robots.tar.gz") as tar:
        for entry in tar:
            if entry.name.startswith("robots/") and (file := tar.extractfile(entry)):
                texts[entry.name] = file.read().decode("utf-8-sig", errors="ignore")
    urls = defaultdict(list)
    with gzip.open(corpus / "verdicts.tsv.gz", "rt", errors="replace", newline="\n") as table:
        for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE):
            if row["origin"] == "real" and row["file"] in texts:
                urls[row["file"]].append(row["url"])
    return texts, urls


def each(judge: Callable[..., bool], urls: list[str], *more: str) -> list[bool]:
    return [judge(url, *more) for url in urls] if more else [judge(url) for url in urls]


def compare(title: str, contenders: dict[str, Callable[[], Sequence[object]]]) -> None:
    """Print each contender's best time against the first's, and how often they agree."""
    best = dict.fromkeys(contenders, float("inf"))
    answers = {}
    for _ in range(RUNS):
        for name, run in contenders.items():
            start = time.process_time()
            answers[name] = run()
            best[name] = min(best[name], time.process_time() - start)
    peer = next(iter(contenders))
    print(f"{title}, {len(answers[peer]):,} times")
    for name, seconds in best.items():
        same = sum(a == b for a, b in zip(answers[name], answers[peer], strict=True))
        count = len(answers[name])
        print(
            f"  {name:<20}{seconds / count * 1e9:>10,.0f} ns {best[peer] / seconds:>7.1f}x"
            f"   same answer: {same / count:.2%}"
        )


def main(corpus: Path) -> None:
    texts, urls = load(corpus)
    first = [(text, urls.get(name, ["https://example.com/a"])[0]) for name, text in texts.items()]
    theirs, ours, rules = protego.Protego, robotgate.Protego, robotgate.Rules
    compare(
        "parse + 1 check",
        {
            "Protego": lambda: [theirs.parse(text).can_fetch(url, AGENT) for text, url in first],
            "robotgate.Protego": lambda: [ours.parse(t).can_fetch(url, AGENT) for t, url in first],
            "Rules.is_allowed": lambda: [rules(text, AGENT).is_allowed(url) for text, url in first],
        },
    )

    their_sites = [(theirs.parse(texts[name]), site) for name, site in urls.items()]
    our_sites = [(ours.parse(texts[name]), site) for name, site in urls.items()]
    rule_sites = [(rules(texts[name], AGENT), site) for name, site in urls.items()]
    compare(
        "check",
        {
            "Protego": lambda: [p.can_fetch(u, AGENT) for p, site in their_sites for u in site],
            "robotgate.Protego": lambda: [p.can_fetch(u, AGENT) for p, s in our_sites for u in s],
            "Rules.is_allowed": lambda: [r.is_allowed(u) for r, site in rule_sites for u in site],
            "Rules.are_allowed": lambda: [a for r, site in rule_sites for a in r.are_allowed(site)],
        },
    )

    visits = [(texts[name], site[:100]) for name, site in urls.items()]
    compare(
        "visit of 100",
        {
            "Protego": lambda: [each(theirs.parse(t).can_fetch, site, AGENT) for t, site in visits],
            "Rules.is_allowed": lambda: [each(rules(t, AGENT).is_allowed, s) for t, s in visits],
            "Rules.are_allowed": lambda: [rules(t, AGENT).are_allowed(site) for t, site in visits],
        },
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
