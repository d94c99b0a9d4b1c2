"""Names and scores on the discs where they fit, beside them where there is room, else not."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats
from .plane import Points
from .shading import ink_on
from .shapes import Box, Shape, Text, shortened, text_width
from .subject import Style

_SIDES = np.array([1j, -1j, 1, -1, 1 + 1j, -1 + 1j, 1 - 1j, -1 - 1j])


@dataclass(frozen=True, eq=False)
class Labelled:
    """Discs that may get a label, the most important first. `reach` includes their rings."""

    centres: Points
    radii: Floats
    reach: Floats
    fills: Sequence[str]
    names: Sequence[str]
    numbers: Sequence[str]
    urgent: Bools
    """Labelled even if that covers another disc."""


def percent_text(score: float) -> str:
    """`9.3%`, `0.41%`, `0.0027%`."""
    percent = 100 * score
    if percent < 5e-7:
        return "0%"
    if percent >= 99.95:
        return "100%"
    return f"{percent:.{int(np.clip(1 - np.floor(np.log10(percent)), 1, 6))}f}%"


def label_shapes(
    discs: Labelled, style: Style, most: int, bottom: float, avoided: Points
) -> list[Shape]:
    """At most `most` labels beside discs, above `bottom`, where possible off `avoided` points."""
    shapes: list[Shape] = []
    outside: dict[int, str] = {}
    for k, (centre, radius) in enumerate(
        zip(discs.centres.tolist(), discs.radii.tolist(), strict=True)
    ):
        name, number = shortened(discs.names[k]), discs.numbers[k]
        texts, left_over = _inside(name, number, centre, radius, discs.fills[k], style.type_scale)
        shapes += texts
        if left_over:
            outside[k] = left_over
    if outside and most:
        shapes += _beside(discs, outside, style, most, bottom, avoided)
    return shapes


def _inside(
    name: str, number: str, centre: complex, radius: float, fill: str, scale: float
) -> tuple[list[Text], str]:
    """The texts that fit in a disc, and what must stand beside it."""
    if radius < 7:
        return [], name
    ink = ink_on(fill)
    largest = min(17 * scale + 0.1 * max(radius - 30, 0), 1.15 * radius)
    small = int(min(12 * scale, 0.56 * radius, 1.62 * radius / max(text_width(number), 0.1)))
    if number and small >= 9:
        size = int(min(largest, 0.72 * radius, 1.6 * radius / max(text_width(name), 0.1)))
        if size >= 11:
            above = Text(name, centre - 0.56j * small, size, ink, bold=True)
            return [above, Text(number, centre + 0.56j * size + 1j, small, ink)], ""
    size = int(min(largest, 1.75 * radius / max(text_width(name), 0.1)))
    if size >= (9 if len(name) <= 3 else 11):
        return [Text(name, centre, size, ink, bold=True)], number
    small = int(min(13 * scale, 1.7 * radius / max(text_width(number), 0.1)))
    return ([Text(number, centre, small, ink, bold=True)] if number and small >= 9 else []), name


def _beside(
    discs: Labelled, texts: dict[int, str], style: Style, most: int, bottom: float, avoided: Points
) -> list[Shape]:
    """Greedily, each label takes the best of eight places that is still free."""
    which = np.array(list(texts))
    size = round((13 if np.median(discs.radii) > 10 else 12) * style.type_scale)
    half_width = np.array([text_width(text) * size / 2 + 3 for text in texts.values()])[:, None]
    half_height = 0.5 * size + 2
    places = discs.centres[which, None] + (discs.reach[which, None] + 2) * _SIDES / np.abs(_SIDES)
    x, y = places.real + _SIDES.real * half_width, places.imag + _SIDES.imag * half_height

    def distances(points: Points) -> Floats:
        """From each of the (labels, 8) boxes to each point."""
        across = np.abs(x.astype(np.float32)[..., None] - points.real.astype(np.float32))
        down = np.abs(y.astype(np.float32)[..., None] - points.imag.astype(np.float32))
        across = np.maximum(across - half_width.astype(np.float32)[..., None], 0)
        return np.sqrt(across**2 + np.maximum(down - half_height, 0) ** 2)

    solid = discs.radii > 3.5
    covered = (distances(discs.centres[solid]) < discs.radii[solid].astype(np.float32)).sum(axis=2)
    cost = 0.1 * np.arange(len(_SIDES)) + 100.0 * covered
    cost[~discs.urgent[which, None] & (covered > 0)] = np.inf
    if 0 < len(avoided) * len(which) < 100_000:
        cost += np.minimum((distances(avoided) < 2).sum(axis=2), 50)
    cost[(x < half_width) | (x > style.width - half_width)] = np.inf
    cost[(y < half_height + 0.9 * style.top_margin) | (y > bottom - half_height)] = np.inf

    shapes: list[Shape] = []
    for k, (disc, text) in enumerate(texts.items()):
        side = cost[k].argmin()
        if cost[k, side] == np.inf:
            continue
        middle, half = complex(x[k, side], y[k, side]), complex(half_width[k, 0], half_height)
        clash = np.abs(x - middle.real) < half_width + half.real + 2
        cost[clash & (np.abs(y - middle.imag) < 2 * half_height + 2)] = np.inf
        bold = bool(discs.urgent[disc])
        shapes.append(Box(middle - half, 2 * half, style.palette.card, 0.82, 4))
        shapes.append(Text(text, middle, size, style.palette.text, bold))
        if len(shapes) >= 2 * most:
            break
    return shapes
