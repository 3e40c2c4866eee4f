"""Start-up, and the commands that read a finished run: on the demo's sample and on the Reuters corpus."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import kgevent as api
from benchmarks.harness import Bench, Row, best_seconds, kgevent
from kgevent.pipeline.export import FORMATS

PRICES = "the prices of each run"


def speed(bench: Bench) -> Iterator[Row]:
    program = Path(sys.executable).with_name("kgevent")
    seconds = best_seconds(lambda: subprocess.run([program, "--help"], stdout=subprocess.DEVNULL, check=True), 5)
    yield Row("`kgevent --help`", f"{seconds:.2f} s")
    small, large = bench.work / "demo", bench.reuters_run()
    yield Row("`demo`", str(kgevent("demo", "--run", small)))
    prices = {small: small / "sample/prices.csv", large: bench.data / "news/sp500_stocks/prices.csv.gz"}
    kgevent("embed", "--method", "ntn", "--run", large)
    if "cnn" not in api.Run(large).names("models"):
        kgevent("train", "--model", "cnn", "--prices", prices[large], "--seeds", 1, "--run", large)
    page = bench.work / "report.html"
    calls: dict[str, tuple[list, Callable]] = {
        "status": (["status"], api.status),
        "events --type acquisition": (["events", "--type", "acquisition"], partial(api.events, type="acquisition")),
        "study": (["study", "--prices", PRICES], lambda run: api.study(run, prices[run])),
        "predict": (
            ["predict", "--model", "cnn", "--prices", PRICES],
            lambda run: api.predict(run, "cnn", prices[run]),
        ),
        "backtest": (["backtest", "--model", "cnn"], partial(api.backtest, model="cnn")),
        "report": (["report", "--out", page], partial(api.report, out=page)),
    }
    for format in FORMATS:
        out = bench.work / f"export-{format}{'.parquet' * (format == 'features')}"
        arguments = ["export", "--format", format, "--model", "cnn", "--method", "ntn", "--out", out]
        calls[f"export --format {format}"] = (
            arguments,
            partial(api.export, format=format, out=out, model="cnn", method="ntn"),
        )
    for name, (arguments, call) in calls.items():
        costs = []
        for size, run in (("sample", small), ("Reuters", large)):
            cost = kgevent(*(prices[run] if word == PRICES else word for word in arguments), "--run", run)
            costs.append(f"{size}: {cost} (in Python {best_seconds(partial(call, run), 1):.1f} s)")
        yield Row(f"`{name}`", "; ".join(costs))
    yield Row("Size of the Reuters report", f"{page.stat().st_size / 1e6:.1f} MB")
