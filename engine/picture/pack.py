"""Finding a web's components, and packing their boxes onto shelves."""

import numpy as np

from ..arrays import Floats, Ints
from ..kernels import kernel
from ..progress import Progress
from .plane import ASPECT, Points

_LINKS_AT_ONCE = 2_000_000


def components(size: int, sources: Ints, targets: Ints, progress: Progress) -> Ints:
    """For each page, the first row of its component, whichever way the links lead."""
    # scipy's routine holds the GIL, which on a large web would stall the window.
    roots = np.arange(size, dtype=np.int32)
    join = _join.sized(len(sources))
    for start in range(0, len(sources), _LINKS_AT_ONCE):
        progress(start / len(sources), "Finding components")
        join(
            roots, sources[start : start + _LINKS_AT_ONCE], targets[start : start + _LINKS_AT_ONCE]
        )
    while not np.array_equal(higher := roots[roots], roots):
        roots = higher
    return roots


@kernel
def _join(roots: Ints, sources: Ints, targets: Ints) -> None:
    for k in range(len(sources)):
        a, b = sources[k], targets[k]
        while roots[a] != a:
            roots[a] = roots[roots[a]]
            a = roots[a]
        while roots[b] != b:
            roots[b] = roots[roots[b]]
            b = roots[b]
        roots[max(a, b)] = min(a, b)


def packed(widths: Floats, heights: Floats) -> Points:
    """Centres for boxes, in rows or in columns, whichever can be shown larger."""
    area = float(widths @ heights)
    best, best_size = np.empty(0, complex), np.inf
    for slack in (1.0, 1.1, 1.25, 1.5, 2.0) if len(widths) < 2000 else (1.0,):
        for in_rows in (True, False):
            along, across = (widths, heights) if in_rows else (heights, widths)
            length = max(
                float(along.max()), slack * np.sqrt(area * (ASPECT if in_rows else 1 / ASPECT))
            )
            order = np.argsort(-across.round(1), kind="stable")
            centres: Points = np.empty(len(order), complex)
            centres[order] = _shelve.sized(10 * len(order))(along[order], across[order], length)
            centres = centres if in_rows else 1j * centres.conj()
            width = (centres.real + widths / 2).max() - (centres.real - widths / 2).min()
            height = (centres.imag + heights / 2).max() - (centres.imag - heights / 2).min()
            if (size := max(width / ASPECT, height)) < 0.97 * best_size:
                best, best_size = centres, size
    return best


@kernel
def _shelve(along: Floats, across: Floats, length: float) -> Points:
    """Boxes side by side on centred shelves of the given length, the thickest first."""
    centres = np.empty(len(along), np.complex128)
    first, level = 0, 0.0
    while first < len(along):
        last, used, thickness = first, 0.0, 0.0
        while last < len(along) and (last == first or used + along[last] <= length):
            centres[last] = used + along[last] / 2
            used += along[last]
            thickness = max(thickness, across[last])
            last += 1
        # A short last shelf of like boxes keeps to the grid of the one before.
        shift = -used / 2
        if first > 0 and along[first] == along[first - 1]:
            shift += (centres[first - 1].real - shift - along[first] / 2) % along[first]
            shift -= along[first] * round((shift + used / 2) / along[first])
        centres[first:last] += shift + 1j * (level + thickness / 2)
        first, level = last, level + thickness
    return centres
