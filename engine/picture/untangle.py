"""The clearest layout of one small component: few crossings, and no disc on a foreign link.

Stress gives many rough layouts, the best few are polished, and what faults remain in the winner
are repaired by trying other places for single pages. All of it works on stacks of layouts.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints
from .plane import ASPECT, Points, direction, from_segment
from .stress import lay_out_stack, majorised, off_discs, path_lengths, scaled_classically, widened

CLEARANCE = 0.75
"""The least space between a disc and a link that passes it. A two-way pair needs more."""

_MOST_LINKS = 120
_STARTS, _POLISHED = 24, 6
_CROSSING = 2.5
"""What a crossing costs, in units of stress."""
_TRIES = 64
_TURNS = np.exp(1j * np.pi * np.arange(180) / 180)


@dataclass(frozen=True, eq=False)
class _Component:
    """Link k joins the pages `first[k]` and `second[k]`."""

    radii: Floats
    first: Ints
    second: Ints
    two_way: Bools

    @cached_property
    def _ends(self) -> tuple[Floats, Floats]:
        """Two (links, pages) incidence matrices."""
        own = np.eye(len(self.radii), dtype=np.float32)
        return own[self.first], own[self.second]

    @cached_property
    def _room(self) -> Floats:
        """How far each page must be from each link."""
        foreign = 1 - np.add(*self._ends).T
        return (self.radii[:, None] + CLEARANCE + 0.5 * self.two_way).astype(np.float32) * foreign

    def crossings(self, points: Points) -> Ints:
        """For each link, how many others it crosses."""
        starts = points[:, self.first, None]
        along = points[:, self.second, None] - starts
        side = ((points[:, None, :] - starts) * along.conj()).imag
        splits = side[:, :, self.first] * side[:, :, self.second] < -1e-2
        return np.count_nonzero(splits & splits.transpose(0, 2, 1), axis=2)

    def intrusions(self, points: Points) -> tuple[Floats, Points, Floats]:
        """By how much each page is too near each link, the way off it, and where along it."""
        starts, ends = points[:, None, self.first], points[:, None, self.second]
        away, t = from_segment(points[:, :, None], starts, ends)
        # A disc exactly on a link leaves it to one side.
        return np.maximum(self._room - np.abs(away), 0), away + 1e-4j * (ends - starts), t

    def off_links(self, points: Points) -> Points:
        """The move that parts discs from the links that pass too near."""
        short, away, t = self.intrusions(points)
        push, (first, second) = 0.5 * short * direction(away), self._ends
        recoil = (push * (1 - t)).sum(axis=1) @ first + (push * t).sum(axis=1) @ second
        return push.sum(axis=2) - recoil / np.sqrt((first + second).sum(axis=0))

    def faults(self, points: Points) -> Floats:
        """The cost of crossings and of what stands too close."""
        crowding = (self.intrusions(points)[0] ** 2).sum(axis=(1, 2))
        crowding += 4 * (np.abs(off_discs(points, self.radii)) ** 2).sum(axis=1)
        return _CROSSING * self.crossings(points).sum(axis=1) / 2 + 5 * crowding


def lay_out_one(links: Bools, radii: Floats) -> Points:
    """Points for a component with these directed (k, k) links."""
    linked = links | links.T
    first, second = np.nonzero(np.triu(linked))
    if len(radii) < 3 or len(first) > _MOST_LINKS:
        return lay_out_stack(linked[None], radii[None])[0]
    part = _Component(radii.astype(np.float32), first, second, (links & links.T)[first, second])
    distances = path_lengths(linked[None], radii[None])
    random = np.random.default_rng(0)
    noise = np.linspace(0, 2, _STARTS)[:, None] * _gaussian(random, _STARTS, len(radii))
    points = majorised(scaled_classically(distances) + distances.mean() * noise, distances, 40)

    stress = _stress(points, distances)
    cost = (_CROSSING * part.crossings(points).sum(axis=1) / 2 + stress).round(2)
    best = np.argsort(cost, kind="stable")[:_POLISHED]
    points = _polished(part, widened(_lowest(points[best])).astype(np.complex64))
    cost = part.faults(points) + stress[best] + _size_cost(points)
    return _in_reading_order(_repaired(part, points[np.argmin(cost.round(2))], random))


def _gaussian(random: np.random.Generator, *shape: int) -> Points:
    return random.normal(size=shape) + 1j * random.normal(size=shape)


def _stress(points: Points, distances: Floats) -> Floats:
    drawn = np.abs(points[:, :, None] - points[:, None, :])
    return 0.25 * (((drawn - distances) / np.maximum(distances, 1e-6)) ** 2).sum(axis=(1, 2))


def _size_cost(points: Points) -> Floats:
    """A layout that needs more room on a screen is shown smaller."""
    width, height = np.ptp(points.real, axis=1), np.ptp(points.imag, axis=1)
    return 8 * np.log(np.maximum((width + 2.5) / (1.1 * ASPECT), height + 2.5))


def _lowest(points: Points) -> Points:
    """Each layout turned to its least height, which also stands a polygon on a side."""
    turned = (points - points.mean(axis=1, keepdims=True))[:, None, :] * _TURNS[:, None]
    return turned[np.arange(len(points)), np.ptp(turned.imag, axis=2).argmin(axis=1)]


def _polished(part: _Component, home: Points) -> Points:
    """Discs pushed off each other and off links."""
    points = home
    for step in range(40):
        push = off_discs(points, part.radii) + part.off_links(points)
        if np.abs(push[0]).max() < 0.03:
            break
        # A weak tie to the first places keeps a crowded web from being torn out of shape.
        points = points + push + 0.03 * (step > 15) * (home * (1 + 0.005 * step) - points)
    return points


def _repaired(part: _Component, points: Points, random: np.random.Generator) -> Points:
    """Greedy descent on faults and distortion. A layout without faults keeps its symmetry."""
    size, links = len(points), len(part.first)
    shape = np.abs(points[:, None] - points)

    def cost(stack: Points) -> Floats:
        return part.faults(stack) + 0.7 * _stress(stack, shape) + _size_cost(stack)

    rounds = min(250_000 // (_TRIES * size * links // 4), 30)
    for step in range(rounds if part.faults(points[None])[0] > 0.1 else 0):
        # Far jumps undo crossings; then small steps make room for them.
        reach = random.choice([0.4, 1, 2.5, 5] if step < 0.6 * rounds else [0.2, 0.4, 1], _TRIES)
        crossed = part.crossings(points[None])[0]
        blame = 0.3 + np.bincount(np.r_[part.first, part.second], np.r_[crossed, crossed], size)
        moved = random.choice(size, _TRIES, p=blame / blame.sum())
        moves = np.zeros((_TRIES + 1, size), np.complex64)
        moves[np.arange(1, _TRIES + 1), moved] = reach * _gaussian(random, _TRIES)
        costs = cost(points + moves)
        # The best moves of several pages usually help together as well.
        order = np.argsort(costs, kind="stable")
        order = order[: max(order.tolist().index(0), 1)]
        order = order[np.sort(np.unique(np.abs(moves[order]).argmax(axis=1), True)[1])]
        together = points + np.cumsum(moves[order], axis=0)
        points = together[cost(together).argmin()]
    for _ in range(8):
        points = points + off_discs(points[None], part.radii)[0]
    return points


def _in_reading_order(points: Points) -> Points:
    """Mirrored so that early pages tend to the left and the top."""
    early = (points - points.mean()) @ (1 / np.arange(1, len(points) + 1))
    return points.real * (-1 if early.real > 0 else 1) + 1j * points.imag * (
        -1 if early.imag > 0 else 1
    )
