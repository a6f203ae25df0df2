import json
import os
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet
import pyspark
import robotgate.spark

LOOPBACK = [
    "spark.driver.host=127.0.0.1",
    "spark.driver.bindAddress=127.0.0.1",
    "spark.ui.enabled=false",
    "spark.master.rest.enabled=false",
]


def submit(master, folder, *args):
    home = Path(pyspark.__file__).parent
    env = os.environ | {
        "SPARK_HOME": str(home),
        "SPARK_SCALA_VERSION": "2.13",
        "SPARK_WORKER_DIR": str(folder / "work"),
        "PYSPARK_PYTHON": sys.executable,
        "SPARK_LOCAL_IP": "127.0.0.1",
    }
    command = [home / "bin/spark-submit", "--master", master]
    command += [f"--conf={setting}" for setting in LOOPBACK]
    return subprocess.run(
        [*command, *args], cwd=folder, env=env, capture_output=True, text=True, timeout=300
    )


def test_a_cluster_gives_the_rows_of_the_command(
    archive, damaged, real_archives, command_rows, tmp_path
):
    missing = tmp_path / "missing.warc.gz"
    paths = [*real_archives, archive, missing, damaged]
    (tmp_path / "list").write_text("".join(f"{path}\n" for path in [*paths, archive.as_uri()]))
    question = ["--agent=GPTBot", "--agent=Googlebot-Image", "--path=/search"]

    args = [robotgate.spark.__file__, "list", tmp_path / "rows", *question]
    job = submit("local-cluster[2,1,1024]", tmp_path, *args)

    assert job.returncode == 2, job.stderr
    output = job.stdout + job.stderr
    assert f"{damaged}: offset " in output
    assert f"{missing}: no such file" in output
    assert "unreadable records or files: 2" in output
    expected = command_rows(*paths, *question)
    expected += [row | {"source": archive.as_uri()} for row in command_rows(archive, *question)]
    rows = pyarrow.parquet.read_table(tmp_path / "rows").to_pylist()
    assert sorted(map(json.dumps, rows)) == sorted(map(json.dumps, expected))
    print(f"{len(rows)} rows, the same as the command's")
