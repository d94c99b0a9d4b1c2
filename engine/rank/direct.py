"""Gaussian elimination on the linear system (I − HᵀF) y = b."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..arrays import Bools, Floats, Sparse
from ..errors import EigensurfError
from ..memory import require_memory
from ..progress import Progress, part
from .components import strong_components
from .google import GoogleMatrix
from .linear import Visits, scores_from_visits
from .solver import Effort, Solution

MOST_DENSE = 8_000
"""The most unknowns to solve for as a dense matrix, which takes time as their cube."""

MOST_SURPLUS = 300_000
"""A larger component is not tried if it has this many links beyond two for each page."""

_MOST_FILL = 200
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
    """Solve, and solve once more for the residual if rounding has cost too many digits."""
    y = _eliminate(google, b, effort)
    residual = b + google.links.spread(google.follow * y) - y
    if 2 * np.abs(residual).sum() > google.goal(effort.tolerance) * y.sum():
        y += _eliminate(google, residual, effort)
    return Visits(y)


def _eliminate(google: GoogleMatrix, b: Floats, effort: Effort) -> Floats:
    if google.size <= _ALL_AT_ONCE:
        return np.linalg.solve(np.eye(google.size) - google.links.dense().T * google.follow, b)

    components = strong_components(google.links, part(effort.progress, 0, 0.1))
    sizes, edges, order = components.sizes, components.bounds, components.order
    if (huge := sizes > MOST_DENSE).any():
        ends = (google.links.in_links, google.links.out_links)
        links = np.minimum(*(np.add.reduceat(counts.take(order), edges[:-1]) for counts in ends))
        if (links - 2 * sizes)[huge].max() > MOST_SURPLUS:
            raise _too_large(int(sizes.max()))

    # In the order of its components the system is block triangular. A large block is solved on
    # its own, and a run of small ones as one sparse matrix.
    large = np.flatnonzero(sizes > _FILLS_IN)
    runs = edges[edges.searchsorted(np.arange(0, google.size, _RUN))]
    cuts = np.unique(np.concatenate([runs, edges[large], edges[large + 1], edges[-1:]]))
    shares = 0.1 + 0.9 * cuts / google.size
    alone = set(edges[large].tolist())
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
        if first in alone:
            y[pages] = _solve_component(block, known, part(effort.progress, start, end))
        else:
            y[pages] = _solve_sparse(block, known)
    return y


def _too_large(pages: int) -> EigensurfError:
    return EigensurfError(
        f"This web is too large for the direct solver: elimination would fill in a matrix of about "
        f"{pages:,} × {pages:,}. The automatic solver (auto) ranks it."
    )


def _solve_component(block: Sparse, b: Floats, progress: Progress) -> Floats:
    """Solve y = b + block y. Pages with few links go first, as they fill in next to nothing."""
    rounds = []
    while len(b) > _PANEL and (easy := _easy_pages(block)).sum() >= len(b) / 100:
        progress(0, "Ranking")
        staying = 1 / (1 - block.diagonal()[easy])
        from_rest = block[easy][:, ~easy].multiply(staying[:, None]).tocsr()
        rounds.append((easy, staying * b[easy], from_rest))
        rest = block[~easy]
        from_easy = rest[:, easy]
        block, b = rest[:, ~easy] + from_easy @ from_rest, b[~easy] + from_easy @ rounds[-1][1]
    if len(b) > MOST_DENSE:
        raise _too_large(len(b))

    y = _solve_dense(block, b, progress)
    for easy, known, from_rest in reversed(rounds):
        solved, y = y, np.empty(len(easy))
        y[~easy], y[easy] = solved, known + from_rest @ solved
    return y


def _easy_pages(block: Sparse) -> Bools:
    """Pages whose elimination adds few entries, no two of them linked: they can all go at once."""
    n, entries = block.shape[0], block.tocoo()
    fill = np.diff(block.indptr) * np.bincount(block.indices, minlength=n)
    easy = fill <= _MOST_FILL
    priority = fill + np.random.default_rng(0).random(n)
    clash = easy[entries.row] & easy[entries.col] & (entries.row != entries.col)
    one, other = entries.row[clash], entries.col[clash]
    easy[np.where(priority[one] > priority[other], one, other)] = False
    return easy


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
