"""The published strategies, run on one model's scores beside the equal-weight market."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from kgevent.errors import KgeventError
from kgevent.predictors.backtest import portfolios
from kgevent.predictors.backtest.performance import Performance, simulate
from kgevent.predictors.backtest.periods import holding_periods, take_profit_periods, trade_moments
from kgevent.predictors.market.grid import Market, describe_jumps
from kgevent.predictors.market.sessions import Moment, Target
from kgevent.times import iso_date

USUAL_TOP_K = 20


@dataclass(frozen=True)
class BacktestSettings:
    top_k: int | None = None  # None: 20, or a fifth of the stocks if that is fewer
    cost: float = 0.003
    threshold: float = 0.5  # take-profit trades only when its side's probability is above this
    random_runs: int = 1000
    seed: int = 0
    since: str | None = None
    until: str | None = None

    def __post_init__(self) -> None:
        for name in ("since", "until"):
            if getattr(self, name) is not None:
                object.__setattr__(self, name, iso_date(getattr(self, name), f"--{name}"))
        limits = {
            "--top-k must be 1 or more": self.top_k is None or self.top_k >= 1,
            "--cost must be a share of the traded value below 0.1, such as 0.003 for 0.3%": 0 <= self.cost < 0.1,
            "--threshold must be a probability from 0.5 to 1": 0.5 <= self.threshold <= 1,
            "--random-runs and --seed must be 0 or more": min(self.random_runs, self.seed) >= 0,
        }
        for message, holds in limits.items():
            if not holds:
                raise KgeventError(f"{message}.")


@dataclass(frozen=True)
class Backtest:
    strategies: dict[str, Performance]
    equity: pd.DataFrame  # date x strategy, from one unit of capital, after costs
    top_k: int
    cost: float
    notes: list[str]

    def to_dict(self) -> dict[str, Any]:
        strategies = {name: asdict(performance) for name, performance in self.strategies.items()}
        return {"strategies": strategies, "top_k": self.top_k, "cost": self.cost, "notes": self.notes}

    def __str__(self) -> str:
        lines = [
            f"{'':12}{'annual return':>15}{'before costs':>14}{'Sharpe':>8}{'drawdown':>10}{'turnover':>10}{'p':>7}"
        ]
        for name, row in self.strategies.items():
            lines.append(
                f"{name:12}{row.annual_return:+15.1%}{row.annual_return_before_costs:+14.1%}{row.sharpe:8.2f}"
                f"{row.max_drawdown:10.1%}{row.turnover:10.2f}{'' if row.p_value is None else f'{row.p_value:7.3f}'}"
            )
        return "\n".join([*lines, *self.notes])


def check_tradable(target: Target) -> None:
    if target.is_event_study:
        raise KgeventError(
            "This model predicts car3, which begins before the news: it is an event study, and can't be traded. "
            "Train one with --target next-close, open-close or open-open."
        )


def run_backtest(
    scores: pd.DataFrame, market: Market, target: Target, reads_prices: bool, settings: BacktestSettings
) -> Backtest:
    """`scores` has date, ticker and score for every day, whatever the size of its move."""
    check_tradable(target)
    has = {price: bool(np.isfinite(grid).any()) for price, grid in market.adjusted.items()}
    entry, exit = trade_moments(target, reads_prices, has["open"])
    periods = holding_periods(scores, market, entry, exit, target.horizon)
    if not len(periods.dates):
        raise KgeventError(
            "No scored day has both news and its prices. Run `kgevent predict` with later ones, "
            "or give other --since and --until dates."
        )
    stocks = int(np.isfinite(periods.scores).sum(axis=1).max())
    k = max(1, min(settings.top_k or min(USUAL_TOP_K, stocks // 5), stocks))
    plans = {
        "top-k": (periods, portfolios.top_k(periods.scores, k)),
        "long-short": (periods, portfolios.long_short(periods.scores, k)),
    }
    notes = [
        f"{len(periods.dates):,} periods from {periods.dates[0]} to {periods.dates[-1]}, K = {k}, "
        f"{settings.cost:.2%} on each side of a trade. Entry is {_in_words(entry)}, and exit {_in_words(exit)}.",
        "p is the share of random signals that earned as much before costs. The equal-weight market pays none.",
    ]
    if jumps := [jump for jump in market.named_jumps() if jump["date"] >= str(periods.dates[0])]:
        notes.append(describe_jumps(jumps))
    if entry != target.start:
        notes.append("The model reads the close at which its label starts, so it trades at the next price.")
    if all(has.values()):
        days = take_profit_periods(scores, market)
        plans["take-profit"] = (days, portfolios.every_signal(days.scores, 2 * settings.threshold - 1))
    else:
        notes.append("Take-profit is left out: it needs open, high and low prices.")
    results = {
        name: simulate(*plan, settings.cost, settings.random_runs, settings.seed) for name, plan in plans.items()
    }
    results["market"] = simulate(periods, portfolios.equal_weight(periods.scores), cost=0)
    equity = pd.DataFrame({name: curve for name, (_, curve) in results.items()}).ffill()
    return Backtest({name: figures for name, (figures, _) in results.items()}, equity, k, settings.cost, notes)


def _in_words(moment: Moment) -> str:
    day = {-1: "the day before", 0: "the predicted day"}.get(moment.offset, f"day +{moment.offset}")
    return f"the {moment.price} of {day}"
