"""Judges a Spark table of URLs by a table of captures, so that no worker holds the crawl."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import functions as f
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType

from robotgate import _arrow
from robotgate._filter import choose_agents, choose_signals
from robotgate._native import Agent, Judge, robots_url
from robotgate._types import Settings

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from pyspark.sql import Column, DataFrame

    from robotgate._native import _Dialect

FORMAT = 1
CAPTURES = pa.schema(
    [
        ("format", pa.int32()),
        ("address", pa.string()),
        ("date", pa.int64()),
        ("status", pa.int32()),
        ("access", pa.string()),
        ("body", pa.binary()),
        ("hash", pa.binary()),
        ("truncated", pa.bool_()),
        ("target", pa.string()),
        ("names", pa.list_(pa.int64())),
        ("refers_to", pa.list_(pa.int64())),
    ]
)

_MAX_REDIRECTS = 5

# An origin with more URLs than this is divided among tasks, each with a copy of its file.
_SLICE_ROWS = 100_000
_MAX_SLICES = 1000
_MAX_CROWDED_ORIGINS = 10_000
_SAMPLE = 0.01


def check_all(
    table: DataFrame,
    captures: DataFrame,
    agent: str | Agent | Iterable[str | Agent] = (),
    *,
    column: str = "url",
    purpose: str | Iterable[str] = (),
    signal: str | Iterable[str] = (),
    allow_unknown: bool = False,
    allow_unreachable: bool = False,
    dialect: _Dialect = "lenient",
    size_limit: int | None = None,
) -> DataFrame:
    """Return every row of `table`, in no order, with a struct `decision` on its URL `column`.

    The keywords and the struct's fields are those of `robotgate.Filter`. This call already reads
    the column once, to find the origins that have too many URLs for one task.
    """
    agents, signals = choose_agents(agent, purpose), choose_signals(signal)
    settings = Settings(agents, signals, allow_unknown, allow_unreachable, dialect, size_limit)
    # Refuses a bad agent or dialect here, rather than in every task.
    Judge.of_sites(settings, [])
    _ensure_usable(table, column, captures)

    origin = f.udf(_origin, "string", useArrow=True)("url").alias("address")
    urls = table.select(f.struct("*").alias("row"), f.col(column).cast("binary").alias("url"))
    crowded = f.broadcast(_crowded(urls.select("url").sample(_SAMPLE).select(origin)))
    slices = f.coalesce("slices", f.lit(1))
    urls = urls.select("*", origin).join(crowded, "address", "left")
    urls = urls.select("address", f.pmod(f.hash("url"), slices).alias("slice"), "row", "url")
    sites = _sites(captures).join(crowded, "address", "left")
    every_slice = f.explode(f.sequence(f.lit(0), slices - 1))
    sites = sites.select("address", every_slice.alias("slice"), "site")

    # A plain join would copy a file for each of its URLs. Here it comes once, just before them.
    merged = urls.unionByName(sites, allowMissingColumns=True).repartition("address", "slice")
    merged = merged.sortWithinPartitions("address", f.col("site").isNull())
    result = StructType().add("row", merged.schema["row"].dataType)
    result.add("decision", from_arrow_schema(_arrow.DECISION))
    judged = merged.mapInArrow(lambda batches: _judge(settings, batches), result)
    return judged.select("row.*", "decision")


def _ensure_usable(table: DataFrame, column: str, captures: DataFrame) -> None:
    # Spark itself names a column that is missing.
    [(_, kind)] = table.select(column).dtypes
    if kind not in ("string", "binary", "void"):
        raise TypeError(f"expected text in the column {column!r}, not {kind}")
    if "decision" in map(str.lower, table.columns):
        raise ValueError("the table has a column named 'decision' already")
    if missing := [name for name in CAPTURES.names if name not in captures.columns]:
        raise ValueError(f"this is no table of captures: it lacks {', '.join(missing)}")
    if newer := captures.select("format").where(f.col("format") > FORMAT).first():
        raise ValueError(f"the captures have format {newer[0]}, which needs a newer robotgate")


def _origin(url: bytes | None) -> str:
    try:
        return robots_url(url or b"").removesuffix("/robots.txt")
    except ValueError:
        # The filter says what is wrong with it.
        return ""


def _crowded(sample: DataFrame) -> DataFrame:
    """How many slices each crowded origin gets. It is collected, so both sides see one answer."""
    slices = f.least(f.ceil(f.count("*") / _SAMPLE / _SLICE_ROWS), f.lit(_MAX_SLICES))
    counts = sample.groupBy("address").agg(slices.alias("slices")).where("slices > 1")
    rows = counts.orderBy(f.desc("slices")).head(_MAX_CROWDED_ORIGINS)
    return sample.sparkSession.createDataFrame(rows, "address string, slices int")


def _sites(captures: DataFrame) -> DataFrame:
    """What governs each origin, as a store would resolve it. Bodies are joined only at the end."""
    newest = _with_files(captures)
    is_redirect = f.col("it.access") == "redirect"
    origins = newest.where(f.size(f.split("address", "/")) == 3)
    sites, ahead = origins.where(~is_redirect), origins.where(is_redirect)
    targets = newest.select(f.col("address").alias("target"), "it")
    for _ in range(_MAX_REDIRECTS):
        # An origin whose target was not captured drops out, and so is unknown. One that has
        # arrived gets a key that matches nothing, and is not null, which would crowd one task.
        key = f.when(is_redirect, f.col("it.target")).otherwise(f.concat(f.lit(" "), "address"))
        arrived = f.when(~is_redirect, f.col("it")).alias("arrived")
        ahead = ahead.select("address", key.alias("target"), arrived)
        ahead = ahead.join(targets, "target", "left")
        ahead = ahead.select("address", f.coalesce("arrived", "it").alias("it")).dropna()
    sites = sites.unionByName(ahead).select("address", "it.*")

    bodies = captures.where("hash IS NOT NULL").select("hash", "body", "truncated")
    sites = sites.join(bodies.dropDuplicates(["hash"]), "hash", "left")
    access = f.when(f.col("access") == "redirect", "allow_all").otherwise(f.col("access"))
    site = f.struct("address", "date", "status", access.alias("access"), "body", "truncated")
    return sites.select("address", site.alias("site"))


def _with_files(captures: DataFrame) -> DataFrame:
    """Each address with its newest capture, `it`. A 304 or a revisit gets its file."""

    def newest(value: Column, among: Column) -> Column:
        # Between captures of one instant, their content decides, as in a store.
        references = f.transform("refers_to", lambda name: f.lpad(f.hex(name), 16, "0"))
        order = f.struct("date", "access", "status", "hash", "target", references)
        return f.max_by(value, f.when(among, order))

    is_file = f.col("access").isin("rules", "revisit")
    latest = captures.groupBy("address").agg(
        newest(f.struct("date", "status", "access", "target"), f.lit(True)).alias("it"),
        newest(f.struct("hash", "refers_to"), is_file).alias("file"),
    )
    names = captures.select(f.explode("names").alias("name"), "hash", "truncated")
    whole_first = f.max_by("hash", f.struct(~f.col("truncated"), "hash"))
    named = names.groupBy("name").agg(whole_first.alias("hash"))
    wanted = captures.where("access = 'revisit'").select("refers_to").distinct()
    originals = (
        wanted.select("refers_to", f.posexplode("refers_to").alias("rank", "name"))
        .join(named, "name")
        .groupBy("refers_to")
        .agg(f.min_by("hash", "rank").alias("original"))
    )
    latest = latest.select("address", "it.*", "file.*").join(originals, "refers_to", "left")
    has_file = f.col("access").isin("rules", "revisit", "not_modified")
    it = f.struct(
        "date",
        "status",
        f.when(has_file, "rules").otherwise(f.col("access")).alias("access"),
        "target",
        f.when(has_file, f.coalesce("hash", "original")).alias("hash"),
    )
    return latest.select("address", it.alias("it"))


def _judge(settings: Settings, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Judge each batch's URLs by its sites, and by the last site of the batches before it."""
    sites: list[dict[str, object]] = []
    for batch in batches:
        is_site = batch["site"].is_valid()
        urls = batch.select(["address", "row", "url"]).filter(pc.invert(is_site))
        asked = set(urls["address"].unique().to_pylist())
        sites = sites[-1:] + batch["site"].filter(is_site).to_pylist()
        if urls.num_rows:
            judge = Judge.of_sites(settings, [site for site in sites if site["address"] in asked])
            decisions = _arrow.check_all(judge, urls["url"]).to_struct_array().combine_chunks()
            yield pa.record_batch([urls["row"], decisions], names=["row", "decision"])
