"""The head of the window: the web's name and size, the workspaces, the main buttons."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSizePolicy, QTabBar, QWidget

from ..engine.overview import overview
from .document import Document
from .widgets.basics import ElidedLabel, box, described, row, tooltip, with_role
from .workspaces import WORKSPACES


class TopBar(QFrame):
    def __init__(self, document: Document, *buttons: QWidget) -> None:
        super().__init__()
        self._document = document
        self.name = ElidedLabel(role="title")
        self.name.setMaximumWidth(240)
        self.figures = ElidedLabel(role="muted")
        self.figures.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.tabs = described(with_role(QTabBar(), "workspaces"), "Workspaces")
        self.tabs.setUsesScrollButtons(False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for name, about in WORKSPACES.items():
            self.tabs.setTabToolTip(self.tabs.addTab(name), about)
        summary = box(row(self.name, (self.figures, 1), spacing=12))
        summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        layout = row((summary, 5), self.tabs, (row(None, *buttons), 4))
        layout.setContentsMargins(18, 0, 14, 0)
        with_role(self, "bar").setLayout(layout)
        document.web_changed.connect(self._show_web)
        document.settings_changed.connect(self._show_web)
        document.opened.connect(self.figures.clear)

    def _show_web(self) -> None:
        web, rules = self._document.web, self._document.rules
        self.name.setText(web.name)
        self.name.setToolTip(tooltip(web.name))
        self._document.jobs.start("overview", lambda job: overview(web, rules), self._show_figures)

    def _show_figures(self, text: str) -> None:
        self.figures.setText(text)
        self.figures.setToolTip(tooltip(f"{text}\nA dangling page is one without out-links."))
