"""Degree distributions, and whether their tails follow a power law.

The method is that of Clauset, Shalizi and Newman, for whole numbers.
"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
lazy from scipy.special import zeta

from ..arrays import Floats, Ints
from ..progress import Progress, quiet
from ..wording import count

FEWEST_IN_TAIL = 50
PLAUSIBLE = 0.1
"""The least p-value at which a power law is not ruled out."""

_TRIALS = 100
_MOST_STARTS = 30
_EXPONENTS = np.arange(1.05, 8, 0.02)
_EXACT_SPAN = 1_000

type Judgement = Literal["plausible", "undecided", "short", "rejected"]


@dataclass(frozen=True)
class PowerLaw:
    """P(k) ∝ k^−exponent for the `tail` pages whose degree k is `start` or more."""

    exponent: float
    start: int
    tail: int
    distance: float
    """The greatest gap between the observed and the fitted distribution (Kolmogorov–Smirnov)."""

    @property
    def error(self) -> float:
        """The exponent's standard error."""
        return (self.exponent - 1) / math.sqrt(self.tail)

    def at_least(self, degrees: Ints | Floats) -> Floats:
        """The share of the tail that the law puts at each of these degrees or above."""
        return zeta(self.exponent, degrees) / zeta(self.exponent, self.start)


@dataclass(frozen=True, eq=False)
class Distribution:
    """`counts[i]` of the `pages` have degree `values[i]`. Degree 0 is left out."""

    values: Ints
    counts: Ints
    pages: int
    law: PowerLaw | None = None
    p_value: float | None = None
    """The share of samples from the fitted law that it fits no better than it fits these pages."""
    judgement: Judgement | None = None

    @property
    def at_least(self) -> Floats:
        """The share of pages with each degree or more."""
        return self.counts[::-1].cumsum()[::-1] / max(self.pages, 1)

    @property
    def has_line(self) -> bool:
        """Whether the likeliest exponent lies within the range that is searched."""
        return self.law is not None and self.law.exponent < _EXPONENTS[-2]

    def fitted_line(self) -> tuple[Floats, Floats]:
        """Degrees across the tail, and the law's share of pages with each or more."""
        if self.law is None or not self.has_line:
            return np.empty(0), np.empty(0)
        degrees = np.geomspace(self.law.start, self.values[-1], 24)
        return degrees, self.law.at_least(degrees) * self.law.tail / self.pages

    @property
    def summary(self) -> str:
        if (law := self.law) is None:
            return (
                f"No power law is fitted: that needs {FEWEST_IN_TAIL} pages or more with links, "
                "and three different degrees among them."
            )
        chance = f"p = {self.p_value:.2f}" if self.p_value else f"p < {1 / _TRIALS:g}"
        word = {
            "plausible": f"A power law is plausible ({chance}), which is no proof of one.",
            "undecided": f"A power law is not ruled out ({chance}), but an exponential tail "
            "fits about as well.",
            "short": "No power law to speak of: the tail spans less than a factor of five.",
            "rejected": f"A power law does not fit ({chance}).",
        }[self.judgement or "rejected"]
        if not self.has_line:
            return "No power law: the tail falls off faster than any worth the name."
        return (
            f"{word} Best fit: exponent {law.exponent:.2f} ± {law.error:.2f} for the "
            f"{count(law.tail, 'page')} from {law.start} up."
        )


def distribution(degrees: Ints, progress: Progress = quiet) -> Distribution:
    """The distribution of these degrees, with the likeliest power law and how well it fits."""
    counts = np.bincount(degrees[degrees > 0])
    values = np.flatnonzero(counts)
    counts = counts[values]
    if len(values) < 3 or counts.sum() < FEWEST_IN_TAIL:
        return Distribution(values, counts, len(degrees))
    fitter = _Fitter(values, counts)
    if (law := fitter.fit(values, counts)) is None:
        return Distribution(values, counts, len(degrees))
    p_value = _p_value(fitter, law, values, counts, progress)
    if values[-1] < 5 * law.start:
        judgement = "short"
    elif p_value < PLAUSIBLE:
        judgement = "rejected"
    else:
        judgement = "plausible" if _beats_exponential(law, values, counts) else "undecided"
    return Distribution(values, counts, len(degrees), law, p_value, judgement)


class _Fitter:
    """Fits the observed degrees, and samples like them, from one table of normalising sums."""

    def __init__(self, values: Ints, counts: Ints) -> None:
        starts = values[counts[::-1].cumsum()[::-1] >= FEWEST_IN_TAIL]
        if len(starts) > _MOST_STARTS:
            spaced = np.geomspace(starts[0], starts[-1], _MOST_STARTS).round()
            starts = starts[np.unique(starts.searchsorted(spaced))]
        self._starts = starts
        self._log_sums = np.log(zeta(_EXPONENTS, starts[:, None]))

    def fit(self, values: Ints, counts: Ints) -> PowerLaw | None:
        """For each start the likeliest exponent; of those, the law that lies nearest."""
        first = values.searchsorted(self._starts)
        usable = first <= len(values) - 3
        if not usable.any():
            return None
        starts, first = self._starts[usable], first[usable]
        above = counts[::-1].cumsum()[::-1]
        tails = above[first]
        mean_logs = (counts * np.log(values))[::-1].cumsum()[::-1][first] / tails
        exponents = _peaks(-np.outer(mean_logs, _EXPONENTS) - self._log_sums[usable])

        # The gap is greatest at an observed degree or just past it.
        powers, sums = exponents[:, None], zeta(exponents, starts)[:, None]
        fitted = zeta(powers, values) / sums
        at = np.abs(above / tails[:, None] - fitted)
        past = np.abs((above - counts) / tails[:, None] - fitted + values**-powers / sums)
        distances = np.where(values >= starts[:, None], np.maximum(at, past), 0).max(axis=1)
        k = distances.argmin()
        return PowerLaw(float(exponents[k]), int(starts[k]), int(tails[k]), float(distances[k]))


def _peaks(likelihoods: Floats) -> Floats:
    """Each row's best exponent: the top of the parabola through its three best entries."""
    best = likelihoods.argmax(axis=1).clip(1, len(_EXPONENTS) - 2)
    left, top, right = (likelihoods[np.arange(len(best)), best + k] for k in (-1, 0, 1))
    shift = (right - left) / (2 * np.maximum(2 * top - left - right, 1e-300))
    return _EXPONENTS[best] + shift.clip(-1, 1) * (_EXPONENTS[1] - _EXPONENTS[0])


def _p_value(
    fitter: _Fitter, law: PowerLaw, values: Ints, counts: Ints, progress: Progress
) -> float:
    """Draw samples with the observed body and the fitted tail, and fit each of them anew."""
    rng, pages = np.random.default_rng(0), int(counts.sum())
    body, edge = values < law.start, law.start + _EXACT_SPAN
    shares = law.at_least(np.arange(law.start, edge + 1))
    support = np.append(values[body], np.arange(law.start, edge))
    chances = np.concatenate([counts[body], law.tail * -np.diff(shares, append=0)]) / pages
    worse = 0
    for trial in range(_TRIALS):
        progress(trial / _TRIALS, "Testing the power law")
        drawn = rng.multinomial(pages, chances / chances.sum())
        # Far out, the continuous law serves; three digits of a degree keep the sample small.
        far = np.log(edge) + rng.exponential(1 / (law.exponent - 1), drawn[-1])
        far, far_counts = np.unique(np.exp(np.ceil(far * 100) / 100), return_counts=True)
        seen = np.flatnonzero(drawn[:-1])
        refit = fitter.fit(np.append(support[seen], far), np.append(drawn[seen], far_counts))
        worse += refit is None or refit.distance >= law.distance
    return worse / _TRIALS


def _beats_exponential(law: PowerLaw, values: Ints, counts: Ints) -> bool:
    """Vuong's test, at the 5% level, against the likeliest geometric tail."""
    values, counts = values[values >= law.start], counts[values >= law.start]
    excess = counts @ (values - law.start) / law.tail
    geometric = (values - law.start) * np.log(excess / (1 + excess)) - np.log(1 + excess)
    gains = -law.exponent * np.log(values) - np.log(zeta(law.exponent, law.start)) - geometric
    mean = counts @ gains / law.tail
    return bool(mean * law.tail > 1.645 * np.sqrt(counts @ (gains - mean) ** 2))
