"""The automatic solver: the quickest of three exact methods, chosen by the web alone."""

from dataclasses import replace

from ..errors import EigensurfError
from . import direct, middle
from .compiled.solve import visits
from .google import ROUNDING, GoogleMatrix
from .linear import scores_from_visits
from .solver import MAX_ITERATIONS, Effort, Solution

SMALL = 100
"""Up to this many pages, elimination on the dense matrix is quickest."""

_QUICK_DENSE = 1_000


def solve(google: GoogleMatrix, effort: Effort) -> Solution:
    if google.size <= SMALL:
        return direct.solve(google, effort)
    links, cap = google.links, effort.max_iterations
    # Next to α = 1 scores creep, and a residual proves little. Elimination minds neither.
    unprovable = google.gap * effort.tolerance < 5 * ROUNDING
    if unprovable and (links.faint or not links.large):
        most_dense = direct.MOST_DENSE if links.faint else _QUICK_DENSE
        if solution := _by_elimination(google, effort, most_dense):
            return solution
    if google.classes is not None and not links.faint:
        # Where links go both ways with the same weight, scores are in proportion to out-weight.
        guess = google.normalised(links.out_weight / links.out_weight.max())
        if (residual := google.residual(guess)) <= 4 * ROUNDING:
            return Solution.judged(google, effort, guess, 0, residual)

    # A web of middle size is spared the wait for compiled code, unless it proves stubborn.
    # A large one that is little more than chains is then easy to eliminate.
    if not links.large or links.count <= 3 * links.size:
        method, patience = (_by_sweeps, 300) if links.large else (middle.solve, 3_000)
        solution = method(google, replace(effort, max_iterations=min(cap, patience)))
        if solution.converged or cap <= patience:
            return solution
        if solution := _by_elimination(google, effort, _QUICK_DENSE):
            return solution

    solution = _by_sweeps(google, effort)
    if solution.converged or cap < MAX_ITERATIONS:
        return solution
    return _by_elimination(google, effort, direct.MOST_DENSE) or solution


def _by_elimination(google: GoogleMatrix, effort: Effort, most_dense: int) -> Solution | None:
    try:
        return direct.solve(google, effort, most_dense)
    except EigensurfError:
        return None


def _by_sweeps(google: GoogleMatrix, effort: Effort) -> Solution:
    return Solution.judged(google, effort, *scores_from_visits(google, effort, visits))
