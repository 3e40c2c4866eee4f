"""Tables of any library on the way in, and lists of results that a notebook shows as tables on the way out."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

_SHOWN = ("score", "position", "published", "actor", "action", "object", "type", "direction", "tickers", "headline",
          "title", "dates")  # fmt: skip
_MOST_SHOWN = 30


class Results[Item](list[Item]):
    """A list of dataclasses."""

    def to_pandas(self) -> "pd.DataFrame":
        import pandas as pd

        names = [field.name for field in fields(self[0])] if self else []  # type: ignore[arg-type]
        return pd.DataFrame({name: [getattr(item, name) for item in self] for name in names})

    def _repr_html_(self) -> str:
        frame = Results(self[:_MOST_SHOWN]).to_pandas()
        more = f"<p>The first {_MOST_SHOWN} of {len(self):,}.</p>" * (len(self) > _MOST_SHOWN)
        return frame[[name for name in _SHOWN if name in frame]].to_html() + more


def each_source(sources: Any) -> list[Any]:
    """One file or table, or several. A list of records is one table."""
    if isinstance(sources, list | tuple) and not (sources and isinstance(sources[0], Mapping)):
        return list(sources)
    return [] if sources is None else [sources]


def as_pandas(value: Any) -> "pd.DataFrame | None":
    """A DataFrame, table or Series of any library, a list of records or a mapping of columns. Else None."""
    if value is None or isinstance(value, str | bytes) or hasattr(value, "__fspath__"):
        return None
    import narwhals
    import pandas as pd

    if isinstance(value, Mapping) or (isinstance(value, Sequence) and value and isinstance(value[0], Mapping)):
        is_record = isinstance(value, Mapping) and not any(map(pd.api.types.is_list_like, value.values()))
        return pd.DataFrame([value] if is_record else value)
    table = narwhals.from_native(value, pass_through=True, allow_series=True)
    table = table.collect() if isinstance(table, narwhals.LazyFrame) else table
    if not isinstance(table, narwhals.DataFrame | narwhals.Series):
        return None
    return pd.DataFrame(table.to_pandas())
