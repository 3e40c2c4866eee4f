"""Each command that takes `--device`, on the CPU and on CUDA. It has no rows on a machine without a card."""

import json
import shutil
from collections.abc import Iterator

import torch

import kgevent as library
from benchmarks.harness import Bench, Cost, Line, kgevent
from benchmarks.studies import ON_STOCKNET, TRAIN_UNTIL, corpus_run, prices_of
from kgevent.predictors.models import MODELS

DEVICES = ("cpu", "cuda")
METHODS = ("ntn", "kgeb", "transe", "multichannel", "sentences", "ntn --objective margin --epochs 2 --name margin")


def speed(bench: Bench) -> Iterator[Line]:
    if not torch.cuda.is_available():
        return
    runs = {device: shutil.copytree(corpus_run(bench, "stocknet"), bench.work / device) for device in DEVICES}

    def on_each(command: str, *more: object) -> list[Cost]:
        return [kgevent(*command.split(), *more, "--device", device, "--run", run) for device, run in runs.items()]

    for method in METHODS:
        command = f"embed --method {method}"
        yield _line(command, on_each(command, "--until", TRAIN_UNTIL))
    for model in MODELS:
        command = f"train --model {model} --seeds 1"
        costs = on_each(f"{command} {ON_STOCKNET.options} --classes 2", "--prices", prices_of(bench, "stocknet"))
        scores = [library.load_predictor(run, model, warm=False).metrics["test"]["mcc"] for run in runs.values()]
        yield _line(command, costs, "MCC {:.3f} / {:.3f}".format(*scores))
    for command, folder in (("kb evaluate", "codex-m"), ("kb evaluate --forecast --split valid", "findkg")):
        costs = on_each(command, bench.data / "kg" / folder)
        scores = [json.loads(cost.stdout)["mrr"] for cost in costs]
        yield _line(f"{command} {folder}", costs, "MRR {:.3f} / {:.3f}".format(*scores))


def _line(command: str, costs: list[Cost], scores: str = "") -> Line:
    cpu, cuda = (cost.seconds for cost in costs)
    times = {"CPU": f"{cpu:.0f} s", "CUDA": f"{cuda:.0f} s", "Ratio": f"{cpu / cuda:.1f}x"}
    return Line({"Command": f"`{command}`", **times, "Score, CPU / CUDA": scores})
