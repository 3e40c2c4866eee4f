"""Columns of numbers as exports write them: `$1,234.50`, `1.234,5`, `39.48M`."""

from contextlib import suppress

import pandas as pd

_MISSING = ("", "-", "--", ".", "NA", "N/A", "#N/A", "NAN", "NULL", "NONE")
_SCALES = {"K": 1e3, "M": 1e6, "B": 1e9}
# What a number may look like with each decimal mark.
_FITS = {
    ".": r"[+-]?(?:\d{1,3}(?:,\d{2,3})*,\d{3}|\d*)(?:\.\d*)?(?:E[+-]?\d+)?",
    ",": r"[+-]?(?:\d{1,3}(?:\.\d{3})+|\d*)(?:,\d+)?(?:E[+-]?\d+)?",
}


class BadNumber(ValueError):
    def __init__(self, column: object, value: object, reason: str) -> None:
        super().__init__(f"{value!r} in column {column!r} {reason}")
        self.value = str(value)


def read_numbers(columns: pd.DataFrame) -> pd.DataFrame:
    """Floats, NaN where a cell is empty. A column that fits both decimal marks follows the other columns."""
    with suppress(ValueError):
        return columns.mask(columns.isin(["", "null"])).astype("double[pyarrow]").astype(float)
    texts = {name: _bare(columns[name]) for name in columns}
    marks = {
        name: [mark for mark in _FITS if text.str.rstrip("KMB").str.fullmatch(_FITS[mark]).all()]
        for name, text in texts.items()
    }
    proven = {fitting[0] for fitting in marks.values() if len(fitting) == 1}
    numbers = {}
    for name, text in texts.items():
        fitting = marks[name] if len(marks[name]) < 2 or len(proven) != 1 else list(proven)
        if not fitting:
            misfits = min((~text.str.rstrip("KMB").str.fullmatch(pattern) for pattern in _FITS.values()), key=sum)
            raise BadNumber(name, columns[name][misfits].iloc[0], "is not a number like the others; repair or empty it")
        if len(fitting) == 2 and (commas := text.str.contains(",")).any():
            raise BadNumber(name, columns[name][commas].iloc[0], "is ambiguous; write it with no thousands separator")
        digits = text.str.rstrip("KMB").str.replace("," if fitting[0] == "." else ".", "").str.replace(",", ".")
        numbers[name] = pd.to_numeric(digits, errors="coerce") * text.str[-1:].map(_SCALES).astype(float).fillna(1)
    return pd.DataFrame(numbers).astype(float)


def _bare(column: pd.Series) -> pd.Series:
    text = (
        column.astype("string")
        .fillna("")
        .str.normalize("NFKC")
        .str.upper()
        .str.replace(r"[\s$€£¥₹'\"]", "", regex=True)
    )
    return text.mask(text.isin(_MISSING), "")
