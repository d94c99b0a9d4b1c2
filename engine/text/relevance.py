"""How well each page's words fit a query."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from ..arrays import Floats, Ints
from ..network import Network
from ..progress import Progress, quiet
from .options import TermOptions, Weighting, dropped_words
from .terms import query_terms
from .tree import Term
from .weights import Vectors, idf, vectors

BM25 = Weighting("bm25")


@dataclass(frozen=True, eq=False)
class Relevance:
    """Under BM25, the sum of the page's weights for the query's terms; else the cosine."""

    scores: Floats = field(repr=False)
    space: Vectors = field(repr=False)
    terms: Ints
    query: Floats
    """The query's weight for each of `terms`."""
    dropped: dict[str, str]

    @property
    def note(self) -> str | None:
        """Which words of the query count for nothing, and why."""
        words = dropped_words(self.dropped)
        return f"Dropped from the relevance: {words}." if words else None

    @property
    def formula(self) -> str:
        """How a score comes about, in a sentence."""
        if self.space.weighting.scheme == "bm25":
            return "The sum of the page’s BM25 weights for the query’s terms."
        return "The cosine q·x / (|q| |x|) between the weights of the query and of the page."

    def parts(self, row: int) -> pl.DataFrame:
        """What each query term adds to a page's score: `term`, `tf`, `df`, `weight`, `part`."""
        weights = self.space.by_term[self.terms][:, [row]].toarray().ravel()
        tf = self.space.counts[self.terms][:, [row]].toarray().ravel().astype(np.int64)
        products = self.query * weights
        total = products.sum()
        table = {
            "term": self.space.terms.gather(self.terms),
            "tf": tf,
            "df": self.space.df[self.terms],
            "weight": weights,
            "part": products * (self.scores[row] / total if total else 0),
        }
        return pl.DataFrame(table).filter(tf > 0).sort("part", descending=True, maintain_order=True)


def relevance(
    web: Network,
    wanted: Iterable[Term],
    terms: TermOptions | None = None,
    weighting: Weighting | None = None,
    progress: Progress = quiet,
) -> Relevance:
    """Every page's relevance to the `wanted` terms of a query. BM25 unless told otherwise."""
    options, weighting = terms or TermOptions(), weighting or BM25
    space = vectors(web, options, weighting, progress)
    asked = query_terms(web, wanted, options)
    rows = np.array(list(asked.counts), np.int64)
    query = np.array(list(asked.counts.values()), np.float64)
    if weighting.scheme == "bm25":
        return Relevance(space.inner(rows, query), space, rows, query, asked.dropped)
    if weighting.scheme == "binary":
        query[:] = 1
    query *= idf(space.df[rows], web.size, weighting)
    scores = space.inner(rows, query)
    found = np.flatnonzero(scores > 0)
    scores[found] /= np.sqrt(space.squares[found] * (query @ query))
    return Relevance(scores, space, rows, query, asked.dropped)
