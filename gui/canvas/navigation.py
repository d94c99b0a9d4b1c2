"""The view's own use of mouse and keyboard: pan, zoom, drag a page, select."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPen
from PySide6.QtWidgets import QApplication, QMenu

from ..theme import colour
from ..widgets.picture_export import add_picture_actions
from .painting import from_point, to_point
from .tool import Pointer, Tool
lazy from .view import GraphView

Key = Qt.Key
_CONTROL, _SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier
_WAYS = {Key.Key_Left: -1 + 0j, Key.Key_Right: 1 + 0j, Key.Key_Up: -1j, Key.Key_Down: 1j}
_ZOOMS = {Key.Key_Plus: 1.5, Key.Key_Equal: 1.5, Key.Key_Minus: 1 / 1.5}

HELP = (
    "Drag to pan, scroll to zoom, drag a page to move it. Click, Ctrl-click or Shift-drag to "
    "select. Arrow keys go from page to page; with Shift they move the page, with Ctrl they pan. "
    "Plus and minus zoom, 0 shows everything."
)


class Navigation(Tool):
    def __init__(self, view: GraphView) -> None:
        self._view = view
        self._pressed: Pointer | None = None
        self._last = 0j
        self._grip = 0j
        self._dragging = False
        self._hovered: int | None = None

    def forget(self) -> None:
        """The rows that a gesture began with are no longer valid."""
        self._pressed, self._dragging = None, False
        self.hover(None)

    def hover(self, page: int | None) -> None:
        if page != self._hovered:
            self._hovered = page
            self._view.update_overlays()

    def paint(self, painter: QPainter) -> None:
        """The ring round the page under the pointer, and the rubber band."""
        view, pressed = self._view, self._pressed
        if pressed and self._dragging and pressed.modifiers & _SHIFT:
            painter.setPen(QPen(colour("accent"), 1))
            painter.setBrush(colour("accent", 0.12))
            painter.drawRect(QRectF(pressed.screen, to_point(self._last)).normalized())
        elif self._hovered is not None and not self._dragging and view.ready:
            radius = max(view.page_radius(self._hovered), 3) + 2
            painter.setPen(QPen(colour("accent", 0.45), 4))
            painter.drawEllipse(view.page_centre(self._hovered), radius, radius)

    def press(self, pointer: Pointer) -> bool:
        if pointer.button == Qt.MouseButton.RightButton:
            return False
        self._pressed, self._last, self._dragging = pointer, from_point(pointer.screen), False
        if pointer.page is not None:
            self._grip = from_point(self._view.page_centre(pointer.page)) - self._last
        return True

    def move(self, pointer: Pointer) -> bool:
        view, pressed, here = self._view, self._pressed, from_point(pointer.screen)
        if pressed is None or not pointer.buttons:
            self._pressed, self._dragging = None, False
            self.hover(pointer.page)
            return True
        if not self._dragging and abs(here - self._last) < QApplication.startDragDistance() / 2:
            return True
        self._dragging = True
        if pressed.modifiers & _SHIFT:
            view.update_overlays()
        elif self._grabs(pressed) and pressed.page is not None:
            view.move_page(pressed.page, here + self._grip)
        else:
            view.pan(here - self._last)
        self._last = here
        return True

    def _grabs(self, pressed: Pointer) -> bool:
        """Among specks there is no gap to pan by, so only a plain disc or a selected one moves."""
        if pressed.page is None or pressed.button != Qt.MouseButton.LeftButton:
            return False
        view = self._view
        return view.page_radius(pressed.page) > 3 or pressed.page == view.document.current

    def release(self, pointer: Pointer) -> bool:
        view, pressed, dragged = self._view, self._pressed, self._dragging
        self._pressed, self._dragging = None, False
        if pressed is None:
            return False
        selection = view.document.selection
        if dragged and pressed.modifiers & _SHIFT:
            rows = view.pages_within(QRectF(pressed.screen, pointer.screen))
            view.select(np.union1d(selection, rows) if pressed.modifiers & _CONTROL else rows)
        elif not dragged and pressed.button == Qt.MouseButton.LeftButton:
            if not pressed.modifiers & (_CONTROL | _SHIFT):
                view.select([] if pressed.page is None else [pressed.page])
            elif pressed.page is not None:
                others = selection[selection != pressed.page]
                view.select(others if len(others) < len(selection) else [*others, pressed.page])
        view.update_overlays()
        return True

    def double_click(self, pointer: Pointer) -> bool:
        if pointer.modifiers & (_CONTROL | _SHIFT):
            return self.press(pointer)
        if pointer.page is None:
            self._view.fit()
        elif self._view.page_radius(pointer.page) < 12:
            self._view.zoom(3, pointer.screen)
        return True

    def context(self, pointer: Pointer) -> bool:
        view = self._view
        menu = QMenu(view)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Show the whole web", view.fit)
        menu.addAction("Lay out again", self._lay_out_again)
        menu.addSeparator()
        add_picture_actions(menu, view, view.document.web.name)
        menu.popup(pointer.desktop)
        return True

    def _lay_out_again(self) -> None:
        self._view.fit()
        self._view.document.lay_out()

    def key(self, event: QKeyEvent) -> bool:
        view, key = self._view, Key(event.key())
        if key in _WAYS:
            self._arrow(_WAYS[key], event.modifiers())
        elif key in _ZOOMS:
            current = view.document.current
            view.zoom(_ZOOMS[key], None if current is None else view.page_centre(current))
        elif key in (Key.Key_0, Key.Key_Home):
            view.fit()
        elif key == Key.Key_Escape and len(view.document.selection):
            view.select([])
        else:
            return False
        return True

    def _arrow(self, way: complex, modifiers: Qt.KeyboardModifier) -> None:
        view = self._view
        scene, current = view.picture, view.document.current
        if scene is None or view.document.web.size == 0:
            return
        if modifiers & _CONTROL:
            view.pan(-60 * way)
        elif current is None:
            view.document.select([scene.rows[scene.radii.argmax()] if len(scene.rows) else 0])
        elif modifiers & _SHIFT:
            view.move_page(current, from_point(view.page_centre(current)) + 10 * way)
        elif (row := scene.next_page(current, way)) is not None:
            view.document.select([row])
