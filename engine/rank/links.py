"""The links of a web as the solvers read them: for each page, who links to it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from ..arrays import Bools, Floats, Ints, Sparse
from ..network import Network
from ..progress import Progress, quiet
from .rules import Rules

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Links:
    starts: Ints
    sources: Ints
    shares: Floats | None
    out_links: Ints
    out_weight: Floats

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    @property
    def count(self) -> int:
        return len(self.sources)

    @cached_property
    def in_links(self) -> Ints:
        return np.diff(self.starts)

    @cached_property
    def dangling(self) -> Bools:
        return self.out_links == 0

    @cached_property
    def matrix(self) -> Sparse:
        from scipy import sparse

        return sparse.csr_array((self.shares, self.sources, self.starts), shape=(self.size,) * 2)

    @cached_property
    def dangling_rows(self) -> Ints:
        return np.flatnonzero(self.dangling)

    def dense(self) -> Floats:
        return self.matrix.T.toarray()

    def spread(self, x: Floats) -> Floats:
        return self.matrix @ x


def links_of(web: Network, rules: Rules, progress: Progress = quiet) -> Links:
    def make() -> Links:
        a = web.adjacency(rules.repeats, rules.self_links)
        into, weight = a.T.tocsr(), a.sum(axis=1)
        shares = into.data / weight[into.indices]
        return Links(into.indptr, into.indices, shares, np.diff(a.indptr), weight)

    return web.cached_by_links(("links", rules.repeats, rules.self_links), make)


def link_counts(web: Network, rules: Rules) -> tuple[Ints, Ints]:
    """Each page's numbers of distinct in-links and out-links."""
    links = links_of(web, rules)
    return links.in_links, links.out_links


def dangling_pages(web: Network, rules: Rules) -> Bools:
    """Which pages have no out-link."""
    return links_of(web, rules).dangling
