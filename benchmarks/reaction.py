"""Why did the stock move? The three-day abnormal return around Reuters' news of the S&P 500."""

from collections.abc import Iterator
from typing import Any

from benchmarks.harness import Bench, Line
from benchmarks.studies import Study, study_lines, with_interval

STUDY = Study("car3", "reuters", "--train-until 2016-12-31 --valid-until 2017-06-30 --target car3")


def _cells(report: dict[str, Any]) -> dict[str, str]:
    large = report["large_moves"]["average_precision"]
    return {"Average precision": with_interval(report, "average_precision"), "On moves beyond 2%": f"{large:.3f}"}


def quality(bench: Bench) -> Iterator[Line]:
    return study_lines(bench, STUDY, _cells)
