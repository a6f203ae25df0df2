"""A polite HTTP client. The library does the work on its own thread, and this waits for it."""

from __future__ import annotations

import asyncio
import logging
import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future, InvalidStateError
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from robotgate import _native
from robotgate._native import Agent, Visit, VisitError

if TYPE_CHECKING:
    from robotgate._native import _Url

logger = logging.getLogger("robotgate")


class Client:
    """Fetches pages for `agent` only if robots.txt allows it, and only in their site's turn.

    Threads and tasks can share one. `timeout` is the seconds for one whole request. `store`,
    `default_gap` and `cap` are as for `Cache` and `Pacer`.
    """

    def __init__(
        self,
        agent: str | Agent,
        *,
        user_agent: str | None = None,
        store: str | os.PathLike[str] | None = None,
        timeout: float = 30,
        default_gap: float = 1,
        cap: float = 300,
    ) -> None:
        self._make = partial(_native.Client, agent, user_agent, store, (timeout, default_gap, cap))
        self._by_process = {os.getpid(): self._make()}

    def visit(self, url: _Url) -> Visit:
        """Fetch a page, with its redirects and retries, or raise `VisitError` to say why not."""
        with _started(partial(self._client().visit, url)) as future:
            visit: Visit = future.result()
        return visit

    async def visit_async(self, url: _Url) -> Visit:
        """Do as `visit` does, on asyncio. It is safe to cancel."""
        with _started(partial(self._client().visit, url)) as future:
            visit: Visit = await asyncio.wrap_future(future)
        return visit

    def crawl(
        self, url: _Url, *, on_error: Callable[[VisitError], object] = logger.warning
    ) -> Iterator[Visit]:
        """Yield each page of one site, by its links and then its sitemaps.

        What is passed over goes to `on_error`, which by default logs it.
        """
        client = self._client()
        crawl = client.crawl(url)
        while True:
            with _started(partial(client.step, crawl)) as future:
                error = future.exception()
            if isinstance(error, VisitError):
                on_error(error)
            elif (visit := future.result()) is None:
                return
            else:
                yield visit

    def _client(self) -> _native.Client:
        # A forked child lacks the thread of its parent's.
        if os.getpid() not in self._by_process:
            self._by_process.setdefault(os.getpid(), self._make())
        return self._by_process[os.getpid()]


@contextmanager
def _started(start: Callable[[Callable[[Any], None]], _native.Task]) -> Iterator[Future[Any]]:
    """Lend the future of some work, which is stopped if the wait for it is given up."""
    future: Future[Any] = Future()

    def settle(outcome: object) -> None:
        with suppress(InvalidStateError):
            if isinstance(outcome, VisitError):
                future.set_exception(outcome)
            else:
                future.set_result(outcome)

    task = start(settle)
    try:
        yield future
    finally:
        task.cancel()
