"""`pagerank`: from a web and options to a ranking, by any of the solvers."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from ..errors import EigensurfError
from ..network import Network, Repeats, SelfLinks
from ..progress import Progress, part, quiet
from ..wording import count
from . import auto, direct, eigen, gauss_seidel, limit, power, surfer
from .finishing import finish
from .google import GoogleMatrix, google_matrix
from .result import Ranking
from .rules import Dangling, Rules, make_rules
from .solver import MAX_ITERATIONS, TOLERANCE, Effort, Solution, Solver
lazy from ..files import load

SOLVERS = {
    "auto": Solver(
        "Automatic",
        "Picks the quickest exact method for the size and shape of the web.",
        auto.solve,
    ),
    "power": Solver(
        "Power method",
        "Multiplies the scores by the Google matrix again and again, until they stop changing.",
        power.solve,
    ),
    "eigen": Solver(
        "Eigendecomposition",
        "Finds the eigenvector of eigenvalue 1: among all of them on a small web, "
        "by Arnoldi's method on a large one.",
        eigen.solve,
    ),
    "direct": Solver(
        "Direct solve",
        "Writes PageRank as a system of linear equations and solves it by Gaussian elimination.",
        direct.solve,
    ),
    "gauss-seidel": Solver(
        "Gauss–Seidel",
        "Updates one page at a time, always from the newest scores of the pages that link to it.",
        gauss_seidel.solve,
        counts="sweep",
    ),
    "surfer": Solver(
        "Random surfer",
        "Lets simulated surfers click at random and counts their visits, which gives an estimate.",
        surfer.solve,
        counts="click",
    ),
}


def pagerank(
    web: Network | Any,
    alpha: float | None = None,
    *,
    solver: str = "auto",
    rules: Rules | None = None,
    preset: str | None = None,
    dangling: Dangling | None = None,
    teleport_to: Iterable[Any] | str | None = None,
    smoothing: float | None = None,
    repeats: Repeats | None = None,
    self_links: SelfLinks | None = None,
    tolerance: float = TOLERANCE,
    max_iterations: int = MAX_ITERATIONS,
    seed: int = 0,
    progress: Progress = quiet,
    record: Callable[[float], None] | None = None,
) -> Ranking:
    """The scores x with Gᵀx = x and sum 1, for a `Network` or anything that `load` takes.

    `alpha` is the chance of following a link, 0.85 unless given. Single rules override those of
    `rules` or `preset`. `tolerance` bounds the L1 error. `record` is called with the error after
    each iteration.

    >>> web = Network.from_links([("A", "B"), ("A", "C"), ("B", "C")])
    >>> pagerank(web, dangling="self").scores
    array([0.05   , 0.07125, 0.87875])
    """
    if solver not in SOLVERS:
        raise EigensurfError(f"The solvers are {', '.join(SOLVERS)}; not {solver!r}.")
    if not 0 < tolerance < math.inf:
        raise EigensurfError(f"The tolerance must be above 0, not {tolerance:g}.")
    if not max_iterations >= 1:
        raise EigensurfError(f"The cap on iterations must be 1 or more, not {max_iterations}.")
    if seed < 0:
        raise EigensurfError(f"The seed must be 0 or more, not {seed}.")
    rules = make_rules(
        rules,
        preset,
        dangling=dangling,
        teleport_to=teleport_to,
        smoothing=smoothing,
        repeats=repeats,
        self_links=self_links,
    )
    progress = _never_back(progress)
    web = as_network(web, part(progress, 0, 0.1))
    google = google_matrix(web, alpha, rules, part(progress, 0, 0.1))
    google = replace(google, progress=part(progress, 0.1, 0.1))
    effort = Effort(tolerance, int(max_iterations), seed, part(progress, 0.1, 1), record)
    solution = solve(google, solver, effort)
    if solution.converged and not solution.sampled and tolerance <= TOLERANCE:
        solution = finish(google, effort, solution)
    return Ranking(
        web,
        solution.scores,
        google.alpha,
        rules,
        solver,
        solution.iterations,
        solution.error,
        solution.converged,
        _summary(google, solver, effort, solution),
        _notes(solver, effort, solution),
    )


def as_network(web: Network | Any, progress: Progress) -> Network:
    if isinstance(web, Network):
        return web
    return load(web, progress=progress)


def _never_back(progress: Progress) -> Progress:
    """A residual can rise for a while; a progress bar should not fall with it."""
    furthest = 0.0

    def report(share: float, label: str) -> None:
        nonlocal furthest
        furthest = min(max(furthest, share), 1.0)
        progress(furthest, label)

    return report


def solve(google: GoogleMatrix, solver: str, effort: Effort) -> Solution:
    """The stationary vector by the named solver; at α = 1, its limit from below."""
    if google.size == 0:
        return Solution(np.zeros(0), 0, 0.0, True)
    if google.alpha != 1:
        return SOLVERS[solver].solve(google, effort)
    if solver == "power":
        return limit.solve_whole(google, effort, power.solve)
    return limit.solve(google, effort, SOLVERS[solver].solve)


def _rounded_up(bound: float) -> str:
    """One significant digit, never below the bound."""
    unit = 10.0 ** math.floor(math.log10(bound))
    return f"{math.ceil(bound / unit - 1e-9) * unit:.1g}"


def _summary(google: GoogleMatrix, name: str, effort: Effort, solution: Solution) -> str:
    solver = SOLVERS[name]
    parts = [solver.label]
    if solution.iterations:
        parts.append(count(solution.iterations, solver.counts))
    if not solution.converged:
        parts.append("not converged")
    if solution.sampled:
        parts.append(f"sampling error about {solution.error:.1g}")
    else:
        measure = "residual" if google.alpha == 1 else "error"
        parts.append(f"{measure} below {_rounded_up(max(solution.error, effort.tolerance))}")
    return " · ".join(parts)


def _notes(name: str, effort: Effort, solution: Solution) -> tuple[str, ...]:
    """Why the result falls short of what was asked, if it does; then the solver's own notes."""
    if solution.reason:
        shortfall = solution.reason
    elif not solution.converged and solution.iterations >= effort.max_iterations:
        cap = count(effort.max_iterations, SOLVERS[name].counts)
        shortfall = f"Stopped at the cap of {cap}, before the scores had settled."
    elif not solution.converged:
        shortfall = "Rounding keeps this solver from reaching the tolerance on this web."
    elif solution.error > effort.tolerance and not solution.sampled:
        shortfall = f"Rounding allows no error bound below {_rounded_up(solution.error)} here."
    else:
        return solution.notes
    return (shortfall, *solution.notes)
