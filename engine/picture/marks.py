"""The rings and badges that mark pages. Each differs from the others in form as well as colour."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..rank.links import Links
from .palette import Palette
from .plane import Points
from .shapes import Discs, Polygons, Rings, Shape
from .subject import Subject

DANGLING, HIT, LIT, SELECTED, TELEPORT = 1, 2, 4, 8, 16
"""Bits of a page's marks."""
RINGED = HIT | LIT | SELECTED | TELEPORT

_DIAMOND = np.array([1, 1j, -1, -1j])


def page_marks(subject: Subject, links: Links) -> tuple[Ints, int]:
    """Each page's marks, and all that are in use."""
    marks = links.dangling * np.uint8(DANGLING if subject.mark_dangling else 0)
    if subject.hits is not None:
        marks |= subject.hits * np.uint8(HIT)
    marks[subject.lit_pages] |= LIT
    marks[subject.selection] |= SELECTED
    if chosen := subject.rules.teleport_to:
        rows = subject.web.find(chosen)
        marks[rows[rows >= 0]] |= TELEPORT
    return marks, int(np.bitwise_or.reduce(marks))


@dataclass(frozen=True)
class Marker:
    """Draws marks at a weight that suits discs of about `unit` pixels."""

    palette: Palette
    unit: float

    @property
    def _width(self) -> float:
        return float(np.clip(1.2 + 0.045 * self.unit, 1.3, 3.2))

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
