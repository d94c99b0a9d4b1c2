"""From layout coordinates to the screen, and how large discs are drawn there."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from .layout import DENSE_PAGES
from .plane import Points

CLOSEST_FIT = 40.0
"""A tiny web is shown no larger than this, in pixels to the radius of an average page."""
_ZOOM_RANGE = (0.005, 200.0)


@dataclass(frozen=True)
class Camera:
    """screen = origin + zoom × layout, for one point or an array of them.

    With a `stretch` above 1 the layout is made taller and a little narrower. Discs stay round.
    """

    origin: complex
    zoom: float
    stretch: float = 1.0

    def to_screen(self, points: Points) -> Points:
        return self.origin + self.to_pixels(points)

    def to_pixels(self, vectors: Points) -> Points:
        return self.zoom * _stretched(vectors, self.stretch)

    def to_layout(self, points: Points) -> Points:
        return _stretched((points - self.origin) / self.zoom, 1 / self.stretch)

    def panned(self, pixels: complex) -> Camera:
        return replace(self, origin=self.origin + pixels)

    def zoomed(self, factor: float, about: complex, least: float = 0.0) -> Camera:
        """Closer by `factor`, with the screen point `about` staying where it is."""
        zoom = float(np.clip(self.zoom * factor, max(least, _ZOOM_RANGE[0]), _ZOOM_RANGE[1]))
        return Camera(about - zoom / self.zoom * (about - self.origin), zoom, self.stretch)

    def towards(self, other: Camera, share: float) -> Camera:
        return Camera(
            self.origin + share * (other.origin - self.origin),
            self.zoom + share * (other.zoom - self.zoom),
            other.stretch,
        )

    def unit(self, pages: int) -> float:
        """The radius in pixels of a page with the average score.

        From afar discs are a little too large, so that they can be seen. Close up they grow more
        slowly than the distances, which makes room for links and labels.
        """
        if self.zoom < 1.5:
            return 1.5 * (self.zoom / 1.5) ** 0.65
        knee = min(max(170 / max(pages, 1) ** 0.5, 2.4), 60)
        return self.zoom if self.zoom < knee else knee * (self.zoom / knee) ** 0.5

    def radii(self, areas: Floats, pages: int) -> Floats:
        """Radii in pixels for areas whose mean is 1. The scale does not depend on the areas."""
        unit = self.unit(pages)
        # A page without score must still be seen, and one with all of it must not hide the web.
        radii = np.maximum(np.sqrt(areas), 0.4 if pages <= DENSE_PAGES else 0.7)
        if unit > self.zoom:  # Only specks need to be too large; hubs would overlap.
            radii = self.zoom * radii + (unit - self.zoom) * np.minimum(radii, 5)
        else:
            radii *= unit
        return np.minimum(radii, max(3.2 * unit, 46), out=radii)


def _stretched(points: Points, stretch: float) -> Points:
    if stretch == 1:
        return points
    return points.real * stretch**-0.35 + 1j * points.imag * stretch**0.65


def fitted(
    points: Points,
    reach: Floats,
    corner: complex,
    far_corner: complex,
    scale: float,
    most_stretch: float = 1.0,
) -> Camera:
    """The closest camera that shows all discs of radius `reach` between two screen corners."""
    middle, room = (corner + far_corner) / 2, far_corner - corner
    if len(points) == 0:
        return Camera(middle, 0.7 * CLOSEST_FIT)

    def fit(stretch: float) -> Camera:
        drawn = _stretched(points, stretch)
        low = complex((drawn.real - reach).min(), (drawn.imag - reach).min())
        high = complex((drawn.real + reach).max(), (drawn.imag + reach).max())
        size, closest = high - low, scale**2 * CLOSEST_FIT
        zoom = min(max(room.real, 1) / size.real, max(room.imag, 1) / size.imag, closest)
        return Camera(middle - zoom * (low + high) / 2, zoom, stretch)

    stretches = np.arange(1, most_stretch + 0.01, 0.05).tolist()
    return max(map(fit, stretches), key=lambda camera: camera.zoom)
