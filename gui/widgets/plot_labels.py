"""A plot's words: the legend, labels at the ends of lines, guides and notes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from pyqtgraph import arrayToQPath
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen, QTransform

from ...engine.arrays import Floats
from ..theme import colour, font
from .marks import Band, Bars, Guide, Line, Mark, Note, Points

type ToScreen = Callable[[ArrayLike, ArrayLike], tuple[Floats, Floats]]

DASHES = [Qt.PenStyle(number) for number in range(1, 6)]
_SHAPES = ("o", "t1", "s", "d", "t", "+", "star", "x")
_LINE = 16
_SAMPLE = 24
_WIDEST = 170
_SIDE = 215
"""The least width of a legend at the side, so that the plot stands still as its figures change."""


def shape_name(points: Points) -> str:
    return _SHAPES[points.shape % len(_SHAPES)]


def paint_mark(painter: QPainter, mark: Line | Points, x: Floats, y: Floats) -> None:
    """A line through these pixels, or a point on each."""
    ink = colour(mark.colour)
    if isinstance(mark, Line):
        pen = QPen(ink, mark.width, DASHES[mark.dash % len(DASHES)])
        painter.strokePath(arrayToQPath(x, y, connect="finite"), pen)
        return
    shape = QTransform.fromScale(mark.size, mark.size).map(Symbols[shape_name(mark)])
    for at in np.column_stack([x, y])[np.isfinite(x + y)].tolist():
        if mark.hollow:
            painter.strokePath(shape.translated(*at), QPen(ink, 1.6))
        elif mark.opacity:
            painter.fillPath(shape.translated(*at), colour(mark.colour, mark.opacity))


class PlotLabels:
    def __init__(self, marks: Sequence[Mark], side_legend: bool = False) -> None:
        self._marks, self._side_legend = marks, side_legend
        self._metrics = QFontMetricsF(font(12))
        self._keyed = [m for m in marks if isinstance(m, Line | Points | Bars | Band) and m.label]
        self._ends = [m for m in marks if isinstance(m, Line) and m.end_label and np.size(m.x)]

    def margins(self, width: int) -> tuple[float, float]:
        """The room needed above the plot and to its right."""
        if self._side_legend:
            return 6, self._side_width() + 22
        top = max((at.y() + _LINE for at, _, _ in self._legend(width)), default=0)
        ends = (self._width(self._short(line.end_label, width)) for line in self._ends)
        return top + 8, max(ends, default=6) + 12

    def paint(self, painter: QPainter, area: QRectF, to_screen: ToScreen, width: int) -> None:
        painter.setFont(font(12))
        for at, text, mark in self._legend(width):
            self._sample(painter, at, mark)
            painter.setPen(colour("muted"))
            painter.drawText(at + QPointF(_SAMPLE, 4), text)
        self._paint_ends(painter, area, to_screen, width)
        for mark in self._marks:
            if isinstance(mark, Guide):
                self._paint_guide(painter, area, to_screen, mark)
            elif isinstance(mark, Note):
                x, y = map(float, to_screen(mark.x, mark.y))
                if area.contains(x, y):
                    painter.setPen(colour(mark.colour))
                    painter.drawText(QPointF(x - self._width(mark.text) / 2, y + 4), mark.text)

    def _width(self, text: str) -> float:
        return self._metrics.horizontalAdvance(text)

    def _short(self, text: str, width: int) -> str:
        return self._metrics.elidedText(text, Qt.TextElideMode.ElideRight, min(_WIDEST, width / 4))

    def _side_width(self) -> float:
        return _SAMPLE + max([_SIDE, *(self._width(mark.label) for mark in self._keyed)])

    def _legend(self, width: int) -> Iterator[tuple[QPointF, str, Line | Points | Bars | Band]]:
        if self._side_legend:
            for k, mark in enumerate(self._keyed):
                yield QPointF(width - self._side_width(), 10 + _LINE * k), mark.label, mark
            return
        x, y = 8.0, 9.0
        for mark in self._keyed:
            text = self._metrics.elidedText(mark.label, Qt.TextElideMode.ElideRight, width - 40)
            needed = _SAMPLE + self._width(text)
            if x > 8 and x + needed > width:
                x, y = 8.0, y + _LINE
            yield QPointF(x, y), text, mark
            x += needed + 14

    def _sample(self, painter: QPainter, at: QPointF, mark: Line | Points | Bars | Band) -> None:
        x, y = at.x(), at.y()
        if isinstance(mark, Line):
            paint_mark(painter, mark, np.array([x, x + 18]), np.array([y, y]))
        elif isinstance(mark, Points):
            paint_mark(painter, replace(mark, size=9, opacity=1), np.array([x + 13]), np.array([y]))
        else:
            fill = colour(mark.colour, 0.25 if isinstance(mark, Band) else 1)
            painter.fillRect(QRectF(x + 4, y - 5, 14, 10), fill)

    def _paint_ends(self, painter: QPainter, area: QRectF, to_screen: ToScreen, width: int) -> None:
        """Labels in the order of their lines, pushed apart. Those drawn last get the room."""
        lines = self._ends[::-1][: max(int(area.height() // 13), 1)]
        ends = [line.end_height or np.asarray(line.y)[-1] for line in lines]
        wanted = np.nan_to_num(to_screen(1, ends)[1], nan=area.bottom())
        order = np.argsort(wanted)
        heights = np.clip(wanted[order], area.top(), area.bottom())
        for k in range(1, len(heights)):
            heights[k] = max(heights[k], heights[k - 1] + 13)
        for k in reversed(range(len(heights))):
            below = heights[k + 1] - 13 if k + 1 < len(heights) else area.bottom()
            heights[k] = min(heights[k], below)
        for height, line in zip(heights, (lines[k] for k in order), strict=True):
            painter.setPen(colour("muted" if line.colour in ("track", "link") else line.colour))
            text = self._short(line.end_label, width)
            painter.drawText(QPointF(area.right() + 6, height + 4), text)

    def _paint_guide(
        self, painter: QPainter, area: QRectF, to_screen: ToScreen, guide: Guide
    ) -> None:
        x, y = map(float, to_screen(guide.x or 0, guide.y or 0))
        if guide.x is not None and area.left() <= x <= area.right():
            ends = QPointF(x, area.top()), QPointF(x, area.bottom())
            room = self._width(guide.label) + 5
            text_at = QPointF(x + 5 if x + room <= area.right() else x - room, area.top() + 11)
        elif guide.y is not None and area.top() <= y <= area.bottom():
            ends = QPointF(area.left(), y), QPointF(area.right(), y)
            text_at = QPointF(area.right() - self._width(guide.label), max(y - 4, area.top() + 11))
        else:
            return
        painter.setPen(QPen(colour(guide.colour), 1, Qt.PenStyle.DashLine))
        painter.drawLine(*ends)
        painter.drawText(text_at, guide.label)
