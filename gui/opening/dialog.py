"""The Open dialog: a slot for each file, and a preview of how they are read."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QFontDatabase
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from ...engine import files
from ...engine.errors import EigensurfError
from ...engine.files import Choices
from ...engine.files.project import SUFFIX
from ..jobs import Jobs
from ..widgets.basics import box, button, captioned, card, column, described, label, row, with_role
from ..widgets.file_dialogs import ask_file, ask_folder
from .choices_form import ChoicesForm
from .request import Request

_SLOTS = {
    "links": ("Links", "A link list, a matrix, a graph file, a folder of pages, or a project"),
    "pages": ("Titles", "Optional: each page’s id, title and further columns"),
    "keywords": ("Keywords", "Optional: lines such as  A: Ash, Alfa Romeo"),
}


class _Slot(QLineEdit):
    """A path that can be typed, browsed for or dropped."""

    def __init__(self, name: str, hint: str, path: Path | None) -> None:
        super().__init__(str(path or ""), placeholderText=hint, clearButtonEnabled=True)
        described(self, name, hint)

    @property
    def path(self) -> Path | None:
        text = self.text().strip().strip('"')
        return Path(text).expanduser() if text else None

    def choose(self, path: Path | None) -> None:
        if path:
            self.setText(str(path))

    def dragEnterEvent(self, event: QDragEnterEvent, /) -> None:
        event.setAccepted(event.mimeData().hasUrls())

    def dropEvent(self, event: QDropEvent, /) -> None:
        self.choose(Path(event.mimeData().urls()[0].toLocalFile()))


class OpenDialog(QDialog):
    """`chosen` gives the request and, unless it is a project, what was read."""

    chosen = Signal(object, object)

    def __init__(self, jobs: Jobs, parent: QWidget, request: Request, question: str = "") -> None:
        super().__init__(parent)
        self._jobs, self._text = jobs, request.text
        self._asked = question
        self._more_pages = request.more_pages
        self._opened: files.Opened | None = None
        self.setWindowTitle("Open a web")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(780)

        self.slots = {role: _Slot(*texts, getattr(request, role)) for role, texts in _SLOTS.items()}
        grid = QGridLayout()
        for line, (role, slot) in enumerate(self.slots.items()):
            name = slot.accessibleName()
            grid.addWidget(label(name), line, 0)
            grid.addWidget(slot, line, 1)
            grid.addWidget(
                self._browse(slot, "Choose…", ask_file, f"Choose the {name.lower()}"), line, 2
            )
            slot.textChanged.connect(self._links_changed if role == "links" else self._read)
        grid.addWidget(
            self._browse(self.slots["links"], "Folder…", ask_folder, "Choose a folder"), 0, 3
        )
        swap = button("Rotate", self._rotate, "Move each file to the next role.")
        grid.addWidget(swap, 1, 3)
        swap.setVisible(bool(question))
        if request.more_pages:
            more = ", ".join(path.name for path in request.more_pages)
            grid.addWidget(label(f"Read with the titles: {more}", "caption", wrap=True), 3, 1)
        slots = card(grid)
        slots.setVisible(request.text is None)

        self.preview = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.preview.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.preview.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.form = ChoicesForm(request.choices)
        self.form.changed.connect(self._read)
        form = box(column(label("How it is read", "caption"), self.form, None, spacing=2))
        reading = card(row((captioned("The first lines", self.preview), 1), form, spacing=16))
        reading.setMinimumHeight(290)
        self.question = label(question, "heading", wrap=True)
        self.question.setVisible(bool(question))
        self.outcome = label(wrap=True)
        self.outcome.setMinimumHeight(54)
        self.outcome.setAlignment(Qt.AlignmentFlag.AlignTop)
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Open | kinds.Cancel)
        self.open_button = buttons.button(kinds.Open)
        buttons.accepted.connect(self._accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(self.question, slots, (reading, 1), self.outcome, buttons, margin=14))
        self.finished.connect(lambda: jobs.cancel("preview", "preview text"))
        self._read()

    def _browse(
        self, slot: _Slot, text: str, ask: Callable[..., Path | None], title: str
    ) -> QWidget:
        return described(button(text, lambda: slot.choose(ask(self, title))), title)

    def request(self) -> Request:
        links, pages, keywords = (slot.path for slot in self.slots.values())
        return Request(links, pages, keywords, self.form.choices, self._text, self._more_pages)

    def _rotate(self) -> None:
        texts = [slot.text() for slot in self.slots.values()]
        for slot, text in zip(self.slots.values(), texts[-1:] + texts[:-1], strict=True):
            slot.setText(text)

    def _links_changed(self) -> None:
        self.form.choices = Choices()
        self._read()

    def _read(self) -> None:
        request, self._opened = self.request(), None
        is_project = request.links is not None and request.links.suffix.lower() == SUFFIX
        self._jobs.cancel("preview", "preview text")
        self.open_button.setEnabled(is_project)
        self.form.setEnabled(not is_project and (request.links or request.text) is not None)
        self.preview.setPlainText((request.text or "")[:4000])
        if is_project:
            self._say("An Eigensurf project, with its layout, rules, queries and notes.")
        elif request.text is None and not request.paths:
            self._say("Choose the file with the links, or drop it on the first slot.", "muted")
        else:
            self._say("Reading…", "muted")
            self._jobs.start(
                "preview", request.read, self._show, failed=self._refused, label="Reading"
            )
            if request.paths:
                self._jobs.start(
                    "preview text",
                    lambda job: files.preview(request.paths[0]),
                    self.preview.setPlainText,
                    failed=lambda _: None,
                )

    def _show(self, opened: files.Opened) -> None:
        self._opened = opened
        self.form.show_reading(opened, self.slots["pages"].path is not None)
        if opened.questions:
            self.question.setText(" ".join([*opened.questions, "Is that right?"]))
        self.question.setVisible(bool(opened.questions or self._asked))
        self._say(" ".join([opened.summary, *opened.notes]))
        self.open_button.setEnabled(True)
        self.open_button.setDefault(True)

    def _refused(self, refusal: EigensurfError) -> None:
        self.form.show_reading(None, self.slots["pages"].path is not None)
        self._say(str(refusal), "problem")

    def _say(self, text: str, role: str = "") -> None:
        with_role(self.outcome, role).setText(text)

    def _accept(self) -> None:
        request, opened = self.request(), self._opened
        self.accept()
        self.chosen.emit(request, opened)
