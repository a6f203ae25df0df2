"""Carries columns between Arrow and the native filter.

pyarrow does the importing and casting, which keeps several megabytes of Arrow out of the wheel.
"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import json

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from robotgate._native import Judge

DECISION = pa.schema(
    [
        ("allowed", pa.bool_()),
        ("reason", pa.string()),
        ("agent", pa.string()),
        ("rule", pa.string()),
        ("line", pa.int32()),
        ("status", pa.int32()),
        ("captured", pa.string()),
        ("truncated", pa.bool_()),
        ("agents", pa.list_(pa.string())),
        ("group", pa.string()),
        ("robots_url", pa.string()),
        ("hash", pa.string()),
    ]
)

CAPTURES_FORMAT = 1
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

_BATCH_ROWS = 65_536
# A row can hold 2 MiB of a file.
_BATCH_FILES = 1024

_TEXT_TYPES = {
    pa.null(),
    *(pa.string(), pa.large_string(), pa.string_view()),
    *(pa.binary(), pa.large_binary(), pa.binary_view()),
}


def check_all(judge: Judge, urls: Iterable[object], dates: Iterable[object] | None) -> pa.Table:
    """Return a row of `DECISION` for each URL."""
    column = _ensure_text(_import(urls))
    days = None if dates is None else _ensure_text(_dates_as_text(_import(dates)))
    if days is not None and len(days) != len(column):
        raise ValueError("there must be one date for each URL")
    pieces = [DECISION.empty_table()]
    for start in range(0, len(column), _BATCH_ROWS):
        lines = judge.check_column(
            _buffers(column, start), None if days is None else _buffers(days, start)
        )
        # Threads of its own would not outlive a fork.
        reading = json.ReadOptions(use_threads=False)
        pieces.append(json.read_json(pa.BufferReader(lines), reading, json.ParseOptions(DECISION)))
    return pa.concat_tables(pieces)


def split(
    judge: Judge, rows: object, column: str, date_column: str | None
) -> tuple[pa.Table, pa.Table]:
    """Return the rows that pass, and the others with a struct `decision`."""
    table = pa.table(rows)
    if "decision" in table.column_names:
        raise ValueError("the table has a column named 'decision' already")
    dates = None if date_column is None else _column(table, date_column)
    decisions = check_all(judge, _column(table, column), dates)
    # Arrow cannot filter the string views that Polars gives it.
    table = table.cast(pa.schema(map(_without_views, table.schema), table.schema.metadata))
    rejects = table.append_column("decision", decisions.to_struct_array())
    return table.filter(decisions["allowed"]), rejects.filter(pc.invert(decisions["allowed"]))


def _without_views(field: pa.Field) -> pa.Field:
    kind = field.type
    if pa.types.is_struct(kind):
        return field.with_type(pa.struct(map(_without_views, kind)))
    if pa.types.is_large_list(kind):
        return field.with_type(pa.large_list(_without_views(kind.value_field)))
    plain = {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}
    return field.with_type(plain[kind]) if kind in list(plain) else field


def _column(table: pa.Table, name: str) -> pa.ChunkedArray:
    """Return the column with this name, in which a dot may lead into a struct."""
    outer, _, inner = name.partition(".")
    if name in table.column_names:
        return table[name]
    if inner and outer in table.column_names:
        return pc.struct_field(table[outer], inner.split("."))
    raise ValueError(f"no column is named {name!r}: there are {', '.join(table.column_names)}")


def rows_of(source: Any) -> tuple[str, Iterator[list[dict[str, Any]]]]:
    """Return a name for a table of captures or a Parquet dataset, and its rows in lists."""
    from pyarrow import dataset

    if isinstance(source, str | os.PathLike):
        name, table = os.fspath(source), dataset.dataset(source, format="parquet")
    else:
        source = source.toArrow() if hasattr(source, "toArrow") else source
        name, table = "the table", dataset.dataset(pa.table(source))
    names = table.schema.names
    if set(CAPTURES.names) <= set(names):
        ensure_format(pc.max(table.to_table(["format"])["format"]).as_py())
        wanted = CAPTURES.names
    elif missing := [column for column in ("site", "body") if column not in names]:
        raise ValueError(f"{name} has no column {missing[0]!r}: it has {', '.join(names)}")
    else:
        wanted = [column for column in ("site", "body", "status", "date") if column in names]
    batches = table.to_batches(columns=wanted, batch_size=_BATCH_FILES)
    return name, (batch.to_pylist() for batch in batches)


def ensure_format(newest: int | None) -> None:
    """Refuse a table of captures that a later release wrote."""
    if newest is not None and newest > CAPTURES_FORMAT:
        raise ValueError(f"the captures have format {newest}, which needs a newer robotgate")


def _import(values: Iterable[object]) -> pa.ChunkedArray:
    if isinstance(values, str | bytes):
        raise TypeError("expected a column, not one URL or date")
    is_stream = hasattr(values, "__arrow_c_stream__")
    return pa.chunked_array(values if is_stream else [pa.array(values, from_pandas=True)])


def _dates_as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_timestamp(column.type):
        # Without its zone, it is in UTC.
        column = column.cast(pa.timestamp(column.type.unit))
    return column.cast(pa.string()) if pa.types.is_temporal(column.type) else column


def _ensure_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if kind not in _TEXT_TYPES and column.null_count < len(column):
        raise TypeError(f"expected one column of text, not {column.type}")
    return column


def _to_bytes(chunk: pa.Array) -> pa.Array:
    if chunk.null_count == len(chunk):
        return pa.nulls(len(chunk), pa.large_binary())
    if pa.types.is_dictionary(chunk.type):
        return _to_bytes(chunk.dictionary).take(chunk.indices)
    return chunk.cast(pa.large_binary())


def _buffers(column: pa.ChunkedArray, start: int) -> tuple[bytes, bytes]:
    # Joining copies the values, so that the buffers hold this batch alone.
    chunks = column.slice(start, _BATCH_ROWS).chunks
    cells = pa.concat_arrays([_to_bytes(chunk).fill_null(b"") for chunk in chunks])
    _, offsets, data = cells.buffers()
    return offsets[: 8 * (len(cells) + 1)].to_pybytes(), data.to_pybytes()
