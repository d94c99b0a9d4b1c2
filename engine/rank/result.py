"""What a ranking returns."""

from dataclasses import dataclass, field
from functools import cached_property

from ..arrays import Floats, Ints
from ..network import Network
from .order import Standings, standings
from .rules import Rules


@dataclass(frozen=True, eq=False)
class Ranking:
    """Scores in the order of `web.ids`, summing to 1, and how they came about."""

    web: Network
    scores: Floats = field(repr=False)
    alpha: float | None
    """None under smoothing."""
    rules: Rules
    solver: str
    iterations: int
    error: float
    """A bound on the L1 error; the residual at α 1; the sampling error for the surfer."""
    converged: bool
    summary: str
    """One line: `Power method · 38 iterations · error below 1e-10`."""
    notes: tuple[str, ...] = ()
    """What the user should know: why it did not converge, that the vector is not unique."""

    @cached_property
    def _standings(self) -> Standings:
        return standings(self.web, self.scores)

    @property
    def order(self) -> Ints:
        """Rows of the pages, best first."""
        return self._standings.order

    @cached_property
    def ranks(self) -> Ints:
        """Each page's rank from 1, in the order of `web.ids`. Tied pages share one."""
        return self._standings.by_page()
