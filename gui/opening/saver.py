"""Saving projects, and asking before unsaved work is left."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from ...engine.files.project import SUFFIX, write_project
from ..document import Document
from ..state import Notice
from ..widgets.file_dialogs import ask_save_path
from ..widgets.messages import ask
from .recent import remember
from .request import Request


class Saver:
    def __init__(self, document: Document, window: QWidget) -> None:
        self._document, self._window = document, window

    def guard(self, then: Callable[[], object]) -> None:
        """Go on to `then` once nothing unsaved is left, or the user has given it up."""
        if not self._document.modified:
            then()
            return
        ask(
            self._window,
            f"Save your changes to “{self._document.web.name}”?",
            "They will be lost otherwise.",
            {"Save": lambda: self.save(lambda: self.guard(then)), "Don’t save": then},
        )

    def save(self, then: Callable[[], object] | None = None) -> None:
        if self._document.path:
            self.save_to(self._document.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        name, kinds = self._document.web.name, {SUFFIX: "Eigensurf project"}
        if path := ask_save_path(self._window, "Save project", name, kinds):
            self.save_to(path, then)

    def save_to(self, path: Path, then: Callable[[], object] | None = None) -> None:
        document = self._document
        if document.edits_pending():
            QTimer.singleShot(20, document, lambda: self.save_to(path, then))
            return
        project, revision = document.project(path), document.revision

        def done(_: None) -> None:
            remember(Request(path), document.jobs)
            document.mark_saved(path, revision)
            document.notify("save", Notice(f"Saved {path.name}.", seconds=3))
            if then:
                then()

        document.jobs.start(
            "save", lambda job: write_project(project, path, job), done, label="Saving", writes=True
        )
