"""The automatic solver: the quickest of three exact methods, chosen by the web alone."""

from contextlib import suppress
from dataclasses import replace
from itertools import cycle

import numpy as np

from ..arrays import Floats
from ..errors import EigensurfError
from . import direct
from .compiled.solve import visits
from .extrapolation import amounts_to_take_back
from .google import GoogleMatrix
from .linear import scores_from_visits
from .power import distance
from .solver import MAX_ITERATIONS, Effort, Solution

SMALL = 100
"""Up to this many pages, elimination on the dense matrix is quickest."""

_HISTORY = 14
_STRIDES = (1, 1, 1, 2, 2, 4, 6)
"""Steps to a change, leap after leap. Long strides show the slow modes that short ones hide."""
_PATIENCE = 3_000


def solve(google: GoogleMatrix, effort: Effort) -> Solution:
    if google.size <= SMALL:
        return _by_elimination(google, effort)
    if not google.links.large:
        # Spares a web of middle size the wait for compiled code, unless it proves stubborn.
        patience = min(effort.max_iterations, _PATIENCE)
        solution = _by_extrapolation(google, replace(effort, max_iterations=patience))
        if solution.converged or patience == effort.max_iterations:
            return solution
    solution = Solution.judged(google, effort, *scores_from_visits(google, effort, visits))
    if not solution.converged and effort.max_iterations >= MAX_ITERATIONS:
        # Scores creep along a two-way chain at α = 1, but such thin webs are easy to eliminate.
        with suppress(EigensurfError):
            return direct.solve(google, effort)
    return solution


def _by_elimination(google: GoogleMatrix, effort: Effort) -> Solution:
    # The page that is left to the end must be one that surfers come back to.
    order = np.roll(np.arange(google.size), -int(google.teleport.argmax()))
    x = np.empty(google.size)
    x[order] = _eliminate(google.dense()[np.ix_(order, order)])
    x = google.normalised(x)
    solution = Solution.judged(google, effort, x, 0, google.residual(x))
    # Nothing was subtracted, so rounding stays small even where the residual proves little.
    rounding = (google.size + 3) ** 3 * float(np.finfo(float).eps)
    return replace(solution, error=min(solution.error, rounding), converged=True)


def _eliminate(g: Floats) -> Floats:
    """The Grassmann–Taksar–Heyman method: remove pages one by one, rerouting the surfers."""
    n = len(g)
    x = np.zeros(n)
    for k in reversed(range(n)):
        if leaving := g[k, :k].sum():
            g[:k, k] /= leaving
            g[:k, :k] += g[:k, k, None] * g[k, :k]
        else:
            x[k] = 1  # The last page of its closed class.
    for k in range(1, n):
        x[k] += (x[:k] * g[:k, k]).sum()
    return x


def _by_extrapolation(google: GoogleMatrix, effort: Effort) -> Solution:
    """The power method, with a leap after every few steps."""
    goal = google.goal(effort.tolerance)
    changes = np.empty((_HISTORY, google.size))
    x, count = google.normalised(google.teleport), 0
    strides = cycle(_STRIDES)
    while True:
        stride = next(strides)
        for change in changes:
            start = previous = x
            for _ in range(min(stride, effort.max_iterations - count)):
                previous, x = x, google.step(x)
                count += 1
            np.subtract(x, start, out=change)
            residual = distance(x, previous)
            effort.report(google, count, residual)
            if residual <= goal or count >= effort.max_iterations:
                return Solution.judged(google, effort, google.normalised(x), count, residual)
        apart = -np.diff(changes, axis=0, append=0)
        # einsum, unlike BLAS, adds in the same order on any number of cores.
        amounts = amounts_to_take_back(np.einsum("jn,kn->jk", apart, apart))
        x -= np.einsum("k,kn->n", amounts, changes)
        x /= x.sum()
