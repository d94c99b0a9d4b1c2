"""Layout of small components by stress majorisation, in dense numpy.

Stress is Σ (|zᵢ − zⱼ| − dᵢⱼ)² / dᵢⱼ², where d is the length of the shortest path. Every function
works on a stack: of several starts for one component, or of several components of one size.
"""

import numpy as np

from ..arrays import Bools, Floats
from .plane import ASPECT, Points, lying_flat, sunflower

LINK_ROOM = 3.0
"""The length of a link from rim to rim."""
DISC_ROOM = 1.7
"""The least space between two discs."""


def lay_out_stack(linked: Bools, radii: Floats) -> Points:
    """(b, k) points for b components with symmetric (b, k, k) links and (b, k) radii."""
    distances = path_lengths(linked, radii)
    steps = min(3 * linked.shape[-1], 60)
    points = majorised(scaled_classically(distances), distances, steps)
    points = widened(lying_flat(points))
    for _ in range(steps):
        points = points + off_discs(points, radii)
    return points


def path_lengths(linked: Bools, radii: Floats) -> Floats:
    """All shortest paths (Floyd–Warshall). Links are longer where there are more of them."""
    size = linked.shape[-1]
    crowding = np.maximum(linked.sum(axis=(1, 2), keepdims=True) / (4 * size), 1) ** 0.5
    direct = radii[:, :, None] + radii[:, None, :] + LINK_ROOM * crowding
    lengths = np.where(linked, direct, np.inf).astype(np.float32)
    lengths[:, range(size), range(size)] = 0
    for via in range(size):
        np.minimum(lengths, lengths[:, :, via, None] + lengths[:, None, via, :], out=lengths)
    return lengths


def scaled_classically(distances: Floats) -> Points:
    """The two leading axes of classical scaling, nudged so that no two pages coincide."""
    gram = -0.5 * distances**2
    gram -= gram.mean(axis=1, keepdims=True)
    gram -= gram.mean(axis=2, keepdims=True)
    values, vectors = np.linalg.eigh(gram)
    axes = vectors[:, :, -2:] * np.sqrt(np.maximum(values[:, None, -2:], 0))
    return axes[:, :, 1] + 1j * axes[:, :, 0] + 0.05 * sunflower(np.arange(gram.shape[-1]))


def majorised(points: Points, distances: Floats, steps: int) -> Points:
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


def widened(points: Points) -> Points:
    """Stretched towards the shape of a screen; the fewest pages the least, as it shows most."""
    width, height = (np.ptp(part, axis=-1, keepdims=True) for part in (points.real, points.imag))
    stretch = np.clip(
        1.1 * ASPECT * (height + 2.5) / (width + 2.5),
        1,
        np.clip(1 + points.shape[-1] / 14, 1.25, 1.9),
    )
    return points.real * stretch**0.7 + 1j * points.imag / stretch**0.3


def off_discs(points: Points, radii: Floats) -> Points:
    """The move that takes each disc off those that are too near."""
    apart = points[:, :, None] - points[:, None, :]
    gap = np.abs(apart)
    short = np.maximum(radii[..., :, None] + radii[..., None, :] + DISC_ROOM - gap, 0)
    return 0.5 * (apart * (short / (gap + 1e-6))).sum(axis=2)
