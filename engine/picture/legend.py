"""The line under a picture that says what its sizes, colours and marks mean."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .marks import DANGLING, HIT, LIT, TELEPORT, Marker, category_symbols
from .shading import Colouring
from .shapes import Box, Curves, Discs, Polygons, Shape, Text, shortened, text_width
from .subject import Style, Subject

_MARGIN = 14


@dataclass(frozen=True, eq=False)
class Legend:
    shapes: list[Shape]
    top: float
    texts: list[str]


@dataclass(frozen=True)
class _Entry:
    text: str
    width: float = 0
    symbol: Callable[[complex], list[Shape]] = lambda middle: []
    """The shapes round a given middle, `width` wide at type scale 1."""


def legend(
    subject: Subject, style: Style, colouring: Colouring | None, marks: int, links: str
) -> Legend:
    """`marks` has the bits of the marks in use; `links` says what the lines mean, if anything."""
    entries = _entries(subject, style, colouring, marks, links) if style.legend else []
    if not entries:
        return Legend([], style.height, [])
    scale = style.type_scale
    size, line = round(13 * scale), 22 * scale
    places, x, y = [], _MARGIN, 0.0
    for entry in entries:
        symbol = (entry.width + 7) * scale if entry.width else 0
        width = symbol + 0.96 * size * text_width(entry.text)
        if x > _MARGIN and x + width > style.width - _MARGIN:
            x, y = _MARGIN, y + line
        places.append((x + 1j * y, symbol))
        x += width + (18 if entry.width else 8) * scale
    top = style.height - y - line - 12
    ground = Box(1j * top, complex(style.width, style.height - top), style.palette.card, 0.92)
    shapes: list[Shape] = [ground]
    for entry, (place, symbol) in zip(entries, places, strict=True):
        start = place + 1j * (top + 5 + line / 2)
        shapes += entry.symbol(start + entry.width * scale / 2)
        shapes.append(Text(entry.text, start + symbol, size, style.palette.muted, centred=False))
    return Legend(shapes, top, [entry.text for entry in entries])


def _entries(
    subject: Subject, style: Style, colouring: Colouring | None, marks: int, links: str
) -> list[_Entry]:
    palette, scale = style.palette, style.type_scale
    marker = Marker(palette, 16 * scale)

    def disc(text: str, colour: str) -> _Entry:
        return _Entry(text, 14, lambda at: [Discs(np.array([at]), np.array([7 * scale]), [colour])])

    def category(text: str, colour: str) -> _Entry:
        number = palette.series.index(colour) if colour in palette.series else -1

        def symbol(at: complex) -> list[Shape]:
            one = np.array([at]), np.array([7.0])
            return [Discs(*one, [colour]), *category_symbols(*one, np.array([number]), palette)]

        return _Entry(text, 14, symbol)

    def marked(text: str, mark: int) -> _Entry:
        radius = np.array([{DANGLING: 7, TELEPORT: 0}.get(mark, 4) * scale])
        return _Entry(text, 14, lambda at: marker.over(np.array([at]), radius, np.array([mark])))

    def line(text: str, colour: str, width: float) -> _Entry:
        ends = np.array([[-11, 0, 0, 11]]) * scale
        return _Entry(text, 22, lambda at: [Curves(at + ends, [False], width * scale, colour)])

    entries = []
    if subject.size_by is not None:
        entries.append(disc(f"area = {shortened(subject.size_by.name)}", palette.page))
    elif subject.scores is not None:
        entries.append(disc(f"area = {shortened(subject.scores_name, 60)}", palette.page))
    if colouring:
        key = list(colouring.key)
        if colouring.ramp:
            (_, low), (_, high), *key = key
            entries.append(_Entry(f"{shortened(colouring.name, 44)}:  {low}"))
            entries.append(_Entry(high, 60, lambda at: _ramp(colouring, at, scale)))
        else:
            entries.append(_Entry(f"{shortened(colouring.name)}:"))
        entries += [category(shortened(text, 20), colour) for colour, text in key]
    lit_name = shortened(subject.lit_name, 70)
    for mark, text in (
        (HIT, shortened(subject.hits_name, 60)),
        (LIT, lit_name),
        (TELEPORT, "teleports land here"),
        (DANGLING, "dangling"),
    ):
        if marks & mark and text:
            entries.append(marked(text, mark))
    if len(subject.lit_links) and lit_name and not marks & LIT:
        entries.append(line(lit_name, palette.lit, 3))
    if links:
        entries.append(line(links, palette.link, 3 if links.startswith("width") else 1.5))
    return entries


def _ramp(colouring: Colouring, middle: complex, scale: float) -> list[Shape]:
    step = np.array([[0, 5.5, 5.5 + 10j, 10j]]) - 30 - 5j
    shades = np.linspace(0, len(colouring.colours) - 2, 12).astype(int)
    return [
        Polygons(middle + scale * (step + 5 * k), colouring.colours[shade])
        for k, shade in enumerate(shades)
    ]
