"""The power method, a step at a time."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from ..arrays import Floats
from ..progress import Progress, quiet
from ..rank import power_iterates
from ..rank.power import distance
from .chain import Chain

SETTLED = 1e-10
"""An iterate has settled when a step changes it by less than this, in the L1 norm."""


@dataclass(frozen=True, eq=False)
class Iterate:
    """xₖ. `errors[j]` is the L1 distance of xⱼ from the exact scores; `change` is ‖xₖ − xₖ₋₁‖₁."""

    chain: Chain
    page: int | None
    """Where all the score started; None for the uniform vector."""
    scores: Floats
    errors: tuple[float, ...]
    change: float | None = None
    period: int | None = None
    """Set once the iterates are seen to repeat without settling."""
    landmark: Floats | None = None
    """The iterate of the last step that was a power of 2, kept to see whether it comes back."""

    @classmethod
    def first(cls, chain: Chain, page: int | None = None) -> Iterate:
        """x₀: everything on `page`, or the uniform vector."""
        n = chain.web.size
        x = np.full(n, 1 / n) if page is None else (np.arange(n) == page).astype(float)
        return cls(chain, page, x, (distance(x, chain.exact),), landmark=x)

    @property
    def step(self) -> int:
        return len(self.errors) - 1

    @property
    def settled(self) -> bool:
        return self.change is not None and self.change < SETTLED

    @property
    def elsewhere(self) -> bool:
        """Whether it has settled on another stationary vector, as it can only at α = 1."""
        return self.settled and self.chain.google.gap == 0 and self.errors[-1] > 1e-5

    def advanced(self, steps: int = 1, progress: Progress = quiet) -> Iterate:
        """The iterate `steps` further on."""
        chain, errors = self.chain, list(self.errors)
        last, change, period, landmark = self.scores, self.change, self.period, self.landmark
        for x in islice(power_iterates(chain.google, last), 1, steps + 1):
            k = len(errors)
            progress((k - self.step) / steps, "Iterating")
            errors.append(distance(x, chain.exact))
            last, change = x, distance(x, last)
            if chain.google.gap == 0 and period is None and landmark is not None:
                if change >= SETTLED and distance(x, landmark) <= 1e-4 * change:
                    period = k - (1 << (k - 1).bit_length() >> 1)
                if k & (k - 1) == 0:
                    landmark = x
        return Iterate(chain, self.page, last, tuple(errors), change, period, landmark)
