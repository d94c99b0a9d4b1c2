"""Page columns as ways to group pages: the values to choose from, and the pages that have them."""

from collections.abc import Collection

import numpy as np
import polars as pl

from ..arrays import Ints
from ..errors import EigensurfError
from ..network import RESERVED_COLUMNS, Network


def group_columns(web: Network) -> list[str]:
    """The page columns that can group or colour pages."""
    columns = web.pages.schema.items()
    return [name for name, kind in columns if name not in RESERVED_COLUMNS and not kind.is_nested()]


def column_texts(web: Network, column: str) -> pl.Series:
    """A column's values as they are shown and chosen. A missing one is the empty text."""
    if column not in group_columns(web):
        raise EigensurfError(f"There is no page column “{column}” to group by.")
    return web.pages[column].cast(pl.String).fill_null("").rename("value")


def column_values(web: Network, column: str) -> pl.DataFrame:
    """Each `value` and its `count` of pages, the commonest first."""
    values = column_texts(web, column).value_counts()
    return values.sort("count", "value", descending=[True, False])


def rows_with(web: Network, column: str, values: Collection[object]) -> Ints:
    chosen = column_texts(web, column).is_in([str(value) for value in values])
    return np.flatnonzero(chosen.to_numpy())
