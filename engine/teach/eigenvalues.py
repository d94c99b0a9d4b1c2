"""Eigenvalues of non-negative matrices, without the false ones that rounding makes of repeats.

An eigenvalue that repeats k times, short of eigenvectors, is scattered by rounding into a ring of
radius 1e-16^(1/k). Links make such matrices all the time.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from scipy.sparse import linalg

from ..arrays import Floats
from ..progress import Progress

type Complexes = NDArray[np.complexfloating[Any, Any]]

LEADING = 10
_EXACT_ZEROS = 150
"""Up to this size, a block's zero eigenvalues are counted from its rank."""
_CLUSTER = 2e-5


def by_modulus(values: Complexes) -> Complexes:
    """Largest first. Rounding does not decide the order of those that share a circle."""
    return values[np.lexsort((-values.imag, -values.real.round(9), -np.abs(values).round(9)))]


def all_eigenvalues(matrix: Floats) -> Complexes:
    """Every eigenvalue of a dense matrix, largest first. Repeated ones come out equal."""
    if len(matrix) == 0:
        return np.zeros(0, complex)
    reach = ((matrix != 0) | np.eye(len(matrix), dtype=bool)).astype(np.float32)
    while not np.array_equal(further := np.minimum(reach @ reach, 1), reach):
        reach = further
    # Ordered by its strongly connected components, the matrix is block triangular.
    labels = (reach * reach.T).argmax(axis=1)
    blocks = (np.ix_(labels == label, labels == label) for label in np.unique(labels))
    return by_modulus(np.concatenate([_of_block(matrix[block]) for block in blocks]))


def _of_block(block: Floats) -> Complexes:
    size = len(block)
    while len(block) > 1 and size <= _EXACT_ZEROS:
        _, singular, rows = np.linalg.svd(block)
        rest = rows[singular > 1e-13]
        if len(rest) == len(block):
            break
        block = rest @ block @ rest.T
    values = np.linalg.eigvals(block).astype(complex)
    # The centre of a ring is accurate. The largest eigenvalue of a block never repeats.
    near = np.abs(values[:, None] - values) < _CLUSTER
    if len(values):
        top = np.real(values).argmax()
        near[top], near[:, top], near[top, top] = False, False, True
    values = near @ values / near.sum(axis=1)
    values.imag[np.abs(values.imag) < 1e-14] = 0
    return np.append(values, np.zeros(size - len(values), complex))


def leading_eigenvalues(
    multiply: Callable[[Floats], Floats], size: int, progress: Progress
) -> Complexes:
    """The largest few, each once, by Arnoldi's method; none, if they cannot be told apart."""
    products = 0

    def step(x: Floats) -> Floats:
        nonlocal products
        products += 1
        progress(products / (products + 300), "Finding eigenvalues")
        return multiply(x.ravel())

    solver: Any = linalg
    try:
        values, vectors = solver.eigs(
            solver.LinearOperator((size, size), step, dtype=float),
            k=LEADING,
            ncv=5 * LEADING,
            v0=np.random.default_rng(0).random(size),
            tol=1e-11,
            maxiter=int(np.clip(3e6 / size, 15, 100)),
        )
    except solver.ArpackError:
        return np.zeros(0, complex)
    # A false ring gives itself away: its vectors lie almost in one direction.
    overlap = np.abs(vectors.conj().T @ vectors) * (np.abs(values[:, None] - values) > 1e-6)
    false = (overlap > 1 - 1e-6).any(axis=0)
    values = values[np.abs(values) > np.abs(values[false]).max(initial=1e-6)]
    values = np.append(values, values.conj())
    return by_modulus(values[np.unique(values.round(6), return_index=True)[1]])
