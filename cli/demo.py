from pathlib import Path

from kgevent.cli.options import Device, RunFolder, Seed


def command(run: RunFolder = Path("kgevent-demo"), seed: Seed = 0, device: Device = "auto") -> None:
    """Run the whole flow on generated news with a planted signal."""
    from kgevent.pipeline.demo import demo

    print(demo(run, seed=seed, device=device).describe(top=3))
