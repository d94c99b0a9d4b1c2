"""Page columns as the labs read them (numbers, labels, a split) and as they write them."""

import numpy as np
import polars as pl

from ..arrays import Floats, Ints
from ..errors import EigensurfError
from ..network import RESERVED_COLUMNS, Network

MOST_CLASSES = 50
TRAINING = ("train", "training")
_LARGEST = 1e30
_ANSWER_NAMES = {"y", "label", "class", "target", "kind", "category", "digit", "value", "outcome"}


def number_columns(columns: pl.DataFrame) -> list[str]:
    return [
        name
        for name, kind in columns.schema.items()
        if name not in RESERVED_COLUMNS and (kind.is_numeric() or kind == pl.Boolean)
    ]


def as_column(web: Network, column: pl.Series | str) -> pl.Series:
    """A value for each page: the series given, or the page column of this name."""
    if isinstance(column, str):
        if column not in web.pages.columns:
            raise EigensurfError(f"There is no page column “{column}”.")
        return web.pages[column]
    if len(column) != web.size:
        raise EigensurfError(f"“{column.name}” needs a value for each page.")
    return column


def as_numbers(column: pl.Series) -> Floats:
    """NaN stands for a value that is missing or infinite."""
    if not (column.dtype.is_numeric() or column.dtype == pl.Boolean):
        raise EigensurfError(f"The column “{column.name}” does not hold numbers.")
    values = column.cast(pl.Float64).to_numpy()
    values = np.where(np.isfinite(values), values, np.nan)
    if (np.abs(values) > _LARGEST).any():
        raise EigensurfError(f"“{column.name}” has values beyond {_LARGEST:g}. Scale them down.")
    return values


def as_labels(column: pl.Series) -> pl.Series:
    """The values as text, and null where there is none. 1.0 is the label 1."""
    if column.dtype.is_float():
        texts = (column.fill_nan(None) + 0.0).cast(pl.String).str.strip_suffix(".0")
    else:
        texts = column.cast(pl.String).str.strip_chars()
    return texts.replace("", None)


def label_values(column: pl.Series) -> list[str]:
    """The labels that occur, numbers in the order of their values."""
    return as_labels(column.unique().sort()).drop_nulls().unique(maintain_order=True).to_list()


def is_answer(name: str) -> bool:
    """Whether a column's name says that it holds what is to be predicted."""
    return name.casefold() in _ANSWER_NAMES


def label_columns(columns: pl.DataFrame) -> dict[str, list[str]]:
    """The columns that could hold labels, the likeliest first, each with its values in order."""
    found = {}
    for column in columns.drop(RESERVED_COLUMNS, strict=False):
        if not column.dtype.is_nested() and column.head(2_000).n_unique() <= MOST_CLASSES + 1:
            values = label_values(column)
            measured = column.dtype.is_float() and any("." in value for value in values)
            if 0 < len(values) <= (2 if measured else MOST_CLASSES):
                found[column.name] = values

    def unlikeliness(name: str) -> tuple[bool, bool, int, int]:
        values, place = len(found[name]), columns.get_column_index(name)
        return not is_answer(name), values < 2, values, -place

    return {name: found[name] for name in sorted(found, key=unlikeliness)}


def for_each_page(web: Network, rows: Ints, found: pl.DataFrame) -> pl.DataFrame:
    """A frame with a line for each of `rows`, as one with a line for each page."""
    lines = np.full(web.size, len(rows))
    lines[rows] = np.arange(len(rows))
    return pl.concat([found, found.clear(1)])[lines]


def selection_labels(web: Network, rows: Ints) -> pl.Series:
    """The label `selected` for these pages, and `other` for the rest."""
    return pl.repeat("other", web.size, eager=True).scatter(rows, "selected").alias("selection")


def split_columns(labels: dict[str, list[str]]) -> list[str]:
    """Those of `label_columns` that say which pages are for training."""
    return [
        name
        for name, values in labels.items()
        if len(values) > 1 and any(value.lower() in TRAINING for value in values)
    ]
