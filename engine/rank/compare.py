"""Comparing a ranking with a pinned one, with in-degree, or with HITS."""

from dataclasses import dataclass, field
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
lazy from scipy.stats import kendalltau

from ..arrays import Floats, Ints
from ..errors import EigensurfError
from ..network import Network
from ..progress import Progress, quiet
from .links import link_counts
from .order import standings
from .rules import Rules

_HITS_ROUNDS = 5000


@dataclass(frozen=True, eq=False)
class Baseline:
    """Scores to compare with. `parameter` is the α or ε at which they were pinned, if they were."""

    label: str
    web: Network
    scores: Floats
    rules: Rules | None = None
    parameter: float | None = None
    _rows: WeakKeyDictionary[Network, Ints] = field(default_factory=WeakKeyDictionary, repr=False)

    @cached_property
    def ranks(self) -> Ints:
        return standings(self.web, self.scores).by_page()

    def rows(self, web: Network) -> Ints:
        """For each page of `web`, which may be an edited one, its row here, or -1."""
        if web not in self._rows:
            same = web is self.web
            self._rows[web] = np.arange(web.size) if same else self.web.find(web.pages["id"])
        return self._rows[web]

    def rises(self, web: Network, rows: Ints, ranks: Ints) -> Floats:
        """How many places these pages, now at these ranks, have risen. NaN for a new page."""
        before = self.rows(web)[rows]
        rises = np.full(len(rows), np.nan)
        rises[before >= 0] = self.ranks[before[before >= 0]] - ranks[before >= 0]
        return rises


@dataclass(frozen=True)
class Comparison:
    tau: float | None
    """Kendall's τ-b over the pages in both; None where either side ties them all."""
    distance: float
    """Σ |x − y|, where a page that one side lacks scores 0 there."""


def compare(baseline: Baseline, web: Network, scores: Floats) -> Comparison:
    rows = baseline.rows(web)
    shared = rows >= 0
    before = baseline.scores[rows[shared]]
    alone = scores[~shared].sum() + baseline.scores.sum() - before.sum()
    distance = float(np.abs(scores[shared] - before).sum() + max(alone, 0))
    # Ranks, not scores: pages that tie must not be ordered by their rounding errors.
    sides = baseline.ranks[rows[shared]], standings(web, scores).by_page()[shared]
    if not shared.any() or any(side.min() == side.max() for side in sides):
        return Comparison(None, distance)
    return Comparison(float(np.asarray(kendalltau(*sides))[0]), distance)


def in_degree_baseline(web: Network, rules: Rules, progress: Progress = quiet) -> Baseline:
    """Each page's share of all in-links."""
    return Baseline("in-degree", web, _shares(link_counts(web, rules)[0]))


def hits_baseline(web: Network, rules: Rules, progress: Progress = quiet) -> Baseline:
    """Kleinberg's authority scores: a ← AᵀA a from equal hubs, scaled to sum 1."""
    links = web.adjacency(rules.repeats, rules.self_links)
    authorities = _shares(links.T @ np.ones(web.size))
    for done in range(_HITS_ROUNDS):
        progress(done / (done + 20), "Computing HITS")
        last, authorities = authorities, _shares(links.T @ (links @ authorities))
        if np.abs(authorities - last).sum() <= 1e-13:
            # What is left of scores that tend to 0 would order their pages by chance.
            return Baseline("HITS", web, np.where(authorities > 1e-11, authorities, 0.0))
    raise EigensurfError(f"HITS has not settled on this web after {_HITS_ROUNDS:,} rounds.")


def _shares(amounts: Floats | Ints) -> Floats:
    total = amounts.sum()
    return amounts / total if total else np.full(len(amounts), 1 / max(len(amounts), 1))
