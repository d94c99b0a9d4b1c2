"""How good an order is, by judged queries: precision, recall and nDCG."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from ..arrays import Floats, Ints
from ..errors import EigensurfError
from ..network import Network
from ..progress import Progress, part, quiet
from ..wording import count, listed
from .hits import in_order
from .index import index_of
from .options import TermOptions, Weighting
from .query_files import JudgedQuery, unpadded
from .relevance import relevance
from .searching import blend_parts, check_blend
from .tokens import plain_words, tokens_of
from .tree import Term
from .words import split

MEASURES = ("precision", "recall", "ndcg")
_NOTICEABLE = 0.005


@dataclass(frozen=True, eq=False)
class Evaluation:
    queries: list[JudgedQuery]
    """Those with a relevant page in this web."""
    relevant: Ints
    """How many relevant pages each has."""
    blends: Floats
    """PageRank's share in each order tried: 0 is relevance alone, 1 is PageRank alone."""
    values: Floats
    """Queries × blends × `MEASURES`, over the first `depth` hits."""
    depth: int
    notes: tuple[str, ...]
    has_links: bool

    def of(self, blend: float) -> Floats:
        """Queries × `MEASURES` for one of the blends."""
        return self.values[:, np.abs(self.blends - blend).argmin()]

    @property
    def means(self) -> Floats:
        """Blends × `MEASURES`, over the queries."""
        return self.values.mean(axis=0)

    def best_blend(self) -> float:
        """The blend with the highest mean nDCG; of equals, that with the least PageRank."""
        return float(self.blends[self.means[:, 2].argmax()])

    def mean(self, blend: float = 0) -> dict[str, float]:
        return dict(zip(MEASURES, self.of(blend).mean(axis=0).tolist(), strict=True))

    @property
    def verdict(self) -> str:
        """Whether PageRank helps, in a sentence."""
        share = self.best_blend()
        alone, best = self.mean(0)["ndcg"], self.mean(share)["ndcg"]
        if not self.has_links:
            return f"Without links, PageRank cannot help: nDCG is {alone:.3f}."
        if best - alone < _NOTICEABLE:
            helps = "hardly helps" if share else "does not help"
            return f"PageRank {helps} here: relevance alone has nDCG {alone:.3f}."
        return f"{share:.0%} of PageRank raises nDCG from {alone:.3f} to {best:.3f} here."


def measures(found: Floats, grades: Floats, depth: int) -> tuple[float, float, float]:
    """Precision, recall and nDCG, from the grades of the hits in order and of all relevant pages.

    DCG = Σ grade / log₂(place + 1), and nDCG is its share of that of the best order.
    """
    found, ideal = found[:depth], np.sort(grades)[::-1][:depth]
    right = np.count_nonzero(found)
    dcg, best = (gains @ (1 / np.log2(np.arange(len(gains)) + 2)) for gains in (found, ideal))
    return right / depth, right / len(grades), float(dcg / best)


def evaluate(
    web: Network,
    judged: Sequence[JudgedQuery],
    pagerank: Floats | None = None,
    *,
    blends: Sequence[float] = (0, 0.5, 1),
    depth: int = 10,
    terms: TermOptions | None = None,
    weighting: Weighting | None = None,
    progress: Progress = quiet,
) -> Evaluation:
    """Score the orders of each query's hits: the pages with any of its terms.

    Without `pagerank` scores, only the order by relevance is tried.
    """
    if depth < 1:
        raise EigensurfError(f"The depth is 1 or more, not {depth}.")
    shares = np.unique(blends if pagerank is not None else [0]).astype(float)
    for share in shares:
        check_blend(share)
    index = index_of(web, part(progress, 0, 0.3))
    unasked = [query.name for query in judged if not query.text]
    judged = [query for query in judged if query.text]
    rows_of, notes = _find_pages(web, judged)
    if unasked:
        notes.append(f"Judged, but not among the queries: {listed(unasked)}.")
    queries, sizes, values = [], [], []
    for done, query in enumerate(judged):
        progress(0.3 + 0.7 * done / len(judged), "Trying the queries")
        relevant = {rows_of[page]: grade for page, grade in query.grades.items() if page in rows_of}
        if not relevant:
            continue
        if index.by_keywords:
            tokens = tokens_of(plain_words(query.text), index)[0]
            wanted = [token for token in tokens if isinstance(token, Term)]
        else:
            wanted = [Term(word, (word,)) for word in split([query.text])[0]]
        fit = relevance(web, wanted, terms, weighting)
        hits = np.zeros(web.size, bool)
        hits[fit.space.counts[fit.terms].indices] = True
        rows = np.flatnonzero(hits)
        scores = fit.scores[rows], np.zeros(len(rows)) if pagerank is None else pagerank[rows]
        grades = np.array(list(relevant.values()))
        for share in shares:
            best = in_order(web, rows, np.add(*blend_parts(*scores, share)), depth)[0]
            found = np.array([relevant.get(row, 0.0) for row in best.tolist()])
            values.append(measures(found, grades, depth))
        queries.append(query)
        sizes.append(len(grades))
    if not queries:
        raise EigensurfError("None of the pages in these judgements is in this web.")
    if idle := len(judged) - len(queries):
        notes.append(f"Left out: {count(idle, 'query', 'queries')} without a relevant page.")
    table = np.reshape(values, (len(queries), len(shares), len(MEASURES)))
    return Evaluation(
        queries, np.array(sizes), shares, table, depth, tuple(notes), len(web.sources) > 0
    )


def _find_pages(web: Network, judged: Sequence[JudgedQuery]) -> tuple[dict[str, int], list[str]]:
    """The row of each judged page, and a note on those that are missing."""
    pages = list(dict.fromkeys(page for query in judged for page in query.grades))
    rows = web.find(pages)
    rows = np.where(rows >= 0, rows, web.find(pl.Series(map(unpadded, pages), dtype=pl.String)))
    found = {page: row for page, row in zip(pages, rows.tolist(), strict=True) if row >= 0}
    missing = [page for page in pages if page not in found]
    return found, [f"Judged, but not in this web: {listed(missing)}."] if missing else []
