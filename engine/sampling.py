"""A fixed sample of what is too much to draw."""

import numpy as np

from .arrays import Ints


def fair_sample(size: int, most: int) -> Ints:
    """All of 0 … size − 1 or, of more than `most`, always the same random ones, in order."""
    if size <= most:
        return np.arange(size)
    return np.sort(np.random.default_rng(0).choice(size, most, replace=False))
