"""Steps: the working on the left; what to do with it, and the graph, on the right."""

from PySide6.QtWidgets import QWidget

from ...engine.lesson.problem import PRINTED_PAGES
from ..canvas.view import GraphView
from ..document import Document
from ..widgets.basics import GAP, STRETCH, box, button, card, column, label, row, split, stacked
from ..widgets.graph_tools import add_tools
from ..widgets.panel import Needs
from .actions import check_answer, export_report, make_assignments
from .working import Working


class StepsWorkspace(QWidget):
    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._document = document
        self.working = Working(document)
        self.graph = GraphView(document)
        add_tools(self.graph)
        self.check = button(
            "Check my answer…",
            lambda: check_answer(document, self),
            "Paste your scores or your order, and learn which slip explains a wrong one.",
            role="primary",
        )
        self.report = button(
            "Report…",
            lambda: export_report(document, self),
            "Write every step as a PDF or LaTeX source, or as a Python or MATLAB script.",
        )
        self.assignments = button(
            "Assignments…",
            lambda: make_assignments(document, self),
            "For instructors: a different web, handout and answer key for each group.",
        )
        self._hint = label("Point at an entry of a matrix to light its link.", "caption", wrap=True)
        actions = card(row(self.check, self.report, self.assignments, STRETCH), self._hint)
        needs = Needs(
            document, "Steps works through a web. Open one, or draw one in Explore.", "cars"
        )
        self._stack = stacked(self.working, needs)
        # The actions stand on top, since notices lie over the foot of the window.
        right = box(column(actions, (card(self.graph, margin=3), 1), spacing=GAP))
        self.setLayout(column(split((card(self._stack, margin=14), 62), (right, 38))))
        document.web_changed.connect(self._show_what_fits)
        self._show_what_fits()

    def _show_what_fits(self) -> None:
        empty = not self._document.web.size
        self._stack.setCurrentIndex(int(empty))
        self._hint.setVisible(0 < self._document.web.size <= PRINTED_PAGES)
        self.check.setEnabled(not empty)
        self.report.setEnabled(not empty)
