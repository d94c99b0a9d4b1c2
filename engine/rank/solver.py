"""What every solver is given, and what it returns."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from ..arrays import Floats
from ..progress import Progress, quiet
from .google import GoogleMatrix

TOLERANCE = 1e-10
MAX_ITERATIONS = 10_000


@dataclass(frozen=True)
class Effort:
    """How hard to try, and whom to tell."""

    tolerance: float = TOLERANCE
    max_iterations: int = MAX_ITERATIONS
    seed: int = 0
    progress: Progress = quiet
    record: Callable[[float], None] | None = None
    """Called after each iteration with the error as it then stands."""
    trace: Callable[[int, float], None] | None = None
    """The same, but with the iteration's number first: not every solver reports them all."""

    def report(self, google: GoogleMatrix, iteration: int, residual: float) -> None:
        """Tell of one iteration."""
        if self.record:
            self.record(google.error(residual))
        if self.trace:
            self.trace(iteration, google.error(residual))
        self.progress(self.share(google, iteration, residual), "Ranking")

    def share(self, google: GoogleMatrix, iteration: int, residual: float) -> float:
        """How much of the work is done. Errors fall geometrically, so this counts digits."""
        goal = min(google.goal(self.tolerance), 0.1)
        digits = math.log(max(residual, goal)) / math.log(goal)
        return min(max(digits, iteration / self.max_iterations), 1)

    def reporting_to(self, progress: Progress) -> Effort:
        return replace(self, progress=progress)


@dataclass(frozen=True, eq=False)
class Solution:
    """A solver's answer: scores that sum to 1, and how far they can be trusted."""

    scores: Floats
    iterations: int
    error: float
    converged: bool
    reason: str | None = None
    """Why it did not converge, where the cap on iterations is not the whole story."""
    notes: tuple[str, ...] = ()
    sampled: bool = False
    """Whether `error` is a sampling error and no bound."""

    @classmethod
    def judged(
        cls, google: GoogleMatrix, effort: Effort, scores: Floats, iterations: int, residual: float
    ) -> Solution:
        """The solution whose error and convergence follow from its residual."""
        error = google.error(residual)
        # As far as rounding allows is far enough, if it proves the digits that are shown.
        at_rest = residual <= google.goal(effort.tolerance) and error < 1e-4
        converged = error <= effort.tolerance or at_rest
        return cls(scores, iterations, error, converged, notes=cautions(google))


def cautions(google: GoogleMatrix) -> tuple[str, ...]:
    """What to say beside a result that was found by steps, and judged by how little they change."""
    if google.gap > 0 or not google.links.faint:
        return ()
    return (
        "Some links carry next to none of their page's weight. At α = 1 they can still decide the "
        "scores, and this method may miss that. The direct solver does not.",
    )


@dataclass(frozen=True)
class Solver:
    """One way to find the stationary vector of a Google matrix."""

    label: str
    about: str
    solve: Callable[[GoogleMatrix, Effort], Solution]
    counts: str = "iteration"
    """What `Solution.iterations` counts."""
