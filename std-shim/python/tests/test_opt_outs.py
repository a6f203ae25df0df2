"""The table of sites by every route, and the manual's recipes. Spark's route is beside its join."""

import json
import os
import pickle
import re
import subprocess
import sys
from datetime import datetime, timezone
from pathlib import Path

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import robotgate
from crawl import SITES, opt_outs, response
from sites import Site, ok

pytestmark = pytest.mark.filterwarnings("ignore:captures")

ROWS = [row | {"site": site["site"]} for site in SITES for row in site["rows"]]
POLICIES = [json.loads(it) for it in sorted({json.dumps(row.get("policy", {})) for row in ROWS})]
PLAIN = [row for row in ROWS if "policy" not in row]
UTC = timezone.utc
LATEST = "2099-01-01"


def assert_decided(rows, decisions):
    for row, decision in zip(rows, decisions, strict=True):
        assert {key: decision[key] for key in row if key in decision}.items() <= row.items(), row


@pytest.fixture
def here(tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    folder = str(Path(request.config.getoption("--robotgate")).parent)
    monkeypatch.setenv("PATH", folder, prepend=os.pathsep)
    (tmp_path / "sites.warc").write_bytes(opt_outs())
    robotgate.store("crawl.db", "sites.warc")
    return tmp_path


@pytest.fixture
def recipe(docs):
    def find(word):
        blocks = re.findall(
            r"```(?:python|sh)\n(.*?)```", (docs / "pipelines.md").read_text(), re.S
        )
        [code] = [it for it in blocks if word in it]
        assert len([line for line in code.splitlines() if line]) <= 10
        return code

    return find


@pytest.mark.parametrize("source", ["sites.warc", "crawl.db"])
@pytest.mark.parametrize("policy", POLICIES, ids=str)
def test_python_polars_and_the_command_agree_with_the_table(here, source, policy):
    rows = [row for row in ROWS if row.get("policy", {}) == policy]
    judge = robotgate.Filter(source, purpose="ai_training", **policy)
    frame = pl.DataFrame([{"url": it["url"], "date": it.get("date", LATEST)} for it in rows])
    decisions = judge.check_all(frame["url"], frame["date"]).to_pylist()
    assert_decided(rows, decisions)
    singles = [judge.check(row["url"], row.get("date")) for row in rows]
    assert singles == [robotgate.Decision(**it) for it in decisions]

    flags = [f"--{key}={it}".replace("_", "-").removesuffix("=True") for key, it in policy.items()]
    flags += ["--purpose=ai_training", "--date-field=date", "--rejects=rejects", "--report=report"]
    lines = frame.write_ndjson().encode()
    subprocess.run(["robotgate", "filter", source, *flags], input=lines, check=True)
    rejects = [json.loads(line) for line in (here / "rejects").read_text().splitlines()]
    held = [{"url": row["url"]} | it for row, it in zip(rows, decisions, strict=True)]
    assert rejects == [it for it in held if not it["allowed"]]

    judge = robotgate.Filter(source, purpose="ai_training", **policy)
    kept, others = judge.split(frame, date_column="date")
    assert (len(kept), len(others)) == (len(rows) - len(rejects), len(rejects))
    assert judge.report() == json.loads((here / "report").read_text())


@pytest.mark.parametrize("form", ["arrow", "polars", "folder", "json"])
def test_a_table_gives_the_same_where_it_can_say_the_same(here, form):
    sites = [it for it in SITES if not any({"cut", "location"} & set(c) for c in it["captures"])]
    captures = [capture for site in sites for capture in site["captures"]]
    table = pa.Table.from_pylist(captures).rename_columns({"url": "site"})
    dates = pa.array([datetime.fromisoformat(it["date"]).astimezone(UTC) for it in captures])
    pq.write_to_dataset(table.set_column(0, "date", dates), "folder")
    pl.DataFrame(table).write_ndjson("t.jsonl")
    source = {"arrow": table, "polars": pl.DataFrame(table), "folder": "folder", "json": "t.jsonl"}
    robotgate.store("table.db", source[form])
    rows = [row for row in PLAIN if row["site"] in {it["site"] for it in sites}]
    judge = robotgate.Filter("table.db", purpose="ai_training")
    days = [row.get("date", LATEST) for row in rows]
    assert_decided(rows, judge.check_all([row["url"] for row in rows], days).to_pylist())


def test_a_bad_column_row_or_date_is_named(here):
    with pytest.raises(ValueError, match="no column 'site': it has domain, content"):
        robotgate.store("new.db", pa.table({"domain": ["a"], "content": [""]}))
    with pytest.raises(robotgate.ArchiveError, match="row 2: `May`"):
        robotgate.store(
            "new.db", pa.table({"site": [*"ab"], "body": ["", ""], "date": [None, "May"]})
        )
    judge = robotgate.Filter("crawl.db", "A")
    pages = pa.table(
        {"meta": [{"url": "https://open.example/"}] * 3, "on": ["2025-01-01", "x", None]}
    )
    with pytest.raises(ValueError, match="no column is named 'url'"):
        judge.split(pages)
    with pytest.warns(UserWarning, match="`x` is not an ISO 8601 date"):
        kept, rejects = judge.split(pages, "meta.url", date_column="on")
    assert [it["reason"] for it in rejects["decision"].to_pylist()] == ["unreadable_row"] * 2
    moments = pa.array(
        [datetime(2025, 5, 31, 23, 30, tzinfo=UTC)], pa.timestamp("ns", "Asia/Tokyo")
    )
    judge = robotgate.Filter("crawl.db", "GPTBot")
    assert judge.check_all(["https://then-404.example/"], moments)["reason"][0].as_py() == "rule"
    assert len(kept) == 1


def test_datatrove_on_two_workers(here, recipe):
    (here / "pages").mkdir()
    rows = [row for row in PLAIN if "date" not in row]
    for shard in range(2):
        docs = [{"id": str(n), "text": "a", "url": it["url"]} for n, it in enumerate(rows)]
        pl.DataFrame(docs[shard::2]).write_ndjson(f"pages/{shard}.jsonl")
    (here / "job.py").write_text(recipe("datatrove"))
    job = subprocess.run([sys.executable, "job.py"], capture_output=True, text=True, timeout=300)
    assert job.returncode == 0, job.stderr

    rejects = pl.read_ndjson("rejects/*").to_dicts()
    rejects = sorted((int(it["id"]), it["metadata"]["robots"]) for it in rejects)
    assert_decided([row for row in rows if not row["allowed"]], [it for _, it in rejects])
    assert len(pl.read_ndjson("kept/*")) == sum(row["allowed"] for row in rows)
    report = robotgate.add_reports(json.loads(it.read_text()) for it in here.glob("reports/*"))
    [statistics] = here.glob("logs/*/stats.json")
    counts = json.loads(statistics.read_text())[1]["stats"]
    assert counts["dropped_signal"] == report["reasons"]["signal"]["held_back"] > 0


def test_the_recipe_for_parquet_shards(here, recipe):
    files = {"a.example": "User-agent: CCBot\nDisallow: /x", "b.example": ""}
    pq.write_table(pa.table({"domain": [*files], "content": [*files.values()]}), "robots.parquet")
    (here / "shards").mkdir()
    for name, paths in [
        ("0", ["http://a.example/x", "https://a.example/y"]),
        ("1", ["http://b.example/x"]),
    ]:
        pq.write_table(pa.table({"url": paths}), f"shards/{name}.parquet")
    exec(recipe("robots.parquet"), {})
    assert len(pq.read_table("kept")) == 2
    assert [it["decision"]["agents"] for it in pq.read_table("rejects").to_pylist()] == [["CCBot"]]
    assert json.loads((here / "report.json").read_text())["rows"] == 3


def test_the_recipe_for_two_crawls(here, recipe):
    for name, day, bodies in [
        ("old", 1, ["GPTBot", "CCBot", "Kite"]),
        ("new", 2, ["GPTBot", "GPTBot", "Kite"]),
    ]:
        (here / name).mkdir()
        files = (f"User-agent: {agent}\nDisallow: /" for agent in bodies)
        records = (
            response(f"http://s{n}/robots.txt", "200", it, day=day) for n, it in enumerate(files)
        )
        (here / name / "a.warc").write_bytes(b"".join(records))
    shim = here / "duckdb"
    shim.write_text(
        f"#!{sys.executable}\nimport duckdb, sys\nprint(duckdb.sql(sys.argv[2]).fetchall())"
    )
    shim.chmod(0o755)
    env = os.environ | {"PATH": f"{here}{os.pathsep}{os.environ['PATH']}"}
    printed = subprocess.check_output(["sh", "-ec", recipe("duckdb -c")], env=env, text=True)
    shares, names, newly = printed.splitlines()
    assert shares.startswith("[('GPTBot', 0.66")
    assert (names, newly) == ("[('gptbot', 2), ('kite', 1)]", "[('http://s1',)]")


def test_the_recipe_for_a_bare_list(here, recipe):
    shut = {"/robots.txt": ok("User-agent: *\nContent-Signal: ai-train=no")}
    with Site(shut) as first, Site() as second:
        (here / "urls.txt").write_text(f"{first.url}/a\n{second.url}/b\n")
        subprocess.run(["sh", "-c", recipe("fetch ")], check=True)
    assert (here / "kept.txt").read_text() == f"{second.url}/b\n"


def test_a_compiled_filter_serves_python_and_the_command_with_its_own_policy(here):
    subprocess.run(
        ["robotgate", "compile", "crawl.db", "--purpose=ai_training", "-o=c"], check=True
    )
    judge = pickle.loads(pickle.dumps(robotgate.Filter("c")))
    rows = [row for row in PLAIN if "date" not in row]
    urls = [row["url"] for row in rows]
    assert judge.check_all(urls)["reason"].to_pylist() == [row["reason"] for row in rows]
    kept = subprocess.check_output(["robotgate", "filter", "c"], input="\n".join(urls), text=True)
    assert kept.split() == [row["url"] for row in rows if row["allowed"]]
    assert robotgate.Filter("c", purpose="ai_training", allow_unknown=True).check("http://new/")
    with pytest.raises(OSError, match="compiled with other crawlers"):
        robotgate.Filter("c", "GPTBot")
