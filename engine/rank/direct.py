"""Gaussian elimination on the linear system y = b + HᵀFy, without a single subtraction.

`flows[i, j]` is the share of page j's visits that passes to i, and `leak[j]` the share that passes
to none of the pages at hand. The pivot 1 − flows[j, j] is taken as the sum of all that leaves j, as
Grassmann, Taksar and Heyman do. Every score then keeps its digits, however small it is and however
near to 1 α is.
"""

from functools import partial
from itertools import pairwise

import numpy as np
lazy from scipy import sparse
lazy from scipy.sparse.linalg import spsolve_triangular

from ..arrays import Bools, Floats, Ints, Sparse
from ..errors import EigensurfError
from ..memory import require_memory
from ..progress import Progress, part
from .components import strong_components
from .google import LEAST_JUMP, GoogleMatrix
from .linear import Visits, scores_from_visits
from .solver import TOLERANCE, Effort, Solution

MOST_DENSE = 8_000
"""The most unknowns to solve for as a dense matrix, which takes time as their cube."""

_MOST_SURPLUS = 40
"""A component is not tried if its links beyond two a page are this many for each such unknown."""

_MOST_FILL = 200
_ALL_AT_ONCE = 500
_FILLS_IN = 50
_RUN = 20_000
_PANEL = 128

_TOO_FAINT = "Some ways through this web are too unlikely for the computer's numbers at α = 1."


def solve(google: GoogleMatrix, effort: Effort, most_dense: int = MOST_DENSE) -> Solution:
    visits = partial(_visits, most_dense=most_dense)
    x = scores_from_visits(google, effort, visits).y
    error = google.error(google.residual(x))
    if google.gap > 0:
        if google.size <= _ALL_AT_ONCE:
            # Nothing was subtracted, so rounding stays small even where the residual proves little.
            error = min(error, (google.size + 3) ** 3 * float(np.finfo(float).eps))
        return Solution(x, 0, error, converged=True)

    # α = 1 was taken as 1 − LEAST_JUMP. That shows only if surfers take about as long to get out of
    # some corner: then they hardly ever stop, or it matters where they start.
    sound = True
    if google.classes is None:
        sound = (x * (google.jump + google.dangling)).sum() > 1e12 * LEAST_JUMP
    elif google.links.faint:
        homes = np.diff(google.classes, prepend=-1) != 0
        other = google.normalised(visits(google, homes / homes.sum(), effort).y)
        sound = np.abs(other - x).sum() <= TOLERANCE
    return Solution(x, 0, error, bool(sound), None if sound else _TOO_FAINT)


def _visits(google: GoogleMatrix, b: Floats, effort: Effort, most_dense: int) -> Visits:
    leak = np.maximum(google.jump, LEAST_JUMP) + google.follow * google.dangling
    if google.size <= _ALL_AT_ONCE:
        flows = google.links.dense().T * google.follow
        return Visits(_solve_dense(flows, leak, b, effort.progress))
    y = _solve_web(google, leak, b, most_dense, effort.progress)
    # A hub's long sums lose digits. Solving for the residual mends that, but not next to α = 1.
    residual = b + google.links.spread(google.follow * y, google.progress) - y
    if google.gap > 1e-6 and 2 * np.abs(residual).sum() > google.goal(effort.tolerance) * y.sum():
        y += _solve_web(google, leak, residual, most_dense, effort.progress)
    return Visits(y)


def _solve_web(
    google: GoogleMatrix, leak: Floats, b: Floats, most_dense: int, progress: Progress
) -> Floats:
    """In the order of its components the system is block triangular.

    A large block is solved on its own, and a run of small ones as one sparse matrix.
    """
    links, n = google.links, google.size
    components = strong_components(links, part(progress, 0, 0.1))
    sizes, edges, order = components.sizes, components.bounds, components.order
    if (huge := sizes > most_dense).any():
        ends = (links.in_links, links.out_links)
        inside = np.minimum(*(np.add.reduceat(counts.take(order), edges[:-1]) for counts in ends))
        if (inside - 2 * sizes)[huge].max() > _MOST_SURPLUS * most_dense:
            raise _too_large(int(sizes.max()))
    leaving = components.labels.take(links.sources) != components.labels.repeat(links.in_links)
    leak = leak + google.follow * np.bincount(links.sources[leaving], links.entries()[leaving], n)

    large = np.flatnonzero(sizes > _FILLS_IN)
    runs = edges[edges.searchsorted(np.arange(0, n, _RUN))]
    cuts = np.unique(np.concatenate([runs, edges[large], edges[large + 1], edges[-1:]]))
    place = np.argsort(order).astype(np.int32)
    received, y = links.transposed(), np.zeros(n)
    for first, last in pairwise(cuts):
        stage = part(progress, 0.1 + 0.9 * first / n, 0.1 + 0.9 * last / n)
        stage(0, "Ranking")
        pages = order[first:last]
        rows = received[pages]
        rows.data *= google.follow[rows.indices]
        known = b[pages] + rows @ y
        rows.indices, rows.has_sorted_indices = place[rows.indices], False
        flows, labels = rows[:, first:last], components.labels[pages]
        if labels[0] == labels[-1]:
            y[pages] = _solve_component(flows, leak[pages], known, most_dense, stage)
        else:
            y[pages] = _solve_run(flows, leak[pages], known, labels - labels[0])
    return y


def _too_large(pages: int) -> EigensurfError:
    return EigensurfError(
        f"This web is too large for the direct solver: elimination would fill in a matrix of about "
        f"{pages:,} × {pages:,}. The automatic solver (auto) ranks it."
    )


def _solve_component(
    flows: Sparse, leak: Floats, b: Floats, most_dense: int, progress: Progress
) -> Floats:
    """Pages with few links go first, in rounds, as they fill in next to nothing."""
    rounds = []
    while len(b) > _PANEL and (easy := _easy_pages(flows)).sum() >= len(b) / 100:
        progress(0, "Ranking")
        into_rest = flows[~easy]
        from_easy = into_rest[:, easy]
        staying = 1 / (leak[easy] + from_easy.sum(axis=0))
        from_rest = flows[easy][:, ~easy].multiply(staying[:, None]).tocsr()
        known = staying * b[easy]
        rounds.append((easy, known, from_rest))
        flows = into_rest[:, ~easy] + from_easy @ from_rest
        leak, b = leak[~easy] + leak[easy] @ from_rest, b[~easy] + from_easy @ known
    if len(b) > most_dense:
        raise _too_large(len(b))

    y = _solve_dense(flows, leak, b, progress)
    for easy, known, from_rest in reversed(rounds):
        solved, y = y, np.empty(len(easy))
        y[~easy], y[easy] = solved, known + from_rest @ solved
    return y


def _easy_pages(flows: Sparse) -> Bools:
    """Pages whose elimination adds few entries, no two of them linked: they can all go at once."""
    n, entries = flows.shape[0], flows.tocoo()
    fill = np.diff(flows.indptr).astype(np.int64) * np.bincount(flows.indices, minlength=n)
    easy = fill <= _MOST_FILL
    priority = fill + np.random.default_rng(0).random(n)
    clash = easy[entries.row] & easy[entries.col] & (entries.row != entries.col)
    one, other = entries.row[clash], entries.col[clash]
    easy[np.where(priority[one] > priority[other], one, other)] = False
    return easy


def _solve_run(flows: Sparse, leak: Floats, b: Floats, labels: Ints) -> Floats:
    """Invert the small components, those of one size together. What remains is triangular."""
    entries, sizes = flows.tocoo(), np.bincount(labels)[labels]
    within = labels[entries.row] == labels[entries.col]
    inverse = sparse.csr_array(flows.shape)
    for size in np.unique(sizes):
        pages = np.flatnonzero(sizes == size).reshape(-1, size)
        rows, columns = pages.repeat(size, axis=1).ravel(), np.tile(pages, size).ravel()
        blocks = _inverse(flows[rows, columns].reshape(-1, size, size), leak[pages])
        inverse += sparse.csr_array((blocks.ravel(), (rows, columns)), flows.shape)
    entries.data = np.where(within, 0, entries.data)
    entries.eliminate_zeros()
    return spsolve_triangular(-(inverse @ entries), inverse @ b, unit_diagonal=True)


def _solve_dense(flows: Floats | Sparse, leak: Floats, b: Floats, progress: Progress) -> Floats:
    """Eliminate a panel of unknowns at a time, so that the work can be watched and cancelled."""
    n = len(b)
    require_memory(9 * n * n, "The direct solver on this web")
    # The leak is one more row, as if it went to one more page, and b is one more column.
    system = np.zeros((n + 1, n + 1))
    system[n, :n], system[:n, n] = leak, b
    if isinstance(flows, np.ndarray):
        system[:n, :n] = flows
    else:
        entries = flows.tocoo()
        system[entries.row, entries.col] = entries.data
    width = min(_PANEL, 24 + n // 32)
    panels = [slice(k, min(k + width, n)) for k in range(0, n, width)]
    for panel in panels:
        rest = panel.stop
        inverse = _inverse(system[panel, panel], system[rest:, panel].sum(axis=0))
        system[panel, rest:] = inverse @ system[panel, rest:]
        for start in range(rest, n + 1, 8 * _PANEL):
            progress(1 - (1 - rest / n) ** 3, "Ranking")
            rows = slice(start, start + 8 * _PANEL)
            system[rows, rest:] += system[rows, panel] @ system[panel, rest:]
    y = system[:n, n].copy()
    for panel in reversed(panels):
        y[panel] += system[panel, panel.stop : n] @ y[panel.stop :]
    return y


def _inverse(flows: Floats, leak: Floats) -> Floats:
    """(I − flows)⁻¹ by Gauss–Jordan elimination, for one n × n matrix or a stack of them."""
    n = leak.shape[-1]
    table = np.zeros((*leak.shape[:-1], n + 1, 2 * n))
    table[..., :n, :n], table[..., n, :n], table[..., :n, n:] = flows, leak, np.eye(n)
    for k in range(n):
        column, rest = table[..., k], table[..., k + 1 : k + 1 + n]
        row = rest[..., k, :] / column[..., k + 1 :].sum(axis=-1, keepdims=True)
        rest += column[..., None] * row[..., None, :]
        rest[..., k, :] = row
    return table[..., :n, n:]
