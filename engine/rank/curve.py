"""Scores as a function of α, or of ε under smoothing: a few solves, then interpolation."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..errors import EigensurfError
from ..kernels import THREADS, in_threads, kernel
from ..network import Network, Repeats, SelfLinks
from ..progress import Progress, part, quiet
from .auto import SMALL
from .google import google_matrix
from .ranking import as_network, solve
from .rules import SMOOTHING_RANGE, Dangling, Rules, make_rules
from .solver import Effort, Solution

_MOST_POINTS = 32
_MOST_HALVINGS = 4
_LARGE = 50_000


@dataclass(frozen=True, eq=False)
class _Piece:
    """One polynomial through solved scores: row k of `scores` belongs to `places[k]`."""

    low: float
    high: float
    places: Floats
    scores: Floats
    error: float

    def weights(self, place: float) -> Floats:
        """Each row's part in the value at `place`, by the barycentric formula."""
        offsets = place - self.places
        if (hit := np.abs(offsets) < 1e-15).any():
            return hit / hit.sum()
        apart = self.places[:, None] - self.places + np.eye(len(self.places))
        terms = 1 / (apart.prod(axis=1) * offsets)
        return terms / terms.sum()

    def at(self, place: float) -> Floats:
        weights, n = self.weights(place), self.scores.shape[1]
        if self.scores.dtype == np.float64:
            return np.maximum(np.einsum("k,kn->n", weights, self.scores), 0)
        result, weights = np.empty(n), np.append(weights, np.zeros(3))
        cuts = [n * k // THREADS for k in range(THREADS + 1)]
        in_threads(lambda k: _blend(weights, self.scores, result, *cuts[k : k + 2]), range(THREADS))
        return result


@kernel
def _blend(weights: Floats, scores: Floats, result: Floats, first: int, last: int) -> None:
    """result = max(weights · scores, 0), summed in double precision.

    Reading four rows at once keeps the memory busy. `weights` is padded with zeros to suit.
    """
    top = len(scores) - 1
    for start in range(first, last, 16_384):
        end = min(start + 16_384, last)
        block = result[start:end]
        for i in range(len(block)):
            block[i] = 0.0
        for k in range(0, len(scores), 4):
            a, b = scores[k, start:end], scores[min(k + 1, top), start:end]
            c, d = scores[min(k + 2, top), start:end], scores[min(k + 3, top), start:end]
            wa, wb, wc, wd = weights[k], weights[k + 1], weights[k + 2], weights[k + 3]
            for i in range(len(block)):
                block[i] += wa * a[i] + wb * b[i] + wc * c[i] + wd * d[i]
        for i in range(len(block)):
            block[i] = max(block[i], 0.0)


@cache
def _leja_points() -> Floats:
    """Points of 0..1, each as far as can be from those before it.

    They crowd towards the ends as Chebyshev points do, but can be taken one at a time.
    """
    grid = (1 - np.cos(np.linspace(0, np.pi, 2001))) / 2
    points, distance = [0.0], grid.copy()
    while len(points) < _MOST_POINTS:
        points.append(grid[distance.argmax()])
        distance *= np.abs(grid - points[-1])
    return np.array(points)


class RankCurve:
    """The scores of one web under one set of rules, at any x: α, or ε under smoothing."""

    def __init__(
        self, web: Network, rules: Rules, tolerance: float | None = None, progress: Progress = quiet
    ) -> None:
        self.web, self.rules = web, rules
        small = web.size <= SMALL
        self._tolerance = tolerance or (1e-10 if small else 1e-6)
        # Scores are smooth in log(1 − α) and in log ε. The shift brings α = 1 within reach.
        self._shift = 1e-3 if small else 0.0
        if rules.smoothing is None:
            ends = (1.0 if small else 0.99, 0.0)
        else:
            least, most = SMOOTHING_RANGE
            ends = (least if small else max(least, 0.01 / web.size), most)
        self._ends = sorted(ends)
        self._pieces = self._fit(self._place(ends[0]), self._place(ends[1]), progress)

    def __repr__(self) -> str:
        return f"<RankCurve of {self.web.name!r}: error {self.error:.1g}>"

    @property
    def error(self) -> float:
        """The L1 error of interpolated scores, as measured against further solves."""
        return max((piece.error for piece in self._pieces), default=0.0)

    def covers(self, x: float) -> bool:
        """Whether `at(x)` interpolates, and so answers at once."""
        return self._piece(x) is not None

    def at(self, x: float, progress: Progress = quiet) -> Floats:
        """The scores at x, in the order of `web.ids`. Solves where the curve does not reach."""
        if piece := self._piece(x):
            return piece.at(self._place(x))
        return self._solve(x, Effort(progress=progress)).scores

    def sample(
        self, xs: Sequence[float] | Floats, rows: Sequence[int] | Ints, progress: Progress = quiet
    ) -> Floats:
        """The scores of some pages at many x, with shape (len(xs), len(rows))."""
        rows = np.asarray(rows, int)
        chosen = {piece: piece.scores[:, rows].astype(float) for piece in self._pieces}
        samples = np.empty((len(xs), len(rows)))
        for k, x in enumerate(map(float, xs)):
            if piece := self._piece(x):
                samples[k] = np.einsum("k,kn->n", piece.weights(self._place(x)), chosen[piece])
            else:
                samples[k] = self.at(x, part(progress, k / len(xs), (k + 1) / len(xs)))[rows]
        return np.maximum(samples, 0)

    def _place(self, x: float) -> float:
        return math.log(x if self.rules.smoothing else 1 - x + self._shift)

    def _x(self, place: float) -> float:
        x = math.exp(place) if self.rules.smoothing else 1 + self._shift - math.exp(place)
        return next((end for end in self._ends if math.isclose(x, end, abs_tol=1e-15)), x)

    def _piece(self, x: float) -> _Piece | None:
        if not self._ends[0] * (1 - 1e-12) <= x <= self._ends[1]:
            return None
        place = self._place(max(x, self._ends[0]))
        return next((piece for piece in self._pieces if piece.low <= place <= piece.high), None)

    def _solve(self, x: float, effort: Effort) -> Solution:
        if self.rules.smoothing is None:
            google = google_matrix(self.web, x, self.rules, effort.progress)
        else:
            google = google_matrix(
                self.web, None, replace(self.rules, smoothing=x), effort.progress
            )
        return solve(google, "auto", effort)

    def _fit(self, low: float, high: float, progress: Progress, halvings: int = 0) -> list[_Piece]:
        """Pieces for a range, which is halved while one polynomial will not do."""
        # Ranges of ε are too wide for one polynomial: do not spend solves on finding that out.
        if high - low < 8:
            if piece := self._polynomial(low, high, progress):
                return [piece]
            halvings += 1
        if halvings > _MOST_HALVINGS:
            return []
        middle = (low + high) / 2
        lower = self._fit(low, middle, part(progress, 0, 0.5), halvings)
        return lower + self._fit(middle, high, part(progress, 0.5, 1), halvings)

    def _polynomial(self, low: float, high: float, progress: Progress) -> _Piece | None:
        """Add solved points until those before them foretell them closely enough."""
        places = low + (high - low) * _leja_points()
        compact = self.web.size > _LARGE and self._tolerance >= 1e-6
        scores = np.empty((len(places), self.web.size), np.float32 if compact else np.float64)
        misses = [math.inf, math.inf]
        for k, place in enumerate(places):
            stage = part(progress, k / (k + 6), (k + 1) / (k + 7))
            effort = Effort(self._tolerance / 50, progress=_labelled(stage))
            solution = self._solve(self._x(place), effort)
            if not solution.converged:
                return None
            scores[k] = solution.scores
            if k:
                foretold = _Piece(low, high, places[:k], scores[:k], 0).at(place)
                misses.append(float(np.abs(foretold - solution.scores).sum()))
            # One close forecast can be luck, though hardly over many pages.
            error = max(misses[-1], misses[-2] / (5 if compact else 1), effort.tolerance)
            if k >= 4 and error <= self._tolerance:
                return _Piece(low, high, places[: k + 1], scores[: k + 1], error)
        return None


def _labelled(progress: Progress) -> Progress:
    return lambda share, _: progress(share, "Preparing the slider")


def rank_curve(
    web: Network | Any,
    rules: Rules | None = None,
    *,
    preset: str | None = None,
    dangling: Dangling | None = None,
    teleport_to: Iterable[Any] | str | None = None,
    smoothing: float | None = None,
    repeats: Repeats | None = None,
    self_links: SelfLinks | None = None,
    tolerance: float | None = None,
    progress: Progress = quiet,
) -> RankCurve:
    """Scores at any α without solving again. Takes the rules as `pagerank` does.

    `tolerance` is the L1 error to aim for: by default 1e-10 on a small web, else 1e-6.

    >>> web = Network.from_links([("A", "B")])
    >>> rank_curve(web).at(0.5).round(6)
    array([0.4, 0.6])
    """
    if tolerance is not None and not 1e-12 <= tolerance < 1:
        raise EigensurfError(f"A curve's tolerance is from 1e-12 to below 1, not {tolerance:g}.")
    rules = make_rules(
        rules,
        preset,
        dangling=dangling,
        teleport_to=teleport_to,
        smoothing=smoothing,
        repeats=repeats,
        self_links=self_links,
    )
    return RankCurve(as_network(web, progress), rules, tolerance, progress)
