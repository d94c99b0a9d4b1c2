"""Principal components of a sparse matrix, centred without being made dense."""

from typing import cast

import numpy as np
lazy from scipy.sparse.linalg import LinearOperator, eigsh

from ..arrays import Floats, Sparse
from ..progress import Progress, part, quiet
from .batches import in_rounds

_DENSE_COLUMNS = 1_500
_BATCH_PRODUCTS = 20_000_000
_LABEL = "Finding the components"


def principal_components(
    x: Sparse, k: int, progress: Progress = quiet
) -> tuple[Floats, Floats, Floats, float]:
    """The mean μ, the k largest eigenvalues and their unit eigenvectors (columns) of the covariance
    C = (XᵀX − n μμᵀ) / (n − 1), and its trace, the total variance. The rows of X are the points.

    Components without variance are left out. Each one's largest loading is positive.
    """
    n, m = x.shape
    mean = np.bincount(x.indices, x.data, m) / n
    squares = float(x.data @ x.data)
    total = (squares - n * float(mean @ mean)) / (n - 1)
    noise = 1e-12 * squares / (n - 1)
    k = min(k, m, n - 1)
    if total <= noise:
        return mean, np.empty(0), np.empty((m, 0)), 0.0
    if m <= _DENSE_COLUMNS:
        covariance = (_gram(x, progress) - n * np.outer(mean, mean)) / (n - 1)
        progress(0.9, _LABEL)
        # scipy's eigh could stop at k, but keeps the GIL and so would stall the window.
        values, vectors = np.linalg.eigh(covariance)
    else:
        values, vectors = _lanczos(x, mean, k, progress)
    order = np.argsort(-values)[: min(k, np.count_nonzero(values > noise))]
    values, vectors = values[order], vectors[:, order]
    vectors *= np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(len(values))])
    return mean, values, vectors, total


def _gram(x: Sparse, progress: Progress) -> Floats:
    """XᵀX, summed over batches of rows."""
    work = np.cumsum(np.diff(x.indptr).astype(np.int64) ** 2 + 50)
    cuts = np.unique([0, *work.searchsorted(np.arange(0, work[-1], _BATCH_PRODUCTS)), len(work)])

    def product(k: int) -> Floats:
        rows = x[cuts[k] : cuts[k + 1]]
        return (rows.T @ rows).toarray()

    gram = np.zeros((x.shape[1], x.shape[1]))
    for batch in in_rounds(product, range(len(cuts) - 1), part(progress, 0, 0.9), _LABEL):
        gram += batch
    return gram


def _lanczos(x: Sparse, mean: Floats, k: int, progress: Progress) -> tuple[Floats, Floats]:
    """The eigenpairs from products Cv alone, where C itself would be too large."""
    n, m = x.shape
    steps = 0

    def times(v: Floats) -> Floats:
        nonlocal steps
        steps += 1
        progress(steps / (steps + 2 * k + 20), _LABEL)
        return x.T @ (x @ v - mean @ v) / (n - 1)

    start = np.random.default_rng(0).standard_normal(m)
    operator = LinearOperator((m, m), times, dtype=float)  # pyright: ignore[reportCallIssue]
    return cast(tuple[Floats, Floats], eigsh(operator, k, which="LA", v0=start))
