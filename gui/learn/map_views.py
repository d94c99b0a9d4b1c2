"""Grids of cells: the Kohonen map, and the bitmap to draw on."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QMenu, QToolTip, QWidget

from ...engine.arrays import Floats
from ...engine.learn.self_organising import Map
from ...engine.wording import count
from ..theme import colour, font, theme
from ..widgets.basics import described, tooltip
from ..widgets.picture_export import add_picture_actions

_MOVES = {
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
}


class _Grid(QWidget):
    """Cells, numbered row by row. A click presses one; so do the arrow keys and the space bar."""

    pressed = Signal(int)

    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        described(self, name, tip)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.shape = (1, 1)
        self.square = True
        self._cursor = (0, 0)
        theme().changed.connect(self._repaint)

    def cell_rect(self, cell: int) -> QRectF:
        rows, columns = self.shape
        width, height = self.width() / columns, self.height() / rows
        if self.square:
            width = height = min(width, height)
        left, top = (self.width() - columns * width) / 2, (self.height() - rows * height) / 2
        row, column = divmod(cell, columns)
        place = QRectF(left + column * width, top + row * height, width, height)
        return place.adjusted(1, 1, -1, -1)

    def cell_at(self, point: QPointF) -> int | None:
        cells = range(self.shape[0] * self.shape[1])
        return next((cell for cell in cells if self.cell_rect(cell).contains(point)), None)

    def paint_picture(self, painter: QPainter, rect: QRectF) -> None:
        raise NotImplementedError

    def outline(self, painter: QPainter, cell: int, token: str, dashed: bool = False) -> None:
        style = Qt.PenStyle.DotLine if dashed else Qt.PenStyle.SolidLine
        painter.setPen(QPen(colour(token), 2.5, style))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(self.cell_rect(cell), 3, 3)

    def paintEvent(self, event: QPaintEvent, /) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint_picture(painter, QRectF(self.rect()))
            if self.hasFocus():
                self.outline(painter, self._focused(), "text", dashed=True)

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        cell = self.cell_at(event.position())
        if cell is not None and event.button() == Qt.MouseButton.LeftButton:
            self.pressed.emit(cell)

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        if move := _MOVES.get(Qt.Key(event.key())):
            self._cursor = tuple(np.add(self._cursor, move) % self.shape)
            self.update()
        elif event.key() == Qt.Key.Key_Space:
            self.pressed.emit(self._focused())
        else:
            super().keyPressEvent(event)

    def _focused(self) -> int:
        return int(np.ravel_multi_index(self._cursor, self.shape, mode="clip"))

    def _repaint(self) -> None:
        self.update()


class MapView(_Grid):
    """Cells show a bitmap, a label's colour, or how unlike their neighbours they are."""

    def __init__(self) -> None:
        super().__init__("Kohonen map", "Click a cell to select its pages.")
        self.setMinimumSize(200, 200)
        self.map: Map | None = None
        self.bitmap: tuple[int, int] | None = None
        self.answer: int | None = None
        """The cell that a new input takes its label from."""
        self.selected: list[int] = []
        self._kinds: list[str] = []
        self._ridges, self._brief = np.empty(0), True

    def show_map(self, found: Map, bitmap: tuple[int, int] | None, kinds: list[str]) -> None:
        self._kinds = kinds
        self.map, self.bitmap, self.shape = found, bitmap, (found.side, found.side)
        self.square, self._ridges = bitmap is not None, found.ridges()
        self._brief = all(len(str(name)) < 4 for name in found.labels.values())
        self.update()

    def paint_picture(self, painter: QPainter, rect: QRectF) -> None:
        if self.map is None:
            return
        painter.setPen(Qt.PenStyle.NoPen)
        for cell, weights in enumerate(self.map.weights):
            place = self.cell_rect(cell)
            if self.bitmap:
                painter.setBrush(colour("accent_soft" if cell in self.map.labels else "hover"))
            elif self._kinds:
                name = self.map.labels.get(cell)
                ink = colour(self._kinds.index(str(name)), 0.45) if name else colour("hover")
                painter.setBrush(ink)
            else:
                painter.setBrush(colour("page", 0.06 + 0.5 * self._ridges[cell]))
            painter.drawRoundedRect(place, 3, 3)
            if self.bitmap:
                _paint_bitmap(painter, place, weights.reshape(self.bitmap), cell in self.map.labels)
        for cell, name in self.map.labels.items():
            self._paint_label(painter, self.cell_rect(cell), str(name))
        for cell in self.selected:
            self.outline(painter, cell, "text")
        if self.answer is not None:
            self.outline(painter, self.answer, "hit")

    def _paint_label(self, painter: QPainter, place: QRectF, name: str) -> None:
        painter.setFont(font(12, bold=True) if self._brief else font(10))
        metrics = painter.fontMetrics()
        lines = name.split(maxsplit=1) if place.height() > 26 and not self.bitmap else [name]
        room = int(place.width())
        text = "\n".join(metrics.elidedText(x, Qt.TextElideMode.ElideRight, room) for x in lines)
        painter.setPen(colour("text"))
        if self.bitmap:
            width = max(metrics.horizontalAdvance(text) + 6, 16)
            place = QRectF(place.right() - width, place.bottom() - 16, width, 16)
            painter.setBrush(colour("text"))
            painter.drawRoundedRect(place, 8, 8)
            painter.setPen(colour("card"))
        painter.drawText(place, Qt.AlignmentFlag.AlignCenter, text)

    def event(self, event: QEvent, /) -> bool:
        if isinstance(event, QHelpEvent) and self.map is not None:
            cell = self.cell_at(QPointF(event.pos()))
            if cell in self.map.labels:
                pages = count(int((self.map.winners == cell).sum()), "page")
                text = f"{self.map.labels[cell]}\n{pages}; click to select"
                QToolTip.showText(event.globalPos(), tooltip(text), self)
                return True
        return super().event(event)

    def contextMenuEvent(self, event: QContextMenuEvent, /) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        add_picture_actions(menu, self, self.accessibleName())
        menu.popup(event.globalPos())


def _paint_bitmap(painter: QPainter, place: QRectF, pixels: Floats, winner: bool) -> None:
    size = max(int(0.78 * place.height() / max(pixels.shape)), 1)
    corner = (place.center() - QPointF(*pixels.shape[::-1]) * size / 2).toPoint()
    for (row, column), value in np.ndenumerate(pixels.clip(0, 1)):
        ink = colour("accent", value) if winner else colour("page", 0.5 * value)
        painter.fillRect(corner.x() + column * size, corner.y() + row * size, size, size, ink)


class DrawingGrid(_Grid):
    """A bitmap. A click flips a pixel, and a drag goes on as it began."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__("Grid to draw on", "Click or drag, or use the arrow keys and Space.")
        self.pixels = np.zeros(1)
        self._ink = 1.0
        self.pressed.connect(self._flip)

    def sizeHint(self) -> QSize:
        return QSize(112, 130)

    def set_pixels(self, pixels: Floats, shape: tuple[int, int]) -> None:
        self.pixels, self.shape = np.array(pixels, float), shape
        self.update()
        self.changed.emit()

    def paint_picture(self, painter: QPainter, rect: QRectF) -> None:
        painter.setPen(colour("border"))
        for cell, value in enumerate(self.pixels):
            painter.setBrush(colour("accent" if value else "hover"))
            painter.drawRoundedRect(self.cell_rect(cell), 3, 3)

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        cell = self.cell_at(event.position())
        if cell is not None and self.pixels[cell] != self._ink:
            self._flip(cell)

    def _flip(self, cell: int) -> None:
        self._ink = self.pixels[cell] = 1 - self.pixels[cell]
        self.update()
        self.changed.emit()
