"""From links as given to the adjacency matrix under a set of rules."""

from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from .arrays import Sparse

if TYPE_CHECKING:
    from .network import Network, Repeats, SelfLinks


def build_adjacency(web: "Network", repeats: "Repeats", self_links: "SelfLinks") -> Sparse:
    """A with sorted indices and no stored zeros. Given weights add up under either rule."""
    sources, targets = web.sources, web.targets
    weights = np.ones(len(sources)) if web.weights is None else web.weights
    if self_links == "drop":
        kept = sources != targets
        sources, targets, weights = sources[kept], targets[kept], weights[kept]
    matrix = sparse.csr_array((weights, (sources, targets)), shape=(web.size, web.size))
    matrix.eliminate_zeros()
    if web.weights is None and repeats == "merge":
        matrix.data[:] = 1
    return matrix
