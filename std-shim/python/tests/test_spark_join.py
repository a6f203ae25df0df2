"""Spark's filter, through Spark Connect on a local cluster, against the store."""

import gzip
import http.server
import json
import os
import re
import subprocess
import sys
import threading
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet
import pyspark
import pytest
import robotgate
import robotgate.spark
from crawl import SITES, TWELVE, opt_outs, real_urls, response
from test_spark import LOOPBACK

# What `captures` gave for the `archive` fixture, in format 1. Never write it again.
STORED = Path(__file__).with_name("captures-1.parquet")

SETTINGS = [
    "spark.remote=local-cluster[2,1,1024]",
    "spark.connect.grpc.binding.address=127.0.0.1",
    # On so few rows, compiling would take most of the time.
    "spark.sql.codegen.wholeStage=false",
    "spark.sql.shuffle.partitions=2",
    # Small batches part sites from their URLs.
    "spark.sql.execution.arrow.maxRecordsPerBatch=500",
]

# It runs the manual's example, which defines `captures` and `pages`.
JOB = """
import json, os, sys
from pyspark.sql import SparkSession
import robotgate._join, robotgate.spark

spark = SparkSession.builder.config(map=dict(it.split("=", 1) for it in sys.argv[1:])).getOrCreate()
assert "connect" in type(spark).__module__
robotgate._join._SLICE_ROWS = 500
exec(open("example.py").read())

robotgate.Filter("captures", purpose="ai_training").compile("compiled")
judged = robotgate.spark.check_all(pages, os.path.abspath("compiled"), date_column="day")
judged.write.parquet(os.path.abspath("by-compiled"))

messages = []
for bad in ({"column": "link"}, {"column": "id"}, {"captures": pages},
            {"captures": captures.withColumn("format", captures.format + 1)}):
    try:
        robotgate.spark.check_all(pages, **({"captures": captures, "agent": "A"} | bad))
    except Exception as error:
        messages.append(str(error))
json.dump(messages, open("messages", "w"))
"""


def tangled():
    """Captures that lead to each other, of the origins `http://s0` to `http://s17`."""

    def site(number, *args, **keywords):
        return response(f"http://s{number}/robots.txt", *args, **keywords)

    def rules(path):
        return f"User-agent: *\nDisallow: {path}\n"

    chain = [site(n, f"301\r\nLocation: //s{n + 1}/robots.txt") for n in range(6)]
    return [
        *chain,
        site(6, "200", rules("/a"), field="WARC-Record-ID: <urn:uuid:6>"),
        site(7, "302\r\nLocation: /robots.txt"),
        site(8, "302\r\nLocation: /missing"),
        site(9, "302\r\nLocation: /moved?a"),
        response("http://s9/moved?a", "200", rules("/b")),
        *(site(10, "200", rules("/a")), site(10, "200", rules("/b"), day=2)),
        *(site(10, "304", day=4), site(10, "503", day=3)),
        site(11, "304"),
        site(12, "200", kind="revisit", field="WARC-Refers-To: <urn:uuid:6>"),
        site(13, "200", kind="revisit", field="WARC-Refers-To: <urn:uuid:0>"),
        *(site(14, "200", rules("/a")), site(14, "200", rules("/b")), site(14, "404")),
        *(site(15, "200", rules("/a")), site(15, "429", day=2)),
        site(16, "200", rules("/a") + "Disallow: /", field="WARC-Truncated: time"),
        site(17, "200", rules("/a") + "# padding\n" * 40_000),
    ]


def test_the_stored_table_gives_its_archives_decisions(archive):
    urls = [f"https://{site}.example/hats" for site in ("shop", "open", "down", "other")]
    found, wanted = (robotgate.Filter(it, "GPTBot").check_all(urls) for it in (STORED, archive))
    # The sample was made from records with no date.
    assert found.drop_columns("captured") == wanted.drop_columns("captured")
    assert len(set(found["reason"].to_pylist())) == len(urls)


def test_a_cluster_gives_the_decisions_of_the_store(real_archives, docs, tmp_path):
    records, archives = [*tangled(), opt_outs()], [tmp_path / f"{n}.warc" for n in range(3)]
    for start, path in enumerate(archives):
        path.write_bytes(b"".join(records[start::3]))
    names = [*(path.name for path in archives), *real_archives]
    (tmp_path / "robotstxt.paths.gz").write_bytes(
        gzip.compress("\n".join(map(str, names)).encode())
    )
    urls = [f"http://s{n}/{path}" for n in range(19) for path in ("a", "b", "robots.txt")]
    urls += [None, "/a", "HTTP://S6:80/a", "http://shop.example/", *real_urls(real_archives)]
    table = [row for site in SITES for row in site["rows"]]
    dates = {len(urls) + n: row["date"] for n, row in enumerate(table) if "date" in row}
    urls += [row["url"] for row in table]
    urls += [f"http://s17/{'ab'[n % 2]}{n}" for n in range(len(urls))]
    days = [dates.get(n, "2099-01-01") for n in range(len(urls))]
    pages = pa.table({"id": range(len(urls)), "url": urls, "day": days})
    pyarrow.parquet.write_table(pages, tmp_path / "pages")

    examples = re.findall(r"```python\n(.*?)```", (docs / "pipelines.md").read_text(), re.DOTALL)
    [example] = [it for it in examples if "SparkSession" in it]
    # A join takes a minute, so this one is widened to show everything.
    for old, new in [
        (
            'read.parquet("s3a://my-bucket/captures"',
            f'read.parquet("{STORED}", "{tmp_path}/captures"',
        ),
        ('column="url"', f'agent={TWELVE}, allow_twins=True, date_column="day"'),
        ('.where("decision.allowed").drop("decision")', ""),
        ("s3a://commoncrawl", str(tmp_path)),
        ("s3a://my-bucket", str(tmp_path)),
    ]:
        assert old in example
        example = example.replace(old, new)
    (tmp_path / "example.py").write_text(example)
    (tmp_path / "job.py").write_text(JOB)
    env = os.environ | {
        "SPARK_HOME": str(Path(pyspark.__file__).parent),
        "SPARK_SCALA_VERSION": "2.13",
        "SPARK_WORKER_DIR": str(tmp_path / "work"),
        "PYSPARK_PYTHON": sys.executable,
        "SPARK_LOCAL_IP": "127.0.0.1",
    }
    line = [sys.executable, "job.py", *LOOPBACK, *SETTINGS]
    job = subprocess.run(line, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=600)
    assert job.returncode == 0, job.stdout + job.stderr

    with pytest.warns(UserWarning, match="cut short"):
        robotgate.store(tmp_path / "db", [STORED, *archives, *real_archives])
    policy = {"purpose": "ai_training", "allow_twins": True}
    expected = robotgate.Filter(tmp_path / "db", TWELVE, **policy).check_all(urls, days)
    from_table = robotgate.Filter([STORED, tmp_path / "captures"], TWELVE, **policy)
    assert from_table.check_all(urls, days).to_pylist() == expected.to_pylist()
    rows = pyarrow.parquet.read_table(tmp_path / "kept").sort_by("id").to_pylist()
    assert [row["url"] for row in rows] == urls
    assert [row["decision"] for row in rows] == expected.to_pylist()
    print(f"{len(rows)} decisions, the same as the store's")

    rows = pyarrow.parquet.read_table(tmp_path / "by-compiled").sort_by("id").to_pylist()
    expected = robotgate.Filter(tmp_path / "captures", purpose="ai_training").check_all(urls, days)
    assert [row["decision"]["reason"] for row in rows] == expected["reason"].to_pylist()

    causes = ["`link`", "text in the column 'id'", "no table of captures", "format 2"]
    for cause, message in zip(causes, json.loads((tmp_path / "messages").read_text()), strict=True):
        assert cause in message


def test_an_s3a_uri_is_read_as_s3(archive, monkeypatch):
    data = archive.read_bytes()

    class Bucket(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200 if self.path == "/bucket/a.warc.gz" else 404)
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(data)

    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    with http.server.HTTPServer(("127.0.0.1", 0), Bucket) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        query = f"scheme=http&region=us-east-1&endpoint_override=127.0.0.1:{server.server_port}"
        with robotgate.spark._open(f"s3a://key:secret@bucket/a.warc.gz?{query}") as stream:
            assert stream.read(len(data)) == data
        server.shutdown()
