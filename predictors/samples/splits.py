"""The dates that part training, validation and test, once or walking forward."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from kgevent.errors import KgeventError
from kgevent.predictors.market.sessions import Sessions
from kgevent.predictors.settings import RETRAIN_PERIODS, TrainSettings

TRAIN_SHARE, VALID_SHARE = 0.70, 0.15


@dataclass(frozen=True)
class Split:
    """Training labels end by `train_until`, and validation labels by `valid_until`: the fit's cut-off.

    The fit scores the days after its cut-off, up to `scored_until` if a later fit takes over.
    """

    train_until: str
    valid_until: str
    scored_until: str | None = None


def plan_splits(settings: TrainSettings, sessions: Sessions, first: int, last: int) -> list[Split]:
    """`first` to `last` are the days that have both news and prices."""
    if settings.test_until:
        last = min(last, sessions.day_by(settings.test_until))
    span = f"The news and prices overlap from {sessions.date(first)} to {sessions.date(max(first, last))}"
    train_until, valid_until = settings.train_until, settings.valid_until
    if train_until is None:
        end = min(last, sessions.day_by(valid_until)) if valid_until else last
        share = TRAIN_SHARE / (TRAIN_SHARE + VALID_SHARE) if valid_until else TRAIN_SHARE
        train_until = sessions.date(max(first + int(share * (end - first)), 0))
    train_day = sessions.day_by(train_until)
    valid_until = valid_until or sessions.date(max(train_day + last, 0) // 2)
    valid_day = sessions.day_by(valid_until)
    if not first < train_day < min(valid_day, last):
        raise KgeventError(
            f"{span}, which leaves no days for {'training' if train_day <= first else 'validation'} when training ends "
            f"on {train_until} and validation on {valid_until}. Give more data, or move --train-until or --valid-until."
        )
    if settings.retrain_every is None:
        return [Split(train_until, valid_until)]
    periods = pd.DatetimeIndex(sessions.dates).to_period(RETRAIN_PERIODS[settings.retrain_every])
    ends = [day for day in np.flatnonzero(periods[1:] != periods[:-1]).tolist() if valid_day < day <= last]
    cuts = [(train_until, valid_until)]
    cuts += [(sessions.date(day - (valid_day - train_day)), sessions.date(day)) for day in ends]
    handovers = [*(cutoff for _, cutoff in cuts[1:]), None]
    return [Split(*dates, handover) for dates, handover in zip(cuts, handovers, strict=True)]
