"""Times `robotgate scan` and the Spark job on copies of a real archive."""

import argparse
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import fastwarc.warc
import protego
import robotgate
import robotgate.spark
from pyspark.sql import SparkSession
from timing import Command, Cost, run
from warcio.archiveiterator import ArchiveIterator

AGENT = "GPTBot"
COPIES = 100
RUNS = 5


def in_python(scan: Callable[[Path], int], copies: list[Path], expected: int) -> Cost:
    start, cpu_start = time.perf_counter(), time.process_time()
    assert sum(map(scan, copies)) == expected
    return Cost(time.perf_counter() - start, time.process_time() - cpu_start)


def with_warcio_and_protego(archive: Path) -> int:
    """Do less than `scan` does: one verdict for each response, and no output."""
    verdicts = []
    with archive.open("rb") as file:
        for record in ArchiveIterator(file):
            if record.rec_type == "response":
                found = record.http_headers.get_statuscode().startswith("2")
                text = record.content_stream().read().decode(errors="ignore") if found else ""
                verdicts.append(protego.Protego.parse(text).can_fetch("/", AGENT))
    return len(verdicts)


def with_robotgate(archive: Path) -> int:
    return sum(1 for _ in robotgate.scan(archive, AGENT))


def with_fastwarc(archive: Path) -> int:
    """Do less still: only read each body."""
    with archive.open("rb") as file:
        records = fastwarc.warc.ArchiveIterator(file, fastwarc.warc.WarcRecordType.response)
        return len([len(record.reader.read()) for record in records])


def bench_scan(command: Path, inflate: Path, archive: Path, folder: Path) -> None:
    copies = [Path(shutil.copy(archive, folder / f"{n}.warc.gz")) for n in range(COPIES)]
    each = sum(1 for _ in robotgate.responses(archive))
    scan: Command = [command, "scan", "--agent", AGENT]
    commands: dict[str, tuple[Command, int]] = {
        "only inflating": ([inflate, *copies], 1),
        "scan, a tenth, 2 threads": ([*scan, *copies[: COPIES // 10]], 2),
        "scan, 1 thread": ([*scan, *copies], 1),
        "scan, 2 threads": ([*scan, *copies], 2),
    }
    output = folder / "output"
    rounds = [
        {name: run(line, cores=cores, output=output) for name, (line, cores) in commands.items()}
        for _ in range(RUNS)
    ]
    assert output.read_bytes().count(b"\n") == COPIES * each
    costs = {name: min(costs[name] for costs in rounds) for name in commands}
    for name, reader in [
        ("robotgate.scan in Python", with_robotgate),
        ("FastWARC, only reading", with_fastwarc),
        ("warcio + Protego", with_warcio_and_protego),
    ]:
        tenth = in_python(reader, copies[: COPIES // 10], COPIES // 10 * each)
        costs[name] = Cost(10 * tenth.seconds, 10 * tenth.cpu_seconds)

    print(f"{COPIES} copies, {COPIES * each:,} responses; Python's times are ten times a tenth's")
    for name, cost in costs.items():
        print(f"  {name:<26}{cost}")
    for slower, faster in [
        ("scan, 1 thread", "only inflating"),
        ("FastWARC, only reading", "scan, 1 thread"),
        ("warcio + Protego", "scan, 1 thread"),
        ("scan, 1 thread", "scan, 2 threads"),
    ]:
        ratio = costs[slower].seconds / costs[faster].seconds
        cpu_ratio = costs[slower].cpu_seconds / costs[faster].cpu_seconds
        print(f"  {slower} / {faster}: {ratio:.2f}x the time, {cpu_ratio:.2f}x the CPU")
    for name in ("scan, 1 thread", "robotgate.scan in Python"):
        print(f"  {name}: {COPIES * each / costs[name].seconds:,.0f} responses a second")


def bench_spark(archive: Path, folder: Path) -> None:
    os.environ |= {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    builder = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
    with builder.config("spark.ui.showConsoleProgress", "false").getOrCreate() as spark:
        # The first run only warms the JVM up.
        for copies in (COPIES // 10, COPIES):
            output = str(folder / f"rows-{copies}")
            start = time.perf_counter()
            robotgate.spark.scan(spark, [str(archive)] * copies, [AGENT]).write.parquet(output)
            seconds = time.perf_counter() - start
        rows = spark.read.parquet(output).count()
    print(f"Spark, one task at a time, to Parquet: {rows / seconds:,.0f} responses a second")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("command", "inflate", "archive"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench_scan(args.command, args.inflate, args.archive, Path(folder))
        bench_spark(args.archive, Path(folder))


if __name__ == "__main__":
    main()
