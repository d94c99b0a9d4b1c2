"""Strongly connected components: groups of pages that can all reach each other along links."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..adjacency import BATCH, unsigned
from ..arrays import Ints
from ..kernels import kernel
from ..progress import Progress, quiet
from .links import Links


@dataclass(frozen=True, eq=False)
class Components:
    """Component c is the pages `order[bounds[c]:bounds[c + 1]]`; `labels` gives each page's.

    A link between components always leads to a later one. Within a component, too, a page stands
    after those that link to it as far as cycles allow.
    """

    labels: Ints
    order: Ints
    bounds: Ints

    @property
    def count(self) -> int:
        return len(self.bounds) - 1

    @cached_property
    def sizes(self) -> Ints:
        return np.diff(self.bounds)


def strong_components(links: Links, progress: Progress = quiet) -> Components:
    """The components of a link matrix, cached. Jumps and dangling rules join nothing here."""
    return links.cached("components", lambda: _find(links, progress))


def _find(links: Links, progress: Progress) -> Components:
    n = links.size
    marks, order = np.zeros(n, np.int32), np.empty(n, np.int32)
    bounds, waiting = np.zeros(n + 1, np.int32), np.empty(n, np.int32)
    path, state = np.empty((n, 3), np.int32), np.zeros(5, np.int64)
    search = _search if links.large else _search.py_func
    arrays = (unsigned(links.starts), unsigned(links.sources), marks, order, bounds, waiting, path)
    while not search(*arrays, state, BATCH):
        progress(int(state[0]) / n, "Finding components")
    return Components(marks - (n + 1), order, bounds[: state[1] + 1].copy())


@kernel
def _search(
    starts: Ints,
    sources: Ints,
    marks: Ints,
    order: Ints,
    bounds: Ints,
    waiting: Ints,
    path: Ints,
    state: Ints,
    budget: int,
) -> bool:
    """Tarjan's depth-first search, against the links, for about `budget` steps. True when done.

    `marks[page]` is 0 before the page is met, then the lowest visit number that it is known to
    reach, and at last n + 1 + its component. `path[depth]` holds a page, its next link and its own
    visit number. `waiting` holds pages that are searched but whose component is still open.
    """
    n = len(marks)
    visits, count, root = int(state[0]), int(state[1]), int(state[2])
    depth, held = int(state[3]), int(state[4])
    while budget > 0:
        if depth == 0:
            while root < n and marks[root]:
                root += 1
            if root == n:
                break
            visits += 1
            marks[root] = visits
            path[0, 0], path[0, 1], path[0, 2] = root, starts[root], visits
            depth = 1

        page, k = int(path[depth - 1, 0]), int(path[depth - 1, 1])
        end, low = int(starts[page + 1]), marks[page]
        budget += k - 16
        while k < end:
            mark = marks[sources[k]]
            if mark == 0:
                break
            low = min(low, mark)
            k += 1
        budget -= k
        marks[page] = low

        if k < end:
            path[depth - 1, 1] = k
            source = sources[k]
            visits += 1
            marks[source] = visits
            path[depth, 0], path[depth, 1], path[depth, 2] = source, starts[source], visits
            depth += 1
            continue

        depth -= 1
        waiting[held] = page
        held += 1
        if low == path[depth, 2]:
            # The page reaches nothing met before it, so it closes a component.
            first, filled = held - 1, bounds[count]
            while first > 0 and marks[waiting[first - 1]] >= low:
                first -= 1
            for w in range(first, held):
                order[filled] = waiting[w]
                marks[waiting[w]] = n + 1 + count
                filled += 1
            held = first
            count += 1
            bounds[count] = filled
    state[0], state[1], state[2], state[3], state[4] = visits, count, root, depth, held
    return root == n
