"""A web's signature: the numbers that say what kind of web it is."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..network import Network
from ..progress import Progress, part, quiet
from .clustering import triangles
from .components import BOW_TIE, bow_tie, plain_links, weak_components
from .measures import assortativity, page_measures
from .power_law import Distribution, distribution
from .skeleton import skeleton_of

DEGREES = ("degree", "in-links", "out-links")

FIGURES = {
    "pages": "All pages, with links or without.",
    "links": "Distinct links between different pages.",
    "isolated_pages": "Pages with no link to or from another page.",
    "sum_of_degrees": "Twice the number of linked pairs of pages.",
    "mean_degree": "The mean number of distinct neighbours, whichever way the links lead.",
    "greatest_degree": "The most neighbours that a page has.",
    "components": "Sets of pages that hang together, directions ignored. An isolated page is one.",
    "largest_component": "The pages in the largest component.",
    "mean_clustering": "The mean share of a page's pairs of neighbours that are linked. A page "
    "with fewer than two neighbours counts as 0.",
    "transitivity": "The share of all paths of two edges that a third edge closes.",
    "reciprocity": "The share of links that are returned.",
    "assortativity": "The correlation of the degrees at the two ends of an edge. Below 0, hubs "
    "link with small pages; above 0, with each other.",
}


@dataclass(frozen=True)
class Figures:
    """As `FIGURES` describes them. None stands where a figure is not defined."""

    pages: int
    links: int
    isolated_pages: int
    sum_of_degrees: int
    mean_degree: float
    greatest_degree: int
    components: int
    largest_component: int
    mean_clustering: float
    transitivity: float
    reciprocity: float | None
    assortativity: float | None

    def text(self, name: str) -> str:
        value = getattr(self, name)
        if value is None:
            return "undefined"
        if isinstance(value, int):
            return f"{value:,}"
        return f"{value:,.{2 if name == 'mean_degree' else 4}f}".replace("-", "−")


@dataclass(frozen=True, eq=False)
class Signature:
    figures: Figures
    bow_tie: dict[str, int]
    """The pages in each part."""
    distributions: dict[str, Distribution]
    """For each of `DEGREES`."""
    component_sizes: dict[int, int]
    """The number of components of each size."""

    @property
    def bow_tie_title(self) -> str:
        """Without a cycle, as in a web that only links back in time, the core is one page."""
        return "Bow-tie" if self.bow_tie["core"] > 1 else "Bow-tie (no cycle, so no real core)"

    def facts(self) -> dict[str, Any]:
        """For JSON."""
        laws = {
            name: {
                **(vars(found.law) if found.law and found.has_line else {}),
                "p_value": found.p_value,
                "judgement": found.judgement,
                "summary": found.summary,
            }
            for name, found in self.distributions.items()
        }
        return {"signature": vars(self.figures), "bow_tie": self.bow_tie, "power_laws": laws}


def title_of(name: str) -> str:
    """`mean_degree` as `Mean degree`."""
    return name.replace("_", " ").capitalize()


def figures(web: Network, progress: Progress = quiet) -> Figures:
    """The signature's single numbers."""
    links = plain_links(web, part(progress, 0, 0.2)).count
    skeleton = skeleton_of(web, part(progress, 0.2, 0.5))
    corners = triangles(web, part(progress, 0.5, 0.9))
    sizes = weak_components(web, part(progress, 0.9, 1)).sizes
    degree, n = skeleton.degree, max(web.size, 1)
    return Figures(
        pages=web.size,
        links=links,
        isolated_pages=int(np.count_nonzero(degree == 0)),
        sum_of_degrees=skeleton.ends,
        mean_degree=skeleton.ends / n,
        greatest_degree=int(degree.max(initial=0)),
        components=len(sizes),
        largest_component=int(sizes.max(initial=0)),
        mean_clustering=float(corners.clustering.sum()) / n,
        transitivity=corners.transitivity,
        reciprocity=(2 * links - skeleton.ends) / links if links else None,
        assortativity=assortativity(degree, degree, skeleton.total(degree)),
    )


def signature(web: Network, progress: Progress = quiet) -> Signature:
    """The web's figures, bow-tie and degree distributions. Cached.

    >>> signature(Network.from_links(["AB", "BA", "BC"])).figures.reciprocity
    0.6666666666666666
    """

    def make() -> Signature:
        measures = page_measures(web, part(progress, 0, 0.5))
        parts = bow_tie(web, part(progress, 0.5, 0.7))
        distributions = {
            name: distribution(
                measures[name].to_numpy(), part(progress, 0.7 + k / 10, 0.8 + k / 10)
            )
            for k, name in enumerate(DEGREES)
        }
        sizes = dict(zip(BOW_TIE, parts.sizes.tolist(), strict=True))
        pieces, counts = np.unique(weak_components(web).sizes, return_counts=True)
        pieces = dict(zip(pieces.tolist(), counts.tolist(), strict=True))
        return Signature(figures(web, part(progress, 1, 1)), sizes, distributions, pieces)

    return web.cached_by_links("signature", make)
