"""Times and weighs commands."""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

Command = Sequence[str | Path]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    mebibytes: float = 0

    def __str__(self) -> str:
        memory = f"{self.mebibytes:>7.1f} MiB" if self.mebibytes else ""
        return f"{self.seconds:>9.3f} s {self.cpu_seconds:>8.2f} s of CPU{memory}"


def run(
    command: Command, *, cores: int, source: Path | Iterable[bytes] = (), output: Path | None = None
) -> Cost:
    """Run `command` on this many cores, with `source` as its standard input."""
    allowed = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
    with tempfile.TemporaryDirectory() as folder:
        report, messages = Path(folder, "report"), Path(folder, "messages")
        # GNU time weighs it, since a child of Python starts with Python's peak memory.
        line = ["taskset", "-c", allowed, "time", "--format=%U %S %M", "-o", report, *command]
        with (
            (source if isinstance(source, Path) else Path(os.devnull)).open("rb") as stdin,
            (output or Path(os.devnull)).open("wb") as stdout,
            messages.open("wb") as stderr,
        ):
            start = time.perf_counter()
            feed = stdin if isinstance(source, Path) else subprocess.PIPE
            with subprocess.Popen(line, stdin=feed, stdout=stdout, stderr=stderr) as child:
                if child.stdin and not isinstance(source, Path):
                    child.stdin.writelines(source)
            seconds = time.perf_counter() - start
        # `check` says by 1 that some URL is disallowed.
        if child.returncode not in (0, 1):
            raise RuntimeError(f"{command[:3]} failed: {messages.read_text()[-2000:]}")
        user, system, kibibytes = map(float, report.read_text().split()[-3:])
    return Cost(seconds, user + system, kibibytes / 1024)
