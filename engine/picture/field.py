"""The repulsion between all pairs of nodes, computed on a grid (the particle-mesh method)."""

from typing import Any

import numpy as np
lazy from scipy import fft

from ..arrays import Floats
from ..kernels import fast_kernel
from .plane import Points


class Field:
    """Node j pushes with strength areaⱼ / (π r), so a disc filled once pushes with its radius."""

    def __init__(self, cells: int) -> None:
        self._fft: Any = fft
        rows = self._fft.next_fast_len(int(np.sqrt(cells / 1.5)), real=True)
        self._shape = (rows, self._fft.next_fast_len(int(1.5 * rows), real=True))
        # Twice the grid, so that the convolution does not wrap round.
        self._padded = (2 * self._shape[0], 2 * self._shape[1])
        y, x = (np.fft.fftfreq(side, 1 / side).astype(np.float32) for side in self._padded)
        # A change of cell size only adds a constant to this potential, so one spectrum serves.
        potential = np.log(x**2 + y[:, None] ** 2 + np.float32(0.15)) / np.float32(-2 * np.pi)
        self._spectrum = self._fft.rfft2(potential).real.copy()

    def at(self, points: Points, areas: Floats) -> Points:
        """The push on each node."""
        rows, columns = self._shape
        corner = complex(points.real.min(), points.imag.min())
        width, height = points.real.max() - corner.real, points.imag.max() - corner.imag
        cell = float(max(width / (columns - 4), height / (rows - 4), 1e-3))
        places = (points - corner) * (1 / cell) + (1.5 + 1.5j)
        density = np.zeros(self._shape, np.float32)
        _deposit(places, areas, density)
        spectrum = self._fft.rfft2(density, self._padded) * self._spectrum
        potential = self._fft.irfft2(spectrum, self._padded, overwrite_x=True)
        return _downhill(places, potential) * (1 / cell)


@fast_kernel
def _deposit(places: Points, areas: Floats, density: Floats) -> None:
    for i in range(len(places)):
        column, row = int(places[i].real), int(places[i].imag)
        x, y = places[i].real - column, places[i].imag - row
        density[row, column] += areas[i] * (1 - x) * (1 - y)
        density[row, column + 1] += areas[i] * x * (1 - y)
        density[row + 1, column] += areas[i] * (1 - x) * y
        density[row + 1, column + 1] += areas[i] * x * y


@fast_kernel
def _downhill(places: Points, potential: Floats) -> Points:
    """Central differences, read with the weights of the deposit: no node pushes itself."""
    pushes = np.empty_like(places)
    for i in range(len(places)):
        column, row = int(places[i].real), int(places[i].imag)
        x, y = places[i].real - column, places[i].imag - row
        across = down = 0.0
        for r in range(row, row + 2):
            for c in range(column, column + 2):
                share = (x if c > column else 1 - x) * (y if r > row else 1 - y) / 2
                across += share * (potential[r, c - 1] - potential[r, c + 1])
                down += share * (potential[r - 1, c] - potential[r + 1, c])
        pushes[i] = complex(across, down)
    return pushes
