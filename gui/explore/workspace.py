"""Explore: the graph with its tools, the plots below it, and the ranked table beside them."""

from PySide6.QtWidgets import QWidget

from ..canvas.view import GraphView
from ..document import Document
from ..widgets.basics import button, card, column, row, split
from ..widgets.query_box import QueryBox
from .comparing import Comparing
from .ranking_table import RankingTable
from .why import Why


class ExploreWorkspace(QWidget):
    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.graph = GraphView(document)
        self.query = QueryBox(document)
        self.query.edit.setObjectName("query-box")
        self.table = RankingTable(document)
        self.table.setObjectName("ranking-table")
        self.comparing = Comparing(document)
        self.why = Why(document)

        tools = row(button("Fit", self.graph.fit, "Bring the whole web into view."), None)
        self.graph.setLayout(column(tools, None, margin=8))
        left = card(self.graph, margin=3)
        right = card(self.query, self.comparing, (self.table, 1), self.why, spacing=2)
        right.setMinimumWidth(360)
        self.setLayout(column(split((left, 69), (right, 31))))
