"""The matrix in whose leading eigenvectors a web's groups show, and its eigenvalues."""

import numpy as np

from ..arrays import Floats, Sparse
from ..progress import Progress, part
from .skeleton import Skeleton

_LABEL = "Looking for groups"
_DENSE = 100
_SPARE = 4
_DEGREE = 8
_ROUNDS = (3, 30)
_EFFORT = 2_000_000_000
"""The multiplications that the rounds beyond the fewest may take."""


def branching(skeleton: Skeleton) -> float:
    """κ: the mean number of ways on from the end of a random edge."""
    degree = skeleton.degree
    return float(degree @ (degree - 1)) / max(skeleton.ends, 1)


def damped(skeleton: Skeleton, damping: float) -> Sparse:
    """W^-½ A W^-½ with W = D + damping. Without the damping, every dangling twig and tiny
    component would own a leading eigenvector.
    """
    return skeleton.matrix(((skeleton.degree + damping) ** -0.5).astype(np.float32))


def ritz_values(
    matrix: Sparse, start: Floats, steps: int, progress: Progress
) -> tuple[Floats, Floats]:
    """Lanczos' estimates of the eigenvalues, rising, and the share of the spectrum near each.

    The outermost converge first. Each eigenvalue is found once, however often it occurs.
    """
    basis = np.empty((steps + 1, len(start)), np.float32)
    basis[0] = start / np.linalg.norm(start)
    projected = np.zeros((steps + 1, steps + 1))
    for k in range(steps):
        progress(k / steps, _LABEL)
        onward = matrix @ basis[k]
        projected[k, k] = onward @ basis[k]
        onward -= projected[k, k] * basis[k] + (projected[k, k - 1] * basis[k - 1] if k else 0)
        onward -= (basis[: k + 1] @ onward) @ basis[: k + 1]
        projected[k + 1, k] = length = np.linalg.norm(onward)
        if length < 1e-4:
            steps = k + 1
            break
        basis[k + 1] = onward / length
    values, vectors = np.linalg.eigh(projected[:steps, :steps])
    return values, vectors[0] ** 2


def leading_vectors(matrix: Sparse, count: int, progress: Progress) -> Floats:
    """An n × `count` array of the eigenvectors of the greatest eigenvalues, which lie within ±1.

    Subspace iteration with a Chebyshev filter. Unlike Lanczos' method it finds an eigenvalue as
    often as it occurs, which separate groups make common, and its time is bounded.
    """
    n = matrix.shape[0]
    width = count + _SPARE
    if n <= max(_DENSE, 2 * width):
        return np.linalg.eigh(matrix.toarray())[1][:, ::-1][:, :count]
    progress(0, _LABEL)
    block = np.random.default_rng(0).standard_normal((n, width), np.float32)
    rounds = int(np.clip(_EFFORT // (matrix.nnz * width * _DEGREE), *_ROUNDS))
    # The filter damps the eigenvalues from `low` to `high`, and raises those above.
    top = ritz_values(matrix, np.ones(n), 12, part(progress, 0, 0.1))[0][-1]
    low, high = -1.05 * top, 0.0
    for k in range(rounds):
        stage = part(progress, 0.1 + 0.9 * k / rounds, 0.1 + 0.9 * (k + 1) / rounds)
        middle, half = float(high + low) / 2, float(high - low) / 2
        before = block
        # No vector may outgrow the others by more than single precision can bear.
        steps = int(np.clip(6 / np.arccosh(max((top - middle) / half, 1.001)), 2, _DEGREE))
        for step in range(steps):
            stage(step / steps, _LABEL)
            onward = matrix @ block
            onward -= middle * block
            onward *= (2 if step else 1) / half
            if step:
                onward -= before
            before, block = block, onward
        stage(1, _LABEL)
        block = _orthonormal(block)
        stage(1, _LABEL)
        image = matrix @ block
        stage(1, _LABEL)
        values, turn = np.linalg.eigh(block.T @ image)
        block, high = block @ turn, max(values[0], low / 2)
        wanted = slice(-count, None)
        residuals = image @ turn[:, wanted] - block[:, wanted] * values[wanted]
        if np.einsum("ij,ij->j", residuals, residuals).max() < (1e-3 * top) ** 2:
            break
    return block[:, ::-1][:, :count]


def _orthonormal(block: Floats) -> Floats:
    """By the Gram matrix, which on a tall block is several times as quick as QR."""
    exact = block.astype(float)
    values, turn = np.linalg.eigh(exact.T @ exact)
    return (exact @ (turn / np.sqrt(values.clip(1e-14 * values[-1])))).astype(np.float32)
