"""α = 1, as the limit from below.

All score ends in the closed classes. Each gets the chance that a surfer who starts from the
teleport vector ends in it, and shares that out by its own stationary vector.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats
from ..progress import part
from ..wording import count
from . import auto
from .classes import ClosedClasses, closed_classes
from .google import GoogleMatrix, class_sums
from .solver import Effort, Solution

type Solve = Callable[[GoogleMatrix, Effort], Solution]


def solve(google: GoogleMatrix, effort: Effort, solve_inside: Solve) -> Solution:
    classes = closed_classes(google, part(effort.progress, 0, 0.2))
    reached = np.append(classes.reached, False)[classes.labels]
    if classes.jumping is None:
        solution = _in_traps(google, classes, reached, effort, solve_inside)
    else:
        # A trap out of reach would make the equations singular, so it is made to teleport.
        opened = replace(google, stops=~reached)
        solution = solve_inside(opened, effort.reporting_to(part(effort.progress, 0.2, 1)))
        solution = replace(solution, scores=google.normalised(solution.scores * reached))
    return replace(solution, notes=(*solution.notes, *_describe(classes)))


def solve_whole(google: GoogleMatrix, effort: Effort, solve_all: Solve) -> Solution:
    """For the power method, which runs on the whole web as a lecture gives it."""
    classes = closed_classes(google, part(effort.progress, 0, 0))
    solution = solve_all(google, effort)
    left = solution.scores * (classes.labels < 0)
    if solution.converged and left.sum() > 1e-6:
        reason = "The scores hardly change, but some have yet to drain into a trap."
        solution = replace(solution, converged=False, reason=reason)
    elif solution.converged and left.any():
        # Pages that surfers leave for good all score 0. The last traces would rank them.
        scores = google.normalised(solution.scores - left)
        solution = replace(solution, scores=scores, error=google.residual(scores))
    return replace(solution, notes=(*solution.notes, *_describe(classes)))


def _describe(classes: ClosedClasses) -> tuple[str, ...]:
    """What a user should know of a ranking at α = 1."""
    if classes.count > 1:
        return (
            f"At α = 1 the ranking is not unique: the web has {classes.count:,} groups of pages "
            "that a surfer cannot leave. The limit as α rises to 1 gives each group the chance of "
            "ending in it.",
        )
    if classes.jumping is None and (classes.labels < 0).any():
        size = int((classes.labels == 0).sum())
        return (f"At α = 1 all score ends in one trap of {count(size, 'page')}.",)
    return ()


def _in_traps(
    google: GoogleMatrix,
    classes: ClosedClasses,
    reached: Bools,
    effort: Effort,
    solve_inside: Solve,
) -> Solution:
    stage = effort.reporting_to(part(effort.progress, 0.2, 0.7))
    chances, settled = _chances(google, classes, reached, stage)
    reason = None if settled else "The chances of ending in each trap did not settle."
    scores = np.where(reached, chances[classes.labels], 0)

    # A trap of one page has nothing to share out.
    sizes = np.bincount(classes.labels[reached], minlength=classes.count)
    rows = np.flatnonzero(reached & (sizes[classes.labels] > 1))
    if len(rows) == 0:
        return Solution(scores, 0, 0.0, settled, reason)
    rows = rows[np.argsort(classes.labels[rows], kind="stable")]
    numbers = np.cumsum(np.diff(classes.labels[rows], prepend=-1) != 0) - 1
    stage = effort.reporting_to(part(effort.progress, 0.7, 1))
    whole = np.array_equal(rows, np.arange(google.size))
    links = google.links if whole else google.links.among(rows, part(stage.progress, 0, 0))
    alike = np.full(len(rows), 1 / len(rows))
    traps = GoogleMatrix(links, alike, 1.0, classes=numbers, progress=google.progress)

    inside = solve_inside(traps, stage)
    scores[rows] *= inside.scores / class_sums(numbers, inside.scores)[numbers]
    error = inside.error if inside.sampled else google.residual(scores)
    converged, reason = settled and inside.converged, reason or inside.reason
    return replace(inside, scores=scores, error=error, converged=converged, reason=reason)


def _chances(
    google: GoogleMatrix, classes: ClosedClasses, reached: Bools, effort: Effort
) -> tuple[Floats, bool]:
    """The chance of ending in each class, and whether the solve for it converged."""
    if classes.reached.sum() == 1:
        return classes.reached.astype(float), True
    if google.teleport[~reached].any():
        # Let a surfer start again on entering a class: its visits there are then its arrivals.
        restarting = replace(google, stops=classes.labels >= 0)
        solution = auto.solve(restarting, replace(effort, record=None, trace=None))
        arrivals, settled = solution.scores, solution.converged
    else:
        arrivals, settled = google.teleport, True
    chances = np.bincount(classes.labels[reached], arrivals[reached], classes.count)
    if not chances.any():
        return classes.reached / classes.reached.sum(), False
    return chances / chances.sum(), settled
