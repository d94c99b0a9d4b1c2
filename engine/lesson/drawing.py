"""A paper's plots as strokes, dots, boxes and labels, which typst and TikZ both draw.

Lengths are millimetres from the top left corner. Colours are tokens of the palette.
"""

import math
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import numpy as np

from .blocks import Convergence, Eigenvalues, Sparsity
from .notation import Rich, rich

RUN_COLOURS = ("accent", "hit")
_MOST_POINTS = 300


@dataclass
class Drawing:
    width: float
    height: float
    shapes: list[dict[str, Any]] = field(default_factory=list)

    def stroke(
        self, x: Any, y: Any, colour: str, width: float = 0.15, dashed: bool = False
    ) -> None:
        points = np.column_stack(np.broadcast_arrays(x, y)).round(2).tolist()
        self._add("stroke", colour, points=points, width=width, dashed=dashed)

    def dot(self, x: float, y: float, radius: float, colour: str) -> None:
        self._add("dot", colour, x=round(x, 2), y=round(y, 2), radius=radius)

    def box(self, x: float, y: float, width: float, height: float, shade: int) -> None:
        """`shade` is the accent colour's share, in per cent."""
        place = {"x": x, "y": y, "width": width, "height": height}
        self._add("box", "accent", shade=shade, **{k: round(v, 3) for k, v in place.items()})

    def label(self, x: float, y: float, text: Rich, side: str = "center") -> None:
        """`side` (left, center or right) is the part of the text that stands at x."""
        self._add("label", "muted", x=round(x, 2), y=round(y, 2), text=text, side=side)

    def _add(self, kind: str, colour: str, **fields: Any) -> None:
        self.shapes.append({"kind": kind, "colour": colour, **fields})


def plot_of(block: Eigenvalues | Convergence | Sparsity) -> Drawing:
    if isinstance(block, Eigenvalues):
        return _complex_plane(block)
    return _convergence(block) if isinstance(block, Convergence) else _sparsity(block)


def _complex_plane(block: Eigenvalues) -> Drawing:
    drawing, centre, unit = Drawing(60, 60), 30, 23
    ends = np.array([centre - unit - 3, centre + unit + 3])
    drawing.stroke(ends, centre, "track")
    drawing.stroke(centre, ends, "track")
    turn = np.linspace(0, 2 * np.pi, 97)
    drawing.stroke(centre + unit * np.cos(turn), centre + unit * np.sin(turn), "link", 0.2)
    for x, y, text in ((1.1, 0.1, "1"), (-1.14, 0.1, "−1"), (0.08, -1.1, "i"), (0.12, 1.11, "−i")):
        drawing.label(centre + unit * x, centre + unit * y, rich("${}$", text))
    for k, value in reversed(list(enumerate(block.values.tolist()))):
        x, y = centre + unit * value.real, centre - unit * value.imag
        drawing.dot(x, y, 0.75 if k else 1.1, "accent" if k else "hit")
    return drawing


def _convergence(block: Convergence) -> Drawing:
    drawing, left, right, top, bottom = Drawing(135, 56), 14, 112, 3, 46
    changes = np.concatenate([*block.runs.values(), [block.tolerance]])
    powers = np.log10(changes[changes > 0])
    low, high = math.floor(powers.min() - 1e-9), math.ceil(powers.max() + 1e-9)
    steps = max(2, *map(len, block.runs.values()))

    def across(k: Any) -> Any:
        return left + (right - left) * k / steps

    def down(change: Any) -> Any:
        power = np.log10(np.maximum(change, 10.0**low))
        return bottom - (bottom - top) * (power - low) / (high - low)

    for power in range(high, low - 1, -math.ceil((high - low) / 7)):
        drawing.stroke([left, right], down(10.0**power), "track")
        text = rich("$10^({})$", str(power).replace("-", "−"))
        drawing.label(left - 2, down(10.0**power), text, "right")
    gap = next(m * 10**p for p in range(6) for m in (1, 2, 5) if steps <= 10 * m * 10**p)
    for k in range(0, steps + 1, gap):
        drawing.label(across(k), bottom + 3, rich("{}", f"{k:,}"))
    drawing.label((left + right) / 2, bottom + 8, rich("step $k$"))
    drawing.stroke([left, right], down(block.tolerance), "faint", 0.2, dashed=True)
    drawing.label(left + 1, down(block.tolerance) - 2, rich("tolerance"), "left")
    for number, (name, run) in enumerate(block.runs.items()):
        ks = np.unique(np.linspace(1, len(run), _MOST_POINTS).round()).astype(int)
        colour, y = RUN_COLOURS[number], top + 3 + 5 * number
        drawing.stroke(across(ks), down(run[ks - 1]), colour, 0.4, dashed=number > 0)
        drawing.dot(across(len(run)), down(run[-1]), 0.7, colour)
        drawing.stroke([right + 3, right + 9], y, colour, 0.4, dashed=number > 0)
        drawing.label(right + 10, y, rich("{}", name), "left")
    return drawing


def _sparsity(block: Sparsity) -> Drawing:
    drawing, left, top, side = Drawing(120, 87), 20, 6, 80
    height, width = (side / cells for cells in block.shades.shape)
    for i, line in enumerate((10 * np.ceil(10 * block.shades - 1e-9)).astype(int).tolist()):
        j = 0
        for shade, alike in groupby(line):
            run = len(list(alike))
            if shade:
                drawing.box(left + j * width, top + i * height, run * width, height, shade)
            j += run
    right, bottom = left + side, top + side
    drawing.stroke([left, right, right, left, left], [top, top, bottom, bottom, top], "link")
    for share, rows, columns in zip((0, 0.5, 1), *_ticks(block), strict=True):
        drawing.label(left - 2, top + 1.5 + (side - 3) * share, rich("{}", rows), "right")
        where = {0: "left", 1: "right"}.get(share, "center")
        drawing.label(left + side * share, top - 3, rich("{}", columns), where)
    return drawing


def _ticks(block: Sparsity) -> list[tuple[str, str, str]]:
    return [("1", name, f"{size:,}") for name, size in zip(block.sides, block.shape, strict=True)]
