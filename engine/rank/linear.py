"""PageRank as a linear system.

y = b + HᵀFy counts the visits of surfers who start as b and stop at their first jump. The matrix is
as sparse as the links, and the scores under every dangling rule follow from y.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..progress import part
from .google import GoogleMatrix
from .solver import Effort


class Visits(NamedTuple):
    """y, the iterations that it took, and a bound on the L1 norm of its residual."""

    y: Floats
    iterations: int = 0
    residual: float = 0.0


def scores_from_visits(
    google: GoogleMatrix, effort: Effort, visits: Callable[[GoogleMatrix, Floats, Effort], Visits]
) -> Visits:
    """The scores, summing to 1, given a way to solve the system. The residual is that of G."""
    n, rows = google.size, google.links.dangling_rows
    rule = google.dangling_rule if len(rows) else "all"
    twice = rule == "others" and google.teleport.min() < google.teleport.max()
    stage = effort.reporting_to(part(effort.progress, 0, 0.5)) if twice else effort
    y, iterations, residual = visits(google, google.teleport, stage)

    if rule == "self":
        # Each arrival on a dangling page stays until it teleports.
        y[rows] /= google.jump[rows]
    elif rule == "others":
        # Linking to every other page is linking to all, less the page's own share.
        less_own = 1 / (1 + google.follow[rows] / (n - 1))
        y[rows] *= less_own
        if twice:
            # Dangling pages start their surfers anywhere, not at the teleport set.
            stage = effort.reporting_to(part(effort.progress, 0.5, 1))
            anywhere = visits(google, np.full(n, 1 / n), stage)
            anywhere.y[rows] *= less_own
            teleporting = (google.jump * anywhere.y).sum()
            stranded = (google.follow[rows] * y[rows]).sum() * n / (n - 1)
            y = teleporting * y + stranded * anywhere.y
            residual = teleporting * residual + stranded * anywhere.residual
            iterations = max(iterations, anywhere.iterations)

    # The jumps bring back whatever the system's residual loses, hence the 2.
    return Visits(google.normalised(y), iterations, float(2 * residual / y.sum()))
