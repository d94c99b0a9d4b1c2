"""Points of the plane as complex numbers x + iy, with y pointing down as on a screen.

The unit of a layout is the radius of a page with the average score.
"""

from typing import Any

import numpy as np

from ..arrays import Floats, Ints

Points = Any
"""An array of complex numbers, whose arithmetic numpy's type stubs do not follow."""

ASPECT = 2.15
"""Width over height of the space that a layout should fill."""

GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def as_points(positions: Floats) -> Points:
    """(n, 2) positions as n points, without a copy where possible."""
    return np.ascontiguousarray(positions, np.float64).view(np.complex128).reshape(-1)


def as_positions(points: Points) -> Floats:
    return np.column_stack([points.real, points.imag]).astype(np.float64, copy=False)


def direction(vectors: Points) -> Points:
    """Unit vectors; 0 for the zero vector."""
    return vectors / np.maximum(np.abs(vectors), 1e-12)


def from_segment(points: Points, starts: Points, ends: Points) -> tuple[Points, Floats]:
    """The vector to a point from the nearest place on a segment, and that place (0 to 1)."""
    along = ends - starts
    t = ((points - starts) * along.conj()).real / np.maximum(np.abs(along) ** 2, 1e-12)
    t = np.clip(t, 0, 1)
    return points - starts - t * along, t


def sunflower(places: Ints) -> Points:
    """Points of a spiral that fills the plane evenly from the origin, one to an area of 1."""
    return np.sqrt((places + 0.5) / np.pi) * np.exp(1j * GOLDEN_ANGLE * places)


def lying_flat(points: Points) -> Points:
    """Each set of points (the last axis) centred, with its long axis level."""
    centred = points - points.mean(axis=-1, keepdims=True)
    return centred * np.exp(-0.5j * np.angle((centred**2).sum(axis=-1, keepdims=True)))


def aspect_of(points: Points) -> Floats:
    """Width over height of each set of points (the last axis), by standard deviations."""
    width, height = (part.std(axis=-1, keepdims=True) for part in (points.real, points.imag))
    return (width + 1e-6) / (height + 1e-6)
