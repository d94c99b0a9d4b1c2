"""What a camera sees of a web, whatever the scores: pages, arrows, and the image of the rest."""

from dataclasses import dataclass
from math import ceil

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..network import Network
from ..rank.links import Links
from . import raster
from .arrows import Arrows, arrows_between, ends_of, entries_into
from .camera import Camera, fitted
from .layout import DENSE_PAGES, expected_radii
from .marks import RINGED, SELECTED
from .plane import Points, as_points
from .subject import Style, Subject

MOST_PLAIN_ARROWS = 1500
"""Up to this many, the links of a small web are hairlines, which need no compiler."""
MOST_FULL_ARROWS = 250
"""Up to this many, links have widths."""


def is_small(web: Network) -> bool:
    """Whether a web is drawn wholly as vectors, at once and without the compiler."""
    return web.size <= DENSE_PAGES and len(web.sources) <= MOST_PLAIN_ARROWS


def whole_view(subject: Subject, style: Style, bottom: float) -> Camera:
    """The camera that shows every page above `bottom`. It does not depend on the scores."""
    web = subject.web
    reach, margin = np.ones(0), 10 + 6j
    if web.size:
        reach = np.clip(expected_radii(web), 1, 3.2) + 0.2
    if 0 < web.size <= DENSE_PAGES:
        reach[web.sources[web.sources == web.targets]] += 0.9
        if style.labels and web.labels.str.len_chars().gt(4).any():
            margin = complex(min(44, 0.05 * style.width), 17) * style.type_scale
    corner, far_corner = margin + 1j * style.top_margin, complex(style.width, bottom) - margin
    stretch = style.most_stretch if web.size <= DENSE_PAGES else 1.0
    points = as_points(subject.positions)
    return fitted(points, reach, corner, far_corner, style.type_scale, stretch)


@dataclass(frozen=True, eq=False)
class Sight:
    """The pages `rows` are in view, at `centres` on the screen and `places` in the image."""

    rows: Ints
    centres: Points
    places: Points
    inside: Bools
    all_places: Points
    arrows: Arrows | None
    """The links among the pages in view, where they are few."""
    density: Floats | None
    """Of all other links with an end in view; None for a small web."""


def sight(subject: Subject, links: Links, style: Style, camera: Camera) -> Sight:
    web, ratio = subject.web, style.pixel_ratio
    screen = camera.to_screen(as_points(subject.positions))
    small = is_small(web)
    inside = np.ones(web.size, bool)
    if not small:
        reach = np.minimum(expected_radii(web) * (1.5 * camera.unit(web.size)), 60)
        inside &= np.abs(screen.real - style.width / 2) - reach < style.width / 2
        inside &= np.abs(screen.imag - style.height / 2) - reach < style.height / 2
    rows = np.flatnonzero(inside)
    places = screen.astype(np.complex64) * np.float32(ratio)

    arrows = density = None
    if len(rows) <= DENSE_PAGES:
        entries = entries_into(links, rows)
        entries = entries[inside[links.sources[entries]]]
        if small or len(entries) <= 2 * MOST_FULL_ARROWS:
            arrows = arrows_between(subject, links, *ends_of(links, entries))
    if not small:
        shape = (max(ceil(style.height * ratio), 2), max(ceil(style.width * ratio), 2))
        graph = (links.starts, links.sources, places)
        count = _links_at_most(links, rows)
        density = raster.link_density(*graph, inside, count, shape, ratio, inner=arrows is None)
    return Sight(rows, screen[rows], places[rows], inside, places, arrows, density)


@dataclass(frozen=True, eq=False)
class Lighting:
    """What is marked in a sight, and the image under the discs."""

    marks: Ints
    """Of the pages in view."""
    ringed: Ints
    """Which of the pages in view have a ring or a badge."""
    arrows: list[tuple[Arrows, str]]
    """With the palette token of their colour, from the back to the front."""
    backdrop: Ints | None


def own_arrows(subject: Subject, links: Links) -> Arrows | None:
    """The links from and to the selected pages, if they are few enough for arrows."""
    selection = subject.selection
    if not 0 < _links_at_most(links, selection) <= _most_arrows(subject.web):
        return None
    chosen = np.zeros(links.size, bool)
    chosen[selection] = True
    entries = np.union1d(entries_into(links, selection), np.flatnonzero(chosen[links.sources]))
    return arrows_between(subject, links, *ends_of(links, entries))


def lighting(
    subject: Subject, links: Links, style: Style, seen: Sight, marks: Ints, own: Arrows | None
) -> Lighting:
    lit, palette, ratio = None, style.palette, style.pixel_ratio
    if 0 < len(subject.lit_links) <= _most_arrows(subject.web) or (
        len(subject.lit_links) and seen.density is None
    ):
        lit = arrows_between(subject, links, *subject.lit_links.T)
    layers = [(seen.arrows, "link"), (own, "accent"), (lit, "lit")]
    arrows = [(some, token) for some, token in layers if some is not None]

    backdrop = None
    if seen.density is not None:
        height, width = seen.density.shape
        backdrop = np.full((height, width), raster.pixel(palette.card), np.uint32)
        own_count = _links_at_most(links, subject.selection)
        calm = arrows or own_count or len(subject.lit_links)
        raster.tint(backdrop, seen.density, palette.link, 0.35 if calm else 0.7)

        def add(starts: Ints, sources: Ints, wanted: Bools, count: int, colour: str) -> None:
            graph = (starts, sources, seen.all_places, wanted)
            density = raster.link_density(*graph, count, (height, width), ratio, short=1000.0)
            raster.tint(backdrop, density, colour, 0.6)

        if own_count and own is None:
            add(links.starts, links.sources, marks & SELECTED > 0, own_count, palette.accent)
        if len(subject.lit_links) and lit is None:
            sources, targets = subject.lit_links[np.argsort(subject.lit_links[:, 1])].T
            starts = targets.searchsorted(np.arange(links.size + 1)).astype(links.starts.dtype)
            add(starts, sources.astype(links.sources.dtype), seen.inside, len(sources), palette.lit)
    in_view = marks[seen.rows]
    return Lighting(in_view, np.flatnonzero(in_view & RINGED), arrows, backdrop)


def _most_arrows(web: Network) -> int:
    return MOST_PLAIN_ARROWS if is_small(web) else MOST_FULL_ARROWS


def _links_at_most(links: Links, rows: Ints) -> int:
    """A bound on the number of links with an end among `rows`."""
    if len(rows) == links.size:
        return links.count
    return min(int(links.in_links[rows].sum()) + int(links.out_links[rows].sum()), links.count)
