"""Bayesian linear regression: y = Xw + noise, with noise N(0, σ²I) and the prior w ~ N(m₀, S₀)."""

import math
from dataclasses import dataclass, field
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..errors import EigensurfError
from .checks import matrix, numbers, one_each, require_between

LEVEL = 0.95
_BLOCK = 32_000


def reach(level: float) -> float:
    """How many standard deviations to each side hold this share of a Gaussian."""
    require_between(level, 0, 0.999999999, "The level of an interval")
    return NormalDist().inv_cdf((1 + level) / 2)


@dataclass(frozen=True, eq=False)
class Posterior:
    """w ~ N(`mean`, `covariance`). An intercept, where asked for, is the last weight."""

    mean: Floats
    root: Floats = field(repr=False)
    """R, with RRᵀ the covariance. Variances taken from it cannot round to less than 0."""
    log_evidence: float
    """log p(y | X), the log marginal likelihood."""
    noise_sd: float
    intercept: bool

    @property
    def covariance(self) -> Floats:
        return self.root @ self.root.T

    @property
    def sd(self) -> Floats:
        return np.linalg.norm(self.root, axis=1)

    def interval(self, level: float = LEVEL) -> tuple[Floats, Floats]:
        """The low and the high end of each weight's credible interval."""
        return self.mean - reach(level) * self.sd, self.mean + reach(level) * self.sd

    def predict(self, x: ArrayLike) -> tuple[Floats, Floats]:
        """The mean xᵀm and the standard deviation √(σ² + xᵀSx) of a new y at each row of x."""
        x = _design(matrix(x, len(self.mean) - self.intercept), self.intercept)
        return x @ self.mean, np.hypot(self.noise_sd, np.linalg.norm(x @ self.root, axis=1))

    def band(self, x: ArrayLike, level: float = LEVEL) -> tuple[Floats, Floats]:
        """The low and the high edge of the predictive band at each row of x."""
        mean, sd = self.predict(x)
        return mean - reach(level) * sd, mean + reach(level) * sd


@dataclass(frozen=True, eq=False)
class Evidence:
    """The data along the singular directions of X = U diag(singular) Vᵀ.

    With a prior N(0, s²I) the directions are independent, so any σ and s cost d operations.
    """

    size: int
    singular: Floats
    directions: Floats
    """V, d × d."""
    along: Floats
    """Uᵀy."""
    rest: float
    """The squared length of the part of y that no weights can fit."""

    @classmethod
    def of(cls, x: Floats, y: Floats) -> Evidence:
        n, d = x.shape
        # R of [X y] = QR says all there is to know. Blocks that fit the cache give it soonest.
        r, size = np.zeros((d + 1, d + 1)), max(_BLOCK // (d + 1), 8 * d)
        for start in range(0, n, size):
            block = np.column_stack([x[start : start + size], y[start : start + size]])
            r[:] = np.linalg.qr(np.vstack([r, block]), mode="r")
        u, singular, vt = np.linalg.svd(r[:d, :d])
        return cls(n, singular, vt.T, u.T @ r[:d, d], float(r[d, d] ** 2))

    def log(self, noise_sd: ArrayLike, prior_sd: ArrayLike) -> Floats:
        """log N(y; 0, σ²I + s²XXᵀ), for each σ and s given."""
        misfit, spread = self._terms(np.divide(prior_sd, noise_sd))
        variance = np.square(noise_sd)
        return -(self.size * np.log(2 * np.pi * variance) + spread + misfit / variance) / 2

    def maximum(self) -> tuple[float, float]:
        """The σ and s of the greatest evidence.

        For each ratio s/σ the best σ² is yᵀC⁻¹y / n, so a grid over the ratio, refined round its
        best point, finds the highest of however many peaks there are.
        """
        if not (self.singular[0] and (self.rest or self.along.any())):
            raise EigensurfError("The features or the values are all 0, so there is no maximum.")
        ratios, step = np.logspace(-4, 12, 161) / self.singular[0], 0.1
        for _ in range(5):
            misfit, spread = self._terms(ratios)
            best = ratios[np.argmin(self.size * np.log(misfit) + spread)]
            step /= 50
            ratios = best * 10 ** (step * np.arange(-50, 51))
        ratio = float(ratios[50])
        noise_sd = math.sqrt(self._terms(ratio)[0] / self.size)
        return noise_sd, ratio * noise_sd

    def _terms(self, ratio: ArrayLike) -> tuple[Floats, Floats]:
        """yᵀC⁻¹y and log det C, for C = I + ratio² XXᵀ."""
        stretch = np.hypot(1, np.multiply.outer(ratio, self.singular))
        misfit = self.rest + ((self.along / stretch) ** 2).sum(axis=-1)
        return misfit, 2 * np.log(stretch).sum(axis=-1)


def regress(
    x: ArrayLike,
    y: ArrayLike,
    noise_sd: float = 1,
    prior_sd: float = 1,
    *,
    prior_mean: ArrayLike = 0,
    prior_covariance: ArrayLike | None = None,
    intercept: bool = False,
) -> Posterior:
    """The posterior N(m, S), where S⁻¹ = S₀⁻¹ + XᵀX/σ² and m = S(S₀⁻¹m₀ + Xᵀy/σ²).

    x is n × d, taken as given. S₀ is `prior_covariance`, or else s²I for s = `prior_sd`.
    `intercept` adds a last column of ones, whose weight has a prior like any other.

    >>> regress([[1], [1], [1]], [2, 2, 2], noise_sd=1, prior_sd=1).mean
    array([1.5])
    """
    require_between(noise_sd, 1e-50, 1e50, "The noise σ")
    x, y, start = _prepared(x, y, prior_mean, intercept)
    if prior_covariance is None:
        require_between(prior_sd, 1e-50, 1e50, "The prior's width s")
        root = prior_sd * np.eye(len(start))
    else:
        root = _cholesky(numbers(prior_covariance, "The prior covariance"), len(start))
    # With w = m₀ + Lz and S₀ = LLᵀ, the prior on z is N(0, I). No matrix is inverted.
    evidence = Evidence.of(x @ root, y - x @ start)
    spread = np.hypot(noise_sd, evidence.singular)
    root = root @ evidence.directions
    mean = start + root @ (evidence.singular / spread * evidence.along / spread)
    log_evidence = float(evidence.log(noise_sd, 1))
    return Posterior(mean, root * (noise_sd / spread), log_evidence, noise_sd, bool(intercept))


def maximise_evidence(
    x: ArrayLike, y: ArrayLike, *, prior_mean: ArrayLike = 0, intercept: bool = False
) -> tuple[float, float]:
    """The `noise_sd` and `prior_sd` under which y is most probable."""
    x, y, start = _prepared(x, y, prior_mean, intercept)
    return Evidence.of(x, y - x @ start).maximum()


def ridge(x: ArrayLike, y: ArrayLike, penalty: float, *, intercept: bool = False) -> Floats:
    """The w that minimises ‖y − Xw‖² + λ‖w‖², by least squares and with no word of priors."""
    require_between(penalty, 0, math.inf, "The penalty λ")
    x, y, zeros = _prepared(x, y, 0, intercept)
    stacked = np.vstack([x, math.sqrt(penalty) * np.eye(len(zeros))])
    return np.linalg.lstsq(stacked, np.append(y, zeros))[0]


def _design(x: Floats, intercept: bool) -> Floats:
    return np.column_stack([x, np.ones(len(x))]) if intercept else x


def _prepared(
    x: ArrayLike, y: ArrayLike, prior_mean: ArrayLike, intercept: bool
) -> tuple[Floats, Floats, Floats]:
    x = _design(matrix(x), intercept)
    start = numbers(prior_mean, "The prior mean").ravel()
    if len(start) not in (1, x.shape[1]):
        raise EigensurfError(f"The prior mean needs one value or {x.shape[1]}, not {len(start)}.")
    return x, numbers(one_each(y, len(x)), "y"), start * np.ones(x.shape[1])


def _cholesky(covariance: Floats, d: int) -> Floats:
    if covariance.shape == (d, d) and np.allclose(covariance, covariance.T, atol=0):
        try:
            return np.linalg.cholesky(covariance)
        except np.linalg.LinAlgError:
            pass
    raise EigensurfError(f"The prior covariance must be {d} × {d}, symmetric, positive definite.")
