"""A table of events, for people."""

import pyarrow as pa

from kgevent.console import log, printable

MOST_ROWS = 60
_SHOWN = ("date", "ticker", "party", "type", "role", "direction", "status", "amounts", "others", "car", "drift")
_WIDTHS = {"party": 22, "others": 22, "amounts": 14}


def print_events(table: pa.Table) -> None:
    """The latest rows. A column that says the same in each gives way to the headline."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    console, rows = Console(), table.slice(max(0, len(table) - MOST_ROWS)).to_pylist()
    names = [name for name in _SHOWN if name in table.column_names]
    names = [name for name in names if name == "date" or len({row[name] for row in rows}) > 1]
    if console.width < 150:  # the headline names them too
        names = [name for name in names if name not in ("others", "party")]
    columns = [Column(name, no_wrap=True, max_width=_WIDTHS.get(name)) for name in names]
    shown = Table(*columns, Column("headline", ratio=1, min_width=24), box=None, expand=True, pad_edge=False)
    for row in rows:
        shown.add_row(*(Text(printable(_cell(name, row[name]))) for name in (*names, "headline")))
    console.print(shown)
    if len(table) > len(rows):
        log.info(f"These are the last {len(rows)} of {len(table):,} rows. For all of them, give --out FILE.")


def _cell(name: str, value: object) -> str:
    if value is None:
        return ""
    if name in ("car", "drift"):
        return f"{value:+.1%}"
    return {1: "up", -1: "down", 0: ""}[int(str(value))] if name == "direction" else str(value)
