"""The solvers side by side: each one's error bound after each of its iterations."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..arrays import Floats
from ..network import Network
from ..progress import Progress, part, quiet
from ..rank import SOLVERS, GoogleMatrix, Rules, google_matrix
from ..rank.ranking import solve
from ..rank.solver import MAX_ITERATIONS, Effort
from ..wording import count
from .chain import labelled, setting

ITERATIVE = ("power", "gauss-seidel", "eigen", "auto")
"""The solvers that are quick enough to follow a moving slider."""
ONE_OFF = ("direct", "surfer")

_MOST_PAGES = {"direct": 2_000, "surfer": 20_000}


@dataclass(frozen=True, eq=False)
class Run:
    """`errors[j]` belongs to iteration `steps[j]`. A solver that does not iterate has step 0."""

    solver: str
    steps: Floats
    errors: Floats
    outcome: str
    """`38 iterations`, or why there is no result."""
    summary: str


def iteration_cap(web: Network) -> int:
    """Enough for the power method at α = 0.99, where the web is small enough to afford it."""
    work = web.size + len(web.sources)
    return 3_000 if work <= 2_000 else 1_000 if work <= 200_000 else 200


def race(
    web: Network,
    rules: Rules,
    parameter: float,
    solvers: tuple[str, ...] = ITERATIVE + ONE_OFF,
    progress: Progress = quiet,
) -> Iterator[Run]:
    """Run the solvers in turn, as `pagerank` does."""
    google = google_matrix(web, *setting(rules, parameter), progress)
    for k, name in enumerate(solvers):
        if web.size > (most := _MOST_PAGES.get(name, web.size)):
            why = f"only up to {most:,} pages"
            yield Run(name, np.zeros(0), np.zeros(0), why, f"{SOLVERS[name].label} is run {why}.")
            continue
        stage = part(progress, k / len(solvers), (k + 1) / len(solvers))
        yield _run(google, name, iteration_cap(web), labelled(stage, "Comparing solvers"))


def _run(google: GoogleMatrix, name: str, cap: int, progress: Progress) -> Run:
    most = MAX_ITERATIONS if name in ONE_OFF else cap
    points: list[tuple[int, float]] = []
    effort = Effort(max_iterations=most, progress=progress, trace=lambda *at: points.append(at))
    solution = solve(google, name, effort)
    done = solution.iterations
    outcome = count(done, SOLVERS[name].counts) if done else "no iterations"
    if not solution.converged:
        outcome = "oscillates" if name == "power" and done < cap else f"unfinished after {done:,}"
    points = [point for point in points if point[0] < done]
    # A solver that takes the components in turn has no bound for the whole web until it ends.
    in_turn = name == "auto" and google.links.large
    if in_turn or name in ONE_OFF or any(a[0] >= b[0] for a, b in pairwise(points)):
        points = []
    steps, errors = np.transpose([*points, (0 if name in ONE_OFF else done, solution.error)])
    measure = "sampling error" if solution.sampled else "error bound" if google.gap else "residual"
    summary = f"{SOLVERS[name].label}: {outcome}, {measure} {solution.error:.1g}."
    return Run(name, steps, errors, outcome, " ".join([summary, *solution.notes]))


def promised(web: Network, rules: Rules, parameter: float, power: Run) -> Floats:
    """The error that the power method is sure to stay under: its first, times α at each step.

    Under smoothing, the greatest chance of following a link stands in for α.
    """
    rate = 1 - google_matrix(web, *setting(rules, parameter)).gap
    bounds = power.errors
    # Bounds are cut off at 2, so the line starts from the first that is not.
    first = int(np.argmax(bounds < 2))
    return np.append(bounds[:first], bounds[first] * rate ** np.arange(len(bounds) - first))
