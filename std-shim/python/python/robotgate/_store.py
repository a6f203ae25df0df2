"""Fills a store from archives and tables."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from robotgate._native import add_to_store
from robotgate._types import Sources

if TYPE_CHECKING:
    from robotgate._native import _OnError, _Sources


def sort_sources(sources: _Sources, on_error: _OnError | None) -> Sources:
    """Tell the tables among one source or many from the files."""
    is_one = (
        isinstance(sources, str | os.PathLike) or hasattr(sources, "read") or _is_table(sources)
    )
    found = Sources([], [], on_error)
    for source in [sources] if is_one else sources:  # type: ignore[union-attr]
        if _is_table(source):
            found.tables.append(arrow().rows_of(source))
        else:
            found.files.append(source)
    return found


def arrow() -> Any:
    """Import the module that needs pyarrow."""
    try:
        from robotgate import _arrow
    except ImportError as error:
        raise ImportError("tables need pyarrow: install robotgate[arrow]") from error
    return _arrow


def _is_table(source: object) -> bool:
    if not isinstance(source, str | os.PathLike):
        return hasattr(source, "__arrow_c_stream__") or hasattr(source, "toArrow")
    path = Path(source)
    return path.suffix == ".parquet" or (path.is_dir() and any(path.rglob("*.parquet")))


def store(
    path: str | os.PathLike[str], sources: _Sources, *, on_error: _OnError | None = None
) -> int:
    """Add captures to the store at `path`, and return how many origins it holds.

    A source is a WARC archive, JSON Lines, Parquet, a folder of those, or any Arrow table. A table
    has `site` and `body`, and perhaps `status` and `date`, or else is Spark's table of captures. A
    damaged record or row raises `ArchiveError`, unless `on_error` is given to take it.
    """
    return add_to_store(path, sort_sources(sources, on_error))
