"""The link matrix H of a web, held by columns: for each page, who links to it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np
lazy from scipy import sparse

from ..adjacency import (
    BATCH,
    InLinks,
    group_by_target,
    in_links,
    row_cuts,
    unsigned,
    worth_compiling,
)
from ..arrays import Bools, Floats, Ints, Sparse
from ..errors import EigensurfError
from ..kernels import THREADS, in_threads, kernel
from ..network import Cache, Network
from ..progress import Progress, quiet
from .compiled.sweeps import gather
from .rules import Rules

_WORTH_SCIPY = 5_000
_LONG_ROW = 32


@dataclass(frozen=True, eq=False)
class Links:
    """H[j, i] is the share of page j's out-weight that goes to i. A dangling page's row is zero.

    The pages that link to i are `sources[starts[i]:starts[i + 1]]`. `shares` holds their entries of
    H, and is None where each page splits its score equally.
    """

    starts: Ints
    sources: Ints
    shares: Floats | None
    out_links: Ints
    out_weight: Floats
    _cache: Cache = field(default_factory=Cache, init=False, repr=False)

    @classmethod
    def of(cls, links: InLinks, progress: Progress = quiet) -> Links:
        if links.weights is None:
            weight = links.out_links.astype(float)
            return cls(links.starts, links.sources, None, links.out_links, weight)
        large = worth_compiling(len(links.out_links), len(links.sources))
        divided = _compiled_shares if large else _numpy_shares
        weight, shares = divided(len(links.out_links), links.sources, links.weights, progress)
        return cls(links.starts, links.sources, shares, links.out_links, weight)

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    @property
    def count(self) -> int:
        return len(self.sources)

    @property
    def large(self) -> bool:
        """Whether compiled code repays the wait for it."""
        return worth_compiling(self.size, self.count)

    @cached_property
    def in_links(self) -> Ints:
        return np.diff(self.starts)

    @cached_property
    def dangling(self) -> Bools:
        return self.out_links == 0

    @cached_property
    def dangling_rows(self) -> Ints:
        return np.flatnonzero(self.dangling)

    @cached_property
    def unit(self) -> Floats:
        """H[j, i] = unit[j] × the link's entry of `shares`, or × 1 where there are none."""
        return 1 / np.maximum(self.out_links, 1) if self.shares is None else np.ones(self.size)

    @cached_property
    def faint(self) -> bool:
        """Whether some link carries so little that a residual would hardly show it."""
        return self.shares is not None and bool(self.shares.min(initial=1) < 1e-8)

    def cached[T](self, key: Hashable, make: Callable[[], T]) -> T:
        """`make()`, computed once for these links."""
        return self._cache.get(key, make)

    def targets(self) -> Ints:
        """The target of each link, beside `sources`."""
        return np.repeat(np.arange(self.size, dtype=np.int32), self.in_links)

    def entries(self) -> Floats:
        """The entry of H of each link, beside `sources`."""
        return self.unit.take(self.sources) if self.shares is None else self.shares

    def dense(self) -> Floats:
        """H as an n × n array."""
        h = np.zeros((self.size, self.size))
        h[self.sources, self.targets()] = self.entries()
        return h

    def transposed(self) -> Sparse:
        """Hᵀ as a sparse matrix."""
        return sparse.csr_array((self.entries(), self.sources, self.starts), (self.size,) * 2)

    def spread(self, x: Floats, progress: Progress = quiet) -> Floats:
        """Hᵀx: what each page receives when all pass x along their links."""
        if not self.large:
            return self._product(x)
        rounds = self.count // (THREADS * BATCH) + 1
        runs = list(pairwise(row_cuts(self.starts, THREADS * rounds)))
        result = np.empty(self.size)
        arrays = (unsigned(self.starts), unsigned(self.sources), self.shares, x * self.unit, result)
        for k in range(0, len(runs), THREADS):
            progress(k / len(runs), "Ranking")
            in_threads(lambda run: gather(*arrays, *run), runs[k : k + THREADS])
        return result

    @cached_property
    def _product(self) -> Callable[[Floats], Floats]:
        return _scipy_product(self) if self.count > _WORTH_SCIPY else _numpy_product(self)

    def among(self, rows: Ints, progress: Progress = quiet) -> Links:
        """The links between the pages `rows`, which are numbered anew in that order."""
        place = np.full(self.size, -1, np.int32)
        place[rows] = np.arange(len(rows))
        counts = self.in_links[rows]
        links = np.repeat(self.starts[rows] - np.cumsum(counts) + counts, counts)
        links += np.arange(len(links))
        sources = place[self.sources[links]]
        kept = sources >= 0
        targets = np.repeat(place[rows], counts)[kept]
        weights = None
        if self.shares is not None:
            # A share can have underflowed to 0, and a link must weigh something.
            weights = np.maximum(self.shares[links[kept]], np.finfo(float).smallest_subnormal)
        return Links.of(group_by_target(len(rows), sources[kept], targets, weights, progress))


def _finite(weight: Floats) -> Floats:
    if not np.isfinite(weight).all():
        raise EigensurfError("The link weights are too large to add up.")
    return weight


def _numpy_shares(n: int, sources: Ints, weights: Floats, _: Progress) -> tuple[Floats, Floats]:
    """Each page's out-weight and each link's share. Even a hub's shares must sum to 1 closely."""
    weight = _finite(np.bincount(sources, weights, n).astype(float))
    shares = weights / weight[sources]
    coarse = (shares + 1) - 1  # Multiples of 2⁻⁵², which add up without rounding.
    total = np.bincount(sources, coarse, n) + np.bincount(sources, shares - coarse, n)
    return weight, shares / total[sources]


def _compiled_shares(
    n: int, sources: Ints, weights: Floats, progress: Progress
) -> tuple[Floats, Floats]:
    runs = [slice(start, start + BATCH) for start in range(0, len(sources), BATCH)]
    sums, shares = np.zeros((n, 2)), np.empty(len(sources))
    for run in runs:
        progress(1, "Sorting links")
        _add_up(unsigned(sources)[run], weights[run], sums)
    weight = _finite(sums[:, 0].copy())
    for run in runs:
        progress(1, "Sorting links")
        parts = zip(
            np.array_split(unsigned(sources)[run], THREADS),
            np.array_split(weights[run], THREADS),
            np.array_split(shares[run], THREADS),
            strict=True,
        )
        in_threads(lambda part: _divide(*part, weight), parts)
    return weight, shares


@kernel
def _add_up(sources: Ints, weights: Floats, sums: Floats) -> None:
    """`sums[page]` holds its total so far, and what rounding has added to that."""
    for k in range(len(sources)):
        page = sources[k]
        total, part = sums[page, 0], weights[k] - sums[page, 1]
        sums[page, 0], sums[page, 1] = total + part, ((total + part) - total) - part


@kernel
def _divide(sources: Ints, weights: Floats, shares: Floats, totals: Floats) -> None:
    for k in range(len(sources)):
        shares[k] = weights[k] / totals[sources[k]]


def _numpy_product(links: Links) -> Callable[[Floats], Floats]:
    entries, rows = links.entries(), np.flatnonzero(links.in_links)
    sources, starts, n = links.sources, links.starts[rows], links.size

    def product(x: Floats) -> Floats:
        result = np.zeros(n)
        result[rows] = np.add.reduceat(entries * x[sources], starts)
        return result

    return product


def _scipy_product(links: Links) -> Callable[[Floats], Floats]:
    """scipy adds term by term, which loses digits on a long row. So such rows go in pieces."""
    counts = np.maximum(-(-links.in_links // _LONG_ROW), 1)
    firsts = np.cumsum(counts) - counts
    within = np.arange(counts.sum()) - firsts.repeat(counts)
    starts = np.append(links.starts[:-1].repeat(counts) + _LONG_ROW * within, links.count)
    arrays = (links.entries(), links.sources, starts.astype(np.int32))
    matrix = sparse.csr_array(arrays, (len(within), links.size))
    hubs, of_hubs = np.flatnonzero(counts > 1), np.flatnonzero((counts > 1).repeat(counts))
    hub_starts = np.flatnonzero(within[of_hubs] == 0)

    def product(x: Floats) -> Floats:
        pieces = matrix @ x
        result = pieces[firsts]
        result[hubs] = np.add.reduceat(pieces[of_hubs], hub_starts)
        return result

    return product


def links_of(web: Network, rules: Rules, progress: Progress = quiet) -> Links:
    """The link matrix under the rules for repeats and self-links, cached."""
    return web.cached_by_links(
        ("link matrix", rules.repeats, rules.self_links),
        lambda: Links.of(in_links(web, rules.repeats, rules.self_links, progress), progress),
    )


def link_counts(web: Network, rules: Rules) -> tuple[Ints, Ints]:
    """Each page's numbers of distinct in-links and out-links."""
    links = links_of(web, rules)
    return links.in_links, links.out_links


def dangling_pages(web: Network, rules: Rules) -> Bools:
    """Which pages have no out-link."""
    return links_of(web, rules).dangling
