"""Layout of large components by forces, from a coarse copy of the web down to its pages.

A node is drawn towards a mean of its neighbours in which far ones count little, and pushed by all
others with strength 1 / r. A spring against such a push fills a disc evenly, so a cluster takes
room in proportion to its pages and cannot collapse. Weak gravity keeps the clusters together.
"""

from collections.abc import Callable
from itertools import pairwise
from time import monotonic

import numpy as np

from ..arrays import Floats, Ints
from ..kernels import THREADS, fast_kernel, in_threads
from ..network import Network
from ..progress import Progress
from .coarsen import Level, Tick, coarser, finest_level, runs
from .field import Field
from .plane import ASPECT, Points, aspect_of, lying_flat
from .spacing import parted

_GRAVITY = 0.1
"""The share of the picture that pages would fill if they had no links."""
_PAGE_AREA = 11.5
"""The room that an average page gets in a cluster. Its disc has an area of π."""
_FIRMNESS = 0.95
"""A node's stiffness grows as this power of its number of links."""
_COARSEST = 60
_SHOW_EVERY = 0.4
_NEAR = 110.0
"""Neighbours within this distance count alike."""


def lay_out_large(
    web: Network,
    rows: Ints,
    radii: Floats,
    progress: Progress,
    show: Callable[[Points], None] | None,
) -> Points:
    """Points for the pages `rows`, which are whole components."""
    done = 0.0

    def tick() -> None:
        progress(done, "Laying out")

    levels = [finest_level(web, rows, _PAGE_AREA * (0.7 + 0.3 * radii**2), tick)]
    groups: list[Ints] = []
    while levels[-1].size > _COARSEST:
        done = 0.3 * (1 - 0.5 ** (len(groups) + 1))
        level, group = coarser(levels[-1], tick)
        if level.size > 0.9 * levels[-1].size:
            break
        levels.append(level)
        groups.append(group)

    random = np.random.default_rng(0)
    points = _scattered(random, np.full(levels[-1].size, levels[-1].areas.sum() / _GRAVITY))
    work = sum(_steps(level) * _cost(level) for level in levels)
    volume_to_an_area = levels[0].volumes.sum() / levels[0].areas.sum()
    next_show = monotonic()
    while levels:
        level = levels.pop()
        field = Field(int(np.clip(4 * level.size, 3000, 300_000)))
        velocity = np.zeros_like(points)
        # Much linked nodes yield less to the push, so cores form and leaves go outside.
        mass = level.areas if levels else _PAGE_AREA
        stiffness = np.maximum(level.volumes / mass / volume_to_an_area, 0.1) ** _FIRMNESS
        steps = _steps(level)
        for step in range(steps):
            _advance(level, field, points, velocity, stiffness, 1 - step / steps, tick)
            done += 0.6 * _cost(level) / work
            if show and (step == steps - 1 or not levels) and (now := monotonic()) >= next_show:
                rough = points
                for finer, group in zip([level, *levels[:0:-1]], groups[::-1], strict=False):
                    rough = _spread(rough, finer, group, np.random.default_rng(1))
                    tick()
                show(_framed(rough))
                tick()
                next_show = monotonic() + max(_SHOW_EVERY, 5 * (monotonic() - now))
        if groups:
            points = _spread(points, level, groups.pop(), random)
    return parted(_framed(points), radii, int(np.clip(2e6 // len(rows), 6, 30)), tick)


def _cost(level: Level) -> int:
    return len(level.neighbours) + 20 * level.size


def _steps(level: Level) -> int:
    return int(np.clip(6e7 // _cost(level), 14, 90))


def _scattered(random: np.random.Generator, areas: Floats) -> Points:
    """One random point in a disc of each area."""
    distance, turn = random.random((2, len(areas)), np.float32)
    return (np.sqrt(distance * areas / np.pi) * np.exp(2j * np.pi * turn)).astype(np.complex64)


def _spread(points: Points, level: Level, group: Ints, random: np.random.Generator) -> Points:
    """Points for the next finer level: each group's members fill its area."""
    return points[group] + _scattered(random, level.areas[group])


def _framed(points: Points) -> Points:
    """The points made wide, with stragglers drawn in, and as close as their discs allow."""
    flat = lying_flat(points.astype(complex))
    aspect = aspect_of(flat)
    round_ = flat.real / aspect + 1j * flat.imag
    radius = np.abs(round_) + 1e-9
    stride = len(points) // 50_000 + 1
    rim = np.quantile(radius[::stride], 0.85)
    beyond = np.maximum(radius / rim - 1, 0)
    round_ *= np.minimum(radius, rim * (1 + 0.3 * np.log1p(beyond / 0.3))) / radius
    wide = np.maximum(aspect, ASPECT)
    flat = (round_.real * wide + 1j * round_.imag) * np.sqrt(aspect / wide)

    cell = 12
    column, row = ((part - part.min()) // cell for part in (flat.real, flat.imag))
    cells = (row * (column.max() + 1) + column).astype(np.int64)
    others = np.bincount(cells)[cells[::stride]] - 1
    fill = np.quantile(others, 0.7) * _PAGE_AREA / cell**2
    return flat * np.sqrt(np.clip(fill / 0.9, 0.25, 1.5))


def _advance(
    level: Level,
    field: Field,
    points: Points,
    velocity: Points,
    stiffness: Floats,
    heat: float,
    tick: Tick,
) -> None:
    """One step of all nodes, in place. `heat` falls from 1 to 0 over a level's steps."""
    push, pull = field.at(points, level.areas), np.zeros_like(points)
    graph = (level.starts, level.neighbours, level.weights, level.volumes)
    for low, high in runs(level.starts, tick):
        threads = THREADS if level.starts[high] - level.starts[low] > 200_000 else 1
        cuts = np.linspace(low, high, threads + 1).astype(int).tolist()
        in_threads(lambda ends: _attract(*graph, points, pull, *ends), pairwise(cuts))
    longest = (0.01 + 0.15 * heat) * np.sqrt(level.areas.sum())
    _move(points, velocity, push, pull, stiffness, 0.15 + 0.45 * heat, longest)


@fast_kernel
def _attract(
    starts: Ints,
    neighbours: Ints,
    weights: Floats,
    volumes: Floats,
    points: Points,
    pull: Points,
    low: int,
    high: int,
) -> None:
    """The way to the neighbours' mean, weighted by 1 / distance: a step towards their median."""
    for i in range(low, high):
        across = down = total = outer = np.float32(0)
        for k in range(starts[i], starts[i + 1]):
            way = points[neighbours[k]] - points[i]
            weight = weights[k] / np.sqrt(way.real**2 + way.imag**2 + np.float32(_NEAR**2))
            across += weight * way.real
            down += weight * way.imag
            total += weight
            outer += weights[k]
        if total > 0:
            # A group whose links mostly stay inside it is held more loosely.
            hold = np.sqrt(np.sqrt(outer / volumes[i]))
            pull[i] = complex(across, down) * (hold / total)


@fast_kernel
def _move(
    points: Points,
    velocity: Points,
    push: Points,
    pull: Points,
    stiffness: Floats,
    rate: float,
    longest: float,
) -> None:
    """Gravity is stronger up and down than across, which makes the picture wide."""
    level_gravity = 2 * _GRAVITY / (1 + ASPECT)
    for i in range(len(points)):
        gravity = level_gravity * complex(points[i].real, ASPECT * points[i].imag)
        force = (stiffness[i] * pull[i] + push[i] - gravity) * (1 / max(stiffness[i], 1))
        step = 0.5 * velocity[i] + rate * force
        length = np.sqrt(step.real**2 + step.imag**2)
        velocity[i] = step * (longest / length) if length > longest else step
        points[i] += velocity[i]
