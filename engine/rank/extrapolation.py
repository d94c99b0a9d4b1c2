"""Reduced rank extrapolation: a leap towards the limit of a linear iteration."""

import numpy as np

from ..arrays import Floats


def amounts_to_take_back(products: Floats) -> Floats:
    """How much of each recent change to subtract from the newest iterate.

    `products[j, k]` is the inner product of changes j and k, oldest first. Of all weighted means of
    the recent iterates, the result is the one whose own change is least.
    """
    lengths = np.sqrt(products.diagonal())
    if not lengths.all():
        return np.zeros(len(products))
    # The changes are nearly parallel; the ridge keeps their rounding from being amplified.
    cosines = products / np.outer(lengths, lengths) + 1e-13 * np.eye(len(products))
    weights = np.linalg.solve(cosines, 1 / lengths) / lengths
    weights /= weights.sum()
    return np.cumsum(weights) - weights
