"""Triangles and clustering coefficients."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..adjacency import group_by_target, row_cuts, unsigned
from ..arrays import Floats, Ints
from ..kernels import THREADS, in_threads, kernel
from ..network import Network
from ..progress import Progress, part, quiet
from .skeleton import live_links, quickest

_STEPS_AT_ONCE = 60_000_000


@dataclass(frozen=True, eq=False)
class Triangles:
    """For each page, the triangles that it is a corner of, and its distinct neighbours."""

    counts: Ints
    degree: Ints

    @property
    def clustering(self) -> Floats:
        """The share of a page's pairs of neighbours that are linked; 0 without such a pair."""
        return 2 * self.counts / np.maximum(self.degree * (self.degree - 1), 1)

    @property
    def transitivity(self) -> float:
        """The share of all paths of two edges that a third edge closes."""
        return 2 * int(self.counts.sum()) / max(int(self.degree @ (self.degree - 1)), 1)


def clustering(web: Network, progress: Progress = quiet) -> Floats:
    """Each page's clustering coefficient, directions ignored.

    >>> clustering(Network.from_links(["AB", "BC", "CA", "CD"])).round(3)
    array([1.   , 1.   , 0.333, 0.   ])
    """
    return triangles(web, progress).clustering


def triangles(web: Network, progress: Progress = quiet) -> Triangles:
    """The web's triangles, cached."""
    return web.cached_by_links("triangles", lambda: _find(web.size, *live_links(web), progress))


def _find(n: int, sources: Ints, targets: Ints, progress: Progress) -> Triangles:
    """Keep each edge only at its less busy end. Then no page has more than about √m edges to
    go through, hubs included, and each triangle is met once.
    """
    upward = group_by_target(n, *_oriented(n, sources, targets), None, part(progress, 0, 0.4))
    lengths = np.diff(upward.starts).astype(np.int64)
    steps = int(lengths @ upward.out_links) + len(upward.sources)
    count = quickest(_count, steps + n)
    threads = THREADS if count is _count else 1
    rounds = steps // (threads * _STEPS_AT_ONCE) + 1
    runs = list(pairwise(row_cuts(upward.starts, threads * rounds)))
    arrays = (unsigned(upward.starts), unsigned(upward.sources))
    counts = np.zeros((threads, n), np.int64)
    # Padded, so that no two threads write to one cache line.
    longest = int(lengths.max(initial=0)) + 64
    rooms = [(np.zeros(n // 8 + 64, np.uint8), np.empty(longest, np.uint32), own) for own in counts]
    for k in range(rounds):
        progress(0.4 + 0.6 * k / rounds, "Counting triangles")
        some = runs[k * threads : (k + 1) * threads]
        in_threads(lambda t, some=some: count(*arrays, *some[t], *rooms[t]), range(threads))
    return Triangles(counts.sum(axis=0), lengths + upward.out_links)


def _oriented(n: int, sources: Ints, targets: Ints) -> tuple[Ints, Ints]:
    """The busier and the less busy end of each link that joins two pages."""
    high, low = np.empty((2, len(sources)), np.int32)
    orient = quickest(_orient, len(sources))
    kept = orient(unsigned(sources), unsigned(targets), np.zeros(n, np.uint32), high, low)
    return high[:kept], low[:kept]


@kernel
def _orient(sources: Ints, targets: Ints, busy: Ints, high: Ints, low: Ints) -> int:
    for k in range(len(sources)):
        busy[sources[k]] += 1
        busy[targets[k]] += 1
    kept = 0
    for k in range(len(sources)):
        a, b = min(sources[k], targets[k]), max(sources[k], targets[k])
        swap = busy[a] > busy[b]
        high[kept] = a if swap else b
        low[kept] = b if swap else a
        kept += a != b
    return int(kept)


@kernel
def _count(
    starts: Ints, above: Ints, first: int, last: int, marks: Ints, paths: Ints, counts: Ints
) -> None:
    """Count the triangles whose lowest corner is one of the pages `first` to `last`.

    `marks` has a bit for each page, set for the present page's neighbours: few enough bytes to
    stay in the processor's cache. `paths` is room for the tops of the triangles over one edge.
    """
    for page in range(first, last):
        start, end = starts[page], starts[page + 1]
        if end - start < 2:
            continue
        for k in range(start, end):
            marks[above[k] >> 3] |= 1 << (above[k] & 7)
            # Asks the memory for all the neighbours' rows at once, not for one after another.
            paths[k - start] = above[min(starts[above[k]], len(above) - 1)]
        total = 0
        for k in range(start, end):
            middle, closed = above[k], np.uint64(0)
            for j in range(starts[middle], starts[middle + 1]):
                # No branch: whether a path closes is as hard to predict as a coin.
                top = above[j]
                paths[closed] = top
                closed += np.uint64((marks[top >> 3] >> (top & 7)) & 1)
            if closed:
                for j in range(closed):
                    counts[paths[j]] += 1
                counts[middle] += np.int64(closed)
                total += np.int64(closed)
        counts[page] += total
        for k in range(start, end):
            marks[above[k] >> 3] = 0
