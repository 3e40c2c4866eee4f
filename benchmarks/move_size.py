"""How large will the move be? Abnormal moves beyond 2% from open to close, on Reuters and the S&P 500."""

from collections.abc import Iterator
from typing import Any

from benchmarks.harness import Bench, Line
from benchmarks.studies import Study, study_lines, with_interval

DATES = "--train-until 2017-02-28 --valid-until 2017-06-30"
STUDY = Study("size", "reuters", f"{DATES} --predict size --target open-close --abnormal --abrupt 0.02")


def _cells(report: dict[str, Any]) -> dict[str, str]:
    return {"AUC": with_interval(report, "auc"), "Calibration error": f"{report['calibration_error']:.3f}"}


def quality(bench: Bench) -> Iterator[Line]:
    return study_lines(bench, STUDY, _cells)
