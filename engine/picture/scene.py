"""A finished picture: its shapes, and what lies where in it."""

from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats, Ints
from ..rank.links import Links
from .arrows import Arrows, along_curves, arrows_between, curves
from .camera import Camera
from .labels import Memory
from .legend import Legend
from .plane import Points, as_points, from_segment
from .shapes import Shape
from .subject import Style, Subject

_NEAR = 5
"""A click this many pixels off a small disc or a link still counts."""


@dataclass(frozen=True, eq=False)
class Scene:
    """Page `rows[k]` is in view as a disc at `centres[k]` of `radii[k]` pixels."""

    subject: Subject
    style: Style
    camera: Camera
    links: Links
    legend: Legend
    areas: Floats | None
    """Of all pages, up to a common factor `area_scale`; None where they are equal."""
    area_scale: float
    rows: Ints
    centres: Points
    radii: Floats
    label_memory: Memory
    """Shared by the scenes of one camera."""
    shapes: list[Shape] = field(default_factory=list)
    arrows: list[tuple[Arrows, Points]] = field(default_factory=list)
    """The links that are drawn one by one, with their curves."""

    def radii_of(self, rows: Ints) -> Floats:
        areas = np.ones(len(rows)) if self.areas is None else self.areas[rows] * self.area_scale
        return self.camera.radii(np.maximum(areas, 0), self.subject.web.size)

    def passed_on(self, arrows: Arrows) -> Floats:
        """The score that each link carries in a step: its source's × the chance of taking it."""
        subject = self.subject
        if subject.scores is None:
            return np.zeros(len(arrows))
        follow = subject.alpha
        if smoothing := subject.rules.smoothing:
            out_weight = self.links.out_weight[arrows.sources]
            follow = out_weight / (out_weight + smoothing * subject.web.size)
        return follow * arrows.shares * subject.scores[arrows.sources]

    def page_at(self, point: complex) -> int | None:
        """The row of the page under a screen point, or of a small one near it."""
        if len(self.rows) == 0:
            return None
        near = np.flatnonzero(np.abs(self.centres.real - point.real) <= self.radii + _NEAR)
        distances, radii = np.abs(self.centres[near] - point), self.radii[near]
        beyond = distances - radii
        if len(near) == 0 or beyond.min() > _NEAR:
            return None
        # Of two solid discs the smaller is on top; specks lie under all of them.
        solid = np.flatnonzero((beyond <= 0) & (radii > 3))
        best = solid[radii[solid].argmin()] if len(solid) else beyond.argmin()
        return int(self.rows[near[best]])

    def pages_within(self, corner: complex, far_corner: complex) -> Ints:
        off = self.centres - (corner + far_corner) / 2
        half = (far_corner - corner) / 2
        return self.rows[
            (np.abs(off.real) <= abs(half.real)) & (np.abs(off.imag) <= abs(half.imag))
        ]

    def link_at(self, point: complex) -> tuple[int, int] | None:
        """The source and target of the arrow under a screen point."""
        best, found = float(_NEAR), None
        for arrows, controls in self.arrows:
            path = along_curves(controls[:, None, :], np.linspace(0, 1, 9))
            gaps = np.abs(from_segment(np.array(point), path[:, :-1], path[:, 1:])[0]).min(axis=1)
            gaps[arrows.shares == 0] = np.inf
            if len(gaps) and gaps[k := gaps.argmin()] < best:
                best, found = gaps[k], (int(arrows.sources[k]), int(arrows.targets[k]))
        return found

    def along_links(self, sources: Ints, targets: Ints, t: Floats | float) -> Points:
        """Screen points at t along the drawn links, from centre (0) to centre (1)."""
        points = as_points(self.subject.positions)
        starts, ends = (self.camera.to_screen(points[rows]) for rows in (sources, targets))
        if not self.arrows:
            return starts + t * (ends - starts)
        arrows = arrows_between(self.subject, self.links, sources, targets)
        start_radii, end_radii = self.radii_of(sources), self.radii_of(targets)
        controls = curves(arrows, self.camera, starts, ends, start_radii, end_radii)
        length = np.maximum(np.abs(np.diff(controls, axis=1)).sum(axis=1), 1e-9)
        gone = t * (start_radii + length + end_radii) - start_radii
        on_curve = along_curves(controls, np.clip(gone / length, 0, 1))
        leaving = np.minimum(gone, 0) / start_radii * (controls[:, 0] - starts)
        return (
            on_curve + leaving + np.maximum(gone - length, 0) / end_radii * (ends - controls[:, 3])
        )

    def next_page(self, row: int, way: complex) -> int | None:
        """The nearest page in a direction (1 is right, 1j is down), for the arrow keys."""
        points = as_points(self.subject.positions)
        seen = (points - points[row]) * way.conjugate()
        ahead = np.flatnonzero(seen.real > 1e-6)
        if len(ahead) == 0:
            return None
        return int(ahead[(seen.real[ahead] + 2 * np.abs(seen.imag[ahead])).argmin()])

    def still_shows(self, positions: Floats, edited: bool) -> bool:
        """Whether this camera suits positions that came of an edit or of moving a page."""
        old = self.subject.positions
        if not edited and (old.shape != positions.shape or (old != positions).sum() > 2):
            return False
        if len(positions) == 0:
            return True
        x, y = positions.T
        low, high = (self.camera.to_screen(complex(f(x), f(y))) for f in (np.min, np.max))
        return (
            min(low.real, low.imag, self.style.width - high.real, self.legend.top - high.imag) > 0
        )
