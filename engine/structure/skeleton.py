"""A web with its directions, weights, repeats and self-links left out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
lazy from scipy import sparse

from ..adjacency import group_by_target, unsigned
from ..arrays import Bools, Floats, Ints, Sparse
from ..kernels import Kernel, kernel
from ..network import Network
from ..progress import Progress, quiet


def quickest[**P, R](loop: Kernel[P, R], steps: float) -> Callable[P, R]:
    """`loop.sized(steps)`, unless it is compiled already: many small webs may follow each other."""
    return loop if "compiled" in vars(loop) else loop.sized(int(steps))


@dataclass(frozen=True, eq=False)
class Skeleton:
    """Page i's distinct neighbours are `neighbours[starts[i]:starts[i + 1]]`, in no set order."""

    starts: Ints
    neighbours: Ints

    @classmethod
    def of(cls, n: int, sources: Ints, targets: Ints, progress: Progress = quiet) -> Skeleton:
        apart = sources != targets
        if not apart.all():
            sources, targets = sources[apart], targets[apart]
        one, other = (
            np.concatenate(ends, dtype=np.int32)
            for ends in ((sources, targets), (targets, sources))
        )
        grouped = group_by_target(n, one, other, None, progress)
        return cls(grouped.starts, grouped.sources)

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    @property
    def ends(self) -> int:
        """The sum of the degrees: twice the number of edges."""
        return len(self.neighbours)

    @cached_property
    def degree(self) -> Ints:
        return np.diff(self.starts).astype(np.int64)

    def around(self, page: int) -> Ints:
        return self.neighbours[self.starts[page] : self.starts[page + 1]]

    def total(self, values: Ints | Floats) -> Ints | Floats:
        """A × values: for each page, the sum of its neighbours' values."""
        result = np.zeros_like(values)
        linked = self.degree > 0
        result[linked] = np.add.reduceat(values.take(self.neighbours), self.starts[:-1][linked])
        return result

    def matrix(self, scale: Floats) -> Sparse:
        """diag(scale) A diag(scale), with entries of the type of `scale`."""
        entries = scale.take(self.neighbours)
        entries *= np.repeat(scale, self.degree)
        return sparse.csr_array((entries, self.neighbours, self.starts), (self.size, self.size))

    def among(self, kept: Bools) -> Skeleton:
        """The edges between the pages `kept`, which are numbered anew in their order."""
        if kept.all():
            return self
        inside = kept.take(self.neighbours) & np.repeat(kept, self.degree)
        before = np.zeros(self.ends + 1, np.int32)
        np.cumsum(inside, dtype=np.int32, out=before[1:])
        place = np.cumsum(kept, dtype=np.int32) - np.int32(1)
        starts = np.append(before[self.starts[:-1][kept]], before[-1])
        return Skeleton(starts, place.take(self.neighbours[inside]))


def live_links(web: Network) -> tuple[Ints, Ints]:
    """The links as given, but for those of weight 0, which no surfer follows."""
    if web.weights is None or web.weights.all():
        return web.sources, web.targets
    return web.sources[web.weights != 0], web.targets[web.weights != 0]


def skeleton_of(web: Network, progress: Progress = quiet) -> Skeleton:
    """The web's skeleton, cached."""
    return web.cached_by_links(
        "skeleton", lambda: Skeleton.of(web.size, *live_links(web), progress)
    )


def search(starts: Ints, onward: Ints, seeds: Ints, most: int | None = None) -> tuple[Ints, Ints]:
    """Breadth-first search from `seeds`: the pages in the order met, and their distances.

    Page i leads to `onward[starts[i]:starts[i + 1]]`. The search ends with the first whole shell
    of equally distant pages that brings their number to `most`.
    """
    n = len(starts) - 1
    # Zeros cost nothing until they are touched, so a short search of a large web stays short.
    levels, queue = np.zeros(n, np.int32), np.empty(n, np.int32)
    levels[seeds], queue[: len(seeds)] = 1, seeds
    loop = quickest(_search, len(onward))
    met = loop(unsigned(starts), unsigned(onward), levels, queue, len(seeds), most or n)
    return queue[:met], levels[queue[:met]] - 1


@kernel
def _search(starts: Ints, onward: Ints, levels: Ints, queue: Ints, met: int, most: int) -> int:
    done = 0
    while done < met < most:
        shell_end = met
        for page in queue[done:shell_end]:
            for k in range(starts[page], starts[page + 1]):
                if levels[onward[k]] == 0:
                    levels[onward[k]] = levels[page] + 1
                    queue[met] = onward[k]
                    met += 1
        done = shell_end
    return met
