"""A plot's words: the legend above it, labels at the ends of lines, guides and notes."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen, QTransform

from ...engine.arrays import Floats
from ..theme import colour, font
from .marks import Band, Bars, Guide, Line, Mark, Note, Points

ToScreen = Callable[[ArrayLike, ArrayLike], tuple[Floats, Floats]]

DASHES = [Qt.PenStyle(number) for number in range(1, 6)]
_SHAPES = ("o", "t1", "s", "d", "t", "+", "star", "x")
_LINE = 16
_SAMPLE = 24
_WIDEST = 170


def shape_name(points: Points) -> str:
    return _SHAPES[points.shape % len(_SHAPES)]


class PlotLabels:
    def __init__(self, marks: Sequence[Mark]) -> None:
        self._marks = marks
        self._metrics = QFontMetricsF(font(12))
        self._keyed = [m for m in marks if isinstance(m, Line | Points | Bars | Band) and m.label]
        self._ends = [m for m in marks if isinstance(m, Line) and m.end_label and np.size(m.x)]

    def margins(self, width: int) -> tuple[float, float]:
        """The room needed above the plot and to its right."""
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

    def _legend(self, width: int) -> Iterator[tuple[QPointF, str, Line | Points | Bars | Band]]:
        x, y = 8.0, 9.0
        for mark in self._keyed:
            text = self._metrics.elidedText(mark.label, Qt.TextElideMode.ElideRight, width - 40)
            needed = _SAMPLE + self._width(text)
            if x > 8 and x + needed > width:
                x, y = 8.0, y + _LINE
            yield QPointF(x, y), text, mark
            x += needed + 14

    def _sample(self, painter: QPainter, at: QPointF, mark: Line | Points | Bars | Band) -> None:
        ink = colour(mark.colour)
        if isinstance(mark, Line):
            painter.setPen(QPen(ink, mark.width, DASHES[mark.dash % len(DASHES)]))
            painter.drawLine(at, at + QPointF(18, 0))
        elif isinstance(mark, Points):
            shape = QTransform(9, 0, 0, 9, at.x() + 13, at.y()).map(Symbols[shape_name(mark)])
            if mark.hollow:
                painter.strokePath(shape, QPen(ink, 1.6))
            else:
                painter.fillPath(shape, ink)
        else:
            fill = colour(mark.colour, 0.25) if isinstance(mark, Band) else ink
            painter.fillRect(QRectF(at.x() + 4, at.y() - 5, 14, 10), fill)

    def _paint_ends(self, painter: QPainter, area: QRectF, to_screen: ToScreen, width: int) -> None:
        """Labels in the order of their lines, pushed apart. Those drawn last get the room."""
        lines = self._ends[::-1][: max(int(area.height() // 13), 1)]
        wanted = [float(to_screen(1, np.asarray(line.y)[-1])[1]) for line in lines]
        wanted = np.nan_to_num(wanted, nan=area.bottom())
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
            text_at = QPointF(min(x + 5, area.right() - self._width(guide.label)), area.top() + 11)
        elif guide.y is not None and area.top() <= y <= area.bottom():
            ends = QPointF(area.left(), y), QPointF(area.right(), y)
            text_at = QPointF(area.right() - self._width(guide.label), max(y - 4, area.top() + 11))
        else:
            return
        painter.setPen(QPen(colour(guide.colour), 1, Qt.PenStyle.DashLine))
        painter.drawLine(*ends)
        painter.drawText(text_at, guide.label)
