"""The bow-tie as a diagram whose parts can be clicked."""

from collections.abc import Mapping

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent, QPen, QPolygonF, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from ...engine.structure.components import BOW_TIE
from ..theme import colour, font, theme
from ..widgets.basics import described

_PLACES = {
    "core": (0.36, 0.22, 0.28, 0.56),
    "in": (0.0, 0.16, 0.34, 0.68),
    "out": (0.66, 0.16, 0.34, 0.68),
    "tubes": (0.3, 0.0, 0.4, 0.15),
    "tendrils": (0.06, 0.85, 0.42, 0.15),
    "apart": (0.58, 0.85, 0.42, 0.15),
}
"""Left, top, width and height, as shares of the diagram."""


class _Part(QAbstractButton):
    def __init__(self, name: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.name, self.pages, self.share = name, 0, 0.0
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def _outline(self) -> QPainterPath:
        area, path = QRectF(self.rect()).adjusted(2, 2, -2, -2), QPainterPath()
        left, right, top, bottom = area.left(), area.right(), area.top(), area.bottom()
        if self.name == "core":
            radius = min(area.width(), area.height()) / 2
            path.addEllipse(area.center(), radius, radius)
        elif self.name in ("in", "out"):
            wide, narrow = (left, right) if self.name == "in" else (right, left)
            waist = area.height() * 0.33
            corners = [(wide, top), (narrow, top + waist), (narrow, bottom - waist), (wide, bottom)]
            path.addPolygon(QPolygonF([QPointF(*corner) for corner in corners]))
            path.closeSubpath()
        else:
            path.addRoundedRect(area, area.height() / 2, area.height() / 2)
        return path

    def paintEvent(self, e: QPaintEvent, /) -> None:
        marked = self.isChecked() or self.hasFocus() or self.underMouse()
        edge = "lit" if self.isChecked() else "accent" if self.pages else "track"
        pen = QPen(colour(edge), 2.5 if marked else 1)
        pen.setStyle(Qt.PenStyle.DashLine if self.name == "apart" else Qt.PenStyle.SolidLine)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen)
            painter.setBrush(colour("accent", 0.08 + 0.35 * self.share**0.5 if self.pages else 0))
            painter.drawPath(self._outline())
            painter.setPen(colour("text" if self.pages else "faint"))
            painter.setFont(font(12, bold=self.name == "core"))
            title = {"in": "in →\n", "out": "→ out\n", "core": "core\n"}.get(self.name)
            text = f"{title or self.name + '  '}{self.pages:,}"
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, text)


class BowTie(QWidget):
    """`parts` are checkable buttons, by the names of `BOW_TIE`."""

    def __init__(self) -> None:
        super().__init__()
        self.parts = {name: _Part(name, self) for name in BOW_TIE}
        self.setMinimumSize(250, 150)
        self.setMaximumHeight(230)
        theme().changed.connect(self.update)

    def sizeHint(self) -> QSize:
        return QSize(290, 200)

    def show_sizes(self, sizes: Mapping[str, int]) -> None:
        total = max(sum(sizes.values()), 1)
        for name, part in self.parts.items():
            part.pages, part.share = sizes[name], sizes[name] / total
            tip = f"{BOW_TIE[name]}\n{part.share:.1%} of all pages. Click to light them."
            described(part, f"Bow-tie, {name}: {part.pages:,}", tip).setEnabled(part.pages > 0)
        self.update()

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        width, height = self.width(), self.height()
        for name, (x, y, across, down) in _PLACES.items():
            place = QRectF(x * width, y * height, across * width, down * height)
            self.parts[name].setGeometry(place.toRect())
