"""Positions that outlive an edit."""

import numpy as np
lazy from scipy.spatial import KDTree

from ..arrays import Bools, Floats, Ints
from ..network import Network
from .layout import DENSE_PAGES, layout
from .plane import Points, as_points, as_positions, from_segment, sunflower

_MOST_ROUNDS = 30
_MOST_SEARCHES = 100
_MOST_IN_A_FAN = 24


def carry_positions(old_web: Network, old_positions: Floats, new_web: Network) -> Floats:
    """Positions for `new_web`: known ids stay put, new pages go to free places by their neighbours.

    A page that was only renamed stays put too. With no page in common, this is a new layout.
    """
    old_rows = _old_rows(old_web, new_web)
    placed = old_rows >= 0
    if placed.all():
        return np.asarray(old_positions, float)[old_rows]
    if not placed.any():
        return layout(new_web)
    points: Points = np.where(placed, as_points(old_positions)[old_rows], 0)
    room = 3.8 if new_web.size <= DENSE_PAGES else 2.6
    touching = np.flatnonzero(~placed[new_web.sources] | ~placed[new_web.targets])
    ends = np.stack([new_web.sources[touching], new_web.targets[touching]])
    page, neighbour = ends.ravel(), ends[::-1].ravel()

    for round_ in range(_MOST_ROUNDS + 1):
        if placed.all():
            break
        leading = ~placed[page] & placed[neighbour]
        if leading.any() and round_ < _MOST_ROUNDS:
            rows, which = np.unique(page[leading], return_inverse=True)
            anchors = np.zeros(len(rows), complex)
            np.add.at(anchors, which, points[neighbour[leading]])
            anchors /= np.bincount(which)
        else:
            rows = np.flatnonzero(~placed)
            if len(page) and round_ < _MOST_ROUNDS and not placed[page].all():
                rows = page[~placed[page]][:1]
            x, y = as_positions(points[placed]).T
            edge = complex(x.max() + room, np.median(y))
            anchors = np.full(len(rows), edge)
        _settle(new_web, points, placed, rows, anchors, room)
    return as_positions(points)


def _old_rows(old_web: Network, new_web: Network) -> Ints:
    """Each new page's row in the old web, or -1."""
    if old_web.size == new_web.size:
        same = (old_web.pages["id"] == new_web.pages["id"]).to_numpy()
        renamed = old_web.same_links(new_web) or (
            np.array_equal(old_web.sources, new_web.sources)
            and np.array_equal(old_web.targets, new_web.targets)
            and np.count_nonzero(~same) == 1
        )
        if same.all() or renamed:
            return np.arange(new_web.size)
    return old_web.find(new_web.pages["id"])


def _settle(
    web: Network, points: Points, placed: Bools, rows: Ints, anchors: Points, room: float
) -> None:
    """Give each of `rows` a place near its anchor. Pages with one anchor share one search."""
    spots, which = np.unique(anchors, return_inverse=True)
    if len(spots) > _MOST_SEARCHES:
        points[rows] = anchors + room * sunflower(3 + np.arange(len(rows)) % 29)
        placed[rows] = True
        return
    for k, spot in enumerate(spots):
        group = rows[which == k]
        points[group] = _free_places(web, points, placed, complex(spot), len(group), room)
        placed[group] = True


def _free_places(
    web: Network, points: Points, placed: Bools, anchor: complex, count: int, room: float
) -> Points:
    """The `count` best places round `anchor`: near it, off other discs, and facing outwards."""
    if count == 1:
        offsets = 0.4 * room * sunflower(np.arange(900))
    elif count <= _MOST_IN_A_FAN:
        # On one arc, no page hides the link of another. Wider arcs are for want of room.
        radius = max(1.5 * room + 0.1 * count, 0.21 * room * count)
        arcs = [(k * radius, int(9.5 * k * radius / room)) for k in (1, 1.6, 2.3, 3.2)]
        offsets = np.concatenate([r * np.exp(2j * np.pi * np.arange(n) / n) for r, n in arcs])
    else:
        offsets = 0.85 * room * sunflower(np.arange(4 * count + 200))
    places = anchor + offsets
    near = points[placed & (np.abs(points - anchor) < np.abs(offsets[-1]) + room)]
    cost = np.abs(np.abs(offsets) - 1.4 * room)
    outwards = anchor - points[placed].mean()
    cost -= 0.3 * np.abs(offsets) * np.cos(np.angle(offsets) - np.angle(outwards))
    if len(near):
        gaps = KDTree(as_positions(near)).query(as_positions(places))[0]
        # The anchor's own disc is about to grow with the links that it gains.
        grown = np.where(np.abs(offsets) < 1.2 * room + 0.4 * count**0.5, 0, np.inf)
        cost += 100 * np.maximum(0.85 * room - np.minimum(gaps, grown if count > 1 else np.inf), 0)
    if len(web.sources) * len(places) < 500_000:
        drawn = placed[web.sources] & placed[web.targets]
        away, _ = from_segment(
            places[:, None], points[web.sources[drawn]], points[web.targets[drawn]]
        )
        cost += 20 * np.maximum(1.6 - np.abs(away).min(axis=1, initial=np.inf), 0)
    return places[np.argsort(cost, kind="stable")[:count]]
