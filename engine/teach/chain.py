"""A web at one position of the slider: its Markov chain, and the exact scores to compare with."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints
from ..network import Network
from ..progress import Progress, quiet
from ..rank import GoogleMatrix, Rules, google_matrix, pagerank
from ..rank.order import id_places, standings

LEADERS = 12
"""How many pages a plot shows."""


def setting(rules: Rules, parameter: float) -> tuple[float | None, Rules]:
    """α and the rules at a position of the slider, which sets ε under smoothing."""
    if rules.smoothing is None:
        return parameter, rules
    return None, replace(rules, smoothing=parameter)


def labelled(progress: Progress, label: str) -> Progress:
    """The callback that reports a solver's progress under another label."""
    return lambda share, _: progress(share, label)


@dataclass(frozen=True, eq=False)
class Chain:
    """At α = 1, `exact` is the limit from below. `leaders` are the rows of the best pages."""

    web: Network
    rules: Rules
    parameter: float
    google: GoogleMatrix
    exact: Floats
    leaders: Ints

    @classmethod
    def of(cls, web: Network, rules: Rules, parameter: float, progress: Progress = quiet) -> Chain:
        alpha, rules = setting(rules, parameter)
        exact = pagerank(web, alpha, rules=rules, progress=progress).scores
        google = google_matrix(web, alpha, rules, progress)
        return cls(web, rules, parameter, google, exact, standings(web, exact, LEADERS).order)

    def shown(self, most: int, also: int | None = None) -> Ints:
        """Pages for a bar chart: all in the order of their ids, or else the best and `also`."""
        if self.web.size <= min(most, LEADERS):
            return np.argsort(id_places(self.web))
        rows = self.leaders[:most]
        return rows if also is None or also in rows else np.append(rows[: most - 1], also)
