"""Matrices and tables, painted as a book sets them. A cell can be pointed at by mouse or keys."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QFontMetrics,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QStaticText,
)
from PySide6.QtWidgets import QWidget

from ...engine.arrays import Ints
from ...engine.lesson.blocks import Matrix, Side, Table
from ...engine.lesson.copying import table_text
from ...engine.lesson.notation import breakable, html, plain
from ...engine.wording import shortened
from ..document import Document
from ..state import Emphasis, no_rows
from ..theme import colour, number_font, theme

type Cell = tuple[int, int]
Align = Qt.AlignmentFlag
_MOVES = {
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
}
_LINE = 23
_BRACKET = 7


class Grid(QWidget):
    """Cell (i, j) lies between `_ys[i]`, `_ys[i + 1]` and `_xs[j]`, `_xs[j + 1]`."""

    pointed = Signal(object)
    """What the graph should light: an `Emphasis`, or None."""
    moved = Signal(QPoint)
    """The keyboard has moved to the cell at this point."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._web = document.web
        self._xs, self._ys = [0], [0]
        self._hover: Cell | None = None
        self._current: Cell | None = None
        self._metrics = QFontMetrics(number_font(bold=True))
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        document.selection_changed.connect(self.update)
        theme().changed.connect(self.update)

    def pages_at(self, cell: Cell) -> Ints:
        raise NotImplementedError

    def emphasis_at(self, cell: Cell) -> Emphasis | None:
        pages = self.pages_at(cell)
        return Emphasis("pointed at", pages) if len(pages) else None

    def text_at(self, cell: Cell) -> str:
        raise NotImplementedError

    def cell_rect(self, i: int, j: int) -> QRect:
        xs, ys = self._xs, self._ys
        return QRect(xs[j], ys[i], xs[j + 1] - xs[j], ys[i + 1] - ys[i])

    def _lay_out(self, xs: list[int], ys: list[int], right: int, bottom: int) -> None:
        if (len(xs), len(ys)) != (len(self._xs), len(self._ys)):
            self._hover = self._current = None
        self._xs, self._ys, self._web = xs, ys, self._document.web
        self.setFixedSize(xs[-1] + right, ys[-1] + bottom)
        self.update()

    def _widest(self, texts: Iterable[str]) -> int:
        return max(map(self._metrics.horizontalAdvance, set(texts)), default=0)

    def _selected(self) -> set[int]:
        return set(self._document.selection[-500:].tolist())

    def _cell_at(self, at: QPointF) -> Cell | None:
        i, j = bisect_right(self._ys, at.y()) - 1, bisect_right(self._xs, at.x()) - 1
        return (i, j) if 0 <= i < len(self._ys) - 1 and 0 <= j < len(self._xs) - 1 else None

    def _point(self) -> None:
        cell = self._hover or (self._current if self.hasFocus() else None)
        if self._web is self._document.web:
            self.pointed.emit(self.emphasis_at(cell) if cell else None)
        self.setAccessibleDescription(self.text_at(cell) if cell else "")
        self.update()

    def _select(self) -> None:
        if self._current and self._web is self._document.web:
            self._document.select(self.pages_at(self._current))

    def _paint_cursor(self, painter: QPainter, whole_line: bool) -> None:
        if cell := self._hover or (self._current if self.hasFocus() else None):
            rect = self.cell_rect(*cell)
            if whole_line:
                rect = QRect(self._xs[0], rect.top(), self._xs[-1] - self._xs[0], rect.height())
            painter.setPen(QPen(colour("lit"), 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(QRectF(rect).adjusted(1, 1, -1, -1), 4, 4)

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        if (cell := self._cell_at(event.position())) != self._hover:
            self._hover = cell
            self._point()

    def leaveEvent(self, event: QEvent, /) -> None:
        self._hover = None
        self._point()

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._current = self._cell_at(event.position())
            self._select()
            self._point()

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        if (move := _MOVES.get(Qt.Key(event.key()))) and len(self._ys) > 1:
            i, j = self._current or (0, 0)
            i = min(max(i + move[0], 0), len(self._ys) - 2)
            j = min(max(j + move[1], 0), len(self._xs) - 2)
            self._hover, self._current = None, (i, j)
            self.moved.emit(self.cell_rect(i, j).center())
            self._point()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._select()
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent, /) -> None:
        if event.reason() != Qt.FocusReason.MouseFocusReason and len(self._ys) > 1:
            self._current = self._current or (0, 0)
            self._point()

    def focusOutEvent(self, event: QFocusEvent, /) -> None:
        self._point()


class MatrixGrid(Grid):
    block: Matrix

    def show_block(self, block: Matrix, room: int) -> None:
        """The type shrinks a little where that lets the matrix fit `room`."""
        self.block = block
        rows, columns = block.rows, block.columns
        self.setAccessibleName(plain(block.caption) or f"The vector {block.name}")
        texts = {*columns.labels, *chain(*block.cells), *(columns.sums or ())}
        beside = [*rows.labels, columns.sums_label * bool(columns.sums)]
        for pixels in (13, 12, 11):
            self._pixels, self._metrics = pixels, QFontMetrics(number_font(pixels, bold=True))
            width = max(self._widest(texts) + 9, 2 * pixels + 2)
            left = self._widest(beside) + 2 * _BRACKET
            right = self._widest([*rows.sums, rows.sums_label]) + 10 if rows.sums else 0
            if left + width * len(columns.labels) + right + _BRACKET <= room:
                break
        xs = [left + j * width for j in range(len(columns.labels) + 1)]
        ys = [_LINE * (i + 1) for i in range(len(rows.labels) + 1)]
        self._lay_out(xs, ys, right + _BRACKET, _LINE if columns.sums else 2)

    def pages_at(self, cell: Cell) -> Ints:
        if link := self.block.link(*cell):
            return np.array(link[:1])
        sides = zip((self.block.rows, self.block.columns), cell, strict=True)
        return next(
            (side.pages[k : k + 1] for side, k in sides if side.pages is not None), no_rows()
        )

    def emphasis_at(self, cell: Cell) -> Emphasis | None:
        if (link := self.block.link(*cell)) is None:
            return super().emphasis_at(cell)
        source, target = (shortened(self._web.label(row), 24) for row in link)
        if not self.block.values[cell]:
            return Emphasis(f"no link from {source} to {target}", np.array(link))
        entry = self.block.cells[cell[0]][cell[1]]
        return Emphasis(f"{source} → {target}: {entry}", np.array(link), np.array([link]))

    def text_at(self, cell: Cell) -> str:
        (i, j), block = cell, self.block
        return f"Row {block.rows.labels[i]}, column {block.columns.labels[j]}: {block.cells[i][j]}"

    def paintEvent(self, event: QPaintEvent, /) -> None:
        block, xs, ys, selected = self.block, self._xs, self._ys, self._selected()
        rows, columns = block.rows, block.columns
        body = QRect(xs[0], ys[0], xs[-1] - xs[0], ys[-1] - ys[0])
        ragged = block.values.dtype.kind == "c"
        within = Align.AlignRight | Align.AlignVCenter if ragged else Align.AlignCenter

        def line(i: int) -> QRect:
            return QRect(xs[0], ys[i], body.width(), _LINE)

        def file(j: int) -> QRect:
            return QRect(xs[j], ys[0], xs[j + 1] - xs[j], body.height())

        def chosen(side: Side, k: int) -> bool:
            return side.pages is not None and side.pages[k] in selected

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for side, band in ((rows, line), (columns, file)):
                for k in range(len(side.labels)):
                    if k in side.marked or chosen(side, k):
                        fill = colour("accent_soft") if k in side.marked else colour("track", 0.45)
                        painter.fillRect(band(k), fill)
            painter.setPen(QPen(colour("text"), 1.2))
            for x, inwards in ((xs[0] - 3.5, 5), (xs[-1] + 3.5, -5)):
                corners = ((x + inwards, ys[0]), (x, ys[0]), (x, ys[-1]), (x + inwards, ys[-1]))
                painter.drawPolyline([QPointF(*corner) for corner in corners])

            painter.setFont(number_font(self._pixels))
            inks, seen = (colour("text"), colour("faint", 0.75)), event.rect()
            for i, cells in enumerate(block.cells):
                if line(i).intersects(seen):
                    for j, text in enumerate(cells):
                        painter.setPen(inks[text == "0"])
                        painter.drawText(self.cell_rect(i, j).adjusted(4, 0, -4, 0), within, text)

            painter.setPen(colour("muted"))
            if rows.sums:
                left = xs[-1] + _BRACKET
                for i, text in enumerate([rows.sums_label, *rows.sums]):
                    rect = QRect(left, _LINE * i, self.width() - left, _LINE)
                    painter.drawText(rect, Align.AlignCenter, text)
            beside = Align.AlignRight | Align.AlignVCenter
            if columns.sums:
                painter.drawText(QRect(0, ys[-1], xs[0] - 10, _LINE), beside, columns.sums_label)
                for j, text in enumerate(columns.sums):
                    painter.drawText(QRect(xs[j], ys[-1], file(j).width(), _LINE), within, text)
            for side in (rows, columns):
                for k, text in enumerate(side.labels):
                    face = number_font(self._pixels, k in side.marked or chosen(side, k))
                    face.setUnderline(k in side.marked)
                    painter.setFont(face)
                    painter.setPen(colour("accent" if k in side.marked else "muted"))
                    if side is rows:
                        painter.drawText(QRect(0, ys[k], xs[0] - 10, _LINE), beside, text)
                    else:
                        rect = QRect(xs[k] + 4, 0, file(k).width() - 8, _LINE)
                        painter.drawText(rect, within, text)
            self._paint_cursor(painter, whole_line=False)


class TableGrid(Grid):
    block: Table
    _WRAP = Qt.TextFlag.TextWordWrap

    def show_block(self, block: Table, room: int) -> None:
        """Columns that may wrap share what the others leave of `room`."""
        self.block = block
        self.setAccessibleName(plain(block.caption) or "Table")
        self._titles = [QStaticText(f"<nobr>{html(title)}</nobr>") for title in block.header]
        for title in self._titles:
            title.setTextFormat(Qt.TextFormat.RichText)
            title.prepare(font=number_font(12, bold=True))
        widths = [
            max(self._widest(line[j] for line in block.cells), round(title.size().width())) + 22
            for j, title in enumerate(self._titles)
        ]
        wrapping = [j for j, side in enumerate(block.align) if side == "w"]
        if wrapping and (excess := sum(widths) - room) > 0:
            total = sum(widths[j] for j in wrapping)
            for j in wrapping:
                widths[j] = max(widths[j] - excess * widths[j] // total - 1, min(widths[j], 110))

        def height(line: Sequence[str]) -> int:
            bounds = (
                self._metrics.boundingRect(
                    0, 0, widths[j] - 20, 999, self._WRAP, breakable(line[j])
                )
                for j in wrapping
            )
            return max([_LINE, *(rect.height() + 7 for rect in bounds)])

        ys = accumulate(map(height, block.cells), initial=_LINE + 5)
        self._lay_out(list(accumulate(widths, initial=0)), list(ys), 0, 2)

    def pages_at(self, cell: Cell) -> Ints:
        return no_rows() if self.block.pages is None else self.block.pages[cell[0]]

    def text_at(self, cell: Cell) -> str:
        pairs = zip(self.block.header, self.block.cells[cell[0]], strict=True)
        return ", ".join(f"{plain(title)} {text}" for title, text in pairs)

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def copy(self) -> None:
        QGuiApplication.clipboard().setText(table_text(self.block))

    def paintEvent(self, event: QPaintEvent, /) -> None:
        block, xs, ys, selected = self.block, self._xs, self._ys, self._selected()
        with QPainter(self) as painter:
            for i, cells in enumerate(block.cells):
                band, pages = QRect(0, ys[i], xs[-1], ys[i + 1] - ys[i]), self.pages_at((i, 0))
                if not band.intersects(event.rect()):
                    continue
                chosen = len(pages) == 1 and pages[0] in selected
                if chosen or i in block.marked:
                    painter.fillRect(
                        band, colour("track", 0.45) if chosen else colour("accent_soft")
                    )
                painter.setFont(number_font(bold=chosen or i in block.marked))
                painter.setPen(colour("text"))
                for j, text in enumerate(cells):
                    side = Align.AlignRight if block.align[j] == "r" else Align.AlignLeft
                    rect = self.cell_rect(i, j).adjusted(10, 0, -10, 0)
                    painter.drawText(rect, side | Align.AlignVCenter | self._WRAP, breakable(text))
            painter.setFont(number_font(12, bold=True))
            painter.setPen(colour("muted"))
            for j, title in enumerate(self._titles):
                right = xs[j + 1] - 10 - title.size().width()
                painter.drawStaticText(
                    QPointF(right if block.align[j] == "r" else xs[j] + 10, 6), title
                )
            painter.setPen(colour("track"))
            for y in (ys[0] - 1, ys[-1]):
                painter.drawLine(0, y, xs[-1], y)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_cursor(painter, whole_line=True)
