"""Parting the discs of a large layout."""

import numpy as np

from ..arrays import Floats, Ints
from ..kernels import fast_kernel
from .coarsen import Tick
from .plane import Points, sunflower

_GAP = 0.7
_PAGES_AT_ONCE = 200_000


def parted(points: Points, radii: Floats, sweeps: int, tick: Tick) -> Points:
    """The points after `sweeps` rounds in which overlapping discs push each other off."""
    # Pages with the same neighbours may have come to the very same place.
    points = points + 0.02 * sunflower(np.arange(len(points)) % 997)
    # Hubs gather in a core, and need air between them for their labels.
    reach = radii + _GAP / 2 + np.clip(0.4 * (radii - 1), 0, 2)
    rows = np.arange(len(points))
    for _ in range(sweeps):
        tick()
        corner = complex(points.real.min(), points.imag.min())
        width, height = np.ptp(points.real), np.ptp(points.imag)
        cell = max(3.0, np.sqrt(width * height / (8 * len(points))))
        shape = (int(height / cell) + 1, int(width / cell) + 1)
        order, starts = _sort_into_cells((points - corner) / cell, *shape)
        tick()
        points, reach, rows = points[order], reach[order], rows[order]
        for low in range(0, len(points), _PAGES_AT_ONCE):
            tick()
            high = min(low + _PAGES_AT_ONCE, len(points))
            _push_apart(points, reach, starts, corner, cell, *shape, low, high)
    result = np.empty_like(points)
    result[rows] = points
    return result


@fast_kernel
def _sort_into_cells(places: Points, rows: int, columns: int) -> tuple[Ints, Ints]:
    """The pages in the order of their cells, and where each cell starts in that order."""
    cells = np.empty(len(places), np.int32)
    starts = np.zeros(rows * columns + 1, np.int32)
    for i in range(len(places)):
        row, column = min(int(places[i].imag), rows - 1), min(int(places[i].real), columns - 1)
        cells[i] = row * columns + column
        starts[cells[i]] += 1
    for k in range(rows * columns):
        starts[k + 1] += starts[k]
    order = np.empty(len(places), np.int32)
    for i in range(len(places)):
        starts[cells[i]] -= 1
        order[starts[cells[i]]] = i
    return order, starts


@fast_kernel
def _push_apart(
    points: Points,
    reach: Floats,
    starts: Ints,
    corner: complex,
    cell: float,
    rows: int,
    columns: int,
    low: int,
    high: int,
) -> None:
    """Each pair is met from its larger disc, so the work goes with the discs' total area."""
    for i in range(low, high):
        x, y = (points[i].real - corner.real) / cell, (points[i].imag - corner.imag) / cell
        span = 2 * reach[i] / cell
        left, right = min(max(int(x - span), 0), columns), min(max(int(x + span) + 1, 0), columns)
        for row in range(max(int(y - span), 0), min(int(y + span) + 1, rows)):
            for j in range(starts[row * columns + left], starts[row * columns + right]):
                apart = points[j] - points[i]
                square, needed = apart.real**2 + apart.imag**2, reach[i] + reach[j]
                if square >= needed**2 or square == 0 or reach[j] > reach[i]:
                    continue
                push = apart * (needed / np.sqrt(square) - 1)
                share = reach[j] ** 2 / (reach[i] ** 2 + reach[j] ** 2)
                points[i] -= push * share
                points[j] += push * (1 - share)
