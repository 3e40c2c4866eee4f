"""One HTML page about whatever stages a run has."""

from collections import Counter
from collections.abc import Sequence
from copy import copy
from pathlib import Path
from typing import Any

import numpy as np

from kgevent.console import log
from kgevent.errors import KgeventError
from kgevent.kb.stage.graph import run_graph
from kgevent.pipeline.ask import chosen_rows, study_on
from kgevent.pipeline.link import link_summary
from kgevent.pipeline.predictors import open_predictor
from kgevent.predictors.market.exchanges import read_market
from kgevent.predictors.market.grid import Market
from kgevent.predictors.predictor import Predictor
from kgevent.questions.event_study import StudySettings
from kgevent.questions.filters import Filters, as_words
from kgevent.readers.prices import PriceSource, price_tables
from kgevent.reporting import coverage
from kgevent.reporting.companies import companies
from kgevent.reporting.news_section import study_section, types_over_time
from kgevent.reporting.page import render
from kgevent.store.outputs import Output, UnnamedOutput
from kgevent.store.run import DEFAULT_RUN, Run
from kgevent.tickers import ticker_key

MAP_POINTS = 1200
_COLUMNS = (
    "date",
    "published",
    "ticker",
    "party",
    "type",
    "role",
    "effect",
    "status",
    "headline",
    "event_id",
    "repeat",
)


def report(
    run: str | Path = DEFAULT_RUN,
    out: str | Path | None = None,
    *,
    tickers: Sequence[str] = (),
    days: int = 30,
    prices: PriceSource | Sequence[PriceSource] | None = None,
    index: PriceSource | None = None,
    calendar: str | None = None,
) -> Path:
    """Write one HTML page on the whole run, which works offline.

    Args:
        run: The run folder.
        out: The file to write. The default is report.html in the run.
        tickers: The companies to show first, and the stocks to explain. The default is those most in the news.
        days: The most days of each stock that a model explains.
        prices: Files or tables, for the price charts and the event study. The default is the first model's.
        index: The market's prices. The default is the mean of the stocks.
        calendar: The exchange of tickers that have no suffix.

    Returns:
        The page's path.

    >>> kgevent.report("kgevent-run", tickers=["NRV"])
    """
    if days < 1:
        raise KgeventError(f"--days must be 1 or more, not {days}.")
    if prices is None and index is not None:
        raise KgeventError("--index goes with --prices. Give both, or neither.")
    opened, inputs = (
        Run(run),
        [file for file in (*price_tables(prices), *price_tables(index)) if isinstance(file, Path)],
    )
    output = (
        Output(out, opened, inputs)
        if out
        else UnnamedOutput(Path(run, "report.html"), opened, b"<title>kgevent report")
    )
    predictors = [open_predictor(opened, name) for name in opened.names("models")]
    market = _market_of(predictors) if prices is None else read_market(prices, index, calendar)
    every = chosen_rows(opened, Filters(), _COLUMNS, None).to_pandas()
    rows, graph = every[~every["repeat"]], run_graph(opened)
    mentions: Counter[str] = Counter()
    for ticker, count in rows.ticker.value_counts().items():
        mentions[ticker_key(ticker)] += count
    wanted = [*map(ticker_key, as_words(tickers))]
    if unknown := set(wanted).difference(mentions, *(map(ticker_key, model.market.tickers) for model in predictors)):
        raise KgeventError(f"No event and no model in {opened.path} has {', '.join(sorted(unknown))}. Check --ticker.")
    sample = coverage.sample_events(opened, graph, MAP_POINTS)
    sections: dict[str, Any] = {
        "title": opened.path.name,
        "note": opened.manifest.get("note"),
        "extraction": coverage.extraction(opened, sample),
        "linking": coverage.linking(opened, graph, sample) | {"summary": link_summary(opened)},
        "models": _models(predictors, wanted, days, mentions),
        "not_studied": "",
    }
    drawn = {
        "types": types_over_time(rows),
        "companies": companies(every, wanted, graph, market),
        "study": None,
        "models": [model["charts"] for model in sections["models"]],
        **_maps(opened, sample),
    }
    try:
        drawn["study"] = market and study_section(study_on(opened, market, Filters(), StudySettings(), None))
    except KgeventError as refusal:
        sections["not_studied"] = str(refusal)
    page = render(sections, drawn).encode()
    output.write(page)
    log.info(f"Wrote {output} ({len(page) / 1e6:.1f} MB).")
    return output.path


def _market_of(predictors: list[Predictor]) -> Market | None:
    """The days after any model's `--test-until` are the user's holdout, so the report doesn't show their prices."""
    holdouts = [predictor.settings.test_until for predictor in predictors if predictor.settings.test_until]
    return predictors[0].market.until(min(holdouts, default=None)) if predictors else None


def _maps(run: Run, sample: list[dict[str, Any]]) -> dict[str, Any]:
    if not (sample and run.names("vectors")):
        return {"maps": []}
    from kgevent.embedding.stage import stored_vectors
    from kgevent.pipeline.embed import update_vectors
    from kgevent.reporting.vector_map import map_points, vector_map

    maps = []
    for name in run.names("vectors"):
        shards = stored_vectors(run, update_vectors(run, name))
        maps.append(vector_map(name, np.array([shards[event["shard"]][event["row"]] for event in sample])))
    return {"maps": list(filter(None, maps)), "sample": map_points(sample)}


def _models(predictors: list[Predictor], tickers: list[str], days: int, mentions: Counter[str]) -> list[dict[str, Any]]:
    if not predictors:
        return []
    from kgevent.reporting.model_section import model_section

    # A copy of each lets go of its news once it is explained.
    return [model_section(copy(one), tickers, days, mentions) for one in predictors]
