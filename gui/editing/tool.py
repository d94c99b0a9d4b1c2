"""What the mouse and the keyboard do to the web on Explore's canvas."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPen
from PySide6.QtWidgets import QApplication, QMenu

from ...engine.drawing_edits import add_link, add_page, link_farm
from ...engine.edits import Edit, RemoveLinks, RemovePages
from ...engine.wording import count
from ..canvas.tool import Pointer, Tool
from ..canvas.view import GraphView
from ..document import Document
from ..state import no_rows
from ..theme import colour
from ..widgets.picture_export import add_picture_actions
from .dialogs import edit_link, edit_page


class EditTool(Tool):
    """Its menu is always there. Clicks and drags draw only while `drawing` is on."""

    def __init__(self, document: Document, graph: GraphView) -> None:
        self._document, self._graph = document, graph
        self.drawing = False
        self._pressed: Pointer | None = None
        self._dragged: Pointer | None = None
        self._left_start = False
        self._link: tuple[int, int] | None = None
        """The link that was clicked, which Delete removes."""
        graph.set_tool(self)
        graph.add_overlay(self._paint)
        document.web_changed.connect(self._forget)

    def _forget(self) -> None:
        self._pressed = self._dragged = self._link = None

    def _id(self, row: int) -> str:
        return self._document.web.pages["id"][int(row)]

    def add_page(self, place: tuple[float, float], linked_from: int | None = None) -> None:
        self._document.edit(add_page(place, None if linked_from is None else self._id(linked_from)))

    def add_link(self, source: int, target: int) -> None:
        self._document.edit(add_link(self._id(source), self._id(target)))

    def remove_link(self, source: int, target: int) -> None:
        self._document.edit(
            Edit("Delete link", [RemoveLinks([self._id(source)], [self._id(target)])])
        )

    def remove_selection(self) -> None:
        if ids := self._document.web.pages["id"][self._document.selection].to_list():
            self._document.edit(Edit(f"Delete {count(len(ids), 'page')}", [RemovePages(ids)]))

    def press(self, pointer: Pointer) -> bool:
        self._forget()
        if self.drawing and pointer.button == Qt.MouseButton.LeftButton and not pointer.modifiers:
            self._pressed, self._left_start = pointer, False
        # From the background, a drag still pans.
        return self._pressed is not None and pointer.page is not None

    def move(self, pointer: Pointer) -> bool:
        pressed = self._pressed
        if pressed is None:
            return False
        away = (pointer.screen - pressed.screen).manhattanLength()
        if self._dragged or away >= QApplication.startDragDistance():
            self._dragged = pointer
        self._left_start |= pointer.page != pressed.page
        self._graph.update_overlays()
        return pressed.page is not None

    def release(self, pointer: Pointer) -> bool:
        pressed, dragged = self._pressed, self._dragged
        self._forget()
        self._graph.update_overlays()
        if pressed is None:
            return False
        if pressed.page is None:
            if not dragged and pressed.link:
                self._link = pressed.link
            elif not dragged and not len(self._document.selection):
                self.add_page((pointer.x, pointer.y))
            return False
        if not (dragged and self._left_start):
            self._graph.select([pressed.page])
        elif pointer.page is not None:
            self.add_link(pressed.page, pointer.page)
        elif QRectF(self._graph.rect()).contains(pointer.screen):
            self.add_page((pointer.x, pointer.y), pressed.page)
        return True

    def double_click(self, pointer: Pointer) -> bool:
        if self.drawing and pointer.page is not None:
            edit_page(self._document, self._graph, pointer.page)
        elif self.drawing and pointer.link:
            edit_link(self._document, self._graph, *pointer.link)
        return self.drawing

    def key(self, event: QKeyEvent) -> bool:
        key, current = event.key(), self._document.current
        if key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and self.drawing:
            if self._link:
                self.remove_link(*self._link)
            else:
                self.remove_selection()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_F2) and current is not None:
            edit_page(self._document, self._graph, current)
        elif key == Qt.Key.Key_Escape and (self._pressed or self._link):
            self._forget()
            self._graph.update_overlays()
        else:
            return False
        return True

    def context(self, pointer: Pointer) -> bool:
        document, graph, menu = self._document, self._graph, QMenu(self._graph)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        document.web_changed.connect(menu.close)
        if (page := pointer.page) is not None:
            if page not in document.selection:
                graph.select([page])
            menu.addAction("Name and keywords…", lambda: edit_page(document, graph, page))
            menu.addAction("Add a link farm", lambda: document.edit(link_farm(document.web, page)))
            menu.addAction("Add a self-link", lambda: self.add_link(page, page))
            menu.addAction("Teleport only here", lambda: document.teleport_to(document.selection))
            menu.addAction(
                f"Delete {count(len(document.selection), 'page')}", self.remove_selection
            )
        elif link := pointer.link:
            menu.addAction("Weight…", lambda: edit_link(document, graph, *link))
            menu.addAction("Add the link back", lambda: self.add_link(link[1], link[0]))
            menu.addAction("Delete this link", lambda: self.remove_link(*link))
        else:
            menu.addAction("Add a page here", lambda: self.add_page((pointer.x, pointer.y)))
            menu.addAction("Show the whole web", graph.fit)
            menu.addAction("Lay out again", document.lay_out)
        if document.rules.teleport_to:
            menu.addAction("Teleport to any page", lambda: document.teleport_to(no_rows()))
        menu.addSeparator()
        add_picture_actions(menu, graph, document.web.name)
        menu.popup(pointer.desktop)
        return True

    def _paint(self, painter: QPainter) -> None:
        graph, pressed, dragged = self._graph, self._pressed, self._dragged
        if self._link and self.drawing:
            painter.setPen(QPen(colour("accent", 0.4), 7, c=Qt.PenCapStyle.RoundCap))
            painter.drawPolyline([graph.link_point(*self._link, k / 24) for k in range(3, 22)])
        if pressed is None or pressed.page is None or dragged is None or not self._left_start:
            return
        end = dragged.screen if dragged.page is None else graph.page_centre(dragged.page)
        radius = 14 if dragged.page is None else graph.page_radius(dragged.page) + 3
        painter.setPen(QPen(colour("accent"), 2, Qt.PenStyle.DashLine))
        painter.drawEllipse(end, radius, radius)
        line = QLineF(graph.page_centre(pressed.page), end)
        if line.length() > radius + graph.page_radius(pressed.page):
            way: QPointF = (line.p2() - line.p1()) / line.length()
            painter.drawLine(line.p1() + way * graph.page_radius(pressed.page), end - way * radius)
