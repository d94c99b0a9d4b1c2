"""The small frozen values that the Document holds and views read."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from ..engine.arrays import Floats, Ints
from ..engine.network import Network
from ..engine.rank.result import Ranking
from ..engine.rank.rules import Rules


def no_rows() -> Ints:
    return np.empty(0, np.int64)


@dataclass(frozen=True, eq=False)
class Frame:
    """The scores on screen. `ranking` is None while they come from the curve during a drag."""

    web: Network
    rules: Rules
    parameter: float
    """α, or ε under smoothing."""
    scores: Floats
    ranking: Ranking | None = None


@dataclass(frozen=True, eq=False)
class Emphasis:
    """Pages (rows) and links (k × 2 rows) that a view lights on the graph, and a legend line."""

    label: str
    pages: Ints = field(default_factory=no_rows)
    links: Ints = field(default_factory=lambda: no_rows().reshape(0, 2))


@dataclass(frozen=True, eq=False)
class Encoding:
    """Page columns that colour and size the discs in place of the scores.

    A series' name goes in the legend. Floats colour along a ramp; other types are categories.
    """

    colour: pl.Series | None = None
    size: pl.Series | None = None


@dataclass(frozen=True, eq=False)
class ShownScores:
    """A vector that a teaching view shows on the graph instead: an iterate, shares of visits."""

    label: str
    scores: Floats


@dataclass(frozen=True)
class Notice:
    """A message over the workspace, with perhaps one button. It goes after `seconds`, if given."""

    text: str
    problem: bool = False
    button: str = ""
    action: Callable[[], object] | None = None
    seconds: float | None = None
