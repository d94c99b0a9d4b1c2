"""Where to draw pages and decision boundaries, however many features there are."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .classifier import Classifier


@dataclass(frozen=True, eq=False)
class Plane:
    """A flat view of the features, in which both final decision boundaries are exact lines."""

    origin: Floats
    axes: Floats
    """d × 2. The point (u, v) of the plane has the scaled features `origin + axes @ (u, v)`."""
    names: tuple[str, str]

    @classmethod
    def of(
        cls, features: Sequence[str], shift: Floats, unit: Floats, models: Iterable[Classifier]
    ) -> Plane:
        """One or two features in their own units; of more, the plane that the weights span."""
        width = len(features)
        if width <= 2:
            up = features[1] if width == 2 else "spread at random, to be seen"
            return cls(-shift / unit, np.eye(width, 2) / unit[:, None], (features[0], up))
        axes, upper = np.linalg.qr(np.column_stack([model.weights for model in models]))
        names = (f"{width} features, along the logistic weights", "across, to the squared loss's")
        return cls(np.zeros(width), axes * np.where(upper.diagonal() < 0, -1, 1), names)

    def place(self, x: Floats) -> Floats:
        return (x - self.origin) @ np.linalg.pinv(self.axes).T

    def boundary(self, model: Classifier, low: Floats, high: Floats) -> Floats:
        """The ends of a piece of the line xᵀw + b = 0 that crosses the box from low to high."""
        centre, size = (low + high) / 2, high - low
        normal = model.weights @ self.axes * size
        length = float(np.linalg.norm(normal))
        if length < 1e-12:
            return np.empty((0, 2))
        score = model.weights @ (self.origin + self.axes @ centre) + model.intercept
        along = np.array([-normal[1], normal[0]]) / length
        return centre + size * (np.outer([-3, 3], along) - score * normal / length**2)
