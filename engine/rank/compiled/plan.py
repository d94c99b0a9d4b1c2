"""The links laid out for fast sweeps: component by component, upstream first. Made once a web."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...adjacency import BATCH, row_cuts, unsigned
from ...arrays import Floats, Ints
from ...kernels import THREADS, in_threads, kernel
from ...memory import require_memory
from ...progress import Progress, part
from ..components import strong_components
from ..links import Links
from .sweeps import LEAVE, STAY, UNIT

type Span = tuple[int, int]

PLAIN = 30_000
"""A component of up to this many steps a sweep gets plain sweeps, which know nothing of lanes."""

_LANE = 400_000
_PAGE = 6
"""A sweep spends as long on a page as on this many links."""

_BLOCK = 4096
_LABEL = "Preparing the solver"


@dataclass(frozen=True, eq=False)
class Plan:
    """Place i holds page `order[i]`. Its in-links are `members[bounds[2i]:bounds[2i + 2]]`.

    Those from its own component stand before `bounds[2i + 1]`, the others and a self-link after it.

    A large component is swept in phases, and each phase in lanes that run at once. A lane must not
    see how far its neighbours have come, or the digits would change from run to run. So its links
    from them lead to a copy of the phase's scores, which is kept after the n scores themselves.
    """

    order: Ints
    bounds: Ints
    members: Ints
    shares: Floats | None
    shape: Floats
    upstream: Ints
    """The (first, last) places of the components that link to others, in the order to solve."""
    final: Ints
    """Those of the rest, which can then be solved in any order."""
    phases: dict[int, list[list[Span]]]
    """For the first place of each large component, the lanes of each of its phases."""


def plan_of(links: Links, progress: Progress) -> Plan:
    return links.cached("plan", lambda: _make_plan(links, progress))


def _make_plan(links: Links, progress: Progress) -> Plan:
    n, m = links.size, links.count
    require_memory(m * (4 if links.shares is None else 12) + 200 * n, "Ranking this web")
    components = strong_components(links, part(progress, 0, 0.6))
    progress(0.6, _LABEL)
    order, edges = components.order.copy(), components.bounds
    starts = np.zeros(n + 1, np.int32)
    lengths = links.in_links.take(order)
    np.cumsum(lengths, out=starts[1:])

    phases = {}
    for c in np.flatnonzero((np.diff(starts[edges]) > 5 * PLAIN) & (components.sizes > 1)):
        first, last = int(edges[c]), int(edges[c + 1])
        progress(0.6, _LABEL)
        if not _is_thin(links, order[first:last]):
            order[first:last] = _sweep_order(links, order[first:last])
            np.cumsum(links.in_links.take(order[first:last]), out=starts[first + 1 : last + 1])
            starts[first + 1 : last + 1] += starts[first]
        phases[first] = _phases(starts, first, last)

    progress(0.65, _LABEL)
    place = np.empty(n, np.uint32)
    place[order] = np.arange(n, dtype=np.uint32)
    bounds = np.empty(2 * n + 1, np.uint32)
    bounds[::2] = starts
    members = np.empty(m, np.uint32)
    shares = None if links.shares is None else np.empty(m)
    given = (unsigned(links.starts), unsigned(links.sources), links.shares)
    arrays = (*given, unsigned(order), place, edges, bounds, members, shares)

    def lay_out(job: tuple[int, int, int, int]) -> None:
        component = int(edges.searchsorted(np.int32(job[0]), "right")) - 1
        _lay_out(*arrays, component, *job)

    jobs = _jobs(starts, phases)
    for done in range(0, len(jobs), THREADS):
        progress(0.65 + 0.3 * done / len(jobs), _LABEL)
        in_threads(lay_out, jobs[done : done + THREADS])

    shape, lost = np.zeros((n, 3)), np.zeros(0 if shares is None else n)
    for span in pairwise(row_cuts(starts, m // BATCH + 1)):
        progress(0.95, _LABEL)
        _add_exits(bounds, members, shares, shape, lost, *span)
    progress(1, _LABEL)
    spans = np.empty((components.count, 2), np.int32)
    count = _close_shape(links.out_links.take(order), shares is None, edges, shape, spans)
    upstream, final = spans[:count], spans[count:][::-1].copy()
    return Plan(unsigned(order), bounds, members, shares, shape, upstream, final, phases)


def _is_thin(links: Links, pages: Ints) -> bool:
    """Whether few pages are near to each other, as on a ring, where the order of a sweep is all."""
    near = pages[len(pages) // 2 :][:1]
    for _ in range(24):
        if links.in_links[near].sum() > 2000:
            return False
        rows = [links.sources[links.starts[page] : links.starts[page + 1]] for page in near]
        near = np.unique(np.concatenate(rows))
    return True


def _sweep_order(links: Links, pages: Ints) -> Ints:
    """The web's own order, in which neighbours tend to be close in memory.

    Each block is then sorted by its number of in-links, so that the processor can foresee where
    the loop over them ends.
    """
    pages = np.sort(pages)
    blocks = pages[: len(pages) // _BLOCK * _BLOCK].reshape(-1, _BLOCK)
    lengths = np.minimum(links.in_links.take(blocks), 255).astype(np.uint8)
    blocks[:] = np.take_along_axis(blocks, lengths.argsort(axis=1, kind="stable"), axis=1)
    return pages


def _phases(starts: Ints, first: int, last: int) -> list[list[Span]]:
    """The number of lanes follows from the size alone, never from the number of cores."""
    size = int(starts[last] - starts[first])
    lanes = 2 if size < 4_000_000 else 4 if size < 16_000_000 else 8
    count = size // (lanes * _LANE) + 1
    work = starts[first : last + 1] + _PAGE * np.arange(last + 1 - first)
    spans = list(pairwise(first + cut for cut in row_cuts(work, count * lanes)))
    return [spans[k * lanes : (k + 1) * lanes] for k in range(count)]


def _jobs(starts: Ints, phases: dict[int, list[list[Span]]]) -> list[tuple[int, int, int, int]]:
    """Runs of places that cover the web, each with the span of its phase if it is a lane."""
    jobs, done = [], 0
    for first in [*phases, len(starts) - 1]:
        parts = THREADS * (int(starts[first] - starts[done]) // BATCH + 1)
        jobs += [(*span, 0, 0) for span in pairwise(row_cuts(starts, parts, done, first))]
        for lanes in phases.get(first, []):
            done = lanes[-1][1]
            jobs += [(*lane, lanes[0][0], done) for lane in lanes]
    return jobs


@kernel
def _lay_out(
    starts: Ints,
    sources: Ints,
    given_shares: Floats | None,
    order: Ints,
    place: Ints,
    edges: Ints,
    bounds: Ints,
    members: Ints,
    shares: Floats | None,
    component: int,
    first: int,
    last: int,
    phase_first: int,
    phase_last: int,
) -> None:
    """Fill `members`, `shares` and the odd entries of `bounds` for places `first` to `last`."""
    for i in range(first, last):
        if i == edges[component + 1]:
            component += 1
        page, base = order[i], edges[component]
        front, back = int(bounds[2 * i]), int(bounds[2 * i + 2])
        for k in range(starts[page], starts[page + 1]):
            # Arithmetic in place of branches, which the processor could not foresee.
            j = int(place[sources[k]])
            inside = (j >= base) & (j != i)
            beside = (j >= phase_first) & (j < phase_last) & ((j < first) | (j >= last))
            back -= 1 - inside
            slot = np.uint32(back + inside * (front - back))
            front += inside
            members[slot] = j + beside * (len(order) - phase_first)
            if shares is not None and given_shares is not None:
                shares[slot] = given_shares[k]
        bounds[2 * i + 1] = front


@kernel
def _add_exits(
    bounds: Ints,
    members: Ints,
    shares: Floats | None,
    shape: Floats,
    lost: Floats,
    first: int,
    last: int,
) -> None:
    """Add up, for each source, its links to itself and to other components."""
    for i in range(first, last):
        for k in range(bounds[2 * i + 1], bounds[2 * i + 2]):
            j = members[k]
            if shares is None:
                shape[j, STAY if j == i else LEAVE] += 1.0
            elif j == i:
                shape[j, STAY] = shares[k]
            else:  # Compensated, for a hub's sake.
                total, part = shape[j, LEAVE], shares[k] - lost[j]
                shape[j, LEAVE], lost[j] = total + part, ((total + part) - total) - part


@kernel
def _close_shape(out_links: Ints, unweighted: bool, edges: Ints, shape: Floats, spans: Ints) -> int:
    """Turn the sums of `_add_exits` into shares, and count the components that link to others.

    Their spans fill `spans` from the front, and those of the others from the back.
    """
    front, back = 0, len(spans)
    for c in range(len(spans)):
        leaves = False
        for i in range(edges[c], edges[c + 1]):
            unit = 1 / max(out_links[i], 1) if unweighted else 1.0
            leaves |= shape[i, LEAVE] > 0
            shape[i, UNIT] = unit
            shape[i, STAY] *= unit
            shape[i, LEAVE] = shape[i, LEAVE] * unit if out_links[i] else 1.0
        back -= not leaves
        slot = front if leaves else back
        spans[slot, 0], spans[slot, 1] = edges[c], edges[c + 1]
        front += leaves
    return front
