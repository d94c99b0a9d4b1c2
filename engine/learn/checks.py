"""Arrays and settings as the methods take them, or a refusal that names the cause."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..errors import EigensurfError
from ..wording import count

_LARGEST = 1e100
"""Squares of numbers up to this size can be summed without overflow."""


def numbers(values: ArrayLike, name: str) -> Floats:
    """Finite floats, in the shape given."""
    try:
        array = np.asarray(values, float)
    except TypeError, ValueError:
        raise EigensurfError(f"{name} must hold numbers only, in rows of one length.") from None
    if not -_LARGEST <= array.min(initial=0) <= array.max(initial=0) <= _LARGEST:
        unfit = ~(np.abs(array) <= _LARGEST)
        at = np.argwhere(np.atleast_1d(unfit))[0] + 1
        place = ", ".join(f"{axis} {k}" for axis, k in zip(("row", "column"), at, strict=False))
        fault = "a missing value" if np.isnan(array[unfit][0]) else "a value that is too large"
        raise EigensurfError(f"{name} has {fault} in {place}.")
    return array


def matrix(x: ArrayLike, width: int | None = None) -> Floats:
    """The n × d features. A vector is one feature or, where `width` is above 1, one point."""
    array = numbers(x, "x")
    if array.ndim < 2:
        array = array.reshape(1, -1) if width and width > 1 else array.reshape(-1, 1)
    if array.ndim > 2 or not array.size:
        raise EigensurfError("x needs a row for each point and a column for each feature.")
    if width and array.shape[1] != width:
        raise EigensurfError(f"Give {count(width, 'feature')}, not {array.shape[1]:,}.")
    return array


def one_each(y: ArrayLike, rows: int) -> np.ndarray:
    """y as a vector with a value for each row of x. It may come as a row or as a column."""
    array = np.asarray(y)
    if array.size != rows or np.squeeze(array).ndim > 1:
        raise EigensurfError(f"x has {count(rows, 'row')}, but y has {count(array.size, 'value')}.")
    return array.reshape(rows)


def require_between(value: float, low: float, high: float, name: str) -> None:
    if not (low <= value <= high and math.isfinite(value)):
        span = f"{low:,g} or more" if high == math.inf else f"from {low:,.10g} to {high:,.10g}"
        raise EigensurfError(f"{name} must be {span}, not {value:,.10g}.")


def generator(seed: int) -> np.random.Generator:
    require_between(seed, 0, math.inf, "The seed")
    return np.random.default_rng(seed)


def milestones(last: int, most: int = 60) -> list[int]:
    """The steps from 0 to `last` that are worth showing: all at first, when most happens."""
    if last <= most:
        return list(range(last + 1))
    return [0, *np.unique(np.geomspace(1, last, most).round().astype(int)).tolist()]
