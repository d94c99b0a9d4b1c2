"""Learn: a lab's inputs, its plots, and the graph above its result."""

from typing import Any

from PySide6.QtWidgets import QWidget

from ...engine.learn.digits import bitmap_shape
from ..canvas.view import GraphView
from ..document import Document
from ..widgets.basics import card, column, split, stacked, tab_bar, tab_through
from ..widgets.graph_tools import add_tools
from .classify import ClassifyLab
from .evolve import EvolveLab
from .lab import Lab
from .map import MapLab
from .regress import RegressLab

LABS = (ClassifyLab, RegressLab, MapLab, EvolveLab)


class LearnWorkspace(QWidget):
    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.document = document
        self._built: dict[str, Lab[Any]] = {}
        self.graph = GraphView(document)
        add_tools(self.graph)

        self.tabs = tab_bar("Lab", {lab.title: lab.question for lab in LABS})
        self._inputs, self._stages, self._results = stacked(), stacked(), stacked()
        left = card(self.tabs, (self._inputs, 1))
        left.setMinimumWidth(272)
        right = split((card(self.graph, margin=3), 54), (card(self._results), 46), vertical=True)
        self.setLayout(column(split((left, 20), (card(self._stages), 48), (right, 32))))
        document.opened.connect(self._follow_example)
        self._follow_example()
        self.tabs.currentChanged.connect(self._show_lab)
        self._show_lab()

    def open_lab(self, title: str) -> Lab[Any]:
        self.tabs.setCurrentIndex([lab.title for lab in LABS].index(title))
        return self._built[title]

    def _show_lab(self) -> None:
        """A lab is built when first shown, so that the workspace opens at once."""
        kind = LABS[self.tabs.currentIndex()]
        lab = self._built.get(kind.title) or kind(self.document)
        parts = {self._inputs: lab.inputs, self._stages: lab, self._results: lab.results}
        if kind.title not in self._built:
            self._built[kind.title] = lab
            for stack, part in parts.items():
                stack.addWidget(part)
            tab_through(self.tabs, self._inputs, self._stages, self.graph, self._results)
        for stack, part in parts.items():
            stack.setCurrentWidget(part)

    def _follow_example(self) -> None:
        """A lab's example opens in that lab, and bitmaps open in Map."""
        web = self.document.web
        if bitmap_shape(web.pages.columns[2:]):
            self.tabs.setCurrentIndex(LABS.index(MapLab))
        for index, lab in enumerate(LABS):
            if lab.has_example(web):
                self.tabs.setCurrentIndex(index)
