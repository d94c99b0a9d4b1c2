"""The part of a scene that follows the scores: discs, arrows and labels, as shapes."""

import numpy as np

from ..arrays import Floats, Ints
from . import raster
from .arrows import Arrows, along_curves, curves, with_heads
from .labels import Labelled, label_shapes, percent_text
from .layout import DENSE_PAGES
from .marks import HIT, LIT, RINGED, SELECTED, Marker, category_symbols
from .plane import Points, as_points
from .scene import Scene
from .shading import Colouring, mixed, relative_areas, score_colours, score_shades
from .shapes import Box, Curves, Discs, Image, Polygons, Shape, Text, text_width
from .sight import MOST_FULL_ARROWS, Lighting, Sight

_TOP_DISCS = 48
_MOST_RINGED = 120
_MOST_WEIGHTS = 80


def draw(
    scene: Scene,
    seen: Sight,
    lights: Lighting,
    marks: Ints,
    areas: Floats,
    by_column: Colouring | None,
) -> None:
    """Add the shapes, from the back to the front."""
    subject, style, web = scene.subject, scene.style, scene.subject.web
    palette = style.palette
    if by_column:
        shades, colours = by_column.shades[seen.rows], by_column.colours
    else:
        coloured = (
            areas
            if subject.size_by is None
            else relative_areas(subject.scores, web.size, seen.rows)
        )
        shades, colours = score_shades(coloured), score_colours(palette, web.size > DENSE_PAGES)

    # Without scores, the pages that are labelled must not give the ranking away.
    importance = areas if scene.areas is not None else scene.links.in_links[seen.rows]
    chosen = _chosen(lights, importance)
    # Among many pages, rings alone are lost: the others step back.
    fade = len(chosen) < len(seen.rows) and bool((lights.marks[lights.ringed] & (HIT | LIT)).any())
    if lights.backdrop is not None:
        pixels = lights.backdrop
        if len(chosen) < len(seen.rows):
            pixels = pixels.copy()
            discs = (seen.places, scene.radii, shades, lights.marks, colours)
            raster.draw_discs(pixels, *discs, palette, style.pixel_ratio, fade)
        scene.shapes.append(Image(pixels, style.pixel_ratio))

    marker = Marker(palette, scene.camera.unit(web.size))
    for arrows, token in lights.arrows:
        _add_arrows(scene, arrows, token, marker, marks, calm=len(lights.arrows) > 1)
    least = 2 if len(chosen) < len(seen.rows) else 1
    centres, own_marks = seen.centres[chosen], lights.marks[chosen]
    radii = np.maximum(
        scene.radii[chosen].astype(float), np.where(own_marks & SELECTED, 3.5, least)
    )
    fills = [colours[shade] for shade in shades[chosen].tolist()]
    if fade:
        for k in np.flatnonzero(own_marks & RINGED == 0):
            fills[k] = mixed(palette.card, fills[k], 0.45)
    order = np.argsort(-radii, kind="stable")
    scene.shapes.extend(marker.under(centres, radii, own_marks))
    rim = palette.card if radii.max(initial=0) >= 2 else None
    scene.shapes.append(Discs(centres[order], radii[order], [fills[k] for k in order], rim=rim))
    scene.shapes.extend(marker.over(centres, radii, own_marks))
    if by_column and not by_column.ramp:
        scene.shapes.extend(category_symbols(centres, radii, shades[chosen], palette))
    if style.labels:
        _add_labels(
            scene, seen.rows[chosen], radii, marker.reach(radii, own_marks), fills, own_marks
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
        tied = np.flatnonzero(values == floor)
        return np.append(above, tied[np.linspace(0, len(tied) - 1, count - len(above)).astype(int)])
    return above[np.argpartition(values[above], -count)[-count:]]


def _chosen(lights: Lighting, importance: Floats | Ints) -> Ints:
    """Which pages in view are drawn one by one: selected ones first, then marked, then by size."""
    if len(importance) <= DENSE_PAGES:
        chosen = np.arange(len(importance))
    else:
        selected = lights.ringed[lights.marks[lights.ringed] & SELECTED > 0]
        chosen = _top(importance, _TOP_DISCS)
        if (least := 1e-6 * importance[chosen].max()) > 0:
            chosen = chosen[importance[chosen] > least]
        for some in (lights.ringed, selected):
            most = _MOST_RINGED if len(some) <= _MOST_RINGED else _TOP_DISCS // 2
            chosen = np.union1d(chosen, some[_top(importance[some], most)])
    marks = lights.marks[chosen]
    return chosen[
        np.lexsort((-importance[chosen].astype(float), marks & RINGED == 0, marks & SELECTED == 0))
    ]


def _add_arrows(
    scene: Scene, arrows: Arrows, token: str, marker: Marker, marks: Ints, calm: bool
) -> None:
    subject, palette = scene.subject, scene.style.palette
    points, sources, targets = as_points(subject.positions), arrows.sources, arrows.targets
    starts, ends = scene.camera.to_screen(points[sources]), scene.camera.to_screen(points[targets])
    start_radii = marker.reach(scene.radii_of(sources), marks[sources])
    end_radii = marker.reach(scene.radii_of(targets), marks[targets]) + min(0.08 * marker.unit, 2)
    controls = curves(arrows, scene.camera, starts, ends, start_radii, end_radii)
    scene.arrows.append((arrows, controls))

    weight = float(np.clip(marker.unit / 28, 0.12, 1.6)) ** 0.5
    widths, opacity = 1.0, 1.0
    if len(arrows) > MOST_FULL_ARROWS:
        opacity = float(np.clip(300 / len(arrows), 0.3, 0.75))
    else:
        passed = 0.15 if subject.scores is None else subject.web.size * scene.passed_on(arrows)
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
    names = [subject.web.label(row) for row in rows]  # `gather` would start a query in each frame.
    avoided = np.empty(0, complex)
    if scene.arrows and len(scene.arrows[0][0]) <= MOST_FULL_ARROWS:
        arrows, controls = scene.arrows[0]
        avoided = along_curves(controls[:, None, :], np.linspace(0.04, 0.96, 12)).ravel()
        scene.shapes.extend(_weight_labels(scene, arrows, controls))
    # The fewer pages are in view, the more of them can be named without hiding the rest.
    room = style.width * style.height / style.type_scale**2
    most = int(room / (9000 if len(scene.rows) <= DENSE_PAGES else 26_000)) + 1
    discs = Labelled(rows, centres, radii, reach, fills, names, numbers, urgent, scene.label_memory)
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
