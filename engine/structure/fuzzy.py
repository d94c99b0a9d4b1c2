"""Bezdek's fuzzy c-means: clustering in which a point belongs to each cluster in part."""

import numpy as np

from ..arrays import Floats
from ..progress import Progress, quiet

_STARTS = 4
_MOST_STEPS = 100
_MOST_FITTED = 10_000


def c_means(points: Floats, count: int, fuzziness: float, progress: Progress = quiet) -> Floats:
    """The `count` centres c that minimise Σᵢⱼ uᵢⱼ^m ‖xᵢ − cⱼ‖², where m is the `fuzziness`.

    The best of a few seeded starts. Of very many points, a sample places the centres.
    """
    rng = np.random.default_rng(0)
    if len(points) > _MOST_FITTED:
        points = points[rng.choice(len(points), _MOST_FITTED, replace=False)]
    points, found = points.astype(float), []
    for start in range(_STARTS):
        centres = _spread_out(points, count, rng)
        for step in range(_MOST_STEPS):
            progress((start + step / _MOST_STEPS) / _STARTS, "Clustering")
            weights = memberships(points, centres, fuzziness) ** fuzziness
            before, centres = centres, weights.T @ points / weights.sum(axis=0)[:, None]
            if np.abs(centres - before).max() < 1e-4:
                break
        weights = memberships(points, centres, fuzziness) ** fuzziness
        found.append(((weights * _squared_distances(points, centres)).sum(), centres))
    return min(found, key=lambda pair: pair[0])[1]


def memberships(points: Floats, centres: Floats, fuzziness: float) -> Floats:
    """uᵢⱼ ∝ ‖xᵢ − cⱼ‖^(−2 / (m − 1)), each row summing to 1."""
    squares = _squared_distances(points, centres)
    shares = (squares.min(axis=1, keepdims=True) / squares) ** (1 / (fuzziness - 1))
    return shares / shares.sum(axis=1, keepdims=True)


def _squared_distances(points: Floats, centres: Floats) -> Floats:
    squares = (points**2).sum(axis=1)[:, None] - 2 * points @ centres.T + (centres**2).sum(axis=1)
    return squares.clip(1e-12)


def _spread_out(points: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Greedy k-means++: of a few points far from the centres so far, take the most useful."""
    chosen = [int(rng.integers(len(points)))]
    nearest = _squared_distances(points, points[chosen])[:, 0]
    for _ in range(count - 1):
        offers = rng.choice(len(points), 8, p=nearest / nearest.sum())
        after = np.minimum(_squared_distances(points, points[offers]), nearest[:, None])
        best = after.sum(axis=0).argmin()
        chosen.append(int(offers[best]))
        nearest = after[:, best]
    return points[chosen]
