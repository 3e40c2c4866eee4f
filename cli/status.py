import json
from typing import Annotated

from typer import Option

from kgevent.cli.options import DEFAULT_RUN, RunFolder


def command(
    run: RunFolder = DEFAULT_RUN,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
) -> None:
    """Show what a run holds."""
    from kgevent.pipeline.status import describe, status

    found = status(run)
    print(json.dumps(found, indent=1) if as_json else describe(found))
