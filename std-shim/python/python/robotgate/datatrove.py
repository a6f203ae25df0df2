"""A datatrove step that drops the documents whose sites have opted out."""

from __future__ import annotations

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from datatrove.io import get_datafolder
from datatrove.pipeline.filters.base_filter import BaseFilter

if TYPE_CHECKING:
    from collections.abc import Iterator

    from datatrove.data import Document, DocumentsPipeline
    from datatrove.io import DataFolderLike
    from datatrove.pipeline.writers.disk_base import DiskWriter

    from robotgate import Filter

__all__ = ["RobotsFilter"]


class RobotsFilter(BaseFilter):  # type: ignore[misc]
    """Keeps the documents that `judge` passes, by the URL and any date in their metadata.

    The statistics count the others as `dropped_rule`, `dropped_signal` and so on. The
    `exclusion_writer` gets them with their decision in the metadata `robots`. Each task writes its
    report to `report_folder`.
    """

    name = "robots.txt"

    def __init__(
        self,
        judge: Filter,
        *,
        url_key: str = "url",
        date_key: str | None = None,
        exclusion_writer: DiskWriter | None = None,
        report_folder: DataFolderLike | None = None,
        batch_size: int = 1000,
    ) -> None:
        super().__init__(exclusion_writer, batch_size)
        self.judge, self.url_key, self.date_key = judge, url_key, date_key
        self.report_folder = None if report_folder is None else get_datafolder(report_folder)

    def filter(self, doc: Document) -> bool | tuple[bool, str]:
        """Judge one document."""
        return self.filter_batch([doc])[0]

    def filter_batch(self, batch: list[Document]) -> list[bool | tuple[bool, str]]:
        """Judge many documents, which reads the store only once."""
        urls = [doc.metadata.get(self.url_key) for doc in batch]
        if all(self.url_key not in doc.metadata for doc in batch) and len(batch) > 1:
            raise KeyError(f"the documents have no {self.url_key!r} in their metadata: set url_key")
        dates = None if self.date_key is None else [it.metadata.get(self.date_key) for it in batch]
        self.judge._note_dates(self.date_key)
        rejects = self.judge._judge.check(urls, dates, only_rejects=True)
        for doc, decision in zip(batch, rejects, strict=True):
            if decision is not None:
                doc.metadata["robots"] = asdict(decision)
        return [True if it is None else (False, it.reason) for it in rejects]

    def run(self, data: DocumentsPipeline, rank: int = 0, world_size: int = 1) -> Iterator[Any]:
        """Filter one task's documents, and then write its report."""
        yield from super().run(data, rank, world_size)
        if self.report_folder is not None:
            self.judge._note_dates(self.date_key)
            with self.report_folder.open(f"{rank:05d}.json", "wt") as file:
                json.dump(self.judge.report(), file)
