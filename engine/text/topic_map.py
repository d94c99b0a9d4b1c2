"""Topics as pictures: a scatter plot of two components, and a layout of the graph."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ..arrays import Floats, Ints
from ..picture.layout import DENSE_PAGES
from ..picture.plane import as_points, as_positions, sunflower
from ..picture.spacing import parted
from ..picture.stress import off_discs
from ..progress import Progress, quiet
from ..sampling import fair_sample
from .columns import groups_of
from .topic_model import Topics

MOST_POINTS = 4_000


@dataclass(frozen=True, eq=False)
class Scatter:
    topics: Topics
    axes: tuple[int, int]
    points: Floats
    """n × 2, for each of `topics.rows`."""
    groups: dict[str, Ints]
    """The pages (rows of the web) to draw, by their group's name: a sample where they are many."""

    @property
    def drawn(self) -> int:
        return sum(map(len, self.groups.values()))

    def locate(self, rows: Ints) -> tuple[Ints, Floats]:
        """Those of these pages that were analysed, and their points."""
        analysed = self.topics.rows
        places = np.minimum(analysed.searchsorted(rows), len(analysed) - 1)
        found = analysed[places] == rows
        return rows[found], self.points[places[found]]


def scatter(topics: Topics, axes: tuple[int, int], column: pl.Series | None = None) -> Scatter:
    """The pages on two components, grouped by a column of the whole web. The sample is fixed."""
    rows = topics.rows
    sampled = np.zeros(len(rows), bool)
    sampled[fair_sample(len(rows), MOST_POINTS)] = True
    groups = {"": np.arange(len(rows))} if column is None else groups_of(column.gather(rows))
    if column is not None and column.dtype != pl.String:
        groups = {f"{column.name} {name}": places for name, places in groups.items()}
    drawn = {name: rows[places[sampled[places]]] for name, places in groups.items()}
    return Scatter(topics, axes, topics.plane(*axes), drawn)


def topic_layout(
    topics: Topics, axes: tuple[int, int], scores: Floats | None, progress: Progress = quiet
) -> Floats:
    """n × 2 positions for the graph, with room for discs whose areas are the `scores`.

    Most pages crowd round the origin and a few lie far out, so each axis keeps the pages' order
    but is stretched where they crowd.
    """
    plane, n = topics.plane(*axes), len(topics.rows)
    order = pl.DataFrame(plane.round(9)).select(pl.all().rank()).to_numpy()
    even = (2 * order - 1) / n - 1
    far = np.quantile(np.abs(plane), 0.9, axis=0)
    stretched = (even + np.tanh(plane / np.where(far > 0, far, 1))) / 2
    points = as_points(stretched * [4, -2.2] * np.sqrt(n))
    # Pages with the same terms share one point. A spiral gives each a place of its own.
    twins = pl.DataFrame(order, ["x", "y"], orient="row").select(
        pl.int_range(pl.len()).over("x", "y")
    )
    points = points + 1.4 * sunflower(twins.to_series().to_numpy())
    radii = np.ones(n) if scores is None else np.sqrt(np.maximum(n * scores, 0.6))
    if n > DENSE_PAGES:
        return as_positions(parted(points, radii, 6, lambda: progress(0.9, "Laying out")))
    # The compiled route would keep a class-size web waiting.
    for _ in range(60):
        points = points + 0.5 * off_discs(points[None], radii)[0]
    return as_positions(points)
