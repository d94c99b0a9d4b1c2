"""Neighbourhood similarity: the neighbours that two pages share, over all that they have."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..network import Network
from ..progress import Progress, part, quiet
from .skeleton import Skeleton, skeleton_of

BUSIEST = 500
"""Pairs are sought among this many pages of the highest degree."""


@dataclass(frozen=True, eq=False)
class Pairs:
    """Pages `first[k]` and `second[k]` have `shared[k]` neighbours in common. Best first."""

    first: Ints
    second: Ints
    shared: Ints
    similarity: Floats


def similarity_to(web: Network, row: int, progress: Progress = quiet) -> Floats:
    """Jaccard's index between one page's neighbours and each page's, directions ignored.

    >>> similarity_to(Network.from_links(["AC", "AD", "BC"]), 0)
    array([1. , 0. , 0. , 0.5])
    """
    skeleton = skeleton_of(web, progress)
    return _jaccard(_shared(skeleton, row), skeleton.degree[row], skeleton.degree)


def most_similar(web: Network, row: int, top: int = 20, progress: Progress = quiet) -> Pairs:
    """The other pages whose neighbourhoods are most like this one's."""
    skeleton = skeleton_of(web, progress)
    shared = _shared(skeleton, row)
    shared[row] = 0
    others = np.flatnonzero(shared)
    return _best(skeleton, np.full(len(others), row), others, shared[others], top)


def similar_pairs(web: Network, top: int = 20, progress: Progress = quiet) -> Pairs:
    """The most alike pairs among the `BUSIEST` pages. Among all pages, any two with one and the
    same neighbour would lead.
    """
    skeleton = skeleton_of(web, part(progress, 0, 0.5))
    rows = np.sort(np.argsort(-skeleton.degree, kind="stable")[:BUSIEST])
    shared = np.zeros((len(rows), len(rows)), np.int64)
    busiest = skeleton.matrix(np.ones(web.size, np.float32))[rows]
    turned = busiest.T.tocsr()
    for first in range(0, len(rows), 50):
        progress(0.5 + 0.5 * first / len(rows), "Comparing neighbourhoods")
        shared[first : first + 50] = (busiest[first : first + 50] @ turned).toarray()
    first, second = np.nonzero(np.triu(shared, 1))
    return _best(skeleton, rows[first], rows[second], shared[first, second], top)


def _shared(skeleton: Skeleton, row: int) -> Ints:
    middles = skeleton.around(row)
    counts = skeleton.degree[middles]
    places = np.repeat(skeleton.starts[middles] - np.cumsum(counts) + counts, counts)
    return np.bincount(
        skeleton.neighbours[places + np.arange(len(places))], minlength=skeleton.size
    )


def _jaccard(shared: Ints, one: Ints, other: Ints) -> Floats:
    return shared / np.maximum(one + other - shared, 1)


def _best(skeleton: Skeleton, first: Ints, second: Ints, shared: Ints, top: int) -> Pairs:
    similarity = _jaccard(shared, skeleton.degree[first], skeleton.degree[second])
    order = np.lexsort((-shared, -similarity))[:top]
    return Pairs(first[order], second[order], shared[order], similarity[order])
