"""What every benchmark section uses: the data folder, timers and the row of the table."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import psutil
from xopen import xopen


@dataclass(frozen=True)
class Row:
    """One line of the results table. `peer` names the peer and gives its figure from the same run."""

    measure: str
    result: str
    peer: str = ""
    ratio: float | None = None


@dataclass(frozen=True)
class Line:
    """One line of a table that has columns of its own."""

    cells: dict[str, str]


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mb: float  # of the process and its children together
    stdout: str

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.peak_mb:,.0f} MB"


@dataclass(frozen=True)
class Bench:
    data: Path  # public data sets, laid out as docs/data.md says
    work: Path  # scratch space, shared by the sections

    def has(self, name: str) -> bool:
        """Whether one of the unpublished sets is there. If not, its rows are left out."""
        return (self.data / name).exists()

    @property
    def reuters_news(self) -> Path:
        return self.data / "news/reuters_2015_2018/news.jsonl.gz"

    def reuters_run(self) -> Path:
        """The whole Reuters corpus, extracted with the defaults (once per work folder)."""
        return extracted(self.reuters_news, self.work / "reuters")


@cache
def extracted(news: Path, run: Path) -> Path:
    kgevent("extract", news, "--run", run)
    return run


def json_lines(path: Path) -> list[dict[str, Any]]:
    with xopen(path, "rb") as lines:
        return list(map(json.loads, lines))


def process(*command: object) -> Cost:
    """Time a whole process, start-up included."""
    with tempfile.TemporaryFile("w+") as stdout:
        start, peak = time.perf_counter(), 0
        running = psutil.Popen([str(part) for part in command], stdout=stdout)
        while True:
            with suppress(psutil.Error):
                peak = max(peak, sum(member.memory_info().rss for member in [running, *running.children(True)]))
            with suppress(psutil.TimeoutExpired):
                status = running.wait(0.25)
                break
        seconds = time.perf_counter() - start
        if status:
            raise subprocess.CalledProcessError(status, running.args)
        stdout.seek(0)
        return Cost(seconds, peak / 2**20, stdout.read())


def kgevent(*arguments: object) -> Cost:
    return process(Path(sys.executable).with_name("kgevent"), *arguments)


def best_seconds(call: Callable[[], object], repeats: int = 3) -> float:
    """Time a call in this process."""
    timings = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        timings.append(time.perf_counter() - start)
    return min(timings)
