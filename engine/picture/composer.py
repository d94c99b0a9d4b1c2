"""From a subject to a scene: what is drawn one by one, and what goes into an image."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..network import Network
from ..rank.links import Links, links_of
from . import raster
from .arrows import Arrows, along_curves, arrows_between, curves, ends_of, entries_into, with_heads
from .camera import Camera, fitted
from .labels import Labelled, label_shapes, percent_text
from .layout import DENSE_PAGES, expected_radii
from .legend import Legend, legend
from .marks import DANGLING, HIT, LIT, SELECTED, TELEPORT, Marker
from .plane import Points, as_points
from .scene import Scene
from .shading import Colouring, colouring, column_areas, score_colours, score_shades
from .shapes import Box, Curves, Discs, Image, Polygons, Shape, Text, text_width
from .subject import NO_ROWS, Style, Subject

T = TypeVar("T")

_MOST_PLAIN_ARROWS = 2000
"""Up to here links are hairlines, which need no compiler."""
_MOST_FULL_ARROWS = 250
"""Up to here links have widths."""
_MOST_WEIGHTS = 80
_TOP_DISCS = 60
_MOST_RINGED = 120
_RINGED = HIT | LIT | SELECTED | TELEPORT


def is_small(web: Network) -> bool:
    """Whether a web is drawn wholly as vectors, at once and without the compiler."""
    return web.size <= DENSE_PAGES and len(web.sources) <= _MOST_PLAIN_ARROWS


@dataclass(frozen=True, eq=False)
class _View:
    """What depends on the camera but not on the scores."""

    rows: Ints
    centres: Points
    places: Points
    """`centres` in pixels of the image."""
    marks: Ints
    ringed: Ints
    """Which of `rows` have a ring or a badge."""
    arrows: list[tuple[Arrows, str]]
    """With the token of their colour."""
    backdrop: Ints | None


class Composer:
    """Makes scenes, and keeps what the next can use again: in a drag of α, all but the discs."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[tuple[Any, ...], tuple[Any, ...], Any]] = {}

    def _keep(
        self, name: str, same: tuple[Any, ...], equal: tuple[Any, ...], make: Callable[[], T]
    ) -> T:
        """The last value of this name if it came of the very `same` and of `equal` things."""
        old = self._kept.get(name)
        if not (old and old[1] == equal and all(a is b for a, b in zip(old[0], same, strict=True))):
            old = self._kept[name] = (same, equal, make())
        return old[2]

    def compose(self, subject: Subject, style: Style, camera: Camera | None = None) -> Scene:
        """The scene through `camera`; without one, the whole web."""
        web, palette = subject.web, style.palette
        links = links_of(web, subject.rules)
        marked = (links, subject.hits, subject.selection, subject.lit_pages)
        marks, in_use = self._keep(
            "marks", marked, (subject.rules.teleport_to,), lambda: _marks(subject, links)
        )
        by_column = None
        if (column := subject.colour_by) is not None:
            by_column = self._keep(
                "colours", (column,), (palette,), lambda: colouring(column, palette)
            )
        if camera is None:
            bottom = legend(subject, style, by_column, in_use, _link_text(subject, links, None)).top
            camera = whole_view(subject, style, min(bottom, style.height - 34 * style.legend))
        view = self._keep(
            "view",
            (links, marks, subject.positions, subject.lit_links),
            (style, camera),
            lambda: self._view(subject, style, camera, links, marks),
        )
        key = legend(subject, style, by_column, in_use, _link_text(subject, links, view))

        all_areas, scale = subject.scores, float(web.size)
        if (sizes := subject.size_by) is not None:
            all_areas, scale = self._keep("areas", (sizes,), (), lambda: column_areas(sizes)), 1.0
        areas = _areas(all_areas, scale, view.rows)
        radii = camera.radii(areas, web.size)
        scene = Scene(
            subject,
            style,
            camera,
            links,
            [],
            key,
            all_areas,
            scale,
            view.rows,
            view.centres,
            radii,
            [],
        )
        _fill(scene, view, marks, areas, by_column)
        return scene

    def _view(
        self, subject: Subject, style: Style, camera: Camera, links: Links, marks: Ints
    ) -> _View:
        web, points, ratio = subject.web, as_points(subject.positions), style.pixel_ratio
        screen = camera.to_screen(points)
        small = is_small(web)
        if small:
            inside = np.ones(web.size, bool)
        else:
            reach = np.minimum(2 * expected_radii(web) * camera.unit(web.size), 60)
            inside = np.abs(screen.real - style.width / 2) < style.width / 2 + reach
            inside &= np.abs(screen.imag - style.height / 2) < style.height / 2 + reach
        rows = np.flatnonzero(inside)
        places = (screen * ratio).astype(np.complex64)

        entries = _entries_among(links, rows, inside) if len(rows) <= DENSE_PAGES else None
        if entries is not None and not small and len(entries) > _MOST_FULL_ARROWS:
            entries = None
        own, own_count = self._keep(
            "own links",
            (links, subject.selection),
            (),
            lambda: _own_links(links, subject.selection),
        )
        most = _MOST_PLAIN_ARROWS if small else _MOST_FULL_ARROWS
        pairs = {
            "link": None if entries is None else ends_of(links, entries),
            "accent": ends_of(links, own) if 0 < own_count <= most else None,
            "lit": tuple(subject.lit_links.T) if 0 < len(subject.lit_links) <= most else None,
        }
        arrows = [
            (arrows_between(links, points, *ends), token)
            for token, ends in pairs.items()
            if ends is not None
        ]
        backdrop = None
        if not small:
            shape = (
                max(int(np.ceil(style.height * ratio)), 2),
                max(int(np.ceil(style.width * ratio)), 2),
            )
            graph = (links.starts, links.sources, places)
            count = min(int(links.in_links[rows].sum() + links.out_links[rows].sum()), links.count)
            density = self._keep(
                "density",
                (links, subject.positions),
                (style, camera),
                lambda: raster.link_density(*graph, inside, count, shape, ratio, entries is None),
            )
            palette = style.palette
            backdrop = np.full(shape, raster.pixel(palette.card), np.uint32)
            calm = entries is not None or own_count or len(subject.lit_links)
            raster.tint(backdrop, density, palette.link, 0.4 if calm else 0.75, 0.3)
            if own_count > most:
                density = raster.link_density(*graph, marks & SELECTED > 0, own_count, shape, ratio)
                raster.tint(backdrop, density, palette.accent, 0.6, 0.4)
            if len(subject.lit_links) > most:
                sources, targets = subject.lit_links[np.argsort(subject.lit_links[:, 1])].T
                starts = targets.searchsorted(np.arange(web.size + 1)).astype(links.starts.dtype)
                lit = (starts, sources.astype(links.sources.dtype), places, inside, len(sources))
                raster.tint(
                    backdrop, raster.link_density(*lit, shape, ratio), palette.lit, 0.9, 0.6
                )
        ringed = np.flatnonzero(marks[rows] & _RINGED)
        return _View(rows, screen[rows], places[rows], marks[rows], ringed, arrows, backdrop)


def whole_view(subject: Subject, style: Style, bottom: float) -> Camera:
    """The camera that shows every page above `bottom`. It does not depend on the scores."""
    web = subject.web
    reach, margin = np.ones(0), 10 + 6j
    if web.size:
        reach = np.clip(expected_radii(web), 1, 3.2) + 0.2
    if 0 < web.size <= DENSE_PAGES:
        reach[web.sources[web.sources == web.targets]] += 0.9
        if style.labels and web.labels.str.len_chars().gt(4).any():
            margin = complex(min(44, 0.05 * style.width), 18) * style.type_scale
    corner = margin + 1j * style.top_margin
    return fitted(
        as_points(subject.positions), reach, corner, complex(style.width, bottom) - margin
    )


def _marks(subject: Subject, links: Links) -> tuple[Ints, int]:
    """Each page's marks, and all that are in use."""
    marks = links.dangling * np.uint8(DANGLING)
    if subject.hits is not None:
        marks |= subject.hits * np.uint8(HIT)
    marks[subject.lit_pages] |= LIT
    marks[subject.selection] |= SELECTED
    if chosen := subject.rules.teleport_to:
        rows = subject.web.find(chosen)
        marks[rows[rows >= 0]] |= TELEPORT
    return marks, int(np.bitwise_or.reduce(marks))


def _entries_among(links: Links, rows: Ints, inside: Bools) -> Ints:
    entries = entries_into(links, rows)
    return entries[inside[links.sources[entries]]]


def _own_links(links: Links, selection: Ints) -> tuple[Ints, int]:
    """The entries of the links from and to the selected pages, if few, and about how many."""
    count = int(links.in_links[selection].sum() + links.out_links[selection].sum())
    if not 0 < count <= 2 * _MOST_PLAIN_ARROWS:
        return NO_ROWS, count
    chosen = np.zeros(links.size, bool)
    chosen[selection] = True
    entries = np.union1d(entries_into(links, selection), np.flatnonzero(chosen[links.sources]))
    return entries, len(entries)


def _link_text(subject: Subject, links: Links, view: _View | None) -> str:
    """What the legend says of the links."""
    drawn = links.count if is_small(subject.web) else None
    if view is not None and view.arrows and view.arrows[0][1] == "link":
        drawn = len(view.arrows[0][0])
    if drawn is None:
        return "links (zoom in for arrows)" if links.count else ""
    if 0 < drawn <= _MOST_FULL_ARROWS and subject.scores is not None:
        return "width = score passed on"
    return ""


def _areas(values: Floats | None, scale: float, rows: Ints) -> Floats:
    if values is None:
        return np.ones(len(rows), np.float32)
    areas = (values if len(rows) == len(values) else values[rows]).astype(np.float32)
    areas *= np.float32(scale)
    return np.maximum(areas, 0, out=areas)


def _fill(
    scene: Scene, view: _View, marks: Ints, areas: Floats, by_column: Colouring | None
) -> None:
    """Add the shapes, from the back to the front."""
    subject, style, web = scene.subject, scene.style, scene.subject.web
    palette = style.palette
    if by_column:
        shades, colours = by_column.shades[view.rows], by_column.colours
    else:
        coloured = areas if subject.size_by is None else _areas(subject.scores, web.size, view.rows)
        shades, colours = score_shades(coloured), score_colours(palette, web.size > DENSE_PAGES)

    # Without scores, the pages that are labelled must not give the ranking away.
    importance = areas if scene.areas is not None else scene.links.in_links[view.rows]
    chosen = _chosen(view, importance)
    if view.backdrop is not None:
        pixels = view.backdrop
        if len(chosen) < len(view.rows):
            pixels = pixels.copy()
            fade = bool((view.marks[view.ringed] & (HIT | LIT)).any())
            discs = (view.places, scene.radii, shades, view.marks, colours)
            raster.draw_discs(pixels, *discs, palette, style.pixel_ratio, fade)
        scene.shapes.append(Image(pixels, style.pixel_ratio))

    marker = Marker(palette, scene.camera.unit(web.size))
    for arrows, token in view.arrows:
        _add_arrows(scene, arrows, token, marker, marks, calm=len(view.arrows) > 1)
    centres, own_marks = view.centres[chosen], view.marks[chosen]
    radii = np.maximum(scene.radii[chosen].astype(float), np.where(own_marks & SELECTED, 3.5, 0))
    fills = [colours[shade] for shade in shades[chosen].tolist()]
    order = np.argsort(-radii, kind="stable")
    scene.shapes.extend(marker.under(centres, radii, own_marks))
    rim = palette.card if radii.max(initial=0) > 3 else None
    scene.shapes.append(Discs(centres[order], radii[order], [fills[k] for k in order], rim=rim))
    scene.shapes.extend(marker.over(centres, radii, own_marks))
    if style.labels:
        _add_labels(
            scene, view.rows[chosen], radii, marker.reach(radii, own_marks), fills, own_marks
        )


def _top(values: Floats | Ints, count: int) -> Ints:
    """Where the `count` greatest values are, in no order."""
    if len(values) <= count:
        return np.arange(len(values))
    # A sample's top gives a floor that few values pass, which spares a partition of them all.
    sample = values[:: max(len(values) // 20_000, 1)]
    floor = np.partition(sample, -count)[-count]
    above = np.flatnonzero(values > floor)
    if len(above) < count:
        return np.append(above, np.flatnonzero(values == floor)[: count - len(above)])
    return above[np.argpartition(values[above], -count)[-count:]]


def _chosen(view: _View, importance: Floats | Ints) -> Ints:
    """Which pages in view are drawn one by one: selected ones first, then marked, then by size."""
    if len(view.rows) <= DENSE_PAGES:
        chosen = np.arange(len(view.rows))
    else:
        selected = view.ringed[view.marks[view.ringed] & SELECTED > 0]
        chosen = _top(importance, _TOP_DISCS)
        for some in (view.ringed, selected):
            most = _MOST_RINGED if len(some) <= _MOST_RINGED else _TOP_DISCS // 2
            chosen = np.union1d(chosen, some[_top(importance[some], most)])
    marks = view.marks[chosen]
    return chosen[
        np.lexsort((-importance[chosen].astype(float), marks & _RINGED == 0, marks & SELECTED == 0))
    ]


def _add_arrows(
    scene: Scene, arrows: Arrows, token: str, marker: Marker, marks: Ints, calm: bool
) -> None:
    subject, palette = scene.subject, scene.style.palette
    points, sources, targets = as_points(subject.positions), arrows.sources, arrows.targets
    starts, ends = scene.camera.to_screen(points[sources]), scene.camera.to_screen(points[targets])
    start_radii = marker.reach(scene.radii_of(sources), marks[sources])
    end_radii = marker.reach(scene.radii_of(targets), marks[targets]) + min(0.08 * marker.unit, 2)
    controls = curves(arrows, starts, ends, start_radii, end_radii)
    scene.arrows.append((arrows, controls))

    weight = float(np.clip(marker.unit / 28, 0.12, 1.6)) ** 0.5
    widths, opacity = 1.0, 1.0
    if len(arrows) > _MOST_FULL_ARROWS:
        opacity = float(np.clip(300 / len(arrows), 0.3, 0.75))
    else:
        passed = 0.15 if subject.scores is None else subject.web.size * passed_on(scene, arrows)
        widths = np.broadcast_to(weight * np.minimum(1 + 2.6 * passed, 8), len(arrows))
        widths = np.maximum(widths + (weight if token == "lit" else 0), 1)
    if token == "link" and calm:
        opacity *= 0.6
    elif token == "accent" and len(arrows) > 40:
        opacity *= 0.7
    shafts, heads = with_heads(controls, 9.5 * weight + 1.7 * widths + np.zeros(len(arrows)))
    colour = getattr(palette, token)
    scene.shapes.append(Curves(shafts, arrows.bent, widths, colour, opacity))
    scene.shapes.append(Polygons(heads, palette.faint if token == "link" else colour, opacity))


def passed_on(scene: Scene, arrows: Arrows) -> Floats:
    """The score that each link carries in one step: its source's, times the chance of taking it."""
    subject = scene.subject
    assert subject.scores is not None
    follow = subject.alpha
    if smoothing := subject.rules.smoothing:
        out_weight = scene.links.out_weight[arrows.sources]
        follow = out_weight / (out_weight + smoothing * subject.web.size)
    return follow * arrows.shares * subject.scores[arrows.sources]


def _add_labels(
    scene: Scene, rows: Ints, radii: Floats, reach: Floats, fills: list[str], marks: Ints
) -> None:
    subject, style = scene.subject, scene.style
    centres = scene.camera.to_screen(as_points(subject.positions)[rows])
    numbers = [""] * len(rows)
    if subject.scores is not None:
        for k in np.flatnonzero(radii >= 7):
            numbers[k] = percent_text(float(subject.scores[rows[k]]))
    urgent = marks & SELECTED > 0
    urgent[np.flatnonzero(urgent)[5:]] = False
    names = subject.web.labels.gather(rows).to_list()
    avoided = np.empty(0, complex)
    if scene.arrows and len(scene.arrows[0][0]) <= _MOST_FULL_ARROWS:
        arrows, controls = scene.arrows[0]
        avoided = along_curves(controls[:, None, :], np.linspace(0.04, 0.96, 12)).ravel()
        scene.shapes.extend(_weight_labels(scene, arrows, controls))
    # The fewer pages are in view, the more of them can be named without hiding the rest.
    room = style.width * style.height / style.type_scale**2
    most = int(room / (6000 if len(scene.rows) <= DENSE_PAGES else 26_000)) + 1
    discs = Labelled(centres, radii, reach, fills, names, numbers, urgent)
    scene.shapes.extend(label_shapes(discs, style, most, scene.legend.top, avoided))


def _weight_labels(scene: Scene, arrows: Arrows, controls: Points) -> list[Shape]:
    """Each link's weight, where they are not all 1 and there is room."""
    weights = arrows.shares * scene.links.out_weight[arrows.sources]
    real = arrows.shares > 0
    if len(arrows) > _MOST_WEIGHTS or np.allclose(weights[real], 1):
        return []
    style, size = scene.style, round(12 * scene.style.type_scale)
    shapes: list[Shape] = []
    taken = np.empty(0, complex)
    choices = along_curves(controls[real, None, :], np.array([0.45, 0.3, 0.6, 0.2]))
    for weight, places in zip(weights[real], choices, strict=True):
        room = np.abs(places[:, None] - taken).min(axis=1, initial=2 * size)
        place, text = complex(places[room.argmax()]), f"{weight:.4g}"
        taken = np.append(taken, place)
        half = complex(text_width(text) * size / 2 + 3, size / 2 + 1)
        shapes.append(Box(place - half, 2 * half, style.palette.card, 0.92, 4))
        shapes.append(Text(text, place, size, style.palette.muted))
    return shapes
