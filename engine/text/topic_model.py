"""Topics: the principal components of the pages' term vectors (latent semantic analysis)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl

from ..arrays import Floats, Ints, Sparse
from ..errors import EigensurfError
from ..memory import require_memory
from ..network import Network
from ..progress import Progress, part, quiet
from ..wording import count
from .hits import Hits, in_order
from .options import TermOptions, Weighting
from .pca import principal_components
from .terms import query_terms, recent, term_counts
from .tree import Term
from .weights import idf, weigh

MOST_TERMS = 100_000
MOST_COMPONENTS = 500
LOADING = 0.20
_BATCH = 50_000


@dataclass(frozen=True, eq=False, repr=False)
class Topics:
    """Components are numbered from 0 here, and from 1 wherever they are shown."""

    web: Network
    rows: Ints
    """The n pages that were analysed, in row order."""
    terms: pl.Series
    """The K terms, the most frequent first."""
    matrix: Sparse
    """X, n × K: the weights, not centred."""
    mean: Floats
    eigenvalues: Floats
    """The variance along each of the k components, the largest first."""
    components: Floats
    """V, K × k: unit columns of loadings."""
    total_variance: float
    options: TermOptions
    weighting: Weighting
    _term_rows: Ints = field(repr=False)

    @property
    def shares(self) -> Floats:
        """Each component's share of the total variance."""
        return self.eigenvalues / self.total_variance

    def needed_for(self, share: float = 0.5) -> int | None:
        """How many components explain this share of the variance, or None if all k do not."""
        enough = np.flatnonzero(np.cumsum(self.shares) >= share - 1e-12)
        return int(enough[0]) + 1 if len(enough) else None

    @property
    def summary(self) -> str:
        """`12 components explain 50% of the variance.`, or that they do not."""
        k, needed = len(self.eigenvalues), self.needed_for(0.5)
        if needed is None:
            reach = f"{count(k, 'component')} {'does' if k == 1 else 'do'} not reach 50%"
            return f"{reach} of the variance: only {self.shares.sum():.1%}."
        return f"{count(needed, 'component')} explain{'s' * (needed == 1)} 50% of the variance."

    def words(self, component: int, above: float = LOADING) -> list[tuple[str, float]]:
        """The terms whose loading exceeds this share of the component's norm, the largest first."""
        loadings = self.components[:, component]
        strong = np.flatnonzero(np.abs(loadings) > above)
        strong = strong[np.argsort(-np.abs(loadings[strong]), kind="stable")]
        return list(zip(self.terms.gather(strong), loadings[strong].tolist(), strict=True))

    def coordinates(self, components: Sequence[int] | None = None) -> Floats:
        """(X − μ)V: where each of `rows` lies along these components, or along all k."""
        axes = self.components if components is None else self.components[:, list(components)]
        require_memory(8 * len(self.rows) * axes.shape[1], "The table of all components")
        return self._along(self.matrix, axes)

    def plane(self, across: int = 0, up: int = 1) -> Floats:
        """`coordinates` on two components; 0 on one that does not exist."""
        k = len(self.eigenvalues)
        axes = [self.components[:, c] if c < k else np.zeros(len(self.terms)) for c in (across, up)]
        return self._along(self.matrix, np.column_stack(axes))

    def direction(self, wanted: Iterable[Term]) -> Floats:
        """qV: the direction in which a query's terms move a page in the reduced space."""
        asked = query_terms(self.web, wanted, self.options).counts
        q = np.array([asked.get(row, 0) for row in self._term_rows.tolist()], float)
        df = np.bincount(self.matrix.indices, minlength=len(q))
        return (q * idf(df, len(self.rows), self.weighting)) @ self.components

    def search(self, wanted: Iterable[Term], top: int | None = None) -> Hits:
        """The pages by their cosine with the query's direction, where it is above 0.

        A page needs none of the query's words: words that go together share components.
        """
        direction = self.direction(wanted)
        products = self._along(self.matrix, self.components @ direction)
        lengths = self._lengths * np.linalg.norm(direction)
        # A page with none of the terms lies at −μ, which says nothing about it.
        found = np.flatnonzero((products > 1e-9 * lengths) & (np.diff(self.matrix.indptr) > 0))
        found = found[lengths[found] > 0]
        cosines = products[found] / lengths[found]
        return Hits(self.web, *in_order(self.web, self.rows[found], cosines, top))

    def _along(self, matrix: Sparse, axes: Floats) -> Floats:
        points = matrix @ axes
        points -= self.mean @ axes
        return points

    @cached_property
    def _lengths(self) -> Floats:
        batches = (self.matrix[at : at + _BATCH] for at in range(0, len(self.rows), _BATCH))
        points = (self._along(batch, self.components) for batch in batches)
        return np.sqrt(np.concatenate([np.einsum("ij,ij->i", some, some) for some in points]))


def topics(
    web: Network,
    components: int = 50,
    most_terms: int = 1000,
    *,
    rows: Ints | None = None,
    terms: TermOptions | None = None,
    weighting: Weighting | None = None,
    unit_length: bool = False,
    progress: Progress = quiet,
) -> Topics:
    """PCA of all pages, or of `rows` as if they were the whole web, on their most frequent terms.

    The weights are tf-idf unless told otherwise. `unit_length` scales each page's vector to 1, so
    that a few long pages do not take components for themselves.
    """
    if not 1 <= components <= MOST_COMPONENTS:
        raise EigensurfError(f"Take 1 to {MOST_COMPONENTS} components, not {components:,}.")
    if not 1 <= most_terms <= MOST_TERMS:
        raise EigensurfError(f"Keep 1 to {MOST_TERMS:,} terms, not {most_terms:,}.")
    options, weighting = terms or TermOptions(), weighting or Weighting()
    settings = (components, most_terms, options, weighting, unit_length)
    rows = None if rows is None else np.unique(np.asarray(rows, np.int64))
    key = (*settings, None if rows is None else rows.tobytes())
    return recent(web, "topics", key, lambda: _analyse(web, rows, *settings, progress))


def _analyse(
    web: Network,
    rows: Ints | None,
    components: int,
    most_terms: int,
    options: TermOptions,
    weighting: Weighting,
    unit_length: bool,
    progress: Progress,
) -> Topics:
    postings = term_counts(web, options, part(progress, 0, 0.5))
    progress(0.5, "Choosing the most frequent terms")
    counts = postings.counts if rows is None else postings.counts[:, rows]
    if counts.shape[1] < 2:
        raise EigensurfError("Topics need at least two pages.")
    totals = counts.sum(axis=1, dtype=np.float64)
    kept = np.argsort(-totals, kind="stable")[: min(most_terms, np.count_nonzero(totals))]
    if not len(kept):
        raise EigensurfError("These pages have no terms to find topics in.")
    progress(0.55, "Weighing the terms")
    matrix = weigh(counts[kept], weighting).T.tocsr()
    if unit_length:
        lengths = np.sqrt(matrix.multiply(matrix).sum(axis=1))
        matrix.data /= np.repeat(np.where(lengths > 0, lengths, 1), np.diff(matrix.indptr))
    found = principal_components(matrix, components, part(progress, 0.6, 1))
    if not len(found[1]):
        raise EigensurfError("These pages all have the same terms, so there are no topics to find.")
    rows = np.arange(web.size) if rows is None else rows
    names = postings.spellings.gather(kept)
    return Topics(web, rows, names, matrix, *found, options, weighting, kept)
