"""Start-up, and the commands that read a finished run: on the demo's sample and on the Reuters corpus."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import kgevent as api
from benchmarks.harness import Bench, Row, best_seconds, kgevent
from kgevent.pipeline.export import FORMATS


def speed(bench: Bench) -> Iterator[Row]:
    program = Path(sys.executable).with_name("kgevent")
    seconds = best_seconds(lambda: subprocess.run([program, "--help"], stdout=subprocess.DEVNULL, check=True), 5)
    yield Row("`kgevent --help`", f"{seconds:.2f} s")
    small, large = bench.work / "demo", bench.reuters_run()
    yield Row("`demo`", str(kgevent("demo", "--run", small)))
    kgevent("embed", "--method", "ntn", "--run", large)
    if "cnn" not in api.Run(large).names("models"):
        prices = bench.data / "news/sp500_stocks/prices.csv.gz"
        kgevent("train", "--model", "cnn", "--prices", prices, "--seeds", 1, "--run", large)
    study = bench.data / "news/sp500_stocks/prices.csv.gz"
    yield Row("`events --type acquisition`, Reuters", str(kgevent("events", "--type", "acquisition", "--run", large)))
    yield Row("`study`, Reuters and the S&P 500", str(kgevent("study", "--prices", study, "--run", large)))
    page = bench.work / "report.html"
    calls: dict[str, tuple[list, Callable]] = {
        "status": (["status"], api.status),
        "backtest": (["backtest", "--model", "cnn"], partial(api.backtest, model="cnn")),
        "report": (["report", "--out", page], partial(api.report, out=page)),
    }
    for format in FORMATS:
        out = bench.work / f"export-{format}{'.parquet' * (format == 'features')}"
        arguments = ["export", "--format", format, "--model", "cnn", "--out", out]
        calls[f"export --format {format}"] = (arguments, partial(api.export, format=format, out=out, model="cnn"))
    for name, (arguments, call) in calls.items():
        costs = [
            f"{size}: {kgevent(*arguments, '--run', run)} (in Python {best_seconds(partial(call, run), 1):.1f} s)"
            for size, run in (("sample", small), ("Reuters", large))
        ]
        yield Row(f"`{name}`", "; ".join(costs))
    yield Row("Size of the Reuters report", f"{page.stat().st_size / 1e6:.1f} MB")
