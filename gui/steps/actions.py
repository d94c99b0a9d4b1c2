"""What the menus and the workspace's buttons do. The dialogs load when they are first asked for."""

import re

from PySide6.QtWidgets import QWidget

from ..document import Document
from ..state import Notice
from ..widgets.file_dialogs import ask_save_path
lazy from ...engine.lesson.report import REPORT_KINDS, write_report
lazy from .assigning import AssignmentsDialog
lazy from .checking import CheckDialog
lazy from .options import options_of


def export_report(document: Document, parent: QWidget) -> None:
    if not document.web.size:
        document.notify("report", Notice("A report needs a web with pages.", seconds=5))
        return
    # MATLAB runs a script only if its name could be a variable's.
    name = "_".join(["report", *re.findall("[A-Za-z0-9]+", document.web.name)])[:60]
    if path := ask_save_path(parent, "Report", name, REPORT_KINDS):
        problem = options_of(document).problem()
        positions, ranking = document.positions, document.ranking
        document.write(
            path,
            lambda progress: write_report(problem, path, positions, ranking, progress),
            "Writing the report",
        )


def check_answer(document: Document, parent: QWidget) -> CheckDialog:
    """One dialog for each window, which keeps its text, and leaves α and the steps within reach."""
    dialog = parent.window().findChild(CheckDialog) or CheckDialog(document, parent.window())
    dialog.show()
    dialog.raise_()
    dialog.activateWindow()
    return dialog


def make_assignments(document: Document, parent: QWidget) -> AssignmentsDialog:
    window = parent.window()
    dialog = window.findChild(AssignmentsDialog) or AssignmentsDialog(document, window)
    dialog.open()
    return dialog
