"""What a picture shows, and in what style."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from ..arrays import Bools, Floats, Ints
from ..network import Network
from ..rank.rules import DEFAULT_ALPHA, Rules
from .palette import LIGHT, Palette

NO_ROWS = np.empty(0, np.int64)
NO_LINKS = np.empty((0, 2), np.int64)


@dataclass(frozen=True, eq=False)
class Subject:
    """A web at its positions. Without `scores`, discs are equal and no number is shown."""

    web: Network
    positions: Floats
    scores: Floats | None = None
    scores_name: str = "score"
    rules: Rules = field(default_factory=Rules)
    alpha: float = DEFAULT_ALPHA
    hits: Bools | None = None
    hits_name: str = "matches the query"
    selection: Ints = field(default_factory=lambda: NO_ROWS)
    lit_pages: Ints = field(default_factory=lambda: NO_ROWS)
    lit_links: Ints = field(default_factory=lambda: NO_LINKS)
    """(k, 2) rows. They need not be links of the web."""
    lit_name: str = ""
    mark_dangling: bool = True
    colour_by: pl.Series | None = None
    size_by: pl.Series | None = None


@dataclass(frozen=True)
class Style:
    """Lengths are in logical pixels; an image has `pixel_ratio` of its own to each."""

    width: float
    height: float
    palette: Palette = LIGHT
    type_scale: float = 1.0
    pixel_ratio: float = 1.0
    top_margin: float = 0.0
    legend: bool = True
    labels: bool = True
    most_stretch: float = 1.0
    """How much taller a small web may be drawn than it was laid out, to fill the picture."""
