"""Strongly connected components: groups of pages that can all reach each other along links."""

from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from ..adjacency import BATCH, row_cuts, unsigned
from ..arrays import Bools, Ints
from ..kernels import in_threads, kernel
from ..progress import Progress, quiet
from .links import Links

# Where a paused search keeps its counters.
_VISITS, _COUNT, _ROOT, _DEPTH, _HELD = range(5)
_LABEL = "Finding components"


@dataclass(frozen=True, eq=False)
class Components:
    """Component c is the pages `order[bounds[c]:bounds[c + 1]]`; `labels` gives each page's.

    A link between components always leads to a later one. Within a component, too, a page stands
    after those that link to it as far as cycles allow, but for the core of a large web.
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
    step = _search if links.large else _search.py_func
    arrays = (unsigned(links.starts), unsigned(links.sources), marks, order, bounds, waiting, path)

    def search(roots: Ints) -> None:
        state[_ROOT] = 0
        while not step(*arrays, roots, state, BATCH):
            progress(int(bounds[state[_COUNT]] + state[_HELD]) / n, _LABEL)

    core, upstream = _core(links, progress)
    if len(core):
        # The core enters the search as one page, and all that can reach it is searched first.
        marks[core], waiting[: len(core)] = 1, core
        state[_VISITS], state[_HELD] = 1, len(core)
        search(upstream)
        count, giant = state[_COUNT], waiting[: state[_HELD]]
        bounds[count + 1] = bounds[count] + len(giant)
        order[bounds[count] : bounds[count + 1]], marks[giant] = giant, n + 1 + count
        state[_COUNT], state[_HELD] = count + 1, 0
    search(np.flatnonzero(marks == 0))
    return Components(marks - (n + 1), order, bounds[: state[_COUNT] + 1].copy())


def _core(links: Links, progress: Progress) -> tuple[Ints, Ints]:
    """Most of the giant component, if there is one, and further pages that reach it.

    A depth-first search waits for memory at every page. A few passes in storage order are several
    times quicker, and find the pages that both reach a busy page and are reached from it. Each page
    that links to those is in one of the two results.
    """
    none = np.empty(0, np.int64)
    if not links.large or links.count < 3 * links.size:
        return none, none
    reached, reaching, expanded = np.zeros((3, links.size), bool)
    pivot = _busy_page(links)
    reached[pivot] = reaching[pivot] = True
    given = (unsigned(links.starts), unsigned(links.sources))
    runs = list(pairwise(row_cuts(links.starts, links.count // (2 * BATCH) + 1)))
    passes = [partial(_pull, *given, reached), partial(_push, *given, reaching, expanded)]
    found = 0
    for _ in range(8):
        for run in runs:
            progress(0, _LABEL)
            in_threads(lambda one, run=run: one(*run), passes)
        before, found = found, np.count_nonzero(reached & expanded)
        if found < 1.2 * before:
            break
    if found < links.size / 4:
        return none, none
    core = reached & expanded
    return np.flatnonzero(core), np.flatnonzero(reaching & ~core)


def _busy_page(links: Links) -> int:
    """A well-linked page, met on a walk against the links. The walk leads out of any trap."""
    walk, rng = [int(links.in_links.argmax())], np.random.default_rng(0)
    for chance in rng.random(200):
        page = walk[-1]
        source = int(links.sources[links.starts[page] + int(chance * links.in_links[page])])
        walk.append(source if links.in_links[source] else page)
    later = np.array(walk[50:])
    return int(later[np.minimum(links.in_links[later], links.out_links[later]).argmax()])


@kernel
def _pull(starts: Ints, sources: Ints, reached: Bools, first: int, last: int) -> None:
    for page in range(first, last):
        if not reached[page]:
            for k in range(starts[page], starts[page + 1]):
                if reached[sources[k]]:
                    reached[page] = True
                    break


@kernel
def _push(
    starts: Ints, sources: Ints, reaching: Bools, expanded: Bools, first: int, last: int
) -> None:
    for page in range(first, last):
        if reaching[page] and not expanded[page]:
            expanded[page] = True
            for k in range(starts[page], starts[page + 1]):
                reaching[sources[k]] = True


@kernel
def _search(
    starts: Ints,
    sources: Ints,
    marks: Ints,
    order: Ints,
    bounds: Ints,
    waiting: Ints,
    path: Ints,
    roots: Ints,
    state: Ints,
    budget: int,
) -> bool:
    """Tarjan's depth-first search, against the links, from each of the `roots` in turn.

    Pauses after about `budget` steps, and returns whether it has finished.

    `marks[page]` is 0 before the page is met, then the lowest visit number that it is known to
    reach, and at last n + 1 + its component. `path[depth]` holds a page, its next link and its own
    visit number. `waiting` holds pages that are searched but whose component is still open.
    """
    n = len(marks)
    visits, count, root = int(state[_VISITS]), int(state[_COUNT]), int(state[_ROOT])
    depth, held = int(state[_DEPTH]), int(state[_HELD])
    while budget > 0:
        if depth == 0:
            while root < len(roots) and marks[roots[root]]:
                root += 1
            if root == len(roots):
                break
            visits += 1
            marks[roots[root]] = visits
            path[0, 0], path[0, 1], path[0, 2] = roots[root], starts[roots[root]], visits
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
    state[_VISITS], state[_COUNT], state[_ROOT] = visits, count, root
    state[_DEPTH], state[_HELD] = depth, held
    return root == len(roots)
