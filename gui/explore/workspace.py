"""Explore: the graph with its tools, the plots below it, and the ranked table beside them."""

from PySide6.QtWidgets import QButtonGroup, QWidget

from ..canvas.view import GraphView
from ..document import Document
from ..editing.tool import EditTool
from ..editing.typing_pane import TypingPane
from ..teach.panel import TeachingPanel
from ..widgets.basics import GAP, ElidedLabel, box, button, card, column, row, split, tooltip
from ..widgets.graph_tools import fit_button
from ..widgets.query_box import QueryBox
from .comparing import Comparing
from .notes import Notes
from .ranking_table import RankingTable
from .why import Why

_DRAWING = "Click adds a page · drag links · double-click changes"
_DRAWING_TIP = (
    "Click the background to add a page. Drag from a page to link it. Double-click a page or a "
    "link to change it. Delete removes what is selected. Ctrl-drag moves a page."
)


class ExploreWorkspace(QWidget):
    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._document = document
        self.graph = GraphView(document)
        self.tool = EditTool(document, self.graph)
        self.typing = TypingPane(document)
        self.teaching = TeachingPanel(document, self.graph)
        self.notes = Notes(document)
        self.query = QueryBox(document)
        self.query.edit.setObjectName("query-box")
        self.table = RankingTable(document)
        self.table.setObjectName("ranking-table")
        self.comparing = Comparing(document)
        self.why = Why(document)

        self.select_button = button(
            "Select", tip="Pan, zoom, select and move pages.", checkable=True
        )
        self.edit_button = button(
            "Edit", tip="Draw or type pages, links and keywords.", checkable=True
        )
        modes = QButtonGroup(self)
        for mode in (self.select_button, self.edit_button):
            modes.addButton(mode)
        self.select_button.setChecked(True)
        self.edit_button.toggled.connect(self._show_mode)
        self._hint = ElidedLabel(_DRAWING, "caption")
        self._hint.setToolTip(tooltip(_DRAWING_TIP))
        surf = button("Surf ▸", self.teaching.surf, "Watch a random surfer click through the web.")
        fit = fit_button(self.graph)
        tools = row(self.select_button, self.edit_button, surf, fit, self._hint, None, spacing=6)
        self.graph.setLayout(column(tools, None, margin=8))

        self._typing_card = card(self.typing, margin=10)
        self._typing_card.setMinimumWidth(210)
        drawing = split((self._typing_card, 26), (card(self.graph, margin=3), 74))
        views = split((drawing, 66), (self.teaching, 34), vertical=True)
        left = box(column(self.notes, (views, 1), spacing=GAP))
        right = card(self.query, self.comparing, (self.table, 1), self.why, spacing=2)
        right.setMinimumWidth(400)
        self.setLayout(column(split((left, 67), (right, 33))))
        self._show_mode(False)
        document.opened.connect(self._opened)
        document.notices_changed.connect(self._show_hint)

    def start_editing(self) -> None:
        self.edit_button.setChecked(True)
        self.typing.links.setFocus()

    def _opened(self) -> None:
        if self._document.web.size:
            self.select_button.setChecked(True)
        else:
            self.start_editing()

    def _show_hint(self) -> None:
        """Notices stand in the same place."""
        self._hint.setVisible(self.tool.drawing and not self._document.notices)

    def _show_mode(self, editing: bool) -> None:
        self.tool.drawing = editing
        self._show_hint()
        self._typing_card.setVisible(editing)
        self.graph.empty_text = (
            "Click here to add the first page, or type the links on the left."
            if editing
            else "Open a web, drop its files here, or choose one from Examples."
        )
