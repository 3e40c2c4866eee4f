import json
from typing import Annotated

from typer import BadParameter, Option

from kgevent.cli.options import DEFAULT_RUN, AsJson, ModelName, RunFolder


def command(
    model: ModelName,
    ticker: Annotated[str | None, Option(help="Not needed for a model of one series.")] = None,
    date: Annotated[str | None, Option("--date", help="The trading day whose move was predicted.")] = None,
    abrupt: Annotated[int | None, Option(help="Explain the N largest abrupt moves instead.", metavar="N")] = None,
    top: Annotated[int, Option(min=0, help="Events to print. JSON has them all.")] = 10,
    as_json: AsJson = False,
    run: RunFolder = DEFAULT_RUN,
) -> None:
    """Show what each event added to a score."""
    if (date is None) == (abrupt is None):
        raise BadParameter("give either --date or --abrupt.")
    from kgevent.pipeline.explain import explain, explain_abrupt

    found = [explain(run, model, ticker, date)] if date is not None else explain_abrupt(run, model, abrupt or 0, ticker)
    for explanation in found:
        print(json.dumps(explanation.to_dict()) if as_json else explanation.describe(top))
