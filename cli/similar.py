from typing import Annotated

from typer import Argument, Option

from kgevent.cli.options import DEFAULT_RUN, RunFolder


def command(
    text: Annotated[str, Argument(help='A headline, or "actor | action | object".')],
    run: RunFolder = DEFAULT_RUN,
    method: Annotated[str | None, Option(help="The vectors' name. Default: the run's only one, else ntn.")] = None,
    top: Annotated[int, Option(help="How many events to list.")] = 10,
    as_json: Annotated[bool, Option("--json", help="Print JSON Lines, with ids.")] = False,
) -> None:
    """List the stored events that are nearest a headline."""
    import json
    from dataclasses import asdict

    from kgevent.pipeline.similar import similar

    for match in similar(text, run, method, top=top):
        print(json.dumps(asdict(match)) if as_json else match)
