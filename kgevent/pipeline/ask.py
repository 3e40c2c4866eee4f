"""A run's events as a table, and their event study."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.compute as pc

from kgevent.errors import KgeventError, check_choice
from kgevent.kb.stage.party_table import party_table_path
from kgevent.kb.stage.survivors import check_no_survivors_are_favoured
from kgevent.pipeline.extract import update_events
from kgevent.pipeline.link import update_links
from kgevent.questions.filters import Filters, PartyTable, as_words
from kgevent.store.run import DEFAULT_RUN, Run

if TYPE_CHECKING:
    import pandas as pd

    from kgevent.predictors.market.grid import Market
    from kgevent.questions.event_study import StudySettings
    from kgevent.questions.study_result import Study
    from kgevent.readers.prices import PriceSource

COLUMNS = ("date", "ticker", "party", "type", "role", "direction", "status", "effect", "amounts", "amount", "unit",
           "others", "thread", "headline", "link", "published", "position", "doc_id", "event_id")  # fmt: skip
_ROLES = ("company", "market", "sector", "source")  # besides those of the types


def events(
    run: str | Path = DEFAULT_RUN,
    *,
    prices: "PriceSource | Sequence[PriceSource] | None" = None,
    index: "PriceSource | None" = None,
    calendar: str | None = None,
    repeats: bool = False,
    method: str | None = None,
    **filters: Any,
) -> "pd.DataFrame":
    """List a run's events, with a row for each event and party.

    Args:
        run: The run folder.
        prices: Files or tables. With them, `car` is the abnormal return from day -1 to day 1, and `drift` that of the
            20 days from the first close after the news.
        index: The market's prices. The default is the mean of the stocks.
        calendar: The exchange of tickers that have no suffix.
        repeats: Whether to keep the reports that tell a story again.
        method: The name of the vectors, for `like`.
        **filters: Any of `ticker`, `type`, `role`, `direction`, `status`, `since`, `until` and `like`.

    Returns:
        The rows in order of time. docs/questions.md describes the columns.

    >>> kgevent.events("kgevent-run", type="acquisition", ticker="NRV")
    """
    table = event_table(Run(run), Filters.of(filters), repeats, method, prices, index, calendar)
    frame = table.to_pandas(types_mapper=_nullable)
    return frame.assign(date=frame.date.astype("datetime64[ns]"))


def _nullable(type: pa.DataType) -> Any:
    import pandas as pd

    return pd.Int64Dtype() if pa.types.is_integer(type) else None


def event_table(
    run: Run, filters: Filters, repeats: bool, method: str | None, prices: Any, index: Any, calendar: str | None
) -> pa.Table:
    market = None if prices is None else _market(prices, index, calendar)
    rows = chosen_rows(run, filters, [*COLUMNS, "repeat"], method)
    rows = rows if repeats else rows.filter(pc.invert(rows["repeat"])).drop_columns("repeat")
    rows = rows.sort_by("published")
    return with_returns(rows, market) if market else rows


def with_returns(rows: pa.Table, market: "Market") -> pa.Table:
    from kgevent.questions.event_study import StudySettings

    settings = StudySettings()
    returns = settings.returns(market, rows)
    for name, (_, values) in {
        "car": returns.around(*settings.window),
        "drift": returns.drift(settings.drift_days),
    }.items():
        rows = rows.append_column(name, pa.array(values.sum(axis=1), from_pandas=True))
    return rows


def study(
    run: str | Path = DEFAULT_RUN,
    prices: "PriceSource | Sequence[PriceSource]" = (),
    *,
    index: "PriceSource | None" = None,
    by: str | Sequence[str] | None = None,
    window: Sequence[int] = (-1, 1),
    model: str = "market-adjusted",
    drift_days: int = 20,
    all_links: bool = False,
    calendar: str | None = None,
    method: str | None = None,
    **filters: Any,
) -> "Study":
    """Measure how stocks moved around each kind of news, and afterwards.

    Args:
        run: The run folder.
        prices: Files or tables of daily prices.
        index: The market's prices. The default is the mean of the stocks.
        by: What to group by: any of type, direction, role, status, effect, ticker and year. The default is type and
            direction; with `like`, it is one group.
        window: The first and last trading day of the reaction, from day 0.
        model: "market-adjusted", or "market-model", which fits each stock's alpha and beta on earlier days.
        drift_days: The length of the drift.
        all_links: Whether to count the news of a company's units, products and people too.
        calendar: The exchange of tickers that have no suffix.
        method: The name of the vectors, for `like`.
        **filters: Any of `ticker`, `type`, `role`, `direction`, `status`, `since`, `until` and `like`.

    Returns:
        The figures of each group, and the events in them.

    >>> print(kgevent.study("kgevent-run", "prices.csv", by=["type", "direction"]))
    """
    from kgevent.questions import event_study

    opened, chosen = Run(run), Filters.of(filters)
    names = [] if by is None and chosen.like else event_study.StudySettings.by if by is None else as_words(by)
    days = tuple(window) if isinstance(window, Sequence) else ()
    settings = event_study.StudySettings(
        tuple(dict.fromkeys(map(str.lower, names))), days, model, drift_days, all_links
    )
    market = _market(prices, index, calendar)
    update_links(opened)
    check_no_survivors_are_favoured(opened, chosen.values("ticker") or market.tickers)
    return study_on(opened, market, chosen, settings, method)


def study_on(run: Run, market: "Market", filters: Filters, settings: "StudySettings", method: str | None) -> "Study":
    from kgevent.questions import event_study
    from kgevent.questions.study_result import Study

    rows = event_study.studied_rows(chosen_rows(run, filters, event_study.COLUMNS, method), filters, settings)
    groups, counted = event_study.run_study(rows, market, settings)
    if not groups:
        priced = f"{market.sessions.date(0)} to {market.sessions.date(market.last_day)}"
        raise KgeventError(
            f"Of {len(rows):,} dated events of listed companies that pass the filters, none has prices for its window. "
            f"The prices run from {priced}. See `kgevent events` for the events' dates and tickers."
        )
    return Study(groups, counted, settings)


def _market(prices: Any, index: Any, calendar: str | None) -> "Market":
    from kgevent.predictors.market.exchanges import read_market  # pandas takes longer to import than `events` to run

    return read_market(prices, index, calendar)


def party_table(run: Run, filters: Filters) -> PartyTable:
    """Of a run that is brought up to date first."""
    update_links(run)
    if filters.values("type") or filters.values("role"):
        _check_names(run, filters)
    return PartyTable(party_table_path(run))


def _check_names(run: Run, filters: Filters) -> None:
    from kgevent.text.semantics.definitions import definitions

    rules = definitions(run.manifest["extract"].get("types", "")).rules
    known = {
        "type": [rule.type for rule in rules],
        "role": [*(role for rule in rules for role in rule.parties), *_ROLES],
    }
    for name, choices in known.items():
        for value in filters.values(name):
            check_choice(f"--{name}", value, dict.fromkeys(choice.lower() for choice in choices))


def chosen_rows(run: Run, filters: Filters, columns: Sequence[str], method: str | None) -> pa.Table:
    update_events(run, typed=True)
    table = party_table(run, filters)
    if not filters.like:
        return table.rows(filters, columns)
    from kgevent.pipeline.similar import EventIndex

    return EventIndex(run.path, method).alike(filters, columns)
