"""What can be said of each page from the links alone."""

import numpy as np
import polars as pl

from ..arrays import Floats, Ints
from ..network import Network
from ..progress import Progress, part, quiet
from ..rank.links import Links
from ..rank.order import standings
from .clustering import triangles
from .components import plain_links, weak_components
from .skeleton import skeleton_of

MEASURES = {
    "degree": "The number of distinct neighbours, whichever way the links lead.",
    "in-links": "The number of other pages that link to the page.",
    "out-links": "The number of other pages that the page links to.",
    "clustering": "The share of the page's pairs of neighbours that are linked to each other.",
    "triangles": "The number of linked pairs among the page's neighbours.",
    "reciprocity": "The share of the page's links that are returned.",
    "neighbour degree": "The mean degree of the page's neighbours.",
    "first edge score": "In-links plus out-links, so a two-way pair counts twice.",
    "second edge score": "The first edge score, plus half the number of two-edge walks from the "
    "page that end elsewhere.",
    "third edge score": "The second edge score, plus a third of the number of three-edge walks "
    "from the page that never step straight back.",
    "component size": "The number of pages that hang together with the page, itself included.",
}


def page_measures(web: Network, progress: Progress = quiet) -> pl.DataFrame:
    """One row for each page and one number column for each of `MEASURES`, with no gaps. Cached.

    Self-links, repeats and weights count for nothing.

    >>> page_measures(Network.from_links(["AB", "BA", "BC"]))["second edge score"].to_list()
    [3.0, 3.0, 2.0]
    """
    return web.cached_by_links("page measures", lambda: _measure(web, progress))


def _measure(web: Network, progress: Progress) -> pl.DataFrame:
    links = plain_links(web, part(progress, 0, 0.1))
    skeleton = skeleton_of(web, part(progress, 0.1, 0.4))
    corners = triangles(web, part(progress, 0.4, 0.7))
    pieces = weak_components(web, part(progress, 0.7, 0.8))
    degree = skeleton.degree
    first = links.in_links.astype(np.int64) + links.out_links
    two, three = _walks(links, first, degree, part(progress, 0.8, 1))
    return pl.DataFrame(
        {
            "degree": degree,
            "in-links": links.in_links.astype(np.int64),
            "out-links": links.out_links.astype(np.int64),
            "clustering": corners.clustering,
            "triangles": corners.counts,
            "reciprocity": 2 * (first - degree) / np.maximum(first, 1),
            "neighbour degree": skeleton.total(degree) / np.maximum(degree, 1),
            "first edge score": first,
            "second edge score": first + two / 2,
            "third edge score": first + two / 2 + three / 3,
            "component size": pieces.sizes[pieces.labels],
        }
    )


def _walks(links: Links, first: Ints, degree: Ints, progress: Progress) -> tuple[Floats, Floats]:
    """The walks of two and of three edges from each page that never step back to the page just
    left. Each link is an edge, so the matrix M = A + Aᵀ has a 2 for a two-way pair.

    With f = M 1: w₂ = M f − Σⱼ Mᵢⱼ² and w₃ = M w₂ − f Σⱼ Mᵢⱼ² + Σⱼ Mᵢⱼ³.
    """
    sources, targets = links.sources, links.targets()

    def product(x: Ints | Floats, share: float) -> Floats:
        total = np.zeros(links.size)
        for here, there in ((sources, targets), (targets, sources)):
            progress(share, "Counting walks")
            total += np.bincount(here, x.take(there), links.size)
        return total

    two_way = first - degree
    squares, cubes = degree + 3 * two_way, degree + 7 * two_way
    two = product(first, 0) - squares
    return two, product(two, 0.5) - first * squares + cubes


def assortativity(degree: Ints, values: Ints | Floats, totals: Ints | Floats) -> float | None:
    """The correlation of `values` between the two ends of an edge; None where they never vary.

    `totals` holds each page's sum of its neighbours' values.
    """
    ends = degree.sum()
    if ends == 0 or np.ptp(values[degree > 0]) == 0:
        return None
    mean = degree @ values.astype(float) / ends
    centred = values - mean
    return float(centred @ (totals - mean * degree) / (degree @ centred**2))


def top_pages(web: Network, values: pl.Series, top: int | None = 20) -> tuple[Ints, Ints]:
    """The rows of the pages with the highest values, and their ranks, tied as scores are."""
    found = standings(web, values.to_numpy().astype(float), top)
    return found.order, found.ranks
