"""Scans archives and filters tables across a cluster. As a job, it writes the rows as Parquet."""

from __future__ import annotations

import argparse
import gzip
import re
import sys
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa
from pyarrow.fs import FileSystem
from pyspark.sql import DataFrame, Observation, SparkSession
from pyspark.sql.functions import col, collect_set
from pyspark.sql.pandas.types import from_arrow_schema

import robotgate
from robotgate._arrow import CAPTURES, CAPTURES_FORMAT
from robotgate._join import check_all
from robotgate._native import records

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

    from robotgate._native import _Dialect, _Source

    _Row = Mapping[str, object]
    _Read = Callable[[_Source, str, Callable[[Exception], None]], Iterable[_Row]]

__all__ = ["SCHEMA", "captures", "check_all", "main", "scan"]

SCHEMA = pa.schema(
    [
        ("source", pa.string()),
        ("url", pa.string()),
        ("status", pa.int32()),
        ("agent", pa.string()),
        ("access", pa.string()),
        ("named", pa.bool_()),
        ("allowed", pa.bool_()),
        ("rules", pa.int32()),
        ("crawl_delay", pa.float64()),
        ("sitemaps", pa.list_(pa.string())),
        ("signals", pa.list_(pa.string())),
        ("truncated", pa.bool_()),
        ("reach", pa.string()),
    ]
)

# A row can hold 2 MiB of a file.
_BATCH_ROWS = 512
# Common Crawl's archives are so small that a task for each would be mostly overhead.
_ARCHIVES_PER_TASK = 200
# A list too short for this many tasks is left as Spark divides it: a task for each core.
_MIN_TASKS = 64


def scan(
    spark: SparkSession,
    archives: Sequence[str],
    agents: Sequence[str],
    *,
    base: str | None = None,
    path: str = "/",
    dialect: _Dialect = "lenient",
    errors: Observation | None = None,
) -> DataFrame:
    """Return the rows of `robotgate scan`. The archives and errors are as for `captures`."""

    def read(source: _Source, name: str, report: Callable[[Exception], None]) -> Iterable[_Row]:
        return robotgate.scan(
            source, agents, path=path, dialect=dialect, name=name, on_error=report
        )

    # Refuses a bad agent, path or dialect here, rather than in every task.
    read(pa.BufferReader(b""), "", print)
    return _spread(spark, _locate(archives, base), read, SCHEMA, errors)


def captures(
    spark: SparkSession,
    archives: Sequence[str],
    *,
    base: str | None = None,
    errors: Observation | None = None,
) -> DataFrame:
    """Return the captures in these archives. Write them as Parquet, and give that to `check_all`.

    An archive is a path, or an `s3://`, `s3a://`, `gs://` or `hdfs://` URI. Relative ones are
    under `base`. A damaged record or a missing file fails the job, unless `errors` is given. After
    the first action, `errors.get["errors"]` then lists them.
    """

    def read(source: _Source, name: str, report: Callable[[Exception], None]) -> Iterable[_Row]:
        return (record | {"format": CAPTURES_FORMAT} for record in records(source, name, report))

    return _spread(spark, _locate(archives, base), read, CAPTURES, errors)


def _locate(archives: Sequence[str], base: str | None) -> list[str]:
    if isinstance(archives, str):
        raise TypeError("expected a list of archives, not one")
    prefix = f"{base.removesuffix('/')}/" if base else ""
    names = map(str, archives)
    return [name if "://" in name or name.startswith("/") else prefix + name for name in names]


def _spread(
    spark: SparkSession,
    archives: list[str],
    read: _Read,
    schema: pa.Schema,
    errors: Observation | None,
) -> DataFrame:
    """Run `read` on each archive. For an observation, errors travel as rows of their own."""
    is_fatal = errors is None
    schema = schema.append(pa.field("error", pa.string()))

    def work(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        messages: set[str] = set()

        def report(error: Exception) -> None:
            if is_fatal:
                raise error
            messages.add(str(error))

        names = (name for batch in batches for name in batch.column(0).to_pylist())
        rows = (row for name in names for row in _rows(name, read, report))
        while chunk := list(islice(rows, _BATCH_ROWS)):
            yield pa.RecordBatch.from_pylist(chunk, schema=schema)
        if messages:
            yield pa.RecordBatch.from_pylist([{"error": it} for it in messages], schema=schema)

    names = spark.createDataFrame([(archive,) for archive in archives], "name string")
    if (tasks := len(archives) // _ARCHIVES_PER_TASK) >= _MIN_TASKS:
        names = names.repartition(tasks)
    rows = names.mapInArrow(work, from_arrow_schema(schema))
    if errors is not None:
        rows = rows.observe(errors, collect_set("error").alias("errors"))
    return rows.where(col("error").isNull()).drop("error")


def _rows(archive: str, read: _Read, report: Callable[[Exception], None]) -> Iterator[_Row]:
    # Any other I/O error may be passing, so it fails the task and Spark tries again.
    with ExitStack() as stack:
        try:
            source = stack.enter_context(_open(archive)) if "://" in archive else archive
            yield from read(source, archive, report)
        except FileNotFoundError:
            report(FileNotFoundError(f"{archive}: no such file"))


def _open(uri: str) -> pa.NativeFile:
    # These are Hadoop's names for S3.
    filesystem, path = FileSystem.from_uri(re.sub("^s3[an]:", "s3:", uri))
    return filesystem.open_input_stream(path, compression=None)


def _read_list(path: Path) -> list[str]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
        return [name for line in lines if (name := line.strip().strip("\"'"))]


def main(argv: Sequence[str] | None = None) -> int:
    """Run the job, and return its exit status: 2 if any input was damaged or missing."""
    parser = argparse.ArgumentParser(prog="robotgate.spark", description=__doc__)
    parser.add_argument("list", type=Path, help="one archive's path or URI a line; may be gzipped")
    parser.add_argument("output", help="the folder to write, which must not exist")
    parser.add_argument("--base", help="the folder or URI that relative paths are under")
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("--agent", action="append", help="write the rows of scan; may be repeated")
    what.add_argument("--captures", action="store_true", help="write the captures, for check_all")
    parser.add_argument("--path", default="/", help="the path that `allowed` is about")
    parser.add_argument("--dialect", default="lenient", choices=["lenient", "strict", "google"])
    args = parser.parse_args(argv)
    try:
        archives = _locate(_read_list(args.list), args.base)
    except (OSError, EOFError, UnicodeError) as error:
        parser.error(f"cannot read the list {args.list}: {error}")
    if not archives:
        parser.error(f"the list {args.list} is empty")

    with SparkSession.builder.appName("robotgate scan").getOrCreate() as spark:
        errors = Observation()
        question = {"path": args.path, "dialect": args.dialect}
        try:
            if args.captures:
                rows = captures(spark, archives, errors=errors)
            else:
                rows = scan(spark, archives, args.agent, errors=errors, **question)
        except ValueError as error:
            parser.error(str(error))
        rows.write.parquet(args.output)
        messages = sorted(errors.get["errors"])
    if not messages:
        return 0
    print(*messages, f"unreadable records or files: {len(messages)}", sep="\n", file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main())
