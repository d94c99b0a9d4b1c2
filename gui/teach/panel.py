"""The card under the graph: one tab for each teaching view, built when it is first shown."""

from importlib import import_module
from typing import cast

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtWidgets import QFrame, QStackedWidget, QTabBar, QWidget

from ..canvas.view import GraphView
from ..document import Document
from ..widgets.basics import column, described, row, tab_through, tooltip, with_role
from .tab import Tab
lazy from .surfer import SurferTab

TABS = {
    "Score against α": ("curves", "CurvesTab", "Each page's score at every slider position."),
    "Convergence": ("convergence", "ConvergenceTab", "How quickly each solver finds the scores."),
    "Eigenvalues": ("eigenvalues", "EigenvaluesTab", "Why teleporting makes the scores settle."),
    "Iterate": ("iterate", "IterateTab", "The power method, a step at a time."),
    "Surfer": ("surfer", "SurferTab", "Watch random surfers, and count their visits."),
    "Diagnosis": ("diagnosis", "DiagnosisTab", "What would go wrong without teleporting."),
}
"""Each tab's module, class and tooltip."""


class TeachingPanel(QFrame):
    def __init__(self, document: Document, graph: GraphView, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._document, self._graph = document, graph
        self._built: dict[str, Tab] = {}
        self.tabs = described(QTabBar(expanding=False), "Teaching views")
        self.tabs.setElideMode(Qt.TextElideMode.ElideRight)
        for name, (_, _, tip) in TABS.items():
            self.tabs.setTabToolTip(self.tabs.addTab(name), tooltip(tip))
        self._head = row(self.tabs, None, spacing=0)
        self._head.setContentsMargins(6, 0, 0, 0)
        self._views = QStackedWidget()
        layout = column(self._head, (self._views, 1), spacing=2)
        layout.setContentsMargins(10, 5, 10, 4)
        with_role(self, "card").setLayout(layout)

        self.tabs.currentChanged.connect(self._bring_up)
        document.settings_changed.connect(self._name_parameter)
        document.opened.connect(self._opened)
        self._name_parameter()
        # The first view is a tenth of the program's start, and has nothing to show without a curve.
        # Even with one it waits two frames, in which the table and the graph are painted.
        self._first = QTimer(self, singleShot=True)
        self._first.timeout.connect(self._build_first)
        self._first.start(300)
        document.curve_changed.connect(lambda: document.curve and self._first.start(33))

    def sizeHint(self) -> QSize:
        return QSize(900, 215)

    def show_tab(self, name: str) -> Tab:
        """Bring up one of `TABS`."""
        self.tabs.setCurrentIndex(list(TABS).index(name))
        self._build_first()
        return self._built[name]

    def surf(self) -> None:
        """Go to the Surfer tab and play."""
        cast("SurferTab", self.show_tab("Surfer")).play.setChecked(True)

    def _opened(self) -> None:
        """A new web should show its scores, where Iterate would show step 0."""
        if list(TABS)[self.tabs.currentIndex()] == "Iterate":
            self.tabs.setCurrentIndex(0)

    def _build_first(self) -> None:
        if not self._built:
            self._bring_up(self.tabs.currentIndex())

    def _bring_up(self, index: int) -> None:
        name = list(TABS)[index]
        if name not in self._built:
            module, kind, _ = TABS[name]
            tab = getattr(import_module(f".{module}", __package__), kind)
            self._built[name] = view = tab(self._document, self._graph)
            self._views.addWidget(view)
            self._head.addWidget(view.tools)
            tab_through(self.tabs, view.tools, view)
        for other, view in self._built.items():
            view.tools.setVisible(other == name)
        self._views.setCurrentWidget(self._built[name])

    def _name_parameter(self) -> None:
        self.tabs.setTabText(0, f"Score against {'ε' if self._document.rules.smoothing else 'α'}")
