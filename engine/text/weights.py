"""Pages as vectors of term weights."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from ..arrays import Floats, Ints, Sparse
from ..network import Network
from ..progress import Progress, part, quiet
from .options import TermOptions, Weighting
from .terms import recent, term_counts


def idf(df: Ints, pages: int, weighting: Weighting) -> Floats:
    """The factor for a term that stands on `df` of N = `pages` pages."""
    match weighting.scheme:
        case "tf-idf":
            ratio = pages / np.maximum(df, 1)
        case "smooth-tf-idf":
            ratio = (pages + 1) / (df + 1)
        case "bm25":
            ratio = 1 + (pages - df + 0.5) / (df + 0.5)
        case _:
            return np.ones(len(df))
    return np.log(ratio) / math.log(weighting.base)


def weigh(counts: Sparse, weighting: Weighting) -> Sparse:
    """The weights for a terms × pages matrix of counts, with the same entries stored."""
    tf, df, pages = counts.data.astype(np.float64), np.diff(counts.indptr), counts.shape[1]
    if weighting.scheme == "binary":
        tf[:] = 1
    elif weighting.scheme == "bm25" and counts.nnz:
        k1, b = weighting.k1, weighting.b
        lengths = np.bincount(counts.indices, tf, pages)
        damping = k1 * (1 - b + b * lengths / lengths.mean())
        tf *= (k1 + 1) / (tf + damping[counts.indices])
    # np.repeat would keep the GIL, and so stall the window on a large web.
    tf *= idf(df, pages, weighting)[counts.tocoo(copy=False).row]
    return type(counts)((tf, counts.indices, counts.indptr), shape=counts.shape)


@dataclass(frozen=True, eq=False)
class Vectors:
    """A web's pages in the vector space model."""

    terms: pl.Series
    counts: Sparse
    """Terms × pages."""
    by_term: Sparse
    """The weights, terms × pages."""
    weighting: Weighting

    @cached_property
    def matrix(self) -> Sparse:
        """The weights, pages × terms: one row of features for each page."""
        return self.by_term.T.tocsr()

    @cached_property
    def df(self) -> Ints:
        return np.diff(self.counts.indptr)

    @cached_property
    def squares(self) -> Floats:
        """‖x‖² of each page."""
        weights = self.by_term
        return np.bincount(weights.indices, weights.data**2, weights.shape[1]).astype(float)

    def page(self, row: int) -> tuple[Ints, Floats]:
        """The terms of a page, and their weights."""
        start, end = self.matrix.indptr[row : row + 2]
        return self.matrix.indices[start:end], self.matrix.data[start:end]

    def inner(self, terms: Ints, weights: Floats) -> Floats:
        """Each page's inner product with the vector that has these weights for these terms."""
        return weights @ self.by_term[terms]

    def table(self, row: int) -> pl.DataFrame:
        """A page's `term`, `tf`, `df` and `weight`, the heaviest first."""
        terms, weights = self.page(row)
        tf = self.counts[terms][:, [row]].toarray().ravel().astype(np.int64)
        columns = {"term": self.terms.gather(terms), "tf": tf, "df": self.df[terms]}
        table = pl.DataFrame({**columns, "weight": weights})
        return table.sort("weight", "tf", descending=True, maintain_order=True)


def vectors(
    web: Network,
    terms: TermOptions | None = None,
    weighting: Weighting | None = None,
    progress: Progress = quiet,
) -> Vectors:
    """The web's term weights: tf-idf unless told otherwise. Do not change the matrices."""
    options, chosen = terms or TermOptions(), weighting or Weighting()

    def make() -> Vectors:
        postings = term_counts(web, options, part(progress, 0, 0.9))
        progress(0.9, "Weighing the terms")
        return Vectors(postings.spellings, postings.counts, weigh(postings.counts, chosen), chosen)

    return recent(web, "vectors", (options, chosen), make)
