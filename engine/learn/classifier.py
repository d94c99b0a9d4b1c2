"""A linear classifier, trained by gradient descent on the logistic or the squared loss."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..errors import EigensurfError
from ..progress import Progress, quiet
from .checks import matrix, numbers, one_each, require_between

MAX_STEPS = 50_000
_TOLERANCE = 1e-10
_PLAIN_STEPS, _RESCALE_EVERY = 20, 5
_MOST_RESCALED = 500


def logistic_loss(margins: Floats) -> tuple[Floats, Floats]:
    """log(1 + exp(−m)) and its slope. exp is taken of −|m| alone, so it cannot overflow."""
    small = np.exp(-np.abs(margins))
    return np.log1p(small) - np.minimum(margins, 0), -np.where(margins > 0, small, 1) / (1 + small)


def squared_loss(margins: Floats) -> tuple[Floats, Floats]:
    """(1 − m)², which is (y − xᵀw)² for y = ±1, and its slope."""
    return (1 - margins) ** 2, 2 * (margins - 1)


LOSSES = {"logistic": logistic_loss, "squared": squared_loss}


@dataclass(frozen=True, eq=False)
class Classifier:
    """Says `classes[1]` where xᵀw + b is above 0, and `classes[0]` elsewhere."""

    classes: np.ndarray
    path: Floats = field(repr=False)
    """(steps + 1) × (d + 1): w and then b, at the start and after each step."""
    objective: Floats = field(repr=False)
    """The summed loss plus the penalty, beside `path`."""
    converged: bool

    @property
    def weights(self) -> Floats:
        """w: one for each feature."""
        return self.path[-1, :-1]

    @property
    def intercept(self) -> float:
        """b: 0 unless it was asked for."""
        return float(self.path[-1, -1])

    @property
    def steps(self) -> int:
        return len(self.path) - 1

    def after(self, step: int) -> Classifier:
        """The classifier as it stood after this many steps."""
        done = self.converged and step >= self.steps
        return Classifier(self.classes, self.path[: step + 1], self.objective[: step + 1], done)

    def scores(self, x: ArrayLike) -> Floats:
        return matrix(x, len(self.weights)) @ self.weights + self.intercept

    def predict(self, x: ArrayLike) -> np.ndarray:
        return self.classes[(self.scores(x) > 0).astype(int)]

    def error(self, x: ArrayLike, y: ArrayLike) -> float:
        """The share of these points that it gets wrong."""
        predicted = self.predict(x)
        return float(np.mean(predicted != one_each(y, len(predicted))))


def classify(
    x: ArrayLike,
    y: ArrayLike,
    loss: str = "logistic",
    penalty: float = 1,
    *,
    intercept: bool = False,
    max_steps: int = MAX_STEPS,
    progress: Progress = quiet,
) -> Classifier:
    """Minimise Σ loss(yᵢ xᵢᵀw) + λ‖w‖², where λ is `penalty` and x is n × d, taken as given.

    y holds two values, of which the greater counts as +1. An intercept is not penalised.

    >>> classify([[1], [-1]], [1, -1], loss="squared").weights.round(4)
    array([0.6667])
    """
    if loss not in LOSSES:
        raise EigensurfError(f"The losses are {' and '.join(LOSSES)}; not {loss!r}.")
    require_between(penalty, 0, math.inf, "The penalty λ")
    x = matrix(x)
    classes, signs = _two_classes(one_each(y, len(x)))

    # The descent runs on centred columns of one length. That is a change of variables, which
    # leaves the minimum where it is, and spares it the narrow valleys of unequal units.
    centre = x.mean(axis=0) if intercept else np.zeros(x.shape[1])
    design = np.full((len(x), x.shape[1] + 1), float(intercept), order="F")
    np.subtract(x, centre, out=design[:, :-1])
    penalties = np.append(np.full(x.shape[1], float(penalty)), 0)
    lengths = np.sqrt(np.einsum("ij,ij->j", design, design) + penalties)
    lengths[lengths == 0] = 1
    design /= lengths
    penalties /= lengths**2

    def objective(w: Floats) -> tuple[float, Floats]:
        losses, slopes = LOSSES[loss](signs * (design @ w))
        return float(losses.sum() + penalties @ w**2), (signs * slopes) @ design + 2 * penalties * w

    def curvature(w: Floats) -> Floats:
        slopes = LOSSES[loss](signs * (design @ w))[1]
        bends = -slopes * (1 + slopes) if loss == "logistic" else np.full(len(x), 2)
        weighted = design * np.sqrt(bends)[:, None]
        return weighted.T @ weighted + np.diag(2 * penalties + 1e-13)

    goal = _TOLERANCE * math.sqrt(len(x))
    path, values, converged = _descend(
        objective, curvature, len(lengths), goal, max_steps, progress
    )
    path /= lengths
    path[:, -1] -= path[:, :-1] @ centre
    return Classifier(classes, path, values, converged)


def _two_classes(y: np.ndarray) -> tuple[np.ndarray, Floats]:
    if y.dtype.kind == "f":
        numbers(y, "y")
    elif y.dtype == object:
        for row, value in enumerate(y, 1):
            if value is None or value != value:
                raise EigensurfError(f"y has a missing value in row {row}.")
    classes, codes = np.unique(y, return_inverse=True)
    if len(classes) == 1:
        raise EigensurfError(f"There is only one class, {classes[0]}. A classifier needs two.")
    if len(classes) > 2:
        raise EigensurfError(f"y has {len(classes):,} classes. Set one against the rest.")
    return classes, 2.0 * codes - 1


def _descend(
    objective: Callable[[Floats], tuple[float, Floats]],
    curvature: Callable[[Floats], Floats],
    size: int,
    goal: float,
    max_steps: int,
    progress: Progress,
) -> tuple[Floats, Floats, bool]:
    """w ← w − τ∇f(w), from w = 0 until ‖∇f‖ is below `goal`. Gives each w and each f(w).

    τ follows the curvature met on the last step (Barzilai and Borwein's long and short step), and
    is halved until f falls. Like features make a narrow valley, along which that would crawl: if
    it has not settled soon, the gradient is scaled by the inverse of f's `curvature` matrix.
    """
    w, rate, scale = np.zeros(size), 0.25, None
    value, gradient = objective(w)
    path, values, short_rates = [w], [value], deque(maxlen=5)
    while (slope := float(np.linalg.norm(gradient))) > goal and len(path) <= max_steps:
        progress(len(path) / (len(path) + 100), "Descending")
        if len(path) > _PLAIN_STEPS and len(path) % _RESCALE_EVERY == 1 and size <= _MOST_RESCALED:
            scale, rate = np.linalg.inv(curvature(w)), 1.0
            short_rates.clear()
        uphill = gradient if scale is None else scale @ gradient
        fall = gradient @ uphill
        while True:
            move = -rate * uphill
            new_value, new_gradient = objective(w + move)
            # f is convex, so it has also fallen where it still slopes down, whatever rounding says.
            if new_value < value - 1e-4 * rate * fall or new_gradient @ uphill >= 0:
                break
            rate /= 2
        turn = new_gradient - gradient
        w, value, gradient = w + move, new_value, new_gradient
        path.append(w)
        values.append(value)
        if (bend := move @ turn) > 0:
            long = rate**2 * fall / bend
            short = bend / (turn @ (turn if scale is None else scale @ turn))
            short_rates.append(short)
            rate = min(short_rates) if short < 0.8 * long else long
    return np.array(path), np.array(values), slope <= goal
