"""Layout of small components by stress majorisation, in dense numpy.

Stress is Σ (|zᵢ − zⱼ| − dᵢⱼ)² / dᵢⱼ², where d is the length of the shortest path. Every function
works on a stack: of several starts for one component, or of several components of one size.
"""

import numpy as np

from ..arrays import Bools, Floats, Ints
from .plane import ASPECT, Points, aspect_of, direction, from_segment, lying_flat, sunflower

LINK_ROOM = 3.0
"""The length of a link from rim to rim."""
DISC_ROOM = 1.7
"""The least space between two discs."""
CLEARANCE = 0.75
"""The least space between a disc and a link that passes it."""

_MOST_UNTANGLED_LINKS = 120
_POLISHING_STEPS = 50
_TURNS = np.exp(1j * np.pi * np.arange(180) / 180)


def lay_out_stack(linked: Bools, radii: Floats) -> Points:
    """(b, k) points for b components with symmetric (b, k, k) links and (b, k) radii."""
    distances = _path_lengths(linked, radii)
    steps = min(3 * linked.shape[-1], 60)
    points = _majorised(_scaled_classically(distances), distances, steps)
    points = _widened(lying_flat(points))
    for _ in range(steps):
        points = points + _off_discs(points, radii)
    return points


def lay_out_one(linked: Bools, radii: Floats) -> Points:
    """The clearest of several layouts of one component: few crossings, no disc on a link."""
    first, second = np.nonzero(np.triu(linked))
    if len(radii) < 3 or len(first) > _MOST_UNTANGLED_LINKS:
        return lay_out_stack(linked[None], radii[None])[0]
    distances = _path_lengths(linked[None], radii[None])
    random = np.random.default_rng(0).normal(size=(2, 24, len(radii)))
    noise = np.linspace(0, 2, 24)[:, None] * distances.mean() * (random[0] + 1j * random[1])
    points = _majorised(_scaled_classically(distances) + noise, distances, 40)

    cost = _crossings(points, first, second) + _stress(points, distances)
    best = np.argsort(cost.round(3), kind="stable")[:6]
    points = home = _widened(_lowest(points[best]))
    for step in range(_POLISHING_STEPS):
        push = _off_discs(points, radii) + _off_links(points, radii, first, second)
        unrest = np.abs(push).max(axis=1)
        if unrest[0] < 0.03 or (step > 15 and unrest.min() < 0.03):
            break
        # A weak tie to the first places keeps a crowded web from being torn out of shape.
        points = points + push + 0.03 * (step > 15) * (home * (1 + 0.005 * step) - points)
    for _ in range(8):
        points = points + _off_discs(points, radii)
    size = np.maximum(np.ptp(points.real, axis=1) / ASPECT, np.ptp(points.imag, axis=1))
    cost = _crossings(points, first, second) + _stress(points, distances) + 4 * np.log(size)
    cost += 5 * np.abs(_off_links(points, radii, first, second)).sum(axis=1)
    return _in_reading_order(points[np.argmin(cost.round(2))])


def _path_lengths(linked: Bools, radii: Floats) -> Floats:
    """All shortest paths (Floyd–Warshall). Links are longer where there are more of them."""
    size = linked.shape[-1]
    crowding = np.maximum(linked.sum(axis=(1, 2), keepdims=True) / (4 * size), 1) ** 0.5
    direct = radii[:, :, None] + radii[:, None, :] + LINK_ROOM * crowding
    lengths = np.where(linked, direct, np.inf).astype(np.float32)
    lengths[:, range(size), range(size)] = 0
    for via in range(size):
        np.minimum(lengths, lengths[:, :, via, None] + lengths[:, None, via, :], out=lengths)
    return lengths


def _scaled_classically(distances: Floats) -> Points:
    """The two leading axes of classical scaling, nudged so that no two pages coincide."""
    gram = -0.5 * distances**2
    gram -= gram.mean(axis=1, keepdims=True)
    gram -= gram.mean(axis=2, keepdims=True)
    values, vectors = np.linalg.eigh(gram)
    axes = vectors[:, :, -2:] * np.sqrt(np.maximum(values[:, None, -2:], 0))
    return axes[:, :, 1] + 1j * axes[:, :, 0] + 0.05 * sunflower(np.arange(gram.shape[-1]))


def _majorised(points: Points, distances: Floats, steps: int) -> Points:
    """z ← L⁻¹ Σⱼ (zᵢ − zⱼ) / (dᵢⱼ |zᵢ − zⱼ|), with L the Laplacian of the weights 1 / d²."""
    size = distances.shape[-1]
    inverse = (1 - np.eye(size, dtype=np.float32)) / np.maximum(distances, 1e-6)
    weights = inverse**2
    laplacian = np.eye(size) * weights.sum(axis=2, keepdims=True) - weights
    solve = np.linalg.inv(laplacian + 1 / size).astype(np.float32)
    points = points.astype(np.complex64)
    for _ in range(steps):
        apart = points[:, :, None] - points[:, None, :]
        pull = (apart * (inverse / (np.abs(apart) + 1e-6))).sum(axis=2)
        solved = solve @ pull.view(np.float32).reshape(*pull.shape, 2)
        # Going half as far again as the majorant's minimum never raises the stress.
        points += 1.5 * (solved.view(np.complex64)[:, :, 0] - points)
    return points


def _stress(points: Points, distances: Floats) -> Floats:
    drawn = np.abs(points[:, :, None] - points[:, None, :])
    return 0.25 * (((drawn - distances) / np.maximum(distances, 1e-6)) ** 2).sum(axis=(1, 2))


def _crossings(points: Points, first: Ints, second: Ints) -> Ints:
    """How many pairs of links cross in each layout."""
    along = points[:, second] - points[:, first]
    side = ((points[:, None, :] - points[:, first, None]) * along.conj()[:, :, None]).imag
    splits = side[:, :, first] * side[:, :, second] < -1e-2
    return (splits & splits.transpose(0, 2, 1)).sum(axis=(1, 2)) // 2


def _lowest(points: Points) -> Points:
    """Each layout turned to its least height, which also stands a polygon on a side."""
    turned = (points - points.mean(axis=1, keepdims=True))[:, None, :] * _TURNS[:, None]
    return turned[np.arange(len(points)), np.ptp(turned.imag, axis=2).argmin(axis=1)]


def _widened(points: Points) -> Points:
    stretch = np.clip(ASPECT / aspect_of(points), 1, np.clip(1 + points.shape[-1] / 16, 1.25, 1.8))
    return points.real * stretch**0.7 + 1j * points.imag / stretch**0.3


def _off_discs(points: Points, radii: Floats) -> Points:
    """The move that takes each disc off those that are too near."""
    apart = points[:, :, None] - points[:, None, :]
    gap = np.abs(apart)
    short = np.maximum(radii[..., :, None] + radii[..., None, :] + DISC_ROOM - gap, 0)
    return 0.5 * (apart * (short / (gap + 1e-6))).sum(axis=2)


def _off_links(points: Points, radii: Floats, first: Ints, second: Ints) -> Points:
    """The move that parts discs from the links that pass too near."""
    starts, ends = points[:, None, first], points[:, None, second]
    away, t = from_segment(points[:, :, None], starts, ends)
    own = np.eye(len(radii))
    foreign = 1 - own[:, first] - own[:, second]
    short = np.maximum(radii[:, None] + CLEARANCE - np.abs(away), 0) * foreign
    # A disc exactly on a link leaves it to one side.
    push = 0.5 * short * direction(away + 1e-4j * (ends - starts))
    recoil = (push * (1 - t)).sum(axis=1) @ own[first] + (push * t).sum(axis=1) @ own[second]
    links = own[first].sum(axis=0) + own[second].sum(axis=0)
    return push.sum(axis=2) - recoil / np.sqrt(links)


def _in_reading_order(points: Points) -> Points:
    """Mirrored so that early pages tend to the left and the top."""
    early = (points - points.mean()) @ (1 / np.arange(1, len(points) + 1))
    return points.real * (-1 if early.real > 0 else 1) + 1j * points.imag * (
        -1 if early.imag > 0 else 1
    )
