"""The rings and badges that mark pages. Each differs from the others in form as well as colour."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..rank.links import Links
from .palette import Palette
from .plane import Points
from .shading import ink_on
from .shapes import Discs, Polygons, Rings, Shape
from .subject import Subject

DANGLING, HIT, LIT, SELECTED, TELEPORT = 1, 2, 4, 8, 16
"""Bits of a page's marks."""
RINGED = HIT | LIT | SELECTED | TELEPORT

_DIAMOND = np.array([1, 1j, -1, -1j])
_TRIANGLE = -1.05j * np.exp(2j * np.pi * np.arange(3) / 3)
_CROSS = np.outer(_DIAMOND, [1 - 0.3j, 1 + 0.3j, 0.3 + 0.3j]).ravel()
_BAR = np.array([0.95 + 0.33j, -0.95 + 0.33j, -0.95 - 0.33j, 0.95 - 0.33j])
_SYMBOLS = (
    *(_TRIANGLE, (0.68 + 0.68j) * _DIAMOND, _CROSS, _BAR),
    *(-_TRIANGLE, _DIAMOND, np.exp(0.25j * np.pi) * _CROSS, 1j * _BAR),
)
"""The corners of one symbol for each category, for those who cannot tell the colours apart."""


def page_marks(subject: Subject, links: Links) -> tuple[Ints, int]:
    """Each page's marks, and all that are in use."""
    # Where there are no links at all, dangling sets no page apart.
    marks = links.dangling * np.uint8(DANGLING if subject.mark_dangling and links.count else 0)
    if subject.hits is not None:
        marks |= subject.hits * np.uint8(HIT)
    marks[subject.lit_pages] |= LIT
    marks[subject.selection] |= SELECTED
    if chosen := subject.rules.teleport_to:
        rows = subject.web.find(chosen)
        marks[rows[rows >= 0]] |= TELEPORT
    return marks, int(np.bitwise_or.reduce(marks))


def category_symbols(
    centres: Points, radii: Floats, categories: Ints, palette: Palette
) -> list[Shape]:
    """Each disc's symbol: on it, or on a badge at its rim where the disc has room for a text."""
    shapes: list[Shape] = []
    badged = radii > 7
    sizes = np.where(badged, np.clip(0.33 * radii, 5, 10), radii)
    places = centres + badged * radii * np.exp(-0.75j * np.pi)
    for category, (corners, fill) in enumerate(zip(_SYMBOLS, palette.series, strict=True)):
        some = (categories == category) & (radii >= 3)
        if count := np.count_nonzero(badges := some & badged):
            shapes.append(Discs(places[badges], sizes[badges], [fill] * count, rim=palette.card))
        if some.any():
            symbols = places[some, None] + 0.66 * sizes[some, None] * corners
            shapes.append(Polygons(symbols, ink_on(fill)))
    return shapes


@dataclass(frozen=True)
class Marker:
    """Draws marks at a weight that suits discs of about `unit` pixels."""

    palette: Palette
    unit: float

    @property
    def _width(self) -> float:
        return min(max(1.2 + 0.045 * self.unit, 1.3), 3.2)

    def reach(self, radii: Floats, marks: Ints) -> Floats:
        """The radii with their rings."""
        rings = sum((marks & mark) > 0 for mark in (HIT, LIT, SELECTED))
        return radii + rings * 1.9 * self._width

    def under(self, centres: Points, radii: Floats, marks: Ints) -> list[Shape]:
        """What lies under the discs: a clear ground for the rings, and the selection's halo."""
        shapes: list[Shape] = []
        reach = self.reach(radii, marks)
        if (chosen := (marks & SELECTED) > 0).any():
            fills = [self.palette.accent] * int(chosen.sum())
            shapes.append(Discs(centres[chosen], reach[chosen] + 5, fills, 0.25))
        if (ringed := reach > radii).any():
            fills = [self.palette.card] * int(ringed.sum())
            shapes.append(Discs(centres[ringed], reach[ringed], fills))
        return shapes

    def over(self, centres: Points, radii: Floats, marks: Ints) -> list[Shape]:
        shapes: list[Shape] = []
        palette, width, reach = self.palette, self._width, radii.astype(float)

        def having(mark: int) -> Bools:
            return (marks & mark) > 0

        if (some := having(DANGLING) & (radii > 3.5)).any():
            shapes.append(Rings(centres[some], radii[some], palette.text, 0.62 * width, (3, 1.8)))
        for mark, colour, dashes in (
            (HIT, palette.hit, None),
            (LIT, palette.lit, (1.4, 0.7)),
            (SELECTED, palette.text, None),
        ):
            if (some := having(mark)).any():
                reach[some] += 1.9 * width
                shapes.append(Rings(centres[some], reach[some] - width / 2, colour, width, dashes))
        if (some := having(TELEPORT)).any():
            places = (centres[some] + radii[some] * np.exp(-0.25j * np.pi))[:, None]
            shapes.append(Polygons(places + (3.2 * width + 1.8) * _DIAMOND, palette.card))
            shapes.append(Polygons(places + 3.2 * width * _DIAMOND, palette.rise))
        return shapes
