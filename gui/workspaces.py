"""The table of workspaces, and the stack that builds each when it is first opened."""

from collections.abc import Callable
from importlib import import_module

from PySide6.QtWidgets import QStackedWidget, QWidget

from .document import Document

WORKSPACES = {
    "Explore": "The graph, the ranking and search.",
    "Steps": "The linear algebra, step by step; check an answer; write a report.",
    "Text": "Relevance, related pages and topics.",
    "Structure": "What kind of web this is, and how it may have grown.",
    "Learn": "Four small labs: classify, regress, map and evolve.",
}
"""With their tooltips. `Name` is the class `NameWorkspace(document)` in `gui/name/workspace.py`."""


def workspace_class(name: str) -> Callable[[Document], QWidget]:
    return getattr(import_module(f".{name.lower()}.workspace", __package__), f"{name}Workspace")


class WorkspaceStack(QStackedWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.built: dict[str, QWidget] = {}

    def open(self, name: str) -> QWidget:
        if name not in self.built:
            self.built[name] = workspace_class(name)(self._document)
            self.addWidget(self.built[name])
        if self.currentWidget() is not self.built[name]:
            # What one workspace has lit on the graph would be unexplained in the next.
            self._document.emphasise(None)
            self._document.show_scores(None)
        self.setCurrentWidget(self.built[name])
        return self.built[name]
