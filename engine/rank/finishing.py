"""Settling the smallest scores, which an L1 bound says nothing about.

A score of 1e-15 can be all noise in a result that is right to 1e-10. Its digits would mislead, and
pages with equal scores would not tie. Power steps mend that: they only add, so each page's relative
error shrinks, and they never raise the L1 error.
"""

from dataclasses import replace

import numpy as np

from .google import GoogleMatrix
from .order import TIE
from .solver import Effort, Solution

_MOST_PAGES = 20_000
_MOST_STEPS = 5_000
_MOST_WORK = 50_000_000
"""Steps × (pages + links)."""


def finish(google: GoogleMatrix, effort: Effort, solution: Solution) -> Solution:
    """Step on until each page's own change is too small to part a tie, within a fixed budget."""
    if not 0 < google.size <= _MOST_PAGES:
        return solution
    settled = max(TIE / 10 * (google.gap or 1e-3), 1e-13)
    x = solution.scores
    for _ in range(min(_MOST_WORK // (google.size + google.links.count), _MOST_STEPS)):
        effort.progress(1, "Ranking")
        after = google.step(x)
        if (np.abs(after - x) <= settled * x + 1e-300).all():
            break
        x = after if google.gap else 0.8 * after + 0.2 * x  # Whole steps can go round a cycle.
    if x is solution.scores:
        return solution
    x = x / x.sum()
    return replace(solution, scores=x, error=max(solution.error, google.error(google.residual(x))))
