import json

from kgevent.cli.options import DEFAULT_RUN, AsJson, RunFolder


def command(run: RunFolder = DEFAULT_RUN, as_json: AsJson = False) -> None:
    """Show what a run holds."""
    from kgevent.pipeline.status import describe, status

    found = status(run)
    print(json.dumps(found, indent=1) if as_json else describe(found))
