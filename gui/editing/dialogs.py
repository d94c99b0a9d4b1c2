"""Small forms for one page and for one link."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from ...engine.drawing_edits import describe_page, link_weight, set_weight
from ...engine.edits import Edit
from ...engine.errors import EigensurfError
from ...engine.notation import read_terms, write_terms
from ..document import Document
from ..widgets.basics import column, described, label
from ..widgets.slider import typed_number


class EditForm(QDialog):
    """Stays open, with the cause, while `make` refuses what was typed."""

    def __init__(
        self,
        document: Document,
        parent: QWidget,
        heading: str,
        fields: Mapping[str, str],
        make: Callable[..., Edit],
    ) -> None:
        super().__init__(parent)
        self._document, self._make = document, make
        self.setWindowTitle("Edit")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(420)
        self.fields = {name: described(QLineEdit(text), name) for name, text in fields.items()}
        form = QFormLayout()
        for name, field in self.fields.items():
            form.addRow(name, field)
        self.problem = label(role="problem", wrap=True)
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(
            column(label(heading, "heading", wrap=True), form, self.problem, buttons, margin=16)
        )
        next(iter(self.fields.values())).selectAll()

    def accept(self) -> None:
        try:
            edit = self._make(*(field.text().strip() for field in self.fields.values()))
        except EigensurfError as refusal:
            self.problem.setText(str(refusal))
        else:
            self._document.edit(edit)
            super().accept()


def edit_page(document: Document, parent: QWidget, row: int) -> None:
    web = document.web
    page = web.pages.row(row, named=True)

    def make(name: str, title: str, keywords: str) -> Edit:
        if name != page["id"] and (not name or web.find([name])[0] >= 0):
            raise EigensurfError(
                f"There is a page “{name}” already." if name else "A page needs a name."
            )
        return describe_page(page["id"], name, title, read_terms(keywords))

    fields = {
        "Name": page["id"],
        "Title": page.get("title") or "",
        "Keywords": write_terms(page.get("keywords") or ()),
    }
    form = EditForm(document, parent, f"Page {web.label(row)}", fields, make)
    form.fields["Title"].setPlaceholderText("Optional: shown in place of the name")
    form.fields["Keywords"].setPlaceholderText("With commas: Ash, Alfa Romeo")
    form.open()


def edit_link(document: Document, parent: QWidget, source: int, target: int) -> None:
    web = document.web

    def make(text: str) -> Edit:
        weight = typed_number(text)
        if weight is None or not 0 < weight < float("inf"):
            raise EigensurfError("A weight is a number above 0. An ordinary link weighs 1.")
        return set_weight(web.pages["id"][source], web.pages["id"][target], weight)

    heading = f"Link from {web.label(source)} to {web.label(target)}"
    weight = f"{link_weight(web, source, target):.12g}"
    EditForm(document, parent, heading, {"Weight": weight}, make).open()
