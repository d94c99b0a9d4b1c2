"""Reduced rank extrapolation: a leap towards the limit of a linear iteration.

Leaps that start from nothing would rediscover the slow modes each time. So each also draws on the
round before it: that round's first change stands in row 0 of the changes, and the way from its
first iterate to the start of this round is `carried`. It is taken back together with row 1.
"""

import numpy as np

from ..arrays import Floats


def amounts_to_take_back(products: Floats, first_leap: bool) -> Floats:
    """How much of each recent change to subtract from the newest iterate.

    Of all weighted means of the recent iterates, the result is the one whose own change is least.
    `products` holds the inner products of d₀ − d₁, d₁ − d₂, … and the newest change itself. The
    changes d are nearly parallel, so their own products would lose the digits that matter.
    """
    if first_leap:
        return np.append(0, amounts_to_take_back(products[1:, 1:], False))
    lengths = np.sqrt(products.diagonal()[:-1])
    if not lengths.all():
        return np.zeros(len(products))
    # The ridge keeps rounding from being amplified.
    cosines = products[:-1, :-1] / np.outer(lengths, lengths) + 1e-13 * np.eye(len(lengths))
    return np.append(0, np.linalg.solve(cosines, -products[-1, :-1] / lengths) / lengths)
