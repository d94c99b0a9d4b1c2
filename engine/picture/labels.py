"""Names and scores on the discs where they fit, beside them where there is room, else not."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from ..arrays import Bools, Floats, Ints
from .plane import Points
from .shading import ink_on
from .shapes import Box, Curves, Shape, Text, shortened, text_width
from .subject import Style

# The places that a label may take: eight sides of its disc, at three distances.
_SIDES: Points = np.tile([1j, -1j, 1, -1, 1 + 1j, -1 + 1j, 1 - 1j, -1 - 1j], 3)
_WAYS = _SIDES / np.abs(_SIDES)
_LEADS = np.repeat([0, 22, 48], 8)
_PREFERENCE = 0.4 * (np.arange(24) % 8) + 0.3 * _LEADS
_MOST_LEADERS = 8
_ALWAYS_NAMED = 3


@dataclass(frozen=True, eq=False)
class _Placed:
    """Labels beside discs, with the rows that had first call and each row's reach at the time."""

    first: set[int]
    reach: dict[int, float]
    shapes: list[Shape]

    def suits(self, texts: dict[int, str], reach: dict[int, float], most: int) -> bool:
        """In a drag, most frames change no text and move no rim by half a pixel."""
        shown = {shape.text for shape in self.shapes if isinstance(shape, Text)}
        return (
            self.first == set(islice(texts, most))
            and shown <= set(texts.values())
            and all(abs(reach.get(row, old) - old) < 0.5 for row, old in self.reach.items())
        )


@dataclass(eq=False)
class Memory:
    """What the last picture through a camera did with its labels, so that they stay calm."""

    places: dict[int, int] = field(default_factory=dict)
    """By row, the place that a label last took. It keeps it if it can."""
    placed: _Placed | None = None

    def forget_shapes(self) -> None:
        self.placed = None


@dataclass(frozen=True, eq=False)
class Labelled:
    """Discs that may get a label, the most important first. `reach` includes their rings."""

    rows: Ints
    centres: Points
    radii: Floats
    reach: Floats
    fills: Sequence[str]
    names: Sequence[str]
    numbers: Sequence[str]
    urgent: Bools
    """Labelled even if that covers another disc."""
    memory: Memory


def percent_text(score: float) -> str:
    """`9.3%`, `0.41%`, `0.0027%`."""
    percent = 100 * score
    if percent < 5e-7:
        return "0%"
    if percent >= 99.95:
        return "100%"
    return f"{percent:.{min(max(1 - math.floor(math.log10(percent)), 1), 6)}f}%"


def label_shapes(
    discs: Labelled, style: Style, most: int, bottom: float, avoided: Points
) -> list[Shape]:
    """At most `most` labels beside discs, above `bottom`, where possible off `avoided` points."""
    shapes: list[Shape] = []
    outside: dict[int, str] = {}
    # Discs overlap where a few pages hold nearly all the score. Their texts then go beside them.
    roomy = np.flatnonzero(discs.radii >= 7)
    radii, gaps = discs.radii[roomy], np.abs(discs.centres[roomy, None] - discs.centres[roomy])
    overlaid = (gaps < 0.7 * radii[:, None] + radii) & (radii <= 1.001 * radii[:, None])
    overlaid |= gaps < 0.7 * (radii[:, None] + radii)
    few = len(discs.names) <= 20
    hidden = set(roomy[overlaid.sum(axis=1) > 1].tolist())
    for k, (centre, radius) in enumerate(
        zip(discs.centres.tolist(), discs.radii.tolist(), strict=True)
    ):
        name, number = shortened(discs.names[k]), discs.numbers[k]
        if not (0 < centre.real < style.width and 0 < centre.imag < bottom):
            shapes += _inside(name, number, centre, radius, discs.fills[k], style.type_scale)[0]
            continue
        if k in hidden:
            outside[k] = f"{name} · {number}" if number else name
            continue
        texts, left_over = _inside(name, number, centre, radius, discs.fills[k], style.type_scale)
        shapes += texts
        # Among many discs, a bare number could be taken for a neighbour's.
        if few and number and not texts:
            outside[k] = f"{name} · {number}"
        elif left_over and (left_over == name or few):
            outside[k] = left_over
    if not (outside and most):
        return shapes
    rows = discs.rows.tolist()
    texts = {rows[k]: text for k, text in outside.items()}
    reach = dict(zip(rows, discs.reach.tolist(), strict=True))
    placed = discs.memory.placed
    if placed is None or len(avoided) or not placed.suits(texts, reach, most):
        beside = _beside(discs, outside, style, most, bottom, avoided)
        placed = discs.memory.placed = _Placed(set(islice(texts, most)), reach, beside)
    return shapes + placed.shapes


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
        size = int(
            min(
                largest,
                0.72 * radius,
                (1.55 + min(radius / 160, 0.2)) * radius / max(text_width(name), 0.1),
            )
        )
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
    """Greedily, each label takes the best place that is still free: by its disc, or on a leader."""
    texts = dict(islice(texts.items(), min(3 * most, most + 36)))
    which = np.array(list(texts))
    size = round((13 if discs.radii.mean() > 10 else 12) * style.type_scale)
    half_width = np.array([text_width(text) * size / 2 + 3 for text in texts.values()])[:, None]
    half_height = 0.5 * size + 2
    rims = discs.centres[which, None] + discs.reach[which, None] * _WAYS
    anchors = rims + (2 + _LEADS * style.type_scale) * _WAYS
    x = anchors.real + _SIDES.real * (half_width - 3 * np.abs(_SIDES.imag))
    y = anchors.imag + _SIDES.imag * half_height

    def near(points: Points, distances: Floats | float) -> Bools:
        """Whether each of the (labels, places) boxes comes within a distance of each point."""
        across = np.abs(x.astype(np.float32)[..., None] - points.real.astype(np.float32))
        down = np.abs(y.astype(np.float32)[..., None] - points.imag.astype(np.float32))
        for gap, half in ((across, half_width.astype(np.float32)[..., None]), (down, half_height)):
            gap -= half  # in place: this is most of the work of a frame
            np.square(np.maximum(gap, 0, out=gap), out=gap)
        across += down
        return across < np.float32(distances) ** 2

    covers = near(discs.centres, discs.radii)
    # A label may lie over discs that are small, and small beside its own; over no other.
    solid = discs.radii > np.minimum(0.7 * discs.radii[which, None, None], 7)
    blocked = (covers & solid).any(axis=2)
    cost = _PREFERENCE + 3.0 * np.count_nonzero(covers, axis=2) + 100 * blocked
    cost[blocked & ~(discs.urgent[which] | (which < _ALWAYS_NAMED))[:, None]] = np.inf
    cost[_MOST_LEADERS:, _LEADS > 0] = np.inf
    if 0 < len(avoided) * len(which) < 30_000:
        cost += np.minimum(near(avoided, 2).sum(axis=2), 6)
    cost[(x < half_width) | (x > style.width - half_width)] = np.inf
    cost[(y < half_height + 0.9 * style.top_margin) | (y > bottom - half_height)] = np.inf

    shapes: list[Shape] = []
    leaders = []
    boxes = np.stack([x - half_width, y - half_height, -x - half_width, -y - half_height])
    for k, (disc, text) in enumerate(texts.items()):
        row = int(discs.rows[disc])
        if row in discs.memory.places:
            cost[k, discs.memory.places[row]] -= 5
        place = int(cost[k].argmin())
        if cost[k, place] == np.inf:
            continue
        discs.memory.places[row] = place
        middle, half = complex(x[k, place], y[k, place]), complex(half_width[k, 0], half_height)
        # No later label may touch this one, or hide the disc that it names.
        taken = [_sides(middle, half + 2 + 2j), _sides(complex(discs.centres[disc]), 4j)]
        touching = (boxes[:, k + 1 :] < np.array(taken)[:, :, None, None]).all(axis=1)
        cost[k + 1 :][touching.any(axis=0)] = np.inf
        if _LEADS[place]:
            leaders.append([rims[k, place]] * 2 + [anchors[k, place]] * 2)
        shapes.append(Box(middle - half, 2 * half, style.palette.card, 0.85, 4))
        shapes.append(Text(text, middle, size, style.palette.text, bool(discs.urgent[disc])))
        if len(shapes) >= 2 * most:
            break
    if leaders:
        shapes.insert(0, Curves(np.array(leaders), [False] * len(leaders), 1.0, style.palette.text))
    return shapes


def _sides(middle: complex, half: complex) -> tuple[float, float, float, float]:
    """Right, foot, −left and −top. Another box meets it if its opposite sides are all less."""
    far, near = middle + half, half - middle
    return far.real, far.imag, near.real, near.imag
