"""Surfers to watch: their last click, and how often they have visited each page."""

import random
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ..arrays import Floats, Ints
from ..progress import Progress, quiet
from ..rank.power import distance
from ..rank.surfer import Surfers
from .chain import Chain

_RECORD_EVERY = 1.05
"""The history gains a point when the visits have grown by this factor."""


class Move(IntEnum):
    LINK = 0
    TELEPORT = 1
    STUCK = 2
    """The surfer wanted a link on a dangling page, and went by the dangling rule."""


@dataclass(frozen=True, eq=False)
class Walk:
    """Surfer s last went from `before[s]` to `pages[s]` by `moves[s]`. Each arrival is a visit.

    Walks that follow from one another share their random numbers: advance one at a time.
    """

    chain: Chain
    surfers: Surfers
    before: Ints
    pages: Ints
    moves: Ints
    visits: Ints
    tally: Ints
    """How many clicks there have been of each kind of `Move`."""
    history: tuple[tuple[int, float], ...] = ()
    """Numbers of clicks, with the L1 distance between visit shares and exact scores by then."""

    @classmethod
    def first(
        cls, chain: Chain, count: int, pages: Ints | None = None, seed: int | None = 0
    ) -> Walk:
        """`count` surfers on `pages`, or where a teleport puts them. No seed: a new walk."""
        surfers = Surfers(chain.google, random.getrandbits(32) if seed is None else seed)
        pages = surfers.teleport(count) if pages is None else np.resize(pages, count)
        visits = np.zeros(chain.web.size, np.int64)
        moves = np.full(count, Move.LINK)
        return cls(chain, surfers, pages, pages, moves, visits, np.zeros(len(Move), np.int64))

    @property
    def clicks(self) -> int:
        return int(self.tally.sum())

    def shares(self, rows: Ints | slice = slice(None)) -> Floats:
        """The part of all visits that went to these pages, or to each page."""
        return self.visits[rows] / max(self.clicks, 1)

    def advanced(self, rounds: int = 1, progress: Progress = quiet) -> Walk:
        """The walk after each surfer has clicked `rounds` times more."""
        dangling = self.chain.google.dangling
        before, pages, moves = self.before, self.pages, self.moves
        visits, tally = self.visits.copy(), self.tally.copy()
        for done in range(rounds):
            progress(done / rounds, "Surfing")
            before = pages
            pages, teleported = self.surfers.click(before)
            moves = np.where(teleported, Move.TELEPORT, dangling[before] * Move.STUCK)
            np.add.at(visits, pages, 1)
            tally += np.bincount(moves, minlength=len(Move))
        clicks, history = int(tally.sum()), self.history
        if len(history) > 1 and history[-1][0] < _RECORD_EVERY * history[-2][0]:
            history = history[:-1]
        history += ((clicks, distance(visits / clicks, self.chain.exact)),)
        return Walk(self.chain, self.surfers, before, pages, moves, visits, tally, history)
