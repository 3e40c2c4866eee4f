"""What `study` returns: its figures as data, as a table for people, and as a plot."""

import io
import math
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from kgevent.questions.event_study import StudySettings

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PLOTTED = 12
_SHOWN_FROM = 5  # events in a group


@dataclass(frozen=True)
class Study:
    """`groups` are as in `study --json`, largest first. `events` has each counted event, with its `car` and `drift`."""

    groups: list[dict[str, Any]]
    events: pd.DataFrame
    settings: StudySettings

    def to_dict(self) -> dict[str, Any]:
        """JSON values. A figure that can't be estimated is None."""
        return {"groups": _without_nan(self.groups), "settings": asdict(self.settings)}

    def to_pandas(self) -> pd.DataFrame:
        return pd.DataFrame(self.groups).drop(columns="path")

    def name(self, group: dict[str, Any]) -> str:
        parts = (
            f"{group[name]:+d}".replace("+0", "0") if name in ("direction", "effect") else group[name]
            for name in self.settings.by
        )
        return " ".join(str(part or "untyped") for part in parts) or "all"

    def table(self) -> pd.DataFrame:
        shown = [group for group in self.groups if group["n"] >= _SHOWN_FROM] or self.groups
        shown = sorted(shown, key=lambda group: [group[name] for name in self.settings.by])
        rows = [
            {
                "events": f"{group['n']:,}",
                "reaction": _percent(group["car"]),
                "95% interval": " to ".join(map(_percent, group["interval"])),
                "p": _p(group["corrected_p_value"]),
                "drift": _percent(group["drift"]),
                "its interval": " to ".join(map(_percent, group["drift_interval"])),
                "its p": _p(group["drift_corrected_p_value"]),
            }
            for group in shown
        ]
        return pd.DataFrame(rows, index=list(map(self.name, shown)))

    def notes(self) -> list[str]:
        settings, hidden = self.settings, len(self.groups) - len(self.table())
        first, last = settings.window
        return [
            f"The reaction is the mean {settings.model} return on days {first} to {last}, which can't be traded.",
            f"The drift is that of the {settings.drift_days} days from the first close after the news, before costs.",
            "Each p is corrected for the number of groups, and the intervals are not.",
            *[f"{hidden} groups of fewer than {_SHOWN_FROM} events are only in the JSON of kgevent study."]
            * bool(hidden),
        ]

    def __repr__(self) -> str:
        return "\n".join([self.table().to_string(), "", *self.notes()])

    def _repr_html_(self) -> str:
        picture = io.StringIO()
        self.plot().savefig(picture, format="svg")
        drawing = picture.getvalue()
        return f"{self.table().to_html()}<p>{' '.join(self.notes())}</p>{drawing[drawing.index('<svg') :]}"

    def plot(self) -> "Figure":
        """The mean path and its 95% interval, of the groups whose reaction is surest."""
        from matplotlib.figure import Figure
        from matplotlib.ticker import PercentFormatter

        groups = sorted(self.groups, key=lambda group: group["p_value"] if group["p_value"] >= 0 else 2)[:PLOTTED]
        columns = min(4, len(groups))
        rows = math.ceil(len(groups) / columns)
        figure = Figure(figsize=(max(5, 2.8 * columns), 0.8 + 2.3 * rows), layout="constrained")
        for number, group in enumerate(groups, 1):
            axes, path = figure.add_subplot(rows, columns, number), group["path"]
            axes.axvspan(self.settings.window[0] - 1, self.settings.window[1], color="0.92")
            axes.axhline(0, color="0.5", linewidth=0.6)
            axes.fill_between(path["day"], path["low"], path["high"], alpha=0.25, linewidth=0)
            axes.plot(path["day"], path["car"])
            axes.set_title(f"{self.name(group)} (n = {group['n']:,})", fontsize=10, parse_math=False)
            axes.yaxis.set_major_formatter(PercentFormatter(1))
        figure.supxlabel("Trading days from the news. The window is shaded.", fontsize=10)
        figure.supylabel("Cumulative abnormal return", fontsize=10)
        return figure


def _percent(value: float) -> str:
    return f"{value:+.2%}" if math.isfinite(value) else "?"


def _p(value: float) -> str:
    return "?" if math.isnan(value) else "<0.001" if value < 0.001 else f"{value:.3f}"


def _without_nan(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without_nan(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(_without_nan, value))
    return None if isinstance(value, float) and math.isnan(value) else value
