"""A store that threads, forked children and Python's own SQLite use at once."""

import contextlib
import multiprocessing
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import robotgate
from robotgate.fetch import Cache, Response


def fill(cache, name):
    for number in range(25):
        cache.check(
            "A", f"http://{name}{number}.invalid/", lambda _: Response(200, body=f"#{name}")
        )


def test_reading_with_sqlite3_beside_a_live_cache_loses_nothing(tmp_path):
    cache = Cache(store=tmp_path / "db")
    with ThreadPoolExecutor(2) as pool:
        jobs = [pool.submit(fill, cache, name) for name in "ab"]
        while not all(job.done() for job in jobs):
            with contextlib.closing(sqlite3.connect(tmp_path / "db", timeout=60)) as reader:
                assert reader.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert len(list(robotgate.scan(tmp_path / "db", "A"))) == 50


def test_children_of_a_fork_write_on_after_the_parent_has_dropped_the_cache(tmp_path):
    cache = Cache(store=tmp_path / "db")
    fill(cache, "parent")
    children = [
        multiprocessing.get_context("fork").Process(target=fill, args=(cache, it)) for it in "abc"
    ]
    for child in children:
        child.start()
    del cache
    for child in children:
        child.join()
    assert len(list(robotgate.scan(tmp_path / "db", "A"))) == 100
