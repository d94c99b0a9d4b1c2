"""Solve y = b + HᵀFy one component at a time, upstream first.

Within a component, what leaks out must equal what flows in. Each sweep scales the inflow to match
the leak, which removes the slow drift of a closed site's total, and the scores are scaled back at
the end. At α = 1 a closed component has neither, and its scores come out summing to 1.
"""

import math
from collections.abc import Callable

import numpy as np

from ...adjacency import BATCH
from ...arrays import Floats, Ints
from ...kernels import THREADS, in_threads
from ...progress import Progress, part
from ..extrapolation import amounts_to_take_back
from ..google import GoogleMatrix
from ..linear import Visits
from ..solver import Effort
from . import sweeps
from .plan import PLAIN, Span, plan_of

_QUICK = 1e-4


def visits(google: GoogleMatrix, b: Floats, effort: Effort) -> Visits:
    return _Run(google, b, effort).solve()


def _in_lanes[T](work: Callable[[int, int], T], lanes: list[Span]) -> list[T]:
    """`work(first, last)` for each lane. The results keep their order, whatever the threads."""
    each = math.ceil(len(lanes) / THREADS)
    shares = [lanes[k : k + each] for k in range(0, len(lanes), each)]
    done = in_threads(lambda some: [work(*lane) for lane in some], shares)
    return [result for results in done for result in results]


class _Run:
    """One solve. `outcomes` holds the sum of the residuals so far, and the most sweeps."""

    def __init__(self, google: GoogleMatrix, b: Floats, effort: Effort) -> None:
        self.google, self.effort = google, effort
        self.plan = plan = plan_of(google.links, part(effort.progress, 0, 0.4))
        self.links = (plan.bounds, plan.members, plan.shares)
        rules = (google.follow, google.jump, b)
        follow, jump, b = (x[:1] if x.min() == x.max() else x for x in rules)
        self.system = (*self.links, plan.shape, plan.order, follow, jump, b)
        # Scaling to sum 1 can double a residual.
        self.tolerance = google.goal(effort.tolerance) / 2.05
        phases = [lanes for component in plan.phases.values() for lanes in component]
        copied = max((lanes[-1][1] - lanes[0][0] for lanes in phases), default=0)
        self.z, self.y = np.zeros(google.size + copied), np.empty(google.size)
        self.outcomes = np.array([0.0, 1.0])
        self.done = 0

    def solve(self) -> Visits:
        spans = self.plan.upstream
        while len(spans):
            solved, hard = self._settle(spans, self.outcomes)
            self._advance(spans[:solved])
            if hard:
                self._iterate(*spans[solved].tolist())
            spans = spans[solved + hard :]
        self._solve_final()
        return Visits(self.y, int(self.outcomes[1]), float(self.outcomes[0]))

    def _solve_final(self) -> None:
        """The components that link to no other, several at once, in fixed lots."""
        final = self.plan.final
        lots = np.array_split(final, 8 if self.google.size > 20_000 else 1)
        outcomes = np.zeros((len(lots), 2))
        while busy := [(k, k + 1) for k, lot in enumerate(lots) if len(lot)]:
            results = _in_lanes(lambda k, _: self._settle_easy(lots[k], outcomes[k]), busy)
            for (k, _), (passed, hard) in zip(busy, results, strict=True):
                self._advance(
                    np.delete(lots[k][:passed], hard, axis=0) if hard else lots[k][:passed]
                )
                for c in hard:
                    self._iterate(*lots[k][c].tolist())
                lots[k] = lots[k][passed:]
        self._record(outcomes[:, 0].sum(), outcomes[:, 1].max())

    def _settle_easy(self, spans: Ints, outcomes: Floats) -> tuple[int, list[int]]:
        """As `_settle`, but passes over a few hard components and returns which they were."""
        passed, hard = 0, []
        while len(hard) < 4:
            solved, stopped = self._settle(spans[passed:], outcomes)
            passed += solved + stopped
            if not stopped:
                break
            hard.append(passed - 1)
        return passed, hard

    def _settle(self, spans: Ints, outcomes: Floats) -> tuple[int, bool]:
        terms, changes = np.empty((PLAIN, 4)), np.empty(PLAIN, np.float32)
        limits = (self.tolerance, self.effort.max_iterations, BATCH)
        return sweeps.settle(*self.system, terms, self.z, self.y, changes, spans, outcomes, *limits)

    def _advance(self, spans: Ints) -> None:
        self.done += int(spans[:, 1].sum() - spans[:, 0].sum())
        self._stage(0)(0, "Ranking")

    def _stage(self, pages: int) -> Progress:
        start, share = 0.4 + 0.6 * self.done / self.google.size, 0.6 * pages / self.google.size
        return part(self.effort.progress, start, min(start + share, 1))

    def _record(self, residual: float, count: float) -> None:
        self.outcomes[:] = self.outcomes[0] + residual, max(self.outcomes[1], count)

    def _iterate(self, first: int, last: int) -> None:
        """One large or slow component: sweeps in lanes, with a leap after every few."""
        z, n, size = self.z, self.google.size, last - first
        phases = self.plan.phases.get(first, [[(first, last)]])
        effort = self.effort.reporting_to(self._stage(size))
        terms, carried = np.empty((size, 4)), np.zeros(size)
        changes = np.empty((sweeps.HISTORY + 1, size), np.float32)
        changes[0] = 0
        count, relative, before, leaps = 0, 1.0, 1.0, 0

        def everywhere[T](work: Callable[..., T], *args: object, copy: bool = False) -> list[T]:
            results = []
            for lanes in phases:
                effort.progress(effort.share(self.google, count, relative), "Ranking")
                if copy and len(lanes) > 1:
                    start, end = lanes[0][0], lanes[-1][1]
                    z[n : n + end - start] = z[start:end]
                results += _in_lanes(lambda *lane: work(*args, first, *lane), lanes)
            return results

        z[first:last] = 0  # A self-link must add nothing to the inflow.
        inflow, leak = _totals(everywhere(sweeps.begin, *self.system, terms, z))
        closed, factor = leak == 0, 0.0
        while closed or inflow > sweeps.NOTHING:
            fed, latest = leak, changes[1 + count % sweeps.HISTORY]
            feed = fed / max(inflow, sweeps.NOTHING)
            parts = everywhere(sweeps.sweep, *self.links, terms, z, latest, feed, copy=True)
            change, mass, leak = _totals(parts)
            count += 1
            residual = change + abs(leak - fed)
            relative = 2 * residual / abs(mass)
            effort.report(self.google, count, relative)
            if residual <= self.tolerance * abs(mass) or count >= effort.max_iterations:
                factor = 1 / mass if closed else inflow / leak
                self._record(residual * abs(factor), count)
                break
            if count % sweeps.HISTORY == 0:
                # Where sweeps alone gain this quickly, a leap costs more than it saves.
                quick, before = not leaps and relative < _QUICK * before, relative
                if quick:
                    continue
                products = np.sum(everywhere(_inner_products, changes), axis=0)
                products += np.tril(products, -1).T
                amounts = amounts_to_take_back(products, not leaps)
                leaps += 1
                leak = math.fsum(everywhere(sweeps.take_back, terms, z, changes, carried, amounts))
        everywhere(sweeps.finish, self.plan.order, terms, z, self.y, factor)
        self.done += size


def _totals(parts: list[tuple[float, ...]]) -> list[float]:
    return [math.fsum(column) for column in zip(*parts, strict=True)]


def _inner_products(changes: Floats, base: int, first: int, last: int) -> Floats:
    products = np.zeros((len(changes),) * 2)
    sweeps.inner_products(
        changes, np.empty((len(changes), 520)), products, first - base, last - base
    )
    return products
