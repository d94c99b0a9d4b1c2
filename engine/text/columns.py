"""Page columns as ways to group pages: to choose some of them, or to colour them."""

from collections.abc import Collection

import numpy as np
import polars as pl

from ..arrays import Ints
from ..errors import EigensurfError
from ..network import RESERVED_COLUMNS, Network

MOST_GROUPS = 10
"""Enough for classes numbered 0 to 9, which must not fall into bands."""
_BANDS = 5


def group_columns(pages: pl.DataFrame) -> list[str]:
    """The columns of a page table that can group or colour pages."""
    columns = pages.schema.items()
    return [name for name, kind in columns if name not in RESERVED_COLUMNS and not kind.is_nested()]


def likely_group_column(pages: pl.DataFrame) -> str | None:
    """The column most likely to name fields or senders: that with the fewest values, from two."""
    sizes = {name: pages[name].drop_nulls().n_unique() for name in group_columns(pages)}
    fit = [name for name, size in sizes.items() if 2 <= size <= min(30, pages.height / 2)]
    return min(fit, key=lambda name: (pages[name].dtype.is_float(), sizes[name]), default=None)


def as_texts(column: pl.Series) -> pl.Series:
    """A column's values as they are shown and chosen. A missing one is the empty text."""
    return column.cast(pl.String).fill_null("").rename("value")


def value_counts(column: pl.Series) -> pl.DataFrame:
    """Each `value` and its `count` of pages, the commonest first."""
    return as_texts(column).value_counts().sort("count", "value", descending=[True, False])


def rows_with(web: Network, column: str | pl.Series, values: Collection[object]) -> Ints:
    """The pages that have one of these values in a column."""
    if isinstance(column, str):
        if column not in group_columns(web.pages):
            raise EigensurfError(f"There is no page column “{column}” to group by.")
        column = web.pages[column]
    return np.flatnonzero(as_texts(column).is_in([str(value) for value in values]).to_numpy())


def groups_of(column: pl.Series) -> dict[str, Ints]:
    """The places of a column's entries, in at most `MOST_GROUPS` named groups.

    Many different numbers fall into bands of equal size. Of many texts, the rare are "other".
    """
    counts = value_counts(column)
    if column.dtype.is_numeric() and counts.height > MOST_GROUPS:
        return _bands(column)
    values = counts["value"].head(MOST_GROUPS - (counts.height > MOST_GROUPS)).to_list()
    texts, rest = as_texts(column), np.ones(len(column), bool)
    groups: dict[str, Ints] = {}
    for value in values:
        groups[value or "(none)"] = places = (texts == value).arg_true().to_numpy()
        rest[places] = False
    if rest.any():
        groups["(other)"] = np.flatnonzero(rest)
    return groups


def _bands(column: pl.Series) -> dict[str, Ints]:
    numbers = column.cast(pl.Float64).to_numpy()
    known = np.isfinite(numbers)
    shares = np.arange(1, _BANDS) / _BANDS
    band = np.quantile(numbers[known], shares, method="lower").searchsorted(numbers)
    style = ".4g" if column.dtype.is_float() else ".0f"
    groups: dict[str, Ints] = {}
    for places in (np.flatnonzero(known & (band == k)) for k in range(_BANDS)):
        if len(places):
            ends = (format(end, style) for end in (numbers[places].min(), numbers[places].max()))
            name = " to ".join(dict.fromkeys(ends))
            groups[name] = np.concatenate([groups.get(name, places[:0]), places])
    return groups | ({} if known.all() else {"(none)": np.flatnonzero(~known)})
