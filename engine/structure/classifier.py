"""The trained origin classifier, as plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache, cached_property
from importlib.resources import files
from typing import BinaryIO

import numpy as np

from ..arrays import Floats, Ints

NEIGHBOURS = 3

_MOST_BEYOND = 0.5
"""In standard deviations of all simulations."""


@dataclass(frozen=True, eq=False)
class Classifier:
    """A neural network with two hidden layers, and the simulations that it has seen.

    Inputs are traits as `as_inputs` gives them. Models are numbered as in `MODELS`.
    """

    centre: Floats
    scale: Floats
    ceiling: Floats
    """Inputs are cut off here: a web is no stranger for being larger than any simulation."""
    weights_1: Floats
    weights_2: Floats
    weights_3: Floats
    """Each layer's last row holds its biases."""
    examples: Floats
    """`examples[m]` holds the standardised inputs of model m's training webs."""
    limits: Floats
    """For each model, the greatest mean length of `gaps` at which a web is one of its own."""
    confusion: Ints
    """Held-out simulations of 500 pages or more. Rows are true models; columns are verdicts, the
    last being that none fits."""

    def standardised(self, inputs: Floats) -> Floats:
        return (np.minimum(inputs, self.ceiling) - self.centre) / self.scale

    def probabilities(self, inputs: Floats) -> tuple[Floats, float]:
        """Each model's chance, given that the web came from one of them; and the chance that it
        is a decoy instead, which is the network's last output.
        """
        x = self.standardised(inputs)
        for layer in (self.weights_1, self.weights_2):
            x = np.maximum(x @ layer[:-1] + layer[-1], 0)
        x = x @ self.weights_3[:-1] + self.weights_3[-1]
        odds = np.exp(x[:-1] - np.logaddexp.reduce(x[:-1]))
        return odds, float(np.exp(x[-1] - np.logaddexp.reduce(x)))

    def gaps(self, inputs: Floats, model: int) -> Floats:
        """The differences from the model's `NEIGHBOURS` nearest simulations, one row for each."""
        gaps = self.standardised(inputs) - self._examples[model]
        return gaps[np.argsort((gaps**2).sum(axis=1))[:NEIGHBOURS]]

    def strangeness(self, inputs: Floats, model: int) -> float:
        """Above 1 where the web lies too far from the model's nearest simulations, or where a
        single trait lies well beyond the range of them all.
        """
        distance = np.linalg.norm(self.gaps(inputs, model), axis=1).mean()
        x, examples = self.standardised(inputs), self._examples[model]
        beyond = np.maximum(x - examples.max(axis=0), examples.min(axis=0) - x).max()
        return float(max(distance / self.limits[model], beyond / _MOST_BEYOND))

    def alike(self, inputs: Floats, traits: Sequence[int], count: int) -> Floats:
        """The inputs of each model's `count` simulations that lie nearest in these `traits`."""
        gaps = (self._examples - self.standardised(inputs))[..., traits]
        nearest = np.argsort((gaps**2).sum(axis=2), axis=1)[:, :count, None]
        return np.take_along_axis(self._examples, nearest, axis=1) * self.scale + self.centre

    @cached_property
    def _examples(self) -> Floats:
        return self.examples.astype(float)

    def save(self, file: BinaryIO) -> None:
        np.savez_compressed(file, **{part.name: getattr(self, part.name) for part in fields(self)})


@cache
def shipped() -> Classifier:
    """The classifier that `python -m eigensurf.engine.structure.training` makes."""
    path = files("eigensurf.resources") / "origin" / "classifier.npz"
    with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
        return Classifier(**arrays)
