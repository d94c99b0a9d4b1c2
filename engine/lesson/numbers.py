"""Entries of matrices as text: exact fractions, decimals, complex numbers."""

from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

_LARGEST_DENOMINATOR = 999_999


def exact(value: float) -> Fraction | None:
    """The fraction that `value` is but for rounding, if it is short enough to read."""
    fraction = Fraction(value).limit_denominator(_LARGEST_DENOMINATOR)
    return fraction if abs(float(fraction) - value) <= 2e-15 * abs(value) < 1e-9 else None


def decimal(value: complex, places: int = 4) -> str:
    """`0.9601`, `−0.1204 + 0.5000i`, `0`."""

    def part(number: float) -> str:
        return f"{round(number, places) + 0.0:.{places}f}".replace("-", "−")

    if value.imag:
        return f"{part(value.real)} {'+' if value.imag > 0 else '−'} {part(abs(value.imag))}i"
    return part(value.real) if value.real else "0"


def entry(value: float) -> str:
    """A non-negative entry: whole, to four decimals, or with a power of ten if it needs one."""
    if abs(value - round(value)) <= 1e-12 * value < 1e-3:
        return str(round(value))
    return decimal(value) if 1e-4 <= value < 1e6 else f"{value:.1e}"


def cells_of(values: NDArray[Any], fractions: bool) -> list[list[str]]:
    """The entries as text. Fractions are used only where every entry is one."""
    distinct, places = np.unique(values, return_inverse=True)
    numbers = distinct.astype(float).tolist()
    found = [exact(number) for number in numbers] if fractions else [None]
    texts = list(map(entry, numbers) if None in found else map(str, found))
    return np.array(texts, object)[places.reshape(values.shape)].tolist()


def error_text(value: float) -> str:
    """A change or a gap, to two digits: `3.2e-06`, `0`."""
    return f"{value:.1e}" if value else "0"


def setting(value: float) -> str:
    """α, ε or a tolerance as it was typed."""
    return f"{value:.10g}"
