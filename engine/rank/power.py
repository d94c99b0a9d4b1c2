"""The power method: multiply by the Google matrix until nothing changes."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..arrays import Floats
from .google import GoogleMatrix
from .solver import Effort, Solution


def power_iterates(google: GoogleMatrix, start: Floats | None = None) -> Iterator[Floats]:
    """x₀, x₁ = Gᵀx₀, x₂ = Gᵀx₁, … without end. x₀ is `start`, else the teleport vector."""
    x = google.teleport if start is None else start / start.sum()
    while True:
        yield x
        x = google.step(x)
        x /= x.sum()  # G keeps the sum; rounding does not.


def distance(x: Floats, y: Floats) -> float:
    """‖x − y‖₁."""
    return float(np.abs(x - y).sum())


def solve(google: GoogleMatrix, effort: Effort) -> Solution:
    """Iterate until the change is small enough, the iterates repeat, or the cap is reached."""
    goal = google.goal(effort.tolerance)
    landmark, landmark_step = google.teleport, 0
    steps = enumerate(pairwise(power_iterates(google)), start=1)
    while True:
        k, (previous, x) = next(steps)
        # The next change, which is the residual of x, is smaller by a factor α or better.
        residual = (1 - google.gap) * distance(x, previous)
        effort.report(google, k, residual)
        if residual <= goal or k == effort.max_iterations:
            return Solution.judged(google, effort, x, k, residual)

        # Without teleporting, the iterates can go round for ever: see if an earlier one is back.
        if google.gap == 0 and residual > effort.tolerance:
            if distance(x, landmark) <= 1e-9 * residual:
                note = (
                    f"The power method oscillates: at α = 1 its iterates repeat every "
                    f"{k - landmark_step:,} steps and never settle."
                )
                return replace(Solution.judged(google, effort, x, k, residual), reason=note)
            if k >= 2 * landmark_step:
                landmark, landmark_step = x, k
