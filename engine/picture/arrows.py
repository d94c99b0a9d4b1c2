"""Links as arrows: straight, bowed where they lead both ways, looped where they lead home."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..rank.links import Links
from .camera import Camera
from .layout import expected_radii
from .plane import Points, as_points, direction, from_segment
from .subject import Subject

_COMPASS: Points = np.exp(2j * np.pi * (np.arange(24) / 24 - 0.25))
_LOOP_SPREAD = np.exp(0.5j)
_BOWS = 0.6 * np.arange(-8, 9)
_MOST_ROUTED_PAGES, _MOST_ROUTED_LINKS = 60, 150


@dataclass(frozen=True, eq=False)
class Arrows:
    """Some links, with what does not change as the scores do."""

    sources: Ints
    targets: Ints
    shares: Floats
    """The share of its source's out-weight that each carries; 0 if it is no link of the web."""
    two_way: Bools
    detours: Points
    """How far, in layout units, the middle control point lies aside to clear other pages."""
    loop_sides: Points
    """For a self-link, the direction in which its page has most room."""

    def __len__(self) -> int:
        return len(self.sources)

    @property
    def bent(self) -> Bools:
        return self.two_way | (self.detours != 0) | (self.sources == self.targets)


def ends_of(links: Links, entries: Ints) -> tuple[Ints, Ints]:
    """The sources and targets of these entries of `links`."""
    targets = links.starts.searchsorted(entries.astype(links.starts.dtype), "right") - 1
    return links.sources[entries].astype(np.int64), targets


def entries_into(links: Links, rows: Ints) -> Ints:
    """The entries of all in-links of these pages."""
    counts = links.in_links[rows].astype(np.int64)
    before = np.cumsum(counts) - counts
    return np.repeat(links.starts[rows].astype(np.int64) - before, counts) + np.arange(counts.sum())


def arrows_between(subject: Subject, links: Links, sources: Ints, targets: Ints) -> Arrows:
    """Arrows for these pairs of rows, shaped as they are wherever else they are drawn."""
    points, size = as_points(subject.positions), links.size
    sources, targets = sources.astype(np.int64), targets.astype(np.int64)
    known = entries_into(links, np.union1d(sources, targets))
    known_sources, known_targets = ends_of(links, known)
    keys = known_targets * size + known_sources
    order = np.argsort(keys, kind="stable")
    keys = np.append(keys[order], np.iinfo(np.int64).max)

    def find(starts: Ints, ends: Ints) -> tuple[Bools, Ints]:
        wanted = ends * size + starts
        places = keys.searchsorted(wanted)
        return keys[places] == wanted, places

    real, places = find(sources, targets)
    shares = np.zeros(len(sources))
    if links.shares is None:
        shares[real] = 1 / links.out_links[sources[real]]
    else:
        shares[real] = links.shares[known[order[places[real]]]]
    loops = sources == targets
    sides = np.zeros(len(sources), complex)
    for k in np.flatnonzero(loops):
        sides[k] = _roomiest_side(links, points, int(sources[k]))
    answered = np.isin(targets * size + sources, sources * size + targets)
    two_way = (find(targets, sources)[0] | answered) & ~loops
    detours = np.zeros(len(sources), complex)
    if len(sources) and size <= _MOST_ROUTED_PAGES and links.count <= _MOST_ROUTED_LINKS:
        ends = np.minimum(sources, targets), np.maximum(sources, targets)
        detours = _detours(points, expected_radii(subject.web), *ends, two_way)
    return Arrows(sources, targets, shares, two_way, detours, sides)


def _detours(points: Points, radii: Floats, first: Ints, second: Ints, two_way: Bools) -> Points:
    """The least bow that takes each link past the discs on its straight way, if any does."""
    starts, ends = points[first, None], points[second, None]
    away, t = from_segment(points, starts, ends)
    side = 1j * direction(ends - starts)
    room = np.where((t > 0.01) & (t < 0.99), radii + 0.15 + 0.45 * two_way[:, None], -np.inf)
    bows = np.zeros(len(first))
    for k in np.flatnonzero((np.abs(away) < room).any(axis=1)):
        # A parabola whose control point lies b aside passes 2 b t (1 − t) from its chord.
        gaps = np.abs((away[k] * side[k].conj()).real - _BOWS[:, None] * 2 * t[k] * (1 - t[k]))
        cost = np.maximum(room[k] + 0.2 - gaps, 0).sum(axis=1) + 0.1 * np.abs(_BOWS)
        cost[np.abs(_BOWS) > 0.4 * abs(ends[k, 0] - starts[k, 0])] = np.inf
        bows[k] = _BOWS[cost.argmin()]
    return bows * side[:, 0]


def _roomiest_side(links: Links, points: Points, row: int) -> complex:
    """The direction farthest from a page's other links; upwards where there is a choice."""
    others = links.sources[links.starts[row] : links.starts[row + 1]][:200].astype(np.int64)
    if links.count < 100_000:
        others = np.append(others, ends_of(links, np.flatnonzero(links.sources == row))[1])
    taken = direction(points[others[others != row]] - points[row])
    nearness = (_COMPASS[:, None] * taken.conj()).real.max(axis=1, initial=-1)
    return complex(_COMPASS[np.argmin(nearness + 0.02 * _COMPASS.imag)])


def curves(
    arrows: Arrows,
    camera: Camera,
    starts: Points,
    ends: Points,
    start_radii: Floats,
    end_radii: Floats,
) -> Points:
    """(m, 4) control points from rim to rim, given the centres and radii of the two discs."""
    along = ends - starts
    length = np.abs(along)
    gap = np.maximum(length - start_radii - end_radii, 0)
    middle = starts + direction(along) * (start_radii + gap / 2)
    bow = np.minimum(0.13 * length, 5 + 0.8 * np.minimum(start_radii, end_radii))
    middle += np.where(arrows.two_way, -1j * direction(along) * bow, 0)
    middle += camera.to_pixels(arrows.detours)
    first = starts + direction(middle - starts) * start_radii
    last = ends + direction(middle - ends) * end_radii
    controls = np.column_stack([first, (first + 2 * middle) / 3, (last + 2 * middle) / 3, last])
    controls[gap == 0] = (starts + along / 2)[gap == 0, None]  # no room between the discs

    loops = arrows.sources == arrows.targets
    if loops.any():
        radius, side = start_radii[loops, None], arrows.loop_sides[loops, None]
        height = np.clip(1.3 * radius, 14, 56)
        spread = _LOOP_SPREAD ** (np.array([-1, -1.15, 1.15, 1]) * np.minimum(28 / radius, 1))
        controls[loops] = starts[loops, None] + side * spread * (radius + height * [0, 1, 1, 0])
    return controls


def along_curves(controls: Points, t: Floats | float) -> Points:
    """The point of each curve at parameter t, from 0 to 1."""
    a, b, c, d = np.moveaxis(controls, -1, 0)
    return (1 - t) ** 3 * a + 3 * (1 - t) ** 2 * t * b + 3 * (1 - t) * t**2 * c + t**3 * d


def with_heads(controls: Points, sizes: Floats) -> tuple[Points, Points]:
    """The curves cut short where their heads begin, and the heads' (m, 4) corners."""
    tips = controls[:, 3]
    lengths = np.abs(np.diff(controls, axis=1)).sum(axis=1)
    sizes = np.minimum(sizes, 0.6 * lengths)
    speed = np.maximum(3 * np.abs(tips - controls[:, 2]), 1e-9)
    behind = along_curves(controls, np.maximum(1 - sizes / speed, 0.4))
    back = direction(behind - tips) * sizes
    shafts = controls.copy()
    shafts[:, 3] = tips + 0.75 * back
    shafts[:, 2] += 0.5 * back
    return shafts, tips[:, None] + back[:, None] * [0, 1 + 0.42j, 0.82, 1 - 0.42j]
