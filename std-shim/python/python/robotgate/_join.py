"""Judges a Spark table of URLs by a table of captures, so that no worker holds the crawl."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import functions as f
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType

from robotgate import _arrow
from robotgate._filter import settings
from robotgate._native import Agent, Judge, family, robots_url
from robotgate._types import Sources

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from pyspark.sql import DataFrame

    from robotgate._types import Settings

# Enough to gather all that the native rule may follow, which stops by itself.
_MAX_REDIRECTS = 5

# An origin with more URLs than this is divided among tasks, each with a copy of its file.
_SLICE_ROWS = 100_000
_MAX_SLICES = 1000
_MAX_CROWDED_ORIGINS = 10_000
_SAMPLE = 0.01


def check_all(
    table: DataFrame,
    captures: DataFrame | str | os.PathLike[str],
    agent: str | Agent | Iterable[str | Agent] = (),
    *,
    column: str = "url",
    date_column: str | None = None,
    **policy: Any,
) -> DataFrame:
    """Return every row of `table`, in no order, with a struct `decision` on its URL `column`.

    `captures` is their table, or the path of a compiled filter that every executor can read. The
    other keywords and the struct's fields are those of `robotgate.Filter`.
    """
    chosen = settings(agent, **policy)
    _ensure_usable(table, column)
    date = f.col(date_column) if date_column else f.lit("")
    url = f.col(column).cast("binary")
    urls = table.select(f.struct("*").alias("row"), url.alias("url"), date.alias("date"))
    result = StructType().add("row", urls.schema["row"].dataType)
    result.add("decision", from_arrow_schema(_arrow.DECISION))

    def judge(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for native, rows in (
            _by_captures(chosen, batches) if path is None else _by_file(chosen, path, batches)
        ):
            decisions = _arrow.check_all(native, rows["url"], rows["date"] if date_column else None)
            columns = [rows["row"], decisions.to_struct_array().combine_chunks()]
            yield pa.record_batch(columns, names=["row", "decision"])

    if isinstance(captures, str | os.PathLike):
        path: str | None = os.fspath(captures)
    else:
        path, urls = None, _with_captures(urls, captures, chosen)
    return urls.mapInArrow(judge, result).select("row.*", "decision")


def _with_captures(urls: DataFrame, captures: DataFrame, chosen: Settings) -> DataFrame:
    """Sort the captures that each site needs in among its URLs.

    This already reads the URLs once, to find the origins that have too many for one task.
    """
    # Refuses a bad agent or dialect here, rather than in every task.
    Judge.of_sources(chosen, Sources([], []))
    if missing := [name for name in _arrow.CAPTURES.names if name not in captures.columns]:
        raise ValueError(f"this is no table of captures: it lacks {', '.join(missing)}")
    _arrow.ensure_format(captures.agg(f.max("format")).collect()[0][0])

    with_twins = chosen.allow_unknown or chosen.allow_twins
    key = f.udf(lambda url: _key(url, with_twins=with_twins), "string", useArrow=True)
    crowded = f.broadcast(
        _crowded(urls.select("url").sample(_SAMPLE).select(key("url").alias("key")))
    )
    slices = f.coalesce("slices", f.lit(1))
    urls = urls.withColumn("key", key("url")).join(crowded, "key", "left")
    urls = urls.select("key", f.pmod(f.hash("url"), slices).alias("slice"), "row", "url", "date")
    origins = captures.select("address").where(f.size(f.split("address", "/")) == 3).distinct()
    origins = origins.withColumn("key", key("address") if with_twins else f.col("address"))
    needed = _needed(origins, captures).join(crowded, "key", "left")
    every_slice = f.explode(f.sequence(f.lit(0), slices - 1))
    needed = needed.select("key", every_slice.alias("slice"), "capture")

    # A plain join would copy a file for each of its URLs. Here it comes once, just before them.
    merged = urls.unionByName(needed, allowMissingColumns=True).repartition("key", "slice")
    return merged.sortWithinPartitions("key", f.col("capture").isNull())


def _ensure_usable(table: DataFrame, column: str) -> None:
    # Spark itself names a column that is missing.
    [(_, kind)] = table.select(column).dtypes
    if kind not in ("string", "binary", "void"):
        raise TypeError(f"expected text in the column {column!r}, not {kind}")
    if "decision" in map(str.lower, table.columns):
        raise ValueError("the table has a column named 'decision' already")


def _key(url: bytes | str | None, *, with_twins: bool) -> str:
    """Return what brings a URL and its site's captures to the same task."""
    try:
        origin = robots_url(url or b"").removesuffix("/robots.txt")
    except ValueError:
        # The filter says what is wrong with it.
        return ""
    return family(origin) if with_twins else origin


def _crowded(sample: DataFrame) -> DataFrame:
    """How many slices each crowded origin gets. It is collected, so both sides see one answer."""
    slices = f.least(f.ceil(f.count("*") / _SAMPLE / _SLICE_ROWS), f.lit(_MAX_SLICES))
    counts = sample.groupBy("key").agg(slices.alias("slices")).where("slices > 1")
    rows = counts.orderBy(f.desc("slices")).head(_MAX_CROWDED_ORIGINS)
    return sample.sparkSession.createDataFrame(rows, "key string, slices int")


def _needed(origins: DataFrame, captures: DataFrame) -> DataFrame:
    """Return for each key every capture that it could lead to. Choosing is left to the filter."""
    redirects = captures.where("target IS NOT NULL").select("address", "target").distinct()
    reached = ahead = origins.select("key", "address")
    for _ in range(_MAX_REDIRECTS):
        ahead = ahead.join(redirects, "address").select("key", f.col("target").alias("address"))
        ahead = ahead.distinct()
        reached = reached.union(ahead)
    capture = f.struct(*_arrow.CAPTURES.names).alias("capture")
    own = reached.distinct().join(captures, "address")

    wanted = captures.select("address", f.explode("refers_to").alias("name"))
    # Millions of captures may share a digest, and one of each kind is enough.
    named = captures.select(f.explode("names").alias("name"), "hash", "status", capture)
    named = named.join(wanted, "name", "left_semi").dropDuplicates(["name", "hash", "status"])
    originals = reached.join(wanted, "address").select("key", "name").distinct().join(named, "name")
    return own.select("key", capture).union(originals.select("key", "capture"))


def _by_file(
    chosen: Settings, path: str, batches: Iterable[pa.RecordBatch]
) -> Iterator[tuple[Judge, pa.RecordBatch]]:
    judge = Judge.of_sources(chosen, Sources([path], []))
    return ((judge, batch) for batch in batches if batch.num_rows)


def _by_captures(
    chosen: Settings, batches: Iterable[pa.RecordBatch]
) -> Iterator[tuple[Judge, pa.RecordBatch]]:
    """Give each batch's URLs a judge of its captures, and of those of the last key before it."""
    held: list[dict[str, Any]] = []
    for batch in batches:
        is_capture = batch["capture"].is_valid()
        urls = batch.select(["key", "row", "url", "date"]).filter(pc.invert(is_capture))
        held = [it for it in held if it["key"] == held[-1]["key"]]
        held += batch.select(["key", "capture"]).filter(is_capture).to_pylist()
        if urls.num_rows:
            asked = set(urls["key"].unique().to_pylist())
            rows = [it["capture"] for it in held if it["key"] in asked]
            yield Judge.of_sources(chosen, Sources([], [("the captures", [rows])])), urls
