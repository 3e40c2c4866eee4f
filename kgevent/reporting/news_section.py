"""What kinds of news there are over time, and how stocks moved around each."""

from typing import Any

import pandas as pd

from kgevent.questions.study_result import Study

PERIODS = {
    "day": ("D", 90),
    "week": ("W", 730),
    "month": ("M", 7300),
    "year": ("Y", float("inf")),
}  # up to so many days


def types_over_time(rows: pd.DataFrame) -> dict[str, Any] | None:
    """Counts of each type's first reports in each period, commonest type first. None if no typed event has a date."""
    events = rows[(rows.type != "") & rows.date.notna()].drop_duplicates("event_id")
    if events.empty:
        return None
    dates = pd.to_datetime(events.date)
    name, unit = next(
        (name, unit) for name, (unit, days) in PERIODS.items() if (dates.max() - dates.min()).days <= days
    )
    counts = pd.crosstab(dates.dt.to_period(unit).dt.start_time, events.type)
    return {
        "period": name,
        "starts": counts.index.strftime("%Y-%m-%d").tolist(),
        "types": [{"name": type, "counts": counts[type].tolist()} for type in events.type.value_counts().index],
    }


def study_section(study: Study) -> dict[str, Any]:
    """The groups of the study's table, surest reaction first."""
    table, groups = study.table(), study.to_dict()["groups"]
    shown = sorted((group for group in groups if study.name(group) in table.index), key=_sureness)
    return {
        "window": study.settings.window,
        "groups": [{"name": study.name(group), "n": group["n"], "path": group["path"]} for group in shown],
        "columns": table.columns.tolist(),
        "rows": [[study.name(group), *table.loc[study.name(group)]] for group in shown],
        "notes": study.notes(),
    }


def _sureness(group: dict[str, Any]) -> float:
    return 2 if group["p_value"] is None else group["p_value"]
