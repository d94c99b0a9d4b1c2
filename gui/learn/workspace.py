"""Learn: a lab's inputs, its plots, and the graph above its result."""

from PySide6.QtWidgets import QWidget

from ...engine.learn.digits import bitmap_shape
from ..canvas.view import GraphView
from ..document import Document
from ..widgets.basics import card, column, split, stacked, tab_bar, tab_through
from ..widgets.graph_tools import add_tools
from .classify import ClassifyLab
from .evolve import EvolveLab
from .map import MapLab
from .regress import RegressLab


class LearnWorkspace(QWidget):
    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.document = document
        self.classify, self.regress = ClassifyLab(document), RegressLab(document)
        self.map, self.evolve = MapLab(document), EvolveLab(document)
        self.labs = (self.classify, self.regress, self.map, self.evolve)
        self.graph = GraphView(document)
        add_tools(self.graph)

        self.tabs = tab_bar("Lab", {lab.title: lab.question for lab in self.labs})
        inputs = stacked(*(lab.inputs for lab in self.labs))
        stages = stacked(*self.labs)
        results = stacked(*(lab.results for lab in self.labs))
        for stack in (inputs, stages, results):
            self.tabs.currentChanged.connect(stack.setCurrentIndex)

        left = card(self.tabs, (inputs, 1))
        left.setMinimumWidth(272)
        right = split((card(self.graph, margin=3), 54), (card(results), 46), vertical=True)
        self.setLayout(column(split((left, 20), (card(stages), 48), (right, 32))))
        tab_through(self.tabs, inputs, stages, self.graph, results)
        document.opened.connect(self._follow_example)
        self._follow_example()

    def open_lab(self, title: str) -> None:
        self.tabs.setCurrentIndex([lab.title for lab in self.labs].index(title))

    def _follow_example(self) -> None:
        """A lab's example opens in that lab, and bitmaps open in Map."""
        if bitmap_shape(self.document.web.pages.columns[2:]):
            self.open_lab(self.map.title)
        for lab in self.labs:
            if lab.has_its_example:
                self.open_lab(lab.title)
