"""PageRank as the eigenvector of Gᵀ for the eigenvalue 1."""

import math
from collections.abc import Callable

import numpy as np

from ..arrays import Floats
from ..memory import require_memory
from .google import GoogleMatrix
from .solver import Effort, Solution

DENSE = 300
"""Up to this many pages, all eigenvectors are computed."""

_BASIS = 16


def solve(google: GoogleMatrix, effort: Effort) -> Solution:
    """The dense eigenvector where the size allows; Arnoldi's method until it is good enough."""
    require_memory(8 * (_BASIS + 6) * google.size, "Arnoldi's method on this web")
    x = google.normalised(_dense(google) if google.size <= DENSE else google.teleport)
    goal, residual, products = google.goal(effort.tolerance), google.residual(x), 0

    def step(vector: Floats) -> Floats:
        nonlocal products
        products += 1
        effort.report(google, products, residual)
        return google.step(vector)

    stalls = 0
    while residual > goal and products < effort.max_iterations:
        # Restarts can stall, on long chains above all. Plain steps never do.
        for _ in range(min(stalls * _BASIS, effort.max_iterations - products - 1)):
            x = step(x) if google.gap else (x + step(x)) / 2
        x = google.normalised(_arnoldi(step, x, min(_BASIS, effort.max_iterations - products)))
        previous, residual = residual, google.residual(x)
        stalls = stalls + 1 if residual > 0.7 * previous else max(stalls - 1, 0)
    return Solution.judged(google, effort, x, products, residual)


def _dense(google: GoogleMatrix) -> Floats:
    g, x = google.dense(), np.zeros(google.size)
    classes = np.zeros(google.size, int) if google.classes is None else google.classes
    # Pages that no surfer reaches score exactly 0. Left in, they would be ranked by rounding.
    reached = google.teleport > 0
    while (further := reached | g[reached].any(axis=0)).sum() > reached.sum():
        reached = further
    for label in range(classes.max() + 1):
        rows = np.flatnonzero(reached & (classes == label))
        block = g[np.ix_(rows, rows)]
        values, vectors = np.linalg.eig(block.T)
        # The nearest to 1, not the largest: a periodic web has others that are as large.
        apart = np.abs(values - 1)
        vector = np.abs(vectors[:, apart.argmin()])
        x[rows] = _refined(block, vector) if (apart < 1e-5).sum() > 1 else vector
    return x


def _refined(g: Floats, x: Floats) -> Floats:
    """Newton's method, for where a second eigenvalue next to 1 has blurred the eigenvector."""
    system = np.eye(len(g)) - g.T + 1 / len(g)
    for _ in range(2):
        # What arrives at each page less what leaves it, summed without rounding.
        flows = x[:, None] * g
        residual = [math.fsum(terms) for terms in np.hstack([flows.T, -flows]).tolist()]
        x = x + np.linalg.lstsq(system, residual)[0]
    return x


def _arnoldi(step: Callable[[Floats], Floats], x: Floats, size: int) -> Floats:
    """The unit vector v in the span of x, Gᵀx, … (`size` of them) with the least ‖Gᵀv − v‖₂.

    With an orthonormal basis Q of that span, (Gᵀ − I)Q = Q′K for a small matrix K. So v is Q times
    the last singular vector of K.
    """
    basis, small = np.empty((size + 1, len(x))), np.zeros((size + 1, size))
    basis[0] = x / np.linalg.norm(x)
    k = 0
    for k in range(1, size + 1):
        w = step(basis[k - 1]) - basis[k - 1]
        length = np.linalg.norm(w)
        for _ in range(2):  # Once is not enough when w lies nearly in the span.
            parts = basis[:k] @ w
            w -= parts @ basis[:k]
            small[:k, k - 1] += parts
        small[k, k - 1] = np.linalg.norm(w)
        if small[k, k - 1] <= 1e-12 * length:
            break
        basis[k] = w / small[k, k - 1]
    return np.linalg.svd(small[: k + 1, :k])[2][-1] @ basis[:k]
