"""Where the pages go: each component is laid out by the method for its size, then packed."""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats, Ints
from ..kernels import kernel
from ..network import Network
from ..progress import Progress, part, quiet
from .multilevel import lay_out_large
from .pack import components, packed
from .plane import Points, as_positions
from .stress import lay_out_stack
from .untangle import lay_out_one

DENSE_PAGES = 300
"""Components up to this size need no compiler."""
_MOST_UNTANGLED = 12
_ENTRIES_AT_ONCE = 100_000


def layout(
    web: Network, progress: Progress = quiet, show: Callable[[Floats], None] | None = None
) -> Floats:
    """(n, 2) positions, the same on every run, in radii of an average page; y points down.

    Each page gets room for its disc at the default α. On a large web, `show` is given rough
    positions early, and better ones as they come.
    """
    if web.size == 0:
        return np.empty((0, 2))
    progress(0, "Laying out")
    radii = expected_radii(web, part(progress, 0, 0.04))
    roots = components(web.size, web.sources, web.targets, part(progress, 0.04, 0.05))
    component = (np.cumsum(roots == np.arange(web.size)) - 1)[roots]
    sizes = np.bincount(component)[component]
    # Dense algebra costs k² for each component of k pages: too much where there are hundreds.
    limit = DENSE_PAGES if sizes[sizes <= DENSE_PAGES].sum() < 2_000_000 else 16
    large = np.flatnonzero(sizes > limit)
    middle = 0.05 + 0.5 * (1 - len(large) / web.size) if len(large) else 0.95

    points = np.zeros(web.size, complex)
    small = np.flatnonzero((sizes > 1) & (sizes <= limit))
    _lay_out_small(web, small, component, radii, points, part(progress, 0.05, middle))

    def arranged(large_points: Points) -> Floats:
        points[large] = large_points
        return as_positions(_side_by_side(points, component, radii))

    if len(large) == 0:
        return arranged(points[large])
    shown = None if show is None else lambda rough: show(arranged(rough))
    return arranged(lay_out_large(web, large, radii[large], part(progress, middle, 1), shown))


def expected_radii(web: Network, progress: Progress = quiet) -> Floats:
    """Rough radii at the default α, whatever the rules: the room that each page is given."""
    return web.cached_by_links("expected radii", lambda: _surfed_radii(web, progress))


def _surfed_radii(web: Network, progress: Progress) -> Floats:
    """A few steps of the surfer along the links as given, so that no solver is waited for."""
    steps = int(np.clip(2e7 // max(len(web.sources), 1), 3, 15))
    pass_on = _pass_on.sized((steps + 1) * len(web.sources))
    areas = np.ones(web.size)
    out_links = np.maximum(pass_on(areas, web.sources, web.sources), 1)
    for step in range(steps):
        progress(step / steps, "Laying out")
        areas = pass_on(0.85 * areas / out_links, web.sources, web.targets)
        areas += 1 - areas.mean()
    return np.sqrt(np.maximum(areas, 0.6))


@kernel
def _pass_on(sent: Floats, sources: Ints, targets: Ints) -> Floats:
    """What each page receives. `np.bincount` would hold the GIL, and stall the window."""
    received = np.zeros(len(sent))
    for k in range(len(sources)):
        received[targets[k]] += sent[sources[k]]
    return received


def _lay_out_small(
    web: Network, rows: Ints, component: Ints, radii: Floats, points: Points, progress: Progress
) -> None:
    """Fill `points[rows]`, a stack of components of one size at a time."""
    if len(rows) == 0:
        return
    sizes = np.bincount(component)[component[rows]]
    order = np.lexsort((component[rows], sizes))
    rows, sizes = rows[order], sizes[order]
    place = np.full(web.size, -1, np.int32)
    place[rows] = np.arange(len(rows))
    first, second = place[web.sources], place[web.targets]
    kept = np.flatnonzero((first >= 0) & (first != second))
    kept = kept[np.argsort(first[kept])]
    first, second = first[kept], second[kept]
    few = (1 / sizes[sizes > 2]).sum() <= _MOST_UNTANGLED

    start = 0
    while start < len(rows):
        progress(start / len(rows), "Laying out small components")
        size = int(sizes[start])
        alone = few and size > 2
        count = 1 if alone else max(_ENTRIES_AT_ONCE // size**2, 1)
        end = min(start + count * size, int(sizes.searchsorted(size, "right")))
        links = slice(*first.searchsorted(np.array([start, end], first.dtype)))
        i, j = first[links] - start, second[links] - start
        linked = np.zeros(((end - start) // size, size, size), bool)
        linked[i // size, i % size, j % size] = True
        stack = rows[start:end].reshape(-1, size)
        if alone:
            points[stack[0]] = lay_out_one(linked[0], radii[stack[0]])
        else:
            points[stack] = lay_out_stack(linked | linked.transpose(0, 2, 1), radii[stack])
        start = end


def _side_by_side(points: Points, component: Ints, radii: Floats) -> Points:
    """The components moved so that their boxes are packed around the origin."""
    count = component.max() + 1
    reach = np.maximum(radii, 1) + (1.3 if len(points) <= DENSE_PAGES else 0.8)
    middles, extents = [], []
    for axis in (points.real, points.imag):
        low, high = np.full(count, np.inf), np.full(count, -np.inf)
        np.minimum.at(low, component, axis - reach)
        np.maximum.at(high, component, axis + reach)
        middles.append((low + high) / 2)
        extents.append((high - low).round(2))
    moved = points + (packed(*extents) - middles[0] - 1j * middles[1])[component]
    return moved - moved.mean()
