"""Message boxes that do not block, and in which text stays text."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget


def ask(
    parent: QWidget | None,
    text: str,
    more: str = "",
    answers: Mapping[str, Callable[[], object]] | None = None,
    leave: str = "Cancel",
    details: str = "",
) -> QMessageBox:
    """Offer `answers`, the first as the default, and `leave`, which Escape also chooses."""
    message = QMessageBox(parent)
    message.setWindowTitle("Eigensurf")
    message.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    message.setTextFormat(Qt.TextFormat.PlainText)
    message.setText(f"{text}\n\n{more}".strip())
    message.setDetailedText(details)
    roles = QMessageBox.ButtonRole
    for number, (answer, action) in enumerate((answers or {}).items()):
        added = message.addButton(answer, roles.DestructiveRole if number else roles.AcceptRole)
        added.clicked.connect(lambda _=False, action=action: action())
        if not number:
            message.setDefaultButton(added)
    message.setEscapeButton(message.addButton(leave, roles.RejectRole))
    message.open()
    return message
