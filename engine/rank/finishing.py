"""Settling the smallest scores, which an L1 bound says nothing about.

A score of 1e-15 can be all noise in a result that is right to 1e-10. Its digits would mislead, and
pages with equal scores would not tie. Power steps mend that: they only add, so each page's relative
error shrinks, and they never raise the L1 error.
"""

from dataclasses import replace

import numpy as np

from ..arrays import Floats
from .classes import closed_classes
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
    settled = max(0.4 * TIE * (google.gap or 1e-3), 1e-13)
    x = solution.scores
    for _ in range(min(_MOST_WORK // (google.size + google.links.count), _MOST_STEPS)):
        effort.progress(1, "Ranking")
        after = google.step(x)
        if (np.abs(after - x) <= settled * x + 1e-300).all():
            break
        x = after if google.gap else 0.8 * after + 0.2 * x  # Whole steps can go round a cycle.
    if google.gap > 0 and solution.error > effort.tolerance:
        x = _traps_balanced(google, x)
    if x is solution.scores:
        return solution
    x = x / x.sum()
    return replace(solution, scores=x, error=max(solution.error, google.error(google.residual(x))))


def _traps_balanced(google: GoogleMatrix, x: Floats) -> Floats:
    """Scale each trap so that it loses what it receives. Next to α = 1, steps would take ages."""
    classes = closed_classes(google)
    if classes.jumping is not None or classes.count < 2:
        return x
    trapped = classes.labels >= 0
    labels, leaving = classes.labels[trapped], (google.jump * x)[trapped]
    arriving = google.step(x * ~trapped) + leaving.sum() * google.teleport
    received, lost = np.bincount(labels, arriving[trapped]), np.bincount(labels, leaving)
    x = x.copy()
    x[trapped] *= np.divide(received, lost, out=np.ones(classes.count), where=lost > 0)[labels]
    return x
