"""Carries columns between Arrow and the native filter.

pyarrow does the importing and casting, which keeps several megabytes of Arrow out of the wheel.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import pyarrow as pa
from pyarrow import json

if TYPE_CHECKING:
    from collections.abc import Iterable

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
    ]
)

_BATCH_ROWS = 65_536

_TEXT_TYPES = {
    pa.null(),
    *(pa.string(), pa.large_string(), pa.string_view()),
    *(pa.binary(), pa.large_binary(), pa.binary_view()),
}


def check_all(judge: Judge, urls: Iterable[object]) -> pa.Table:
    """Return a row of `DECISION` for each URL."""
    column = _import(urls)
    pieces = (column.slice(start, _BATCH_ROWS) for start in range(0, len(column), _BATCH_ROWS))
    return pa.concat_tables([DECISION.empty_table(), *(_check(judge, it) for it in pieces)])


def _import(urls: Iterable[object]) -> pa.ChunkedArray:
    if isinstance(urls, str | bytes):
        raise TypeError("expected a column of URLs, not one URL")
    is_stream = hasattr(urls, "__arrow_c_stream__")
    column = pa.chunked_array(urls if is_stream else [pa.array(urls, from_pandas=True)])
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


def _check(judge: Judge, column: pa.ChunkedArray) -> pa.Table:
    # Joining copies the values, so that the buffers hold this piece alone.
    urls = pa.concat_arrays([_to_bytes(chunk).fill_null(b"") for chunk in column.chunks])
    _, offsets, data = urls.buffers()
    lines = judge.check_column(offsets[: 8 * (len(urls) + 1)].to_pybytes(), data.to_pybytes())
    # Threads of its own would not outlive a fork.
    reading = json.ReadOptions(use_threads=False)
    return json.read_json(pa.BufferReader(lines), reading, json.ParseOptions(DECISION))
