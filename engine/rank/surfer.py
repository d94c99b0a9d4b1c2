"""The random surfer: scores as shares of the visits of simulated surfers.

A walk is cut into tours that each start afresh, at a teleport. Tours are independent, so their
visits estimate the scores without a run-in period, and their scatter gives the sampling error.
"""

import math

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..memory import require_memory
from .google import GoogleMatrix
from .solver import Effort, Solution, cautions

_MOST_AT_ONCE = 400_000


class Surfers:
    """Moves any number of surfers by the chances of a Google matrix."""

    def __init__(self, google: GoogleMatrix, seed: int = 0) -> None:
        self.google, self.rng = google, np.random.default_rng(seed)
        self._starts, self._targets, self._running = google.links.cached(
            "out-links", lambda: _out_links(google)
        )
        self._landing = np.flatnonzero(google.teleport)

    def teleport(self, count: int) -> Ints:
        """Pages drawn from the teleport vector."""
        return self._landing[self.rng.integers(len(self._landing), size=count)]

    def click(self, pages: Ints) -> tuple[Ints, Bools]:
        """Where the surfers on `pages` go next, and which of them teleport to get there.

        Leaving a dangling page by its rule is not teleporting.
        """
        teleporting = self.rng.random(len(pages)) < self.google.jump[pages]
        after = np.empty(len(pages), np.int64)
        after[teleporting] = self.teleport(int(teleporting.sum()))
        after[~teleporting] = self.follow(pages[~teleporting])
        return after, teleporting

    def follow(self, pages: Ints) -> Ints:
        """Where the surfers on `pages` go by a link, or by the dangling rule."""
        google = self.google
        stuck = google.dangling[pages]
        after = pages.astype(np.int64)
        after[~stuck] = self._pick_links(pages[~stuck])
        if google.dangling_rule == "all":
            after[stuck] = self.teleport(int(stuck.sum()))
        elif google.dangling_rule == "others":
            ahead = self.rng.integers(1, google.size, int(stuck.sum()))
            after[stuck] = (pages[stuck] + ahead) % google.size
        return after

    def _pick_links(self, pages: Ints) -> Ints:
        first, end = self._starts[pages], self._starts[pages + 1]
        chance = self.rng.random(len(pages))
        if self._running is None:
            return self._targets[first + (chance * (end - first)).astype(np.int64)]
        chosen = self._running.searchsorted(self._running[first] + chance, "right") - 1
        return self._targets[np.clip(chosen, first, end - 1)]


def _out_links(google: GoogleMatrix) -> tuple[Ints, Ints, Floats | None]:
    """Links by source, with the running total of their shares where those differ."""
    h = google.links.transposed().tocsc()
    running = None if google.links.shares is None else np.append(0, np.cumsum(h.data))
    return h.indptr, h.indices, running


def solve(google: GoogleMatrix, effort: Effort) -> Solution:
    n = google.size
    # More groups measure the scatter better; many pages do that too, and take more memory.
    group_count = 64 if n <= 1_000 else 8
    require_memory(16 * group_count * n + 24 * google.links.count, "The random surfer on this web")
    surfers, homes = Surfers(google, effort.seed), _homes(google)
    wanted = min(max(200 * n, 2_000_000), 40_000_000)
    visits = np.zeros((group_count, n), np.int64)
    each = group_count * (1 if homes is None else len(homes))
    clicks = tours = cut_short = 0
    batch = 2_000
    while clicks < wanted and cut_short <= 1e-3 * tours:
        batch = each * math.ceil(batch / each)
        groups = np.arange(batch) % group_count
        pages = surfers.teleport(batch) if homes is None else np.repeat(homes, batch // len(homes))
        tours += batch
        for _ in range(effort.max_iterations):
            effort.progress(min(clicks / wanted, 1), "Surfing")
            np.add.at(visits.reshape(-1), groups * n + pages, 1)
            clicks += len(pages)
            pages, going = _tour_step(surfers, pages, homes)
            groups = groups[going]
            if len(pages) == 0:
                break
        cut_short += len(pages)
        batch = min(max((wanted - clicks) * tours // clicks, 1_000), 8 * tours, _MOST_AT_ONCE)
        if effort.record:
            effort.record(_estimate(google, visits)[1])

    scores, error = _estimate(google, visits)
    if cut_short <= 1e-3 * tours:
        return Solution(scores, clicks, error, True, notes=cautions(google), sampled=True)
    note = (
        f"{cut_short:,} of {tours:,} surfers reached the cap of {effort.max_iterations:,} clicks "
        "without starting afresh, so the estimate may be biased."
    )
    return Solution(scores, clicks, error, False, note, sampled=True)


def _homes(google: GoogleMatrix) -> Ints | None:
    """Where no surfer ever starts afresh, tours run between returns to a page of each class."""
    if google.gap > 0 or (google.classes is None and google.dangling_rule == "all"):
        return None
    classes = np.zeros(google.size, int) if google.classes is None else google.classes
    busiest_first = np.lexsort((-google.links.in_links, classes))
    return busiest_first[np.diff(classes, prepend=-1) != 0]


def _tour_step(surfers: Surfers, pages: Ints, homes: Ints | None) -> tuple[Ints, Bools]:
    """The next pages of the tours that go on, and which those are."""
    google = surfers.google
    if homes is not None:
        after = surfers.follow(pages)
        going = after != homes[0 if google.classes is None else google.classes[after]]
        return after[going], going
    if google.gap == 0:
        going = ~google.dangling[pages]
    else:
        going = surfers.rng.random(len(pages)) >= google.jump[pages]
    return surfers.follow(pages[going]), going


def _estimate(google: GoogleMatrix, visits: Ints) -> tuple[Floats, float]:
    """The visit shares, and their likely L1 error from the scatter between groups of tours."""
    scores = google.normalised(visits.sum(axis=0).astype(float))
    scatter = sum((google.normalised(group.astype(float)) - scores) ** 2 for group in visits)
    return scores, float(np.sqrt(scatter / (len(visits) * (len(visits) - 1))).sum())
