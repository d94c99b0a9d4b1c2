"""Measures as page columns, beside those that a web already has."""

from collections.abc import Iterable

import polars as pl

from ..network import Network
from ..progress import Progress, part, quiet
from .components import bow_tie, bow_tie_column, weak_components
from .measures import page_measures


def structure_columns(web: Network, progress: Progress = quiet) -> list[pl.Series]:
    """Each page's measures, its part of the bow-tie, and its component from 1, the largest."""
    measures = page_measures(web, part(progress, 0, 0.7))
    parts = bow_tie_column(bow_tie(web, part(progress, 0.7, 1)))
    return [*measures, parts, pl.Series("component", weak_components(web).labels + 1)]


def beside(web: Network, columns: Iterable[pl.Series]) -> list[pl.Series]:
    """The columns, under names that hide none of the web's own."""
    return [column.alias(free_name(web, column.name)) for column in columns]


def free_name(web: Network, name: str) -> str:
    while name in web.pages.columns:
        name += " (measured)"
    return name
