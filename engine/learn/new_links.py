"""What new links would do to one page's score: exactly, for many sets of links at once.

With Z = (I − G + 1vᵀ)⁻¹, changing G by Δ turns the scores π into π′ = π + π′ΔZ. New links change
only their sources' rows, so k links leave k unknowns, the new scores of those sources, and need Z
only among the pages that they touch.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
lazy from scipy.sparse import linalg

from ..arrays import Floats, Ints
from ..errors import EigensurfError
from ..progress import Progress, quiet
from ..rank.google import GoogleMatrix

MOST_PAGES = 100
_DENSE = 600


@dataclass(frozen=True, eq=False)
class NewLinks:
    """The problem: a genome is k numbers of candidates, and its fitness the page's new score.

    Arrays are over the pages `rows`, of which the first is the page to lift.
    """

    rows: Ints
    sources: Ints
    targets: Ints
    """Candidate c leads from `rows[sources[c]]` to `rows[targets[c]]`."""
    k: int
    scores: Floats
    z: Floats
    weight: Floats
    """The weight of the links that a page has, beside which a new one weighs 1."""
    follow: float

    def links(self, genome: Ints) -> Ints:
        """k × 2: the rows of each link's source and target."""
        genome = np.sort(genome)
        return self.rows[np.column_stack([self.sources[genome], self.targets[genome]])]

    @cached_property
    def _chances(self) -> Floats:
        """Random links come in five kinds, equally often. Among thousands, few others help."""
        alone = self.fitness(np.arange(len(self.sources))[:, None]) - self.scores[0]
        carried = self.scores / (self.weight + 1)
        kinds = (
            np.ones(len(alone)),
            self.targets == 0,
            self.sources == 0,
            np.maximum(alone, 0),
            carried[self.sources] * carried[self.targets],  # To a page that could pass it on.
        )
        return np.cumsum(sum(kind / (kind.sum() or 1) for kind in kinds))

    def draw(self, random: np.random.Generator, count: int) -> Ints:
        genomes = self._chances.searchsorted(random.random((count, self.k)) * self._chances[-1])
        ordered = np.sort(genomes, axis=1)
        for line in np.flatnonzero((ordered[:, 1:] == ordered[:, :-1]).any(axis=1)):
            genomes[line] = random.choice(len(self.sources), self.k, replace=False)
        return genomes

    def fitness(self, genomes: Ints) -> Floats:
        """The page's score with each row's links added; −∞ for a row that names a link twice."""
        genomes = np.sort(genomes, axis=1)
        s, t = self.sources[genomes], self.targets[genomes]
        watched = np.column_stack([s, np.zeros(len(s), int)])[:, None, :]
        same = s[:, :, None] == watched
        # Link i's part of ΔZ, in the columns of the sources and then of the page.
        change = self.follow * (self.z[t[:, :, None], watched] - self.scores[watched])
        change += same - self.z[s[:, :, None], watched]
        change /= (self.weight[s] + same[:, :, :-1].sum(axis=2))[:, :, None]
        system = np.eye(s.shape[1]) - change[:, :, :-1].transpose(0, 2, 1)
        new = np.linalg.solve(system, self.scores[s][:, :, None])[:, :, 0]
        lifted = self.scores[0] + (new * change[:, :, -1]).sum(axis=1)
        return np.where((genomes[:, 1:] == genomes[:, :-1]).any(axis=1), -np.inf, lifted)


def new_links(
    google: GoogleMatrix,
    scores: Floats,
    page: int,
    allowed: Ints,
    k: int,
    inward: bool,
    progress: Progress = quiet,
) -> NewLinks:
    """Every link that is not there yet between two of the page and the `allowed` others."""
    received = google.links.transposed()
    weight = google.links.out_weight + (google.smoothing or 0) * google.size
    if len(allowed) >= MOST_PAGES:
        to_page = received[[page]].toarray()[0]
        allowed = _promising(allowed, scores / (weight + 1), to_page, inward)
    rows = np.append(page, allowed)
    absent = received[rows][:, rows].toarray().T == 0
    np.fill_diagonal(absent, False)
    sources, targets = np.nonzero(absent[:, :1] if inward else absent)
    z = _fundamental(google, rows, progress)
    follow = 1.0 if google.alpha is None else google.alpha
    return NewLinks(rows, sources, targets, k, scores[rows], z, weight[rows], follow)


def _promising(allowed: Ints, carried: Floats, to_page: Floats, inward: bool) -> Ints:
    """Pages whose new link would carry most score and, as go-betweens, those that link here."""
    by_carried = allowed[np.argsort(-carried[allowed], kind="stable")]
    linking = by_carried[to_page[by_carried] > 0]
    loyal = linking[np.argsort(-to_page[linking], kind="stable")]
    helpers = [] if inward else [linking[: MOST_PAGES // 5], loyal[: MOST_PAGES // 5]]
    wanted = np.concatenate([*helpers, by_carried[to_page[by_carried] == 0], linking])
    return np.sort(wanted[np.sort(np.unique(wanted, return_index=True)[1])][: MOST_PAGES - 1])


def _fundamental(google: GoogleMatrix, rows: Ints, progress: Progress) -> Floats:
    """Z among these pages."""
    n = google.size
    if n <= _DENSE:
        return np.linalg.inv(np.eye(n) - google.dense() + google.teleport)[np.ix_(rows, rows)]
    solvers: Any = linalg
    z: list[Floats] = []

    def times(x: Floats) -> Floats:
        progress(len(z) / len(rows), "Weighing the links")
        return x - google.step(x) + x.sum() * google.teleport

    system = solvers.LinearOperator((n, n), times, dtype=float)
    for row in rows:
        line, failed = solvers.gcrotmk(system, np.eye(1, n, row)[0], rtol=1e-10, m=10, maxiter=500)
        if failed:
            raise EigensurfError("The surfer teleports too seldom to weigh new links on this web.")
        z.append(line[rows])
    return np.array(z)
