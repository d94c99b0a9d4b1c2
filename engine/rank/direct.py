"""Gaussian elimination on the linear system (I − HᵀF) y = b."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..arrays import Floats, Sparse
from ..errors import EigensurfError
from ..memory import require_memory
from ..progress import Progress, part
from .components import strong_components
from .google import GoogleMatrix
from .linear import Visits, scores_from_visits
from .solver import Effort, Solution

MOST_CONNECTED = 8_000
"""Elimination fills a component in, so it takes time as the cube of the component's pages."""

_ALL_AT_ONCE = 500
_FILLS_IN = 50
_RUN = 20_000
_PANEL = 128


def solve(google: GoogleMatrix, effort: Effort) -> Solution:
    if google.classes is None:
        x = scores_from_visits(google, effort, _visits).y
    else:
        # The system of a closed class is singular. Count the visits between two returns to one of
        # its pages instead, which are in proportion to the scores.
        homes = np.diff(google.classes, prepend=-1) != 0
        setting_out = google.links.spread(homes.astype(float))
        x = google.normalised(_visits(replace(google, stops=homes), setting_out, effort).y)
    return Solution.judged(google, effort, x, 0, google.residual(x))


def _visits(google: GoogleMatrix, b: Floats, effort: Effort) -> Visits:
    if google.size <= _ALL_AT_ONCE:
        return Visits(
            np.linalg.solve(np.eye(google.size) - google.links.dense().T * google.follow, b)
        )

    components = strong_components(google.links, part(effort.progress, 0, 0.1))
    sizes, edges, order = components.sizes, components.bounds, components.order
    work = sizes.astype(float) ** 3
    if work.sum() > 1.01 * MOST_CONNECTED**3:
        raise EigensurfError(
            f"This web is too large for the direct solver: {sizes.max():,} of its pages can all "
            f"reach each other, and elimination would fill in their matrix. The automatic solver "
            "(auto) ranks it."
        )

    # In the order of its components the system is block triangular. A large block is solved as a
    # dense matrix, and a run of small ones as one sparse matrix.
    large = np.flatnonzero(sizes > _FILLS_IN)
    runs = edges[edges.searchsorted(np.arange(0, google.size, _RUN))]
    cuts = np.unique(np.concatenate([runs, edges[large], edges[large + 1], edges[-1:]]))
    done = np.append(0, np.cumsum(work + 1e5 * sizes))
    shares = 0.1 + 0.9 * done[edges.searchsorted(cuts)] / done[-1]
    dense = set(edges[large].tolist())
    place = np.argsort(order).astype(np.int32)
    received, y = google.links.transposed(), np.zeros(google.size)
    for (first, last), (start, end) in zip(pairwise(cuts), pairwise(shares), strict=True):
        effort.progress(start, "Ranking")
        pages = order[first:last]
        rows = received[pages]
        rows.data *= google.follow[rows.indices]
        known = b[pages] + rows @ y
        rows.indices, rows.has_sorted_indices = place[rows.indices], False
        block = rows[:, first:last]
        if first in dense:
            y[pages] = _solve_dense(block, known, part(effort.progress, start, end))
        else:
            y[pages] = _solve_sparse(block, known)
    return Visits(y)


def _solve_sparse(block: Sparse, b: Floats) -> Floats:
    from scipy import sparse
    from scipy.sparse.linalg import splu

    system = (sparse.eye_array(len(b)) - block).tocsc()
    return splu(system, permc_spec="NATURAL", diag_pivot_thresh=0, relax=1, panel_size=1).solve(b)


def _solve_dense(block: Sparse, b: Floats, progress: Progress) -> Floats:
    """Eliminate a panel of unknowns at a time, so that the work can be watched and cancelled.

    The diagonal dominates each column, so no pivoting between panels is needed.
    """
    n = len(b)
    require_memory(9 * n * n, "The direct solver on this web")
    system = np.zeros((n, n + 1))
    entries = block.tocoo()
    system[entries.row, entries.col] = -entries.data
    system[np.arange(n), np.arange(n)] += 1
    system[:, n] = b
    panels = [slice(k, min(k + _PANEL, n)) for k in range(0, n, _PANEL)]
    for panel in panels:
        rest = panel.stop
        system[panel, rest:] = np.linalg.inv(system[panel, panel]) @ system[panel, rest:]
        for start in range(rest, n, 8 * _PANEL):
            progress(1 - (1 - rest / n) ** 3, "Ranking")
            rows = slice(start, start + 8 * _PANEL)
            system[rows, rest:] -= system[rows, panel] @ system[panel, rest:]
    y = system[:, n].copy()
    for panel in reversed(panels):
        y[panel] -= system[panel, panel.stop : n] @ y[panel.stop :]
    return y
