"""The graph view: the Document's web as a picture to pan, zoom and pick from."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPen,
    QPixmap,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from ...engine.arrays import Floats, Ints
from ...engine.picture.camera import Camera
from ...engine.picture.plane import as_points, as_positions
from ...engine.picture.scene import Scene
from ...engine.picture.subject import NO_ROWS, Style
from ..document import Document
from ..theme import colour, font, theme
from .navigation import HELP, Navigation
from .painting import from_point, paint_shapes, to_point
from .stage import Stage
from .tool import Pointer, Tool
from .tooltips import link_tooltip, page_tooltip

type Overlay = Callable[[QPainter], object]

TOOL_STRIP = 44
"""The height at the top that fitting leaves free for buttons."""
_PRESENTING = {"type_scale": 1.5, "top_margin": 10, "most_stretch": 1.8}
_NO_BUTTON = Qt.MouseButton.NoButton


class _Layer(pg.GraphicsObject):
    """Covers the view, whose scene coordinates are its pixels."""

    def __init__(self, paint: Overlay) -> None:
        super().__init__()
        self._paint = paint

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, 1e5, 1e5)

    def paint(self, painter: QPainter, option: Any, /, widget: Any = None) -> None:
        self._paint(painter)


class GraphView(pg.GraphicsView):
    """Screen points are in the view's logical pixels; pages are rows of the Document's web."""

    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        self._stage: Stage | None = None  # pyqtgraph's constructor already sends a resize event
        super().__init__(parent)
        self.setBackground(None)
        self.setObjectName("graph-view")
        self.setAccessibleName("Graph of the web")
        self.setAccessibleDescription(HELP)
        self.setMinimumSize(240, 160)
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        # The picture covers the view, so neither Qt nor the card behind need paint a ground.
        self.viewport().setAutoFillBackground(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.document = document
        self.empty_text = "This web has no pages yet."
        self._large_type = False
        self._tool: Tool | None = None
        self._navigation = Navigation(self)
        self._overlays: list[Overlay] = []
        self._cache: QPixmap | None = None
        self._selecting = False
        self._keyboard_focus = False
        self.stage = self._stage = Stage(document, self)
        self.stage.changed.connect(self._redraw)
        self._layer = _Layer(self._paint)
        self.addItem(self._layer)
        document.web_changed.connect(self._forget)
        document.selection_changed.connect(self._reveal)
        document.jobs.changed.connect(self._jobs_changed)
        theme().changed.connect(self._restyle)

    def sizeHint(self) -> QSize:
        return QSize(900, 460)

    # What is where

    @property
    def picture(self) -> Scene | None:
        """The scene on screen, if its rows are those of the Document's web."""
        scene = self.stage.scene
        return scene if scene and scene.subject.web is self.document.web else None

    @property
    def ready(self) -> bool:
        """Whether pages have places on the screen yet."""
        return self.picture is not None and self.document.positions is not None

    @property
    def camera(self) -> Camera:
        return self.stage.camera or Camera(complex(self.width(), self.height()) / 2, 28)

    def to_screen(self, positions: Floats) -> Floats:
        """Layout coordinates, (k, 2) or (2,), as screen coordinates of the same shape."""
        return as_positions(self.camera.to_screen(as_points(positions))).reshape(
            np.shape(positions)
        )

    def to_layout(self, point: QPointF) -> tuple[float, float]:
        place = self.camera.to_layout(from_point(point))
        return place.real, place.imag

    def page_centre(self, row: int) -> QPointF:
        positions = self.document.positions
        return QPointF() if positions is None else QPointF(*self.to_screen(positions[row]))

    def page_radius(self, row: int) -> float:
        scene = self.picture
        return float(scene.radii_of(np.array([row]))[0]) if scene else 0.0

    def page_at(self, point: QPointF | QPoint) -> int | None:
        scene = self.picture
        return scene.page_at(self._in_scene(scene, QPointF(point))) if scene else None

    def link_at(self, point: QPointF | QPoint) -> tuple[int, int] | None:
        """The rows of the source and the target, where links are drawn as arrows."""
        scene = self.picture
        return scene.link_at(self._in_scene(scene, QPointF(point))) if scene else None

    def pages_within(self, rect: QRectF) -> Ints:
        if (scene := self.picture) is None:
            return NO_ROWS
        corners = (self._in_scene(scene, point) for point in (rect.topLeft(), rect.bottomRight()))
        return scene.pages_within(*corners)

    def link_points(self, sources: Ints, targets: Ints, t: Floats | float) -> Floats:
        """(k, 2) screen points at t along the drawn links, from centre (0) to centre (1)."""
        if (scene := self.picture) is None:
            return np.zeros((len(sources), 2))
        points = scene.along_links(np.asarray(sources, np.int64), np.asarray(targets, np.int64), t)
        return as_positions(self.camera.to_screen(scene.camera.to_layout(points)))

    def link_point(self, source: int, target: int, t: float) -> QPointF:
        return QPointF(*self.link_points(np.array([source]), np.array([target]), t)[0])

    def _in_scene(self, scene: Scene, point: QPointF) -> complex:
        return scene.camera.to_screen(self.camera.to_layout(from_point(point)))

    # Commands

    def fit(self) -> None:
        """Show the whole web, and go on doing so as the view is resized."""
        self.stage.fit()

    def pan(self, pixels: complex) -> None:
        self.stage.steer(self.camera.panned(pixels))

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        self.stage.zoom(
            factor, from_point(QRectF(self.rect()).center() if about is None else about)
        )

    def move_page(self, row: int, screen: complex) -> None:
        self.stage.move_page(row, self.camera.to_layout(screen))

    def select(self, rows: Sequence[int] | Ints) -> None:
        """Select pages without moving the view."""
        self._selecting = True
        try:
            self.document.select(rows)
        finally:
            self._selecting = False

    @property
    def large_type(self) -> bool:
        """For a projector: larger labels and legend, and a picture that fills the view."""
        return self._large_type

    @large_type.setter
    def large_type(self, large: bool) -> None:
        self._large_type = large
        self._restyle()

    def set_tool(self, tool: Tool | None) -> None:
        """Let `tool` see mouse and key events before the view does."""
        self._tool = tool
        self._navigation.forget()

    def add_overlay(self, paint: Overlay) -> None:
        """Call `paint(painter)` over the picture. `update_overlays` repaints, and is cheap."""
        self._overlays.append(paint)
        self.update_overlays()

    def remove_overlay(self, paint: Overlay) -> None:
        if paint in self._overlays:
            self._overlays.remove(paint)
            self.update_overlays()

    def update_overlays(self) -> None:
        self.viewport().update()

    # Painting

    def paint_picture(self, painter: QPainter, rect: QRectF) -> None:
        """Draw what is on screen into `rect`, as vectors where it is vectors."""
        painter.save()
        scale = min(rect.width() / self.width(), rect.height() / self.height())
        painter.translate(rect.center())
        painter.scale(scale, scale)
        painter.translate(-self.width() / 2, -self.height() / 2)
        painter.setClipRect(self.rect(), Qt.ClipOperation.IntersectClip)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self._paint_scene(painter)
        self._paint_overlays(painter, self._overlays)
        painter.restore()

    def _paint(self, painter: QPainter) -> None:
        ratio = self.devicePixelRatioF()
        if self._cache is None or self._cache.devicePixelRatio() != ratio:
            self._restyle()
            cache = QPixmap(self.size() * ratio)
            cache.setDevicePixelRatio(ratio)
            cache.fill(colour("card"))
            with QPainter(cache) as cache_painter:
                self._paint_scene(cache_painter)
            self._cache = cache
        painter.drawPixmap(0, 0, self._cache)
        self._paint_overlays(painter, [*self._overlays, self._navigation.paint, self._paint_focus])

    def _paint_scene(self, painter: QPainter) -> None:
        scene = self.stage.scene
        if scene is None or self.document.web.size == 0:
            painter.setPen(colour("muted"))
            painter.setFont(font(22 if self._large_type else 15))
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(self.rect().adjusted(24, 0, -24, 0), flags, self.message)
            return
        painter.save()
        if (camera := self.camera) != scene.camera:
            painter.translate(to_point(camera.to_screen(scene.camera.to_layout(0j))))
            painter.scale(camera.zoom / scene.camera.zoom, camera.zoom / scene.camera.zoom)
        paint_shapes(painter, scene.shapes)
        painter.restore()
        paint_shapes(painter, scene.legend.shapes)

    @property
    def message(self) -> str:
        """What stands in place of the picture; empty where there is one."""
        document = self.document
        if document.web.size == 0:
            return self.empty_text
        if document.positions is None:
            busy = document.jobs.active("layout")
            return "Laying out the pages…" if busy else "The pages have not been laid out."
        return "" if self.stage.scene else "Drawing the pages…"

    def _paint_overlays(self, painter: QPainter, overlays: Sequence[Overlay]) -> None:
        for paint in overlays:
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            try:
                paint(painter)
            finally:
                painter.restore()

    def _paint_focus(self, painter: QPainter) -> None:
        if self._keyboard_focus and self.hasFocus():
            painter.setPen(QPen(colour("accent"), 1.5))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 6, 6)

    def _redraw(self) -> None:
        self._cache = None
        self.viewport().update()

    def _jobs_changed(self) -> None:
        if self.document.positions is None:
            self._redraw()

    def _restyle(self) -> None:
        if self.isVisible():
            look = _PRESENTING if self._large_type else {"top_margin": TOOL_STRIP}
            style = Style(self.width(), self.height(), theme().palette)
            self.stage.set_style(replace(style, pixel_ratio=self.devicePixelRatioF(), **look))

    # The Document

    def _forget(self) -> None:
        self._navigation.forget()

    def _reveal(self) -> None:
        """Bring a page that was selected elsewhere into view."""
        current = self.document.current
        if self._selecting or current is None or not self.isVisible() or not self.ready:
            return
        centre = self.page_centre(current)
        if not QRectF(self.rect()).adjusted(4, 4, -4, -34).contains(centre):
            way = from_point(QRectF(self.rect()).center() - centre)
            self.stage.glide(self.camera.panned(way))

    # Events

    def showEvent(self, event: Any) -> None:
        super().showEvent(event)
        self._restyle()

    def hideEvent(self, event: Any) -> None:
        super().hideEvent(event)
        self.stage.set_style(None)
        self._cache = None

    def resizeEvent(self, ev: Any) -> None:
        super().resizeEvent(ev)
        if self._stage is not None:
            self._cache = None
            self._restyle()

    def focusInEvent(self, event: Any) -> None:
        tabbed = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
        self._keyboard_focus = event.reason() in tabbed
        self.update_overlays()

    def focusOutEvent(self, event: Any) -> None:
        self.update_overlays()

    def leaveEvent(self, ev: Any) -> None:
        self._navigation.hover(None)

    def _pointer(self, point: QPointF, event: QMouseEvent | QContextMenuEvent) -> Pointer:
        mouse = isinstance(event, QMouseEvent)
        buttons = (event.button(), event.buttons()) if mouse else (_NO_BUTTON, _NO_BUTTON)
        page = self.page_at(point)
        link = self.link_at(point) if self._tool and page is None else None
        desktop = self.mapToGlobal(point.toPoint())
        return Pointer(
            *self.to_layout(point), point, desktop, page, link, *buttons, event.modifiers()
        )

    def _offer(self, method: str, argument: Pointer | QKeyEvent) -> bool:
        tools = (self._navigation,) if self._tool is None else (self._tool, self._navigation)
        return any(getattr(tool, method)(argument) for tool in tools)

    def mousePressEvent(self, ev: QMouseEvent) -> None:
        self._offer("press", self._pointer(ev.position(), ev))

    def mouseMoveEvent(self, ev: QMouseEvent) -> None:
        self._offer("move", self._pointer(ev.position(), ev))

    def mouseReleaseEvent(self, ev: QMouseEvent) -> None:
        self._offer("release", self._pointer(ev.position(), ev))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._offer("double_click", self._pointer(event.position(), event))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        point, current = QPointF(event.pos()), self.document.current
        if event.reason() == QContextMenuEvent.Reason.Keyboard and current is not None:
            point = self.page_centre(current)
        self._offer("context", self._pointer(point, event))

    def keyPressEvent(self, ev: QKeyEvent) -> None:
        ev.setAccepted(self._offer("key", ev))

    def wheelEvent(self, ev: QWheelEvent) -> None:
        self.zoom(1.25 ** (ev.angleDelta().y() / 120), ev.position())

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            around = QRectF(event.pos() - QPoint(4, 4), QSize(9, 9)).toRect()
            QToolTip.showText(event.globalPos(), self.tooltip_at(event.pos()), self, around)
            return True
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self.zoom(1 + event.value(), event.position())
            return True
        return super().viewportEvent(event)

    def tooltip_at(self, point: QPointF | QPoint) -> str:
        if (scene := self.picture) is None:
            return ""
        if (page := self.page_at(point)) is not None:
            return page_tooltip(scene, page)
        link = self.link_at(point)
        return link_tooltip(scene, *link) if link else ""
