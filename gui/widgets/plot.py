"""The one plot widget: themed, with a legend, tooltips, a cursor and export."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QResizeEvent,
)
from PySide6.QtWidgets import QMenu, QToolTip, QWidget

from ...engine.arrays import Floats
from ..theme import colour, font, theme
from .basics import tooltip
from .marks import Band, Bars, Cells, Guide, Line, Mark, Note, Points
from .picture_export import add_picture_actions
from .plot_labels import DASHES, PlotLabels, paint_mark, shape_name

_REACH = 9
"""How near to a point, in pixels, the pointer must be."""
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Axis:
    """Limits, ticks and everything drawn are in the data's own units, also on a log axis."""

    label: str = ""
    log: bool = False
    percent: bool = False
    whole: bool = False
    """Ticks at whole numbers only."""
    flipped: bool = False
    limits: tuple[float | np.floating, float | np.floating] | None = None
    ticks: Mapping[float, str] = field(default_factory=dict)

    def place(self, values: ArrayLike | Sequence[float | np.floating]) -> Floats:
        values = np.asarray(values, float)
        return np.log10(np.where(values > 0, values, np.nan)) if self.log else values


def _round_numbers(low: float, high: float, about: float, whole: bool) -> Floats:
    """About so many, in steps of 1, 2 or 5 times a power of ten."""
    wanted = (high - low) / about
    decade = 10 ** np.floor(np.log10(wanted))
    step = max(decade * next(m for m in (1, 2, 5, 10) if decade * m >= wanted * 0.8), whole)
    return np.arange(np.ceil(low / step), high / step + 1e-9) * step + 0.0


class _AxisItem(pg.AxisItem):
    axis = Axis()

    def boundingRect(self) -> QRectF:
        """With room for the labels at the two ends, which pyqtgraph would leave out."""
        return super().boundingRect().adjusted(-12, -9, 12, 9)

    def tickValues(self, minVal: float, maxVal: float, size: float) -> Any:
        """Round numbers, a single level of them."""
        low, high = sorted((minVal, maxVal))
        if not 0 < high - low < np.inf:
            return []
        room = max(size / (90 if self.orientation == "bottom" else 38), 2)
        if not self.axis.log:
            return [(1, _round_numbers(low, high, room, self.axis.whole).tolist())]
        if high - low > 1.5:
            return [(1, _round_numbers(low, high, room, whole=True).tolist())]
        places = (np.floor(low) + np.arange(3)[:, None] + np.log10([1, 2, 5])).ravel()
        places = places[(places >= low) & (places <= high)]
        if len(places) < 2:
            places = np.log10(_round_numbers(10**low, 10**high, room, self.axis.whole))
        return [(1, places.tolist())]

    def tickStrings(self, values: Any, scale: float, spacing: float) -> list[str]:
        return [self._text(value) for value in values]

    def _text(self, value: float) -> str:
        if self.axis.log:
            if value == round(value) and not (-7 if self.axis.percent else -3) < value < 4:
                return "10" + str(round(value)).translate(_SUPERSCRIPT)
            value = float(f"{10**value:.6g}")
        return (f"{100 * value:g}%" if self.axis.percent else f"{value:,.8g}").replace("-", "−")


class Plot(pg.GraphicsView):
    """Call `draw` with everything to show. `name` is its accessible name and its file name.

    `side_legend` suits a plot that is wide and low. Without `axes` the marks have all the room.
    """

    clicked = Signal(float, float)
    """A press or drag, other than on a point with a key."""
    picked = Signal(object, int)
    """A click on a point: its mark's key and its index."""

    def __init__(
        self,
        name: str,
        parent: QWidget | None = None,
        zoomable: bool = False,
        *,
        side_legend: bool = False,
        axes: bool = True,
    ) -> None:
        super().__init__(parent)
        self._side_legend, self._has_axes = side_legend, axes
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumSize(140, 110)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.marks: list[Mark] = []
        self._x = self._y = Axis()
        self._message = ""
        self._cursor: float | None = None
        self._still: QPixmap | None = None
        """All but the cursor, which moves with every frame of a drag."""
        self._axes = {side: _AxisItem(side) for side in ("bottom", "left")}
        self._item: Any = pg.PlotItem(axisItems={**self._axes}, enableMenu=False)
        self._item.hideButtons()
        self._item.showGrid(y=True, alpha=1)
        self._box: Any = self._item.getViewBox()
        self._box.setMouseEnabled(zoomable, zoomable)
        self._labels = PlotLabels([])
        self.setCentralItem(self._item)
        for axis in self._axes.values():
            axis.setTickFont(font(12))
            axis.label.setFont(font(12))  # pyright: ignore[reportOptionalMemberAccess]
            axis.enableAutoSIPrefix(False)
            axis.setStyle(tickLength=0, tickTextOffset=7, hideOverlappingLabels=False)
            axis.setZValue(-1000)
        theme().changed.connect(self._rebuild)
        self.scene().changed.connect(self._repaint)
        self._rebuild()

    def draw(
        self,
        marks: Iterable[Mark],
        x: Axis | None = None,
        y: Axis | None = None,
        *,
        square: bool = False,
        keep_view: bool = False,
    ) -> None:
        """Show these marks, the last on top. `square` gives both axes one scale."""
        self.marks, self._x, self._y, self._message = list(marks), x or Axis(), y or Axis(), ""
        self._box.setAspectLocked(square)
        self._rebuild()
        if not keep_view:
            self.fit()

    def say(self, message: str) -> None:
        """Show a sentence in place of the plot."""
        self.marks, self._message = [], message
        self._rebuild()

    def set_cursor(self, x: float | None) -> None:
        self._cursor = x
        self.viewport().update()

    def fit(self) -> None:
        self._box.enableAutoRange(x=self._x.limits is None, y=self._y.limits is None)
        for axis, set_range in ((self._x, self._box.setXRange), (self._y, self._box.setYRange)):
            if axis.limits:
                set_range(*axis.place(axis.limits), padding=0.004)
        self._box.updateAutoRange()

    def to_screen(self, x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        """Where these points are drawn, in the widget's pixels."""
        self._box.updateMatrix()
        to = self._box.childGroup.sceneTransform()
        return self._x.place(x) * to.m11() + to.dx(), self._y.place(y) * to.m22() + to.dy()

    def paint_picture(self, painter: QPainter, rect: QRectF) -> None:
        """Lines and points are drawn in pixels: few SVG readers know pyqtgraph's cosmetic pens."""
        kinds = pg.PlotCurveItem | pg.ScatterPlotItem
        stroked = [item for item in self._box.addedItems if isinstance(item, kinds)]
        for item in stroked:
            item.setOpacity(0)
        self.scene().render(painter, rect, QRectF(self.viewport().rect()))
        for item in stroked:
            item.setOpacity(1)
        painter.save()
        painter.setClipRect(self._box.sceneBoundingRect())
        for mark in self.marks:
            if isinstance(mark, Line | Points):
                paint_mark(painter, mark, *self.to_screen(mark.x, mark.y))
        painter.restore()
        self._paint_over(painter)
        self._paint_cursor(painter)

    def _rebuild(self) -> None:
        self.setBackground(colour("card"))
        self._item.clear()
        self._item.setVisible(not self._message)
        self._box.invertX(self._x.flipped)
        self._box.invertY(self._y.flipped)
        for item, axis in zip(self._axes.values(), (self._x, self._y), strict=True):
            item.axis = axis
            item.setPen(pg.mkPen(None))
            item.setTickPen(colour("track"))
            item.setTextPen(colour("muted"))
            item.setLabel(escape(axis.label) or None, color=colour("muted").name())
            ticks = [(float(axis.place(at)), text) for at, text in axis.ticks.items()]
            item.setTicks([ticks] if ticks else None)
            if not self._has_axes:
                item.hide()
        for mark in self.marks:
            if item := self._item_for(mark):
                self._item.addItem(item)
        self._labels = PlotLabels(self.marks, self._side_legend)
        self._make_room()

    def _repaint(self) -> None:
        self._still = None
        self.viewport().update()

    def _make_room(self) -> None:
        top, right = self._labels.margins(self.width())
        self._item.layout.setContentsMargins(*((2, top, right, 2) if self._has_axes else (0,) * 4))
        self._repaint()

    def _item_for(self, mark: Mark) -> Any:
        x, y, ink = self._x.place, self._y.place, colour(mark.colour)
        dots = self.devicePixelRatioF()  # pyqtgraph's pens are in the screen's own pixels.
        match mark:
            case Line():
                pen = pg.mkPen(ink, width=mark.width * dots, style=DASHES[mark.dash % len(DASHES)])
                return pg.PlotCurveItem(
                    x(mark.x), y(mark.y), pen=pen, antialias=True, connect="finite"
                )
            case Points():
                return pg.ScatterPlotItem(
                    x=x(mark.x),
                    y=y(mark.y),
                    size=mark.size,
                    symbol=shape_name(mark),
                    pen=pg.mkPen(ink, width=1.6 * dots) if mark.hollow else None,
                    brush=None if mark.hollow else colour(mark.colour, mark.opacity),
                    antialias=True,
                )
            case Bars():
                nothing = pg.mkPen(None)
                return pg.BarGraphItem(
                    x=x(mark.x), height=y(mark.y), width=mark.width, brush=ink, pen=nothing
                )
            case Band():
                low, high = (pg.PlotCurveItem(x(mark.x), y(edge)) for edge in (mark.low, mark.high))
                return pg.FillBetweenItem(low, high, colour(mark.colour, 0.16))
            case Cells():
                values = np.asarray(mark.values, float)
                shades = pg.ColorMap([0, 1], [colour("hover"), ink]).getLookupTable()
                rect = QRectF(-0.5, -0.5, values.shape[1], values.shape[0])
                return pg.ImageItem(values.T, levels=(0, 1), lut=shades, rect=rect)
            case Guide() | Note():
                return None

    def _paint_over(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self._message:
            painter.setFont(font())
            painter.setPen(colour("muted"))
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(self.viewport().rect().adjusted(16, 4, -16, -4), flags, self._message)
            return
        self._labels.paint(painter, self._box.sceneBoundingRect(), self.to_screen, self.width())

    def _paint_cursor(self, painter: QPainter) -> None:
        if self._cursor is not None and not self._message:
            at, area = float(self.to_screen(self._cursor, 1)[0]), self._box.sceneBoundingRect()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colour("accent"), 1.5))
            painter.drawLine(QPointF(at, area.top()), QPointF(at, area.bottom()))

    def _point_near(self, at: QPointF, to_click: bool) -> tuple[Points, int] | None:
        best, nearest = None, _REACH**2
        for mark in self.marks:
            if isinstance(mark, Points) and (mark.key if to_click else mark.names) is not None:
                x, y = self.to_screen(mark.x, mark.y)
                away = np.nan_to_num((x - at.x()) ** 2 + (y - at.y()) ** 2, nan=np.inf)
                if len(away) and away.min() <= nearest:
                    best, nearest = (mark, int(away.argmin())), away.min()
        return best

    def _report_click(self, event: QMouseEvent) -> None:
        at = self._box.mapSceneToView(event.position())
        pairs = ((self._x, at.x()), (self._y, at.y()))
        self.clicked.emit(*(10 ** min(value, 300) if axis.log else value for axis, value in pairs))

    def paintEvent(self, ev: QPaintEvent) -> None:
        still, dots, rect = self._still, self.devicePixelRatioF(), self.viewport().rect()
        if still is None or still.devicePixelRatio() != dots:
            still = QPixmap(rect.size() * dots)
            still.setDevicePixelRatio(dots)
            still.fill(colour("card"))
            with QPainter(still) as painter:
                self.render(painter, QRectF(rect), rect)
                self._paint_over(painter)
            self._still = still
        with QPainter(self.viewport()) as painter:
            painter.drawPixmap(0, 0, still)
            self._paint_cursor(painter)

    def resizeEvent(self, ev: QResizeEvent | None) -> None:
        super().resizeEvent(ev)
        if hasattr(self, "_labels"):  # pyqtgraph resizes while it is being built
            self._make_room()

    def viewportEvent(self, event: QEvent, /) -> bool:
        if isinstance(event, QHelpEvent) and (
            near := self._point_near(QPointF(event.pos()), False)
        ):
            mark, index = near
            if mark.names is not None:
                QToolTip.showText(event.globalPos(), tooltip(mark.names[index]), self)
            return True
        return super().viewportEvent(event)

    def mousePressEvent(self, ev: QMouseEvent) -> None:
        super().mousePressEvent(ev)
        if ev.button() == Qt.MouseButton.LeftButton and not self._message:
            if near := self._point_near(ev.position(), True):
                self.picked.emit(near[0].key, near[1])
            else:
                self._report_click(ev)

    def mouseMoveEvent(self, ev: QMouseEvent) -> None:
        super().mouseMoveEvent(ev)
        if ev.buttons() & Qt.MouseButton.LeftButton and not self._message:
            self._report_click(ev)

    def mouseDoubleClickEvent(self, event: QMouseEvent, /) -> None:
        self.fit()

    def contextMenuEvent(self, event: QContextMenuEvent, /) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        add_picture_actions(menu, self, self.accessibleName())
        menu.popup(event.globalPos())
