"""One HTML page about whatever stages a run has."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from kgevent.console import log
from kgevent.errors import KgeventError
from kgevent.kb.stage.linking import stored_graph
from kgevent.pipeline.extract import update_events
from kgevent.pipeline.link import link_summary, update_links
from kgevent.reporting import coverage
from kgevent.reporting.page import render
from kgevent.store.outputs import Output, UnnamedOutput
from kgevent.store.run import DEFAULT_RUN, Run
from kgevent.tickers import ticker_key

MAP_POINTS = 1200


def report(
    run: str | Path = DEFAULT_RUN,
    out: str | Path | None = None,
    *,
    tickers: Sequence[str] = (),
    days: int = 30,
) -> Path:
    """Write one HTML page on the whole run, which works offline.

    Args:
        run: The run folder.
        out: The file to write. The default is report.html in the run.
        tickers: The stocks to explain. The default is the three most in the news.
        days: The most days of each stock that a model explains.

    Returns:
        The page's path.

    >>> kgevent.report("kgevent-run", tickers=["NRV"])
    """
    if days < 1:
        raise KgeventError(f"--days must be 1 or more, not {days}.")
    opened = Run(run)
    output = Output(out, opened) if out else UnnamedOutput(Path(run, "report.html"), opened, b"<title>kgevent report")
    linked = "link" in opened.manifest
    (update_links if linked else update_events)(opened)
    sample = coverage.sample_events(opened, MAP_POINTS)
    sections = {
        "title": opened.path.name,
        "note": opened.manifest.get("note"),
        "extraction": coverage.extraction(opened, sample),
        "linking": None,
        "maps": [found for name in opened.names("vectors") if sample and (found := _map(opened, name, sample))],
        "models": _models(opened, [tickers] if isinstance(tickers, str) else tickers, days),
    }
    if linked:
        sections["linking"] = coverage.linking(opened, stored_graph(opened), sample) | {"summary": link_summary(opened)}
    page = render(sections).encode()
    output.write(page)
    log.info(f"Wrote {output} ({len(page) / 1e6:.1f} MB).")
    return output.path


def _map(run: Run, name: str, sample: list[dict[str, Any]]) -> dict[str, Any] | None:
    from kgevent.embedding.stage import stored_vectors
    from kgevent.pipeline.embed import update_vectors
    from kgevent.reporting.vector_map import vector_map

    shards = stored_vectors(run, update_vectors(run, name))
    return vector_map(name, sample, np.array([shards[event["shard"]][event["row"]] for event in sample]))


def _models(run: Run, tickers: Sequence[str], days: int) -> list[dict[str, Any]]:
    if not run.names("models"):
        return []
    from kgevent.pipeline.predictors import open_predictor
    from kgevent.reporting.model_section import model_section

    linked = run.events(["actor_ticker", "object_ticker"]).columns
    listed = run.documents(["tickers"])["tickers"].combine_chunks().flatten()
    mentions: Counter[str] = Counter()
    for ticker, count in coverage.tally([*linked, listed]).items():
        mentions[ticker_key(ticker)] += count
    predictors, wanted = [open_predictor(run, name) for name in run.names("models")], [*map(ticker_key, tickers)]
    if unknown := set(wanted).difference(*(map(ticker_key, model.scores.ticker.unique()) for model in predictors)):
        raise KgeventError(f"No model in {run.path} scores {', '.join(sorted(unknown))}. Check --ticker.")
    return [model_section(predictor, wanted, days, mentions) for predictor in predictors]
