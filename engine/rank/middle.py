"""The automatic solver on webs of middle size: power steps with leaps, and no compiled code."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from .extrapolation import amounts_to_take_back
from .google import GoogleMatrix
from .linear import Visits, scores_from_visits
from .links import Links
from .solver import Effort, Solution

_HISTORY = 14


class _Inner(NamedTuple):
    """The pages with both in-links and out-links. Often few, and the others follow from them."""

    rows: Ints
    links: Links
    exits: Floats
    """The share of each one's out-weight that goes to dangling pages."""


def solve(google: GoogleMatrix, effort: Effort) -> Solution:
    # Next to α = 1 every digit of the residual counts, so it must be that of the whole web.
    if google.gap < 1e-4 or not _inner(google.links):
        return _extrapolate(google, effort)
    x, iterations, _ = scores_from_visits(google, effort, _visits)
    return Solution.judged(google, effort, x, iterations, google.residual(x))


def _inner(links: Links) -> _Inner | None:
    """None where they are most of the web."""

    def make() -> _Inner | None:
        rows = np.flatnonzero((links.in_links > 0) & ~links.dangling)
        if len(rows) > 0.7 * links.size:
            return None
        out = links.dangling.repeat(links.in_links)
        exits = np.bincount(links.sources[out], links.entries()[out], links.size)
        return _Inner(rows, links.among(rows), exits[rows].astype(float))

    return links.cached("inner pages", make)


def _visits(google: GoogleMatrix, b: Floats, effort: Effort) -> Visits:
    """Rank the inner pages as a web of their own, which surfers re-enter whenever they leave."""
    inner = _inner(google.links)
    assert inner is not None

    def one_click(y: Floats) -> Floats:
        return b + google.links.spread(google.follow * y)

    y, iterations = b * (google.links.in_links == 0), 0
    inflow = one_click(y)[inner.rows]
    if total := inflow.sum():
        stops = google.jump[inner.rows] + google.follow[inner.rows] * inner.exits
        web = GoogleMatrix(inner.links, inflow / total, 1 - google.gap, stops=np.minimum(stops, 1))
        # Scaling to sum 1 can double a residual.
        solution = _extrapolate(web, replace(effort, tolerance=effort.tolerance / 2.05))
        y[inner.rows] = solution.scores * (total / (stops * solution.scores).sum())
        iterations = solution.iterations
    return Visits(one_click(y), iterations)


def _extrapolate(google: GoogleMatrix, effort: Effort) -> Solution:
    """The power method, with a leap after every few steps."""
    goal = google.goal(effort.tolerance)
    changes, carried = np.zeros((_HISTORY + 1, google.size)), np.zeros(google.size)
    x, count = google.normalised(google.teleport), 0
    while True:
        for change in changes[1:]:
            previous, x = x, google.step(x)
            count += 1
            residual = float(np.abs(np.subtract(x, previous, out=change)).sum())
            effort.report(google, count, residual)
            if residual <= goal or count >= effort.max_iterations:
                return Solution.judged(google, effort, google.normalised(x), count, residual)
        apart = changes.copy()
        apart[:-1] -= changes[1:]
        # einsum, unlike BLAS, adds in the same order on any number of cores.
        amounts = amounts_to_take_back(np.einsum("jn,kn->jk", apart, apart), count == _HISTORY)
        back = np.einsum("k,kn->n", amounts, changes) + amounts[1] * carried
        changes[0], carried = changes[1], changes[2:].sum(axis=0) - back
        x -= back
        x /= x.sum()
