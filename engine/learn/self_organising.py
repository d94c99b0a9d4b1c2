"""Kohonen's self-organising map: a grid of cells whose weights come to resemble the inputs."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints
from ..kernels import fast_kernel
from ..memory import require_memory
from ..progress import Progress, quiet
from .checks import generator, matrix, milestones, one_each, require_between

SIDE, RADIUS, PASSES = 10, 2.0, 1_000
MOST_SIDE, MOST_PASSES = 40, 100_000
PER_PASS = 100
_RATES = (0.5, 0.02)
_LAST_RADIUS = 0.5
_BATCH = 5_000
_FEW_STEPS = 20_000
"""numpy is through so many steps before numba has loaded."""


def nearest(weights: Floats, x: Floats) -> tuple[Ints, Floats]:
    """For each row of x, the nearest row of `weights` and the distance to it."""
    squares, found, distances = np.einsum("ij,ij->i", weights, weights), [], []
    for start in range(0, len(x), _BATCH):
        batch = x[start : start + _BATCH]
        found.append((squares - 2 * batch @ weights.T).argmin(axis=1))
        distances.append(np.linalg.norm(batch - weights[found[-1]], axis=1))
    return np.concatenate(found), np.concatenate(distances)


@dataclass(frozen=True, eq=False)
class Map:
    """Cell c stands in row c // side and column c % side, and has the weights `weights[c]`."""

    weights: Floats = field(repr=False)
    passes: int
    winners: Ints = field(repr=False)
    """The cell that each input wins."""
    error: float
    """The mean distance from an input to its winner: the quantisation error."""
    labels: dict[int, object]
    """For each winning cell, the commonest label of its inputs; of equals, the nearest's."""

    @classmethod
    def of(cls, weights: Floats, passes: int, x: Floats, labels: pl.Series) -> Map:
        winners, distances = nearest(weights, x)
        inputs = pl.DataFrame({"cell": winners, "label": labels, "away": distances}).drop_nulls()
        votes = inputs.group_by("cell", "label", maintain_order=True).agg(pl.len(), pl.min("away"))
        votes = votes.sort("len", "away", descending=[True, False], maintain_order=True)
        chosen = votes.unique("cell", keep="first").sort("cell")
        names = dict(zip(chosen["cell"], chosen["label"], strict=True))
        return cls(weights, passes, winners, float(distances.mean()), names)

    @property
    def side(self) -> int:
        return math.isqrt(len(self.weights))

    def labelled_cells(self, x: ArrayLike) -> Ints:
        """For each new input, the labelled cell whose weights are nearest to it."""
        cells = np.array(list(self.labels))
        return cells[nearest(self.weights[cells], matrix(x, self.weights.shape[1]))[0]]

    def predict(self, x: ArrayLike) -> list[object]:
        return [self.labels[cell] for cell in self.labelled_cells(x).tolist()]

    def ridges(self) -> Floats:
        """The U-matrix: each cell's mean distance to the cells beside it, scaled to 0–1."""
        grid = self.weights.reshape(self.side, self.side, -1)
        total, sides = np.zeros((2, self.side, self.side))
        for before, after in ((np.s_[:-1], np.s_[1:]), (np.s_[:, :-1], np.s_[:, 1:])):
            gaps = np.linalg.norm(grid[before] - grid[after], axis=2)
            for cells in (before, after):
                total[cells] += gaps
                sides[cells] += 1
        return (total / sides).ravel() / ((total / sides).max() or 1)


def _show(x: Floats, weights: Floats, pulls: Floats, apart: Ints) -> None:
    """Kohonen's rule, for each row of x in turn. A cell moves by `pulls[apart[winner, cell]]`."""
    for point in x:
        away = point - weights
        winner = np.vecdot(away, away).argmin()
        weights += pulls[apart[winner], None] * away


@fast_kernel
def _show_compiled(x: Floats, weights: Floats, pulls: Floats, apart: Ints) -> None:
    """`_show` as loops."""
    cells, width = weights.shape
    for row in range(len(x)):
        winner, least = 0, np.float32(3e38)
        for cell in range(cells):
            distance = np.float32(0)
            for j in range(width):
                away = x[row, j] - weights[cell, j]
                distance += away * away
            if distance < least:
                winner, least = cell, distance
        for cell in range(cells):
            pull = pulls[apart[winner, cell]]
            if pull > 0:
                for j in range(width):
                    weights[cell, j] += pull * (x[row, j] - weights[cell, j])


def organising(
    x: Floats,
    side: int = SIDE,
    radius: float = RADIUS,
    passes: int = PASSES,
    *,
    seed: int = 0,
    progress: Progress = quiet,
) -> Iterator[tuple[int, Floats]]:
    """The number of passes and the weights: at the start, now and then, and at the end.

    Weights start at random in 0–1. For each input x the nearest cell wins, and a cell at distance
    g from it on the grid moves by η exp(−g²/2r²)(x − w). The rate η and the radius r shrink as the
    passes go by. A pass shows every input once or, of more than `PER_PASS`, the next so many.
    """
    require_between(side, 2, MOST_SIDE, "The side of the map")
    require_between(radius, 0, MOST_SIDE, "The radius")
    require_between(passes, 1, MOST_PASSES, "The number of passes")
    require_between(float(np.abs(x).max()), 0, 1e15, "The size of an input")
    require_memory(8 * 64 * side**2 * x.shape[1], "This map")
    random = generator(seed)
    # Single precision is twice as quick. All is shifted by 1, or a weight on its way to 0 would
    # pass through the subnormal numbers, which are slow.
    x = (x + 1).astype(np.float32)
    weights = 1 + random.random((side**2, x.shape[1]), np.float32)
    rows, columns = np.divmod(np.arange(side**2), side)
    apart = (rows - rows[:, None]) ** 2 + (columns - columns[:, None]) ** 2
    shown = {*milestones(passes, 25), *np.linspace(0, passes, 26).round().astype(int).tolist()}
    rates = np.geomspace(*_RATES, passes)
    radii = np.geomspace(max(radius, 1e-3), max(min(radius, _LAST_RADIUS), 1e-3), passes)
    show = _show if passes * min(len(x), PER_PASS) <= _FEW_STEPS else _show_compiled
    squares, waiting = np.arange(apart.max() + 1), np.empty(0, int)
    yield 0, weights.astype(float) - 1
    for done in range(passes):
        progress(done / passes, "Organising the map")
        pulls = rates[done] * np.exp(-squares / (2 * radii[done] ** 2))
        pulls = np.where(pulls > 1e-7, pulls, 0).astype(np.float32)
        if not len(waiting):
            waiting = random.permutation(len(x))
        show(x[waiting[:PER_PASS]], weights, pulls, apart)
        waiting = waiting[PER_PASS:]
        if done + 1 in shown:
            yield done + 1, weights.astype(float) - 1


def kohonen(
    x: ArrayLike,
    labels: ArrayLike | None = None,
    side: int = SIDE,
    radius: float = RADIUS,
    passes: int = PASSES,
    *,
    seed: int = 0,
    progress: Progress = quiet,
) -> Map:
    """A map of the rows of x, which should lie in 0–1. Labels default to the rows' numbers.

    >>> kohonen([[0, 0], [1, 1]], ["low", "high"]).predict([0.9, 0.7])
    ['high']
    """
    x = matrix(x)
    names = np.arange(len(x)) if labels is None else one_each(labels, len(x))
    stages = organising(x, side, radius, passes, seed=seed, progress=progress)
    *_, (done, weights) = stages
    return Map.of(weights, done, x, pl.Series(names.tolist()))


@dataclass(frozen=True, eq=False)
class Flips:
    """How a map does on bitmaps with one pixel flipped. Arrays have an entry for each bitmap."""

    pixels: int
    right: Ints
    ambiguous: Ints
    """Flips that leave the bitmap as near to one with another label as to its own, or nearer."""


def flip_test(found: Map, x: ArrayLike, labels: ArrayLike, progress: Progress = quiet) -> Flips:
    """Flip each pixel of each bitmap (a row of 0s and 1s) in turn, and ask the map what it is."""
    x = matrix(x)
    names, right, ambiguous = one_each(labels, len(x)), [], []
    for k, (bitmap, label) in enumerate(zip(x, names.tolist(), strict=True)):
        progress(k / len(x), "Flipping pixels")
        flipped = np.abs(bitmap - np.eye(len(bitmap)))
        right.append(found.predict(flipped).count(label))
        others = x[names != label]
        ambiguous.append((nearest(others, flipped)[1] <= 1).sum() if len(others) else 0)
    return Flips(x.shape[1], np.array(right), np.array(ambiguous))
