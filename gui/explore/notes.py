"""The project's notes, above the graph: what a lesson asks the class to try."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QFrame, QTextEdit

from ..document import Document
from ..theme import font
from ..widgets.basics import button, column, described, row, with_role

_TALLEST = 130


class Notes(QFrame):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.text = described(with_role(QTextEdit(), "bare"), "Notes", "Saved with the project.")
        self.text.setAcceptRichText(False)
        self.text.setTabChangesFocus(True)
        self.text.setFont(font(14))
        self.text.setPlaceholderText(
            "Write what the class should try. It is saved with the project."
        )
        self.text.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        close = described(button("✕", self.hide, role="link"), "Hide the notes")
        layout = row((self.text, 1), column(close, None))
        layout.setContentsMargins(10, 5, 6, 5)
        with_role(self, "notes").setLayout(layout)
        self.hide()
        self.text.textChanged.connect(lambda: document.set_notes(self.text.toPlainText()))
        self.text.document().documentLayout().documentSizeChanged.connect(self._fit)
        document.opened.connect(self._show_notes)

    def edit(self) -> None:
        self.show()
        self.text.setFocus()

    def _show_notes(self) -> None:
        with QSignalBlocker(self.text):
            self.text.setPlainText(self._document.notes)
        self.setVisible(bool(self._document.notes))

    def _fit(self) -> None:
        self.text.setFixedHeight(
            min(max(int(self.text.document().size().height()) + 2, 28), _TALLEST)
        )
