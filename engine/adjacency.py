"""From links as given to each page's distinct in-links, and from those to the adjacency matrix."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
lazy from scipy import sparse

from .arrays import Floats, Ints, Sparse
from .errors import EigensurfError
from .kernels import THREADS, in_threads, kernel
from .memory import require_memory
from .progress import Progress, quiet
lazy from .network import Network, Repeats, SelfLinks

BATCH = 4_000_000
"""The links that one call of a kernel works through, between two reports of progress."""

_LABEL = "Sorting links"


@dataclass(frozen=True, eq=False)
class InLinks:
    """The pages that link to page i are `sources[starts[i]:starts[i + 1]]`, each of them once.

    `weights` stands beside `sources`, and is None where every link weighs 1.
    """

    starts: Ints
    sources: Ints
    weights: Floats | None
    out_links: Ints


def worth_compiling(pages: int, links: int) -> bool:
    """False where numpy has finished before numba has loaded. A linked page costs a few links."""
    return pages + links + 3 * min(pages, links) > 200_000


def in_links(
    web: Network, repeats: Repeats, self_links: SelfLinks, progress: Progress = quiet
) -> InLinks:
    """The in-links under a set of rules, cached. Given weights add up under either rule."""

    def make() -> InLinks:
        sources, targets, weights = web.sources, web.targets, web.weights
        kept = None if weights is None or weights.all() else weights != 0
        if self_links == "drop":
            kept = (sources != targets) if kept is None else kept & (sources != targets)
        if kept is not None:
            sources, targets = sources[kept], targets[kept]
            weights = None if weights is None else weights[kept]
        if weights is None and repeats == "count":
            weights = np.ones(len(sources))
        return group_by_target(web.size, sources, targets, weights, progress)

    return web.cached_by_links(("in-links", repeats, self_links), make)


def build_adjacency(web: Network, repeats: Repeats, self_links: SelfLinks) -> Sparse:
    """A with sorted indices and no stored zeros."""
    links = in_links(web, repeats, self_links)
    weights = np.ones(len(links.sources)) if links.weights is None else links.weights
    return sparse.csc_array((weights, links.sources, links.starts), (web.size, web.size)).tocsr()


def group_by_target(
    n: int, sources: Ints, targets: Ints, weights: Floats | None, progress: Progress = quiet
) -> InLinks:
    """Group links by their target and merge the repeats, adding up their weights."""
    if not worth_compiling(n, len(sources)):
        return _group_by_sorting(n, sources, targets, weights)
    if len(sources) >= 2**31:
        raise EigensurfError(f"A web may have at most {2**31 - 1:,} links.")
    require_memory(len(sources) * (4 if weights is None else 12) + 8 * THREADS * n, "This web")
    grouped = _group_by_counting(n, sources, targets, weights, progress)
    return _merge_repeats(*grouped, progress)


def _group_by_sorting(n: int, sources: Ints, targets: Ints, weights: Floats | None) -> InLinks:
    keys = targets.astype(np.int64) * n + sources
    if weights is None:
        keys.sort()
        keys = keys[np.diff(keys, prepend=-1) != 0]
    else:
        keys, link = np.unique(keys, return_inverse=True)
        weights = np.bincount(link, weights).astype(float)
    starts = np.searchsorted(keys, np.arange(n + 1) * n).astype(np.int32)
    sources = (keys % max(n, 1)).astype(np.int32)
    return InLinks(starts, sources, weights, np.bincount(sources, minlength=n).astype(np.int32))


def row_cuts(starts: Ints, parts: int, first: int = 0, last: int | None = None) -> list[int]:
    """Cut the rows `first` to `last` into `parts` runs with about as many links each."""
    last = len(starts) - 1 if last is None else last
    wanted = np.linspace(starts[first], starts[last], parts + 1)[1:-1].astype(starts.dtype)
    return [first, *np.clip(starts.searchsorted(wanted), first, last).tolist(), last]


def unsigned(indices: Ints) -> Ints:
    """The same 32-bit indices, typed so that a kernel need not test them for being negative."""
    return indices.view(np.uint32)


def _frozen[Array: (Ints, Floats)](array: Array) -> Array:
    """Read-only, as a network's own arrays are, so that one compiled form serves both."""
    view = array.view()
    view.flags.writeable = False
    return view


def _group_by_counting(
    n: int, sources: Ints, targets: Ints, weights: Floats | None, progress: Progress
) -> tuple[Ints, Ints, Floats | None]:
    """A stable counting sort, so the result does not depend on the number of threads."""
    m = len(sources)
    rounds = m // (THREADS * BATCH) + 1
    cuts = [m * k // (THREADS * rounds) for k in range(THREADS * rounds + 1)]
    runs = list(pairwise(cuts))
    given = (_frozen(unsigned(sources)), _frozen(unsigned(targets)))
    given_weights = None if weights is None else _frozen(weights)

    slots = np.zeros((THREADS, n), np.uint32)
    for k in range(rounds):
        progress(0.2 * k / rounds, _LABEL)
        in_threads(lambda t, k=k: _count(given[1], *runs[t * rounds + k], slots[t]), range(THREADS))
    starts = np.zeros(n + 1, np.int32)
    _first_slots(slots, starts)

    grouped = np.empty(m, np.int32)
    grouped_weights = None if weights is None else np.empty(m)
    arrays = (*given, given_weights, unsigned(grouped), grouped_weights)
    for k in range(rounds):
        progress(0.2 + 0.6 * k / rounds, _LABEL)
        in_threads(lambda t, k=k: _place(*arrays, *runs[t * rounds + k], slots[t]), range(THREADS))
    return starts, grouped, grouped_weights


def _merge_repeats(
    starts: Ints, sources: Ints, weights: Floats | None, progress: Progress
) -> InLinks:
    n = len(starts) - 1
    rounds = len(sources) // (THREADS * BATCH) + 1
    runs = list(pairwise(row_cuts(starts, THREADS * rounds)))
    seen = np.zeros((THREADS, n, 2), np.uint32)
    lengths = np.empty(n, np.int32)
    arrays = (unsigned(starts), unsigned(sources), weights, lengths)
    ends = []
    for k in range(rounds):
        progress(0.8 + 0.2 * k / rounds, _LABEL)
        some = runs[k * THREADS : (k + 1) * THREADS]
        ends += in_threads(lambda t, some=some: _merge(*arrays, *some[t], seen[t]), range(THREADS))

    # Each run was merged in place: close the gaps between them.
    filled = 0
    for (first, _), end in zip(runs, ends, strict=True):
        start = int(starts[first])
        for array in (sources, weights):
            if array is not None and filled < start:
                array[filled : filled + end - start] = array[start:end]
        filled += end - start
    if filled < len(sources):
        np.cumsum(lengths, out=starts[1:])
    out_links = seen[:, :, 1].sum(axis=0, dtype=np.int32)
    return InLinks(
        starts, sources[:filled], None if weights is None else weights[:filled], out_links
    )


@kernel
def _count(targets: Ints, first: int, last: int, counts: Ints) -> None:
    for k in range(np.uint32(first), np.uint32(last)):
        counts[targets[k]] += 1


@kernel
def _first_slots(slots: Ints, starts: Ints) -> None:
    """Turn each thread's counts into the slots at which it starts to write."""
    total = 0
    for page in range(slots.shape[1]):
        for thread in range(slots.shape[0]):
            count = slots[thread, page]
            slots[thread, page] = total
            total += count
        starts[page + 1] = total


@kernel
def _place(
    sources: Ints,
    targets: Ints,
    weights: Floats | None,
    grouped: Ints,
    grouped_weights: Floats | None,
    first: int,
    last: int,
    slots: Ints,
) -> None:
    for k in range(np.uint32(first), np.uint32(last)):
        slot = slots[targets[k]]
        slots[targets[k]] = slot + 1
        grouped[slot] = sources[k]
        if weights is not None and grouped_weights is not None:
            grouped_weights[slot] = weights[k]


@kernel
def _merge(
    starts: Ints,
    sources: Ints,
    weights: Floats | None,
    lengths: Ints,
    first: int,
    last: int,
    seen: Ints,
) -> int:
    """Merge repeats within rows `first` to `last`, in place. Returns where the rows now end.

    `seen[page]` holds the slot after the page's latest link, and its number of out-links so far.
    """
    end = np.int64(starts[first])
    for row in range(first, last):
        start = end
        for k in range(starts[row], starts[row + 1]):
            source = sources[k]
            if seen[source, 0] > start:
                if weights is not None:
                    weights[seen[source, 0] - 1] += weights[k]
                continue
            sources[end] = source
            if weights is not None:
                weights[end] = weights[k]
            end += 1
            seen[source, 0] = end
            seen[source, 1] += 1
        lengths[row] = end - start
    return int(end)
