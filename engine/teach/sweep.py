"""Scores and ranks over the whole range of the slider, and where pages swap places."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..progress import Progress, part, quiet
from ..rank import DEFAULT_ALPHA, RankCurve, pagerank
from ..rank.links import links_of
from ..rank.order import TIE, ranks_of, standings
from ..rank.rules import SMOOTHING_RANGE
from .chain import LEADERS, labelled, setting

_NEAR = np.array([1e-4, 5e-4, 1e-3, 2e-3, 3e-3])
_ALPHAS = np.unique(np.concatenate([np.arange(201) / 200, _NEAR, 1 - _NEAR]))
_SOLVED_ALPHAS = np.append(np.arange(20) / 20, [0.99, 0.995, 0.998, 0.999, 0.9999, 1])
_EPSILONS = np.geomspace(*SMOOTHING_RANGE, 201)


@dataclass(frozen=True)
class Swap:
    """As the slider rises through `at`, page `rising` overtakes page `falling` (both rows)."""

    at: float
    rising: int
    falling: int
    score: float
    between: tuple[float, float] | None = None
    """Set where it is only known to lie between two solves, as further ones would be too slow."""


@dataclass(frozen=True, eq=False)
class Curves:
    """`values[i, j]` is the score or rank of page `rows[j]` at `xs[i]`."""

    xs: Floats
    rows: Ints
    values: Floats
    swaps: tuple[Swap, ...]
    heights: Floats
    """For each swap, the value at which its two curves cross."""

    def winners(self, ranks: bool = False) -> Bools:
        """Which of the pages lead the others somewhere. Of pages that tie, the first counts."""
        values = -self.values if ranks else self.values
        best = values.max(axis=1, keepdims=True)
        level = values >= best - TIE * np.abs(best)
        return np.isin(np.arange(len(self.rows)), level.argmax(axis=1))

    @property
    def lopsided(self) -> bool:
        """Whether the best score is so far above most that a plain axis would flatten them."""
        middle = self.values[len(self.xs) // 2]
        return bool(middle.max() > 6 * np.median(middle))


@dataclass(frozen=True, eq=False)
class Sweep:
    """A curve, with solves where it does not reach: α above 0.99, on all but small webs."""

    curve: RankCurve
    solved: dict[float, Floats] = field(default_factory=dict)
    complete: bool = False
    _roots: dict[tuple[int, int, float], Swap] = field(default_factory=dict)

    @property
    def smoothed(self) -> bool:
        return self.curve.rules.smoothing is not None

    @property
    def large(self) -> bool:
        return links_of(self.curve.web, self.curve.rules).large

    @cached_property
    def xs(self) -> Floats:
        grid = _EPSILONS if self.smoothed else _ALPHAS
        return np.unique([*filter(self.curve.covers, grid.tolist()), *self.solved])

    @cached_property
    def missing(self) -> list[float]:
        """Where solves are still needed."""
        wanted = _EPSILONS[::10] if self.smoothed else _SOLVED_ALPHAS
        if self.large:
            wanted = wanted[::2] if self.smoothed else wanted[(wanted <= 0.998) | (wanted == 1)]
        return [] if self.complete else [x for x in wanted.tolist() if not self.curve.covers(x)]

    def completed(self, progress: Progress = quiet) -> Sweep:
        """The sweep that reaches both ends, where the solver converges there."""
        solved, web = dict(self.solved), self.curve.web
        for k, x in enumerate(self.missing):
            stage = part(progress, k / len(self.missing), (k + 1) / len(self.missing))
            alpha, rules = setting(self.curve.rules, x)
            ranking = pagerank(
                web,
                alpha,
                rules=rules,
                tolerance=1e-7 if self.large else 1e-10,
                progress=labelled(stage, "Finishing the curves"),
            )
            if ranking.converged:
                solved[x] = ranking.scores
        return Sweep(self.curve, solved, True)

    def at(self, x: float) -> Floats:
        return self.solved[x] if x in self.solved else self.curve.at(x)

    def leaders(self, among: Ints | None = None, also: Ints | None = None) -> Ints:
        """The best pages, of all or `among` some, followed by the pages `also`.

        They are taken in turns from several positions, so that none who leads is missed.
        """
        anchors = [1e-3, 1e-6, 1.0] if self.smoothed else [DEFAULT_ALPHA, 0.99, 0.5, 0.1]
        places = [
            self._best(x, among) for x in [*filter(self.curve.covers, anchors)] or anchors[:1]
        ]
        best = list(dict.fromkeys(np.transpose(places).ravel().tolist()))[:LEADERS]
        # A trap can take everything at the very end, which explains why the others fall.
        end = SMOOTHING_RANGE[0] if self.smoothed else 1.0
        if end in self.solved:
            winner = int(self._best(end, among)[0])
            if winner not in best and self.solved[end][winner] > 1 / self.curve.web.size:
                best = [*best[: LEADERS // 3], winner, *best[LEADERS // 3 : LEADERS - 1]]
        return np.array(list(dict.fromkeys(best + ([] if also is None else also.tolist()))), int)

    def _best(self, x: float, among: Ints | None) -> Ints:
        return standings(self.curve.web, self.at(x), LEADERS, among).order

    def scores(self, rows: Ints, progress: Progress = quiet, solve: bool = True) -> Curves:
        """Without `solve`, swaps beyond the curve's reach are only bracketed, which is quick."""
        xs = self.xs
        values, covered = np.empty((len(xs), len(rows))), ~np.isin(xs, list(self.solved))
        values[covered] = self.curve.sample(xs[covered], rows)
        for i in np.flatnonzero(~covered):
            values[i] = self.solved[xs[i]][rows]
        swaps = self._swaps(rows, values, solve and not self.large, progress)
        return Curves(xs, rows, values, swaps, np.array([swap.score for swap in swaps]))

    def ranks(self, rows: Ints, progress: Progress = quiet, solve: bool = True) -> Curves:
        """Ranks among all pages. They are taken on both sides of each swap, so steps are sharp."""
        scores = self.scores(rows, part(progress, 0, 0.3), solve)
        swaps, xs = scores.swaps, self.xs
        if self.large:
            xs = np.unique([*xs[::5], *xs[:6], *xs[-1:], *self.solved])
        # Pages tie near α = 0, and so do those left with nothing at α = 1: neither is a rise.
        emptied = ((scores.values[-1] < 1e-14) & (scores.values[-2] > 1e-14)).any()
        xs = xs[(self.smoothed | (xs > 0.002)) & ((xs != 1) | (not emptied))]
        beside = [swap.at * (1 + side * 3e-4) for swap in swaps[:100] for side in (-1, 1)]
        xs = np.unique([*xs, *filter(self.curve.covers, beside)])
        values = np.empty((len(xs), len(rows)))
        for i, x in enumerate(xs.tolist()):
            progress(0.3 + 0.7 * i / len(xs), "Ranking")
            values[i] = ranks_of(self.at(x), rows)
        column = {row: j for j, row in enumerate(rows.tolist())}
        heights = [
            np.interp(swap.at, xs, values[:, column[swap.rising]] + values[:, column[swap.falling]])
            for swap in swaps
        ]
        return Curves(xs, rows, values, swaps, np.array(heights) / 2)

    def _swaps(
        self, rows: Ints, values: Floats, solve: bool, progress: Progress
    ) -> tuple[Swap, ...]:
        """Where the difference of two curves changes sign. Pages that merely tie do not swap."""
        noise = max(TIE, 10 * self.curve.error)
        swaps = []
        for a, b in zip(*np.triu_indices(len(rows), 1), strict=True):
            lead = values[:, a] - values[:, b]
            scale = values[:, [a, b]].max(axis=1) + 1 / self.curve.web.size
            clear = np.flatnonzero(np.abs(lead) > noise * scale)
            for k in np.flatnonzero(np.diff(np.sign(lead[clear]))):
                progress(a / len(rows), "Finding swaps")
                ends = clear[k : k + 2]
                pair = [a, b] if lead[ends[1]] > 0 else [b, a]
                rising, falling = rows[pair].tolist()
                low, high = self.xs[ends].tolist()
                covered = self.curve.covers(low) and self.curve.covers(high)
                scores = values[np.ix_(ends, pair)]
                swap = _bracketed(rising, falling, low, high, scores)
                key = (rising, falling, low)
                # Solves grow slower without end as α nears 1.
                if key not in self._roots and (covered or (solve and high != 1)):
                    tolerance = high * (1e-11 if covered else 1e-7)
                    self._roots[key] = self._refined(swap, scores, tolerance, progress)
                swaps.append(self._roots.get(key, swap))
        return tuple(sorted(swaps, key=lambda swap: swap.at))

    def _refined(self, swap: Swap, ends: Floats, tolerance: float, progress: Progress) -> Swap:
        """The swap at the root, given the two pages' scores at the `ends` of its bracket."""
        assert swap.between
        pair = ends[0]

        def lead(x: float) -> float:
            nonlocal pair
            pair = self.curve.sample([x], [swap.rising, swap.falling], part(progress, 1, 1))[0]
            return float(pair[0] - pair[1])

        before, after = (ends[:, 0] - ends[:, 1]).tolist()
        at = find_root(lead, *swap.between, before, after, tolerance)
        return Swap(at, swap.rising, swap.falling, float(pair.mean()))


def _bracketed(rising: int, falling: int, low: float, high: float, ends: Floats) -> Swap:
    """The swap where straight lines between the scores at `low` and `high` would cross."""
    before, after = (ends[:, 0] - ends[:, 1]).tolist()
    at = low + (high - low) * before / (before - after)
    return Swap(at, rising, falling, float(np.interp(at, [low, high], ends[:, 0])), (low, high))


def find_root(
    f: Callable[[float], float], a: float, b: float, fa: float, fb: float, tolerance: float
) -> float:
    """A zero of f between a and b, where it has the opposite signs fa and fb (Illinois method).

    scipy's root finders would cost the first screen the import of scipy.optimize.
    """
    for _ in range(100):
        x = b - fb * (b - a) / (fb - fa)
        fx, step = f(x), abs(x - b)
        a, fa = (b, fb) if (fx > 0) != (fb > 0) else (a, fa / 2)
        b, fb = x, fx
        if fx == 0 or abs(b - a) <= tolerance or step <= tolerance / 100:
            break
    return b


def parameter_at(share: float, smoothed: bool) -> float:
    """α or ε a share of the way along the slider."""
    low, high = SMOOTHING_RANGE
    return float(f"{low * (high / low) ** share:.3g}") if smoothed else round(share, 3)


def rounded(x: float, smoothed: bool) -> float:
    """A position of the slider as people quote it: four digits, and more where α is nearly 1."""
    if smoothed or not 0.99 < x < 1:
        return float(f"{x:.4g}")
    return round(x, 2 - math.floor(math.log10(1 - x)))
