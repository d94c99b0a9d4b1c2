"""The solvers side by side: each one's error bound after each of its iterations."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..network import Network
from ..progress import Progress, part, quiet
from ..rank import SOLVERS, Rules, google_matrix, pagerank
from ..wording import count
from .chain import setting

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
    alpha, rules = setting(rules, parameter)
    for k, name in enumerate(solvers):
        if web.size > (most := _MOST_PAGES.get(name, web.size)):
            why = f"It is left out above {most:,} pages. You can still choose it as the solver."
            yield Run(name, np.zeros(0), np.zeros(0), "not run here", why)
            continue
        stage = part(progress, k / len(solvers), (k + 1) / len(solvers))
        errors: list[float] = []
        ranking = pagerank(
            web,
            alpha,
            solver=name,
            rules=rules,
            max_iterations=iteration_cap(web),
            progress=lambda share, _, stage=stage: stage(share, "Comparing solvers"),
            record=errors.append,
        )
        steps, outcome = ranking.iterations, count(ranking.iterations, SOLVERS[name].counts)
        if name in ONE_OFF or steps == 0:
            trace = np.zeros(1), np.array([ranking.error])
            outcome = outcome if steps else "no iterations"
        else:
            trace = _trace(errors, steps, ranking.error)
        if not ranking.converged:
            oscillates = name == "power" and steps < iteration_cap(web)
            outcome = "oscillates" if oscillates else "unfinished"
        yield Run(name, *trace, outcome, " ".join([ranking.summary + ".", *ranking.notes]))


def _trace(errors: list[float], steps: int, last: float) -> tuple[Floats, Floats]:
    """A solver that works in parts has no error for the whole web until its last part is done."""
    if len(errors) != steps:
        return np.array([float(steps)]), np.array([last])
    return np.arange(1.0, steps + 1), np.append(errors[:-1], last)


def promised(web: Network, rules: Rules, parameter: float, power: Run) -> Floats:
    """The error that the power method is sure to stay under: its first, times α at each step.

    Under smoothing, the greatest chance of following a link stands in for α.
    """
    rate = 1 - google_matrix(web, *setting(rules, parameter)).gap
    changes = power.errors
    # Bounds are cut off at 2, so the line starts from the first that is not.
    first = int(np.argmax(changes < 2))
    with np.errstate(divide="ignore", over="ignore"):
        return np.minimum(changes[first] * rate ** (power.steps - power.steps[first]), 2)
