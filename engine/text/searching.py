"""A query's hits in order: by PageRank, by relevance, or by a blend of the two."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np
import polars as pl

from ..arrays import Bools, Floats, Ints
from ..errors import EigensurfError
from ..network import Network
from ..progress import Progress, part, quiet
from ..rank import Ranking, pagerank
from ..wording import score_text
from .hits import Hits, in_order
from .matching import Match, match
from .options import TermOptions, Weighting
from .relevance import Relevance, relevance

Order = Literal["rank", "relevance", "blend"]


@dataclass(frozen=True, eq=False, repr=False)
class SearchResult(Hits):
    """Ordered by PageRank, `ranks` are those in the whole web; otherwise among the hits."""

    match: Match
    order: Order
    ranking: Ranking | None
    relevance: Relevance | None

    @property
    def understood(self) -> str:
        return self.match.understood

    @property
    def notes(self) -> tuple[str, ...]:
        """Unknown and dropped terms."""
        note = self.relevance.note if self.relevance else None
        return (*self.match.notes, note) if note else self.match.notes


def search(
    web: Network,
    query: str,
    *,
    order: Order = "rank",
    ranking: Ranking | None = None,
    blend: float = 0.5,
    terms: TermOptions | None = None,
    weighting: Weighting | None = None,
    top: int | None = None,
    progress: Progress = quiet,
    **options: Any,
) -> SearchResult:
    """The pages that answer a query, best first.

    `blend` is PageRank's share in a blend. `options` go to `pagerank`, unless a `ranking` is given.

    >>> web = Network.from_links(["AB", "CB"], keywords={"A": ["oak"], "B": ["oak"], "C": ["ash"]})
    >>> search(web, "oak AND NOT ash").ids
    ['B', 'A']
    """
    if order not in get_args(Order):
        raise EigensurfError(f"The order is one of {', '.join(get_args(Order))}; not {order!r}.")
    if ranking is not None and options:
        raise EigensurfError("Give a ranking or the options for one, not both.")
    if ranking is not None and not ranking.web.same_links(web):
        raise EigensurfError("The ranking is that of another web.")
    check_blend(blend)
    found = complete_match(web, query, terms, part(progress, 0, 0.5))
    if ranking is None and (order != "relevance" or options):
        ranking = pagerank(web, progress=part(progress, 0.5, 0.8), **options)
    choices = {"blend": blend, "terms": terms, "weighting": weighting, "top": top}
    return order_hits(web, found, order, ranking, progress=part(progress, 0.8, 1), **choices)


def complete_match(
    web: Network, query: str, terms: TermOptions | None, progress: Progress
) -> Match:
    """`match`, but a half-typed query is refused."""
    found = match(web, query, progress, terms=terms)
    if found.fault or not found.valid:
        raise EigensurfError(f"Cannot read the query. {found.fault or 'It is empty.'}")
    return found


def order_hits(
    web: Network,
    found: Match,
    order: Order,
    ranking: Ranking | None,
    *,
    blend: float = 0.5,
    terms: TermOptions | None = None,
    weighting: Weighting | None = None,
    top: int | None = None,
    progress: Progress = quiet,
) -> SearchResult:
    """Put the hits in order. Only the order by relevance can do without a ranking."""
    if order == "rank":
        assert ranking is not None
        rows = ranking.order[found.hits[ranking.order]][:top]
        listing = rows, ranking.scores[rows], ranking.ranks[rows]
        return SearchResult(web, *listing, found, order, ranking, None)
    fit = relevance(web, found.wanted, terms, weighting, progress)
    scores = None if ranking is None else ranking.scores
    listing = arrange(web, found.hits, order, fit, scores, blend, top)
    return SearchResult(web, *listing, found, order, ranking, fit)


def arrange(
    web: Network,
    hits: Bools,
    order: Order,
    fit: Relevance | None,
    pageranks: Floats | None,
    blend: float,
    top: int | None,
) -> tuple[Ints, Floats, Ints]:
    """`in_order` for the hits, by whichever of `fit` and `pageranks` the order needs."""
    rows = np.flatnonzero(hits)
    parts = [fit.scores[rows]] if fit and order != "rank" else []
    if pageranks is not None and order != "relevance":
        parts.append(pageranks[rows])
    scores = np.add(*blend_parts(parts[0], parts[1], blend)) if order == "blend" else parts[0]
    return in_order(web, rows, scores, top)


def blend_account(
    row: int, hits: Bools, fit: Relevance, pageranks: Floats, blend: float
) -> tuple[pl.DataFrame, str]:
    """`Relevance.parts` for a blend, with a line for PageRank, and the sum in numbers."""
    own = fit.scores[row], pageranks[row]
    best = float(fit.scores[hits].max()), float(pageranks[hits].max())
    pairs = np.transpose([own, best])
    words, links = (side[0] for side in blend_parts(pairs[0], pairs[1], blend))
    parts = fit.parts(row).with_columns(pl.col("part") * float(words / (own[0] or 1)))
    last = pl.DataFrame({"term": ["(PageRank)"], "weight": [own[1]], "part": [links]})
    sides = zip((1 - blend, blend), own, best, strict=True)
    formula = " + ".join(f"{k:.2f} × {score_text(a)} / {score_text(b)}" for k, a, b in sides if b)
    return pl.concat([parts, last], how="diagonal"), formula


def check_blend(blend: float) -> None:
    if not 0 <= blend <= 1:
        raise EigensurfError(f"PageRank's share in a blend is from 0 to 1, not {blend:g}.")


def blend_parts(fit: Floats, scores: Floats, blend: float) -> tuple[Floats, Floats]:
    """(1 − λ) × relevance and λ × PageRank, each as a share of its best value among the hits."""
    return (
        (1 - blend) * fit / (fit.max(initial=0) or 1),
        blend * scores / (scores.max(initial=0) or 1),
    )
