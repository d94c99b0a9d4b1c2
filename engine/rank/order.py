"""From scores to an order and ranks, with ties."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ..arrays import Floats, Ints
from ..network import Network

TIE = 1e-8
"""A page shares the rank of the first page of its group within this relative difference."""


@dataclass(frozen=True, eq=False)
class Standings:
    """Page `order[k]` stands in place k, with rank `ranks[k]`."""

    order: Ints
    ranks: Ints

    def by_page(self) -> Ints:
        """The ranks in page order. Needs the standings of all pages."""
        ranks = np.empty_like(self.ranks)
        ranks[self.order] = self.ranks
        return ranks


def natural_places(texts: pl.Series) -> Ints:
    """Each text's place when sorted: numbers first and by value, then the rest in any case."""
    text = pl.col("text")
    number = text.cast(pl.Float64, strict=False)
    keys = [pl.when(number.is_finite()).then(number), text.str.to_lowercase(), text]
    order = texts.to_frame("text").select(pl.arg_sort_by(keys, nulls_last=True)).to_series()
    places = np.empty(len(texts), np.int64)
    places[order.to_numpy()] = np.arange(len(texts))
    return places


def id_places(web: Network) -> Ints:
    """Each page's place in the order of the ids, which is the order of tied pages."""
    return web.cached_by_pages("id places", lambda: natural_places(web.pages["id"]))


def group_starts(falling: Floats) -> Ints:
    """For scores sorted high to low, the place of the first page of each one's group."""
    places = np.arange(len(falling))
    floor = falling - TIE * np.abs(falling)
    first = np.ones(len(falling), bool)
    first[1:] = falling[1:] < floor[:-1]
    starts = np.maximum.accumulate(np.where(first, places, 0))
    # So far ties are chained. Walk the few runs that drift further than a tie allows.
    rising = -falling
    for place in np.unique(starts[falling < floor[starts]]).tolist():
        while (place := rising.searchsorted(-floor[place], "right")) < len(first):
            if first[place]:
                break
            first[place] = True
    return np.maximum.accumulate(np.where(first, places, 0))


def standings(
    web: Network, scores: Floats, top: int | None = None, among: Ints | None = None
) -> Standings:
    """The order and ranks of all pages, or `among` some; with `top`, of only the best."""
    own = scores if among is None else scores[among]
    if top is not None and 0 < top < len(own):
        cut = np.partition(own, -top)[-top]
        rows = np.flatnonzero(own >= cut - TIE * abs(cut))
        rows = rows[np.argsort(-own[rows])]
    else:
        rows = np.argsort(-own)
    rows = rows if among is None else among[rows]
    starts = group_starts(scores[rows])
    within = np.argsort(starts * len(scores) + id_places(web)[rows], kind="stable")
    return Standings(rows[within][:top], starts[:top] + 1)


def ranks_of(scores: Floats, rows: Ints) -> Ints:
    """The ranks of a few pages among all, without grouping those that are far from them."""
    own = scores[rows]
    rising = -scores[scores >= own.min(initial=np.inf)]
    rising.sort()
    places = rising.searchsorted(-own)
    # A page that is clearly below the one before it starts a group, so look no further back.
    clear = np.ones(len(rising), bool)
    clear[1:] = rising[1:] > rising[:-1] + TIE * np.abs(rising[:-1])
    starts = np.flatnonzero(clear)
    firsts = starts[starts.searchsorted(places, "right") - 1]
    ranks = places + 1
    for first in np.unique(firsts[firsts < places]).tolist():
        near = firsts == first
        groups = group_starts(-rising[first : places[near].max() + 1])
        ranks[near] = first + groups[places[near] - first] + 1
    return ranks
