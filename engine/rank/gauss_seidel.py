"""Gauss–Seidel: the power method, but each page's new score is used as soon as it is known."""

from itertools import pairwise

import numpy as np

from ..adjacency import BATCH, row_cuts
from ..arrays import Floats, Ints
from ..kernels import kernel
from .google import GoogleMatrix
from .solver import Effort, Solution


def solve(google: GoogleMatrix, effort: Effort) -> Solution:
    links, goal = google.links, google.goal(effort.tolerance)
    sweep = _sweep.sized(30 * (links.size + links.count))
    passing = google.follow * links.unit
    # What a page gives itself is solved for, not lagged.
    kept = google.follow * google.dangling * (google.dangling_rule == "self")
    runs = list(pairwise(row_cuts(links.starts, links.count // BATCH + 1)))

    # At α = 1 a sweep could overwrite all of a start that covers only some pages.
    x = google.normalised(google.teleport if google.gap else np.ones(google.size))
    sweeps, residual = 0, 2.0
    while residual > goal and sweeps < effort.max_iterations:
        new = x.copy()
        arriving = google.add_jumps(x, -kept * x)
        for run in runs:
            effort.progress(effort.share(google, sweeps, residual), "Ranking")
            sweep(links.starts, links.sources, links.shares, passing, kept, arriving, new, *run)
        if google.gap == 0:
            new = 0.8 * new + 0.2 * x  # Without teleporting, whole sweeps can go round a cycle.
        x = google.normalised(new)
        sweeps, residual = sweeps + 1, google.residual(x)
        effort.report(google, sweeps, residual)
    return Solution.judged(google, effort, x, sweeps, residual)


@kernel
def _sweep(
    starts: Ints,
    sources: Ints,
    shares: Floats | None,
    passing: Floats,
    kept: Floats,
    arriving: Floats,
    x: Floats,
    first: int,
    last: int,
) -> None:
    """x[i] ← (what jumps bring + what other pages pass to i) / (1 − what i passes to itself)."""
    for i in range(first, last):
        total, lost, own = arriving[i], 0.0, kept[i]
        for k in range(starts[i], starts[i + 1]):
            j = sources[k]
            share = passing[j] if shares is None else passing[j] * shares[k]
            if j == i:
                own += share
                continue
            # Compensated, or a hub's score would never settle to ten digits.
            term = share * x[j] - lost
            lost = ((total + term) - total) - term
            total += term
        x[i] = total / (1 - own) if own < 1 else total + x[i]
