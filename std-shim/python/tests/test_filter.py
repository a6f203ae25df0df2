import gc
import json
import pickle
import re
import sqlite3
import subprocess
import weakref
from dataclasses import astuple
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet
import pytest
import robotgate
from crawl import TWELVE, real_urls, response

URLS = ["http://shop.example/hats", None, "https://open.example/", "https://down.example/", "/a"]
REASONS = ["rule", "unusable_url", "allowed", "unreachable", "unusable_url"]


@pytest.fixture
def store(archive, tmp_path):
    path = tmp_path / "crawl.db"
    assert robotgate.store(path, archive) == 4
    return path


def test_a_url_passes_only_if_every_crawler_may_fetch_it(store):
    sites = robotgate.Filter(store, ["ExampleBot", robotgate.Agent("GPTBot")])
    decision = sites.check("http://shop.example/hats")
    grounds = "2025-06-01T12:00:00Z", False, ("GPTBot",), "named", "https://shop.example/robots.txt"
    assert astuple(decision)[:-1] == (False, "rule", "GPTBot", "/", 2, 200, *grounds)
    assert not decision
    assert robotgate.Filter(store, purpose="ai_training").check(URLS[0]).agent == "GPTBot"
    assert robotgate.Filter(store, "A", signal="ai-train").check(URLS[0]).rule == "ai-train=no"


def test_the_caller_chooses_for_unknown_and_unreachable_origins(store):
    urls = ["https://new.example/", "https://down.example/"]
    assert robotgate.Filter(store, "A").are_allowed(urls) == [None, False]
    assert robotgate.Filter(store, "A", allow_unknown=True).are_allowed(urls) == [True, False]
    assert robotgate.Filter(store, "A", allow_unreachable=True).are_allowed(urls) == [None, True]


@pytest.mark.parametrize(
    "column",
    [
        URLS,
        pa.array(["skipped", *URLS])[1:],
        pa.chunked_array([URLS[:2], [], URLS[2:]], pa.large_binary()),
        pa.array(URLS).dictionary_encode(),
        pl.Series(URLS),
        pl.Series(URLS, dtype=pl.Categorical),
        *(pd.Series(URLS, dtype=kind) for kind in (object, "str", "string", "category")),
    ],
)
def test_any_column_gives_a_row_for_each_url(store, column):
    sites = robotgate.Filter(store, "GPTBot")
    table = sites.check_all(column)
    assert table["reason"].to_pylist() == REASONS
    decisions = [robotgate.Decision(**row) for row in table.to_pylist()]
    assert decisions == [sites.check(url or "") for url in URLS]
    assert sites.are_allowed(column) == [False, False, True, False, False]


def test_a_column_may_be_empty_null_or_longer_than_a_batch(store):
    sites = robotgate.Filter(store, "GPTBot")
    assert sites.check_all(pl.Series([], dtype=pl.String)).num_rows == 0
    assert sites.check_all(pa.nulls(2))["allowed"].to_pylist() == [False, False]
    assert sites.check_all(URLS * 13_200)["reason"].to_pylist() == REASONS * 13_200


@pytest.mark.parametrize("column", ["http://a/", [1], pl.DataFrame({"url": ["http://a/"]})])
def test_what_is_no_column_of_text_is_refused(store, column):
    with pytest.raises(TypeError, match="column"):
        robotgate.Filter(store, "A").check_all(column)


def test_slips_are_pointed_out(store):
    with pytest.raises(ValueError, match="several crawlers"):
        robotgate.Filter(store, "GPTBot,CCBot")
    with pytest.raises(ValueError, match="is a purpose"):
        robotgate.Filter(store, "ai_training")
    with pytest.raises(ValueError, match="not a known use"):
        robotgate.Filter(store, "A", signal="ai-trian")
    assert robotgate.Filter(store, "A", signal="ai_train").check(URLS[0]).reason == "signal"
    with pytest.warns(UserWarning, match="no site"):
        robotgate.Filter([], "A")
    with pytest.raises(ValueError, match=r"choose from .*ai_training"):
        robotgate.Filter(store, purpose="training")
    with pytest.raises(ValueError, match="at least one agent"):
        robotgate.Filter(store, [])


def test_a_filter_survives_pickling(store, archive, monkeypatch):
    # A filter of `crawl.db` with these settings, in each pickle format. Never write them again.
    pickles = [Path(__file__).with_name("filter-1.pickle").read_bytes()]
    for source in (store, archive):
        sites = robotgate.Filter(source, "A", signal="ai-train", allow_unreachable=True)
        pickles.append(pickle.dumps(sites))
    assert len(pickles[1]) < 1000
    pickles.append(Path(__file__).with_name("filter-2.pickle").read_bytes())
    monkeypatch.chdir(store.parent)
    archive.unlink()
    for sites in map(pickle.loads, pickles):
        assert sites.are_allowed(URLS) == [False, False, True, True, False]


def test_a_store_that_is_damaged_or_newer_is_named(store, tmp_path):
    (tmp_path / "half").write_bytes(store.read_bytes()[:8192])
    with pytest.raises(OSError, match="half: the store is damaged"):
        robotgate.Filter(tmp_path / "half", "A").check(URLS[0])
    sqlite3.connect(store).execute("PRAGMA user_version = 9").connection.close()
    with pytest.raises(OSError, match=r"crawl\.db: the store has format 9"):
        robotgate.Filter(store, "A")


def test_reach_is_that_of_the_command(archive, store, command_rows):
    rows = list(robotgate.scan(archive, "A"))
    assert rows == command_rows(archive, "--agent=A")
    assert [row["reach"] for row in rows] == ["some", None, "all", "none"]
    shares = robotgate.summary(store, "A")
    assert shares == command_rows(archive, "--agent=A", "--summary")
    assert shares[0]["reach_some"] == 2


def test_what_was_not_understood_is_reported(tmp_path):
    path = tmp_path / "input"
    path.write_bytes(b"")
    with pytest.raises(robotgate.ArchiveError, match="empty"):
        list(robotgate.responses(path))
    path.write_bytes(b"PK\x03\x04")
    with pytest.raises(robotgate.ArchiveError, match="zip"):
        list(robotgate.scan(path, "A"))
    path.write_text("a.warc.gz\nb.warc.gz\n")
    with pytest.warns(UserWarning, match="no rules"):
        list(robotgate.scan(path, "A"))
    path.write_bytes(response("http://big/robots.txt", "200 OK", "# padding\n" * 60_000))
    with pytest.warns(UserWarning, match=r"size limit.*http://big/"):
        assert robotgate.Filter(path, "A").check("http://big/").truncated


@pytest.mark.parametrize(
    "read", [robotgate.responses, lambda path, **on: robotgate.scan(path, "A", **on)]
)
def test_a_method_as_on_error_does_not_keep_its_object(archive, read):
    class Job:
        def note(self, error):
            pass

    job = Job()
    job.rows = read(archive, on_error=job.note)
    job = weakref.ref(job)
    gc.collect()
    assert job() is None


def test_twelve_crawlers_are_twelve_filters_combined(real_archives, request, tmp_path):
    urls, store = real_urls(real_archives), tmp_path / "crawl.db"

    def run(*args):
        line = [request.config.getoption("--robotgate"), *args]
        done = subprocess.run(line, input="\n".join(urls), capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()

    run("store", store, *real_archives)
    singles = [set(run("filter", store, "--agent", agent)) for agent in TWELVE]
    expected = [url for url in urls if all(url in single for single in singles)]
    assert 0 < len(expected) < min(map(len, singles))
    for sources in ([store], real_archives):
        flags = [f"--agent={agent}" for agent in TWELVE]
        assert run("filter", *sources, *flags, "--rejects", tmp_path / "rejects") == expected
        rejects = [json.loads(line) for line in (tmp_path / "rejects").read_text().splitlines()]
        rows = robotgate.Filter(sources, TWELVE).check_all(urls).to_pylist()
        rows = [{"url": url} | row for url, row in zip(urls, rows, strict=True)]
        assert [row["url"] for row in rows if row["allowed"]] == expected
        held = [row for row in rows if not row["allowed"]]
        assert held == rejects
    print(f"{len(expected)} of {len(urls)} URLs pass twelve crawlers, by every route")


@pytest.mark.parametrize("library", ["polars", "duckdb"])
def test_the_manual_filters_a_parquet_file(library, store, docs, monkeypatch):
    examples = re.findall(r"```python\n(.*?)```", (docs / "pipelines.md").read_text(), re.DOTALL)
    [code] = [it for it in examples if f"import {library}" in it and "check_all" in it]
    monkeypatch.chdir(store.parent)
    pyarrow.parquet.write_table(pa.table({"url": URLS, "text": [*"abcde"]}), "pages.parquet")
    exec(code, names := {})
    # DuckDB drops a null without asking.
    assert names["sites"].report()["rows"] == len(URLS) - (library == "duckdb")
    assert pyarrow.parquet.read_table("kept.parquet").to_pylist() == [{"url": URLS[2], "text": "c"}]
