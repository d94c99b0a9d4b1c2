"""The dialog in which an instructor makes assignments."""

from pathlib import Path

from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QDialog,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QWidget,
)

from ...engine.errors import EigensurfError
from ...engine.lesson.assignments import HANDOUTS, KEYS, in_the_way, left_over, write_assignments
from ...engine.lesson.exercises import MOST_GROUPS, PAGES, Recipe, themes
from ...engine.rank import DEFAULT_ALPHA, PRESETS
from ..document import Document
from ..rules_dialog import PRESET_NAMES
from ..widgets.basics import STRETCH, Choice, button, card, column, described, label, row
from ..widgets.file_dialogs import ask_folder
from ..widgets.inputs import seed_box, whole_number
from ..widgets.messages import ask

_ABOUT = (
    "Each group gets its own web, keywords and four queries, none with a tie in its answer. "
    f"The folder “{HANDOUTS}” will hold their data files and handouts, and “{KEYS}” the answers."
)


class AssignmentsDialog(QDialog):
    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self._document, usual = document, Recipe()
        self.setWindowTitle("Assignments")
        self.heading = described(QLineEdit(usual.title), "Title", "The heading of each handout.")
        self.groups = whole_number("Groups", "How many webs.", (1, MOST_GROUPS), usual.groups)
        self.pages = whole_number(
            "Pages", "In each web: {} to {}.".format(*PAGES), PAGES, usual.pages
        )
        self.dangling = whole_number(
            "Dangling pages", "Pages without out-links.", (0, 20), usual.dangling
        )
        self.traps = whole_number(
            "Traps", "Small groups of pages that no link leaves.", (0, 10), usual.traps
        )
        self.theme = Choice(
            "Keywords", {name: name.capitalize() for name in themes()}, tip="Their theme."
        )
        self.preset = Choice(
            "Rules",
            PRESET_NAMES,
            lambda _: self._validate(),
            "Standard: a dangling page jumps to all pages. To others: to all but itself. "
            "Smoothed: 0.001 is added to every entry, in place of α.",
        )
        self.preset.set_value(document.rules.preset)
        self.alpha = described(QDoubleSpinBox(), "α", "The chance of following a link.")
        self.alpha.setRange(0, 1)
        self.alpha.setSingleStep(0.05)
        self.alpha.setValue(DEFAULT_ALPHA)
        self.seed = seed_box("Another seed gives other webs.", value=usual.seed)
        self.problem = label(role="problem", wrap=True)
        self.problem.setMargin(6)
        self.make = button("Choose a folder…", self._choose, role="primary")
        self.make.setDefault(True)

        form = QFormLayout()
        shape = (self.groups, self.pages, self.dangling, self.traps)
        for control in (self.heading, *shape, self.theme, self.preset, self.alpha, self.seed):
            form.addRow(
                label(control.accessibleName(), tip=control.accessibleDescription()), control
            )
        for spin in (*shape, self.alpha):
            spin.valueChanged.connect(self._validate)
        buttons = row(STRETCH, button("Cancel", self.reject), self.make)
        about = label(_ABOUT, "muted", wrap=True)
        self.setLayout(column(card(about, form, self.problem, spacing=12), buttons, margin=12))
        self.setMinimumWidth(460)
        self._validate()

    def recipe(self) -> Recipe:
        rules = PRESETS[self.preset.value]
        return Recipe(
            self.groups.value(),
            self.pages.value(),
            self.dangling.value(),
            self.traps.value(),
            self.theme.value,
            self.seed.value(),
            rules.alpha(self.alpha.value()),
            rules,
            self.heading.text(),
        )

    def _validate(self) -> None:
        self.alpha.setEnabled(not PRESETS[self.preset.value].smoothing)
        try:
            self.recipe()
            self.problem.clear()
        except EigensurfError as refusal:
            self.problem.setText(str(refusal))
        self.problem.setVisible(bool(self.problem.text()))
        self.make.setEnabled(not self.problem.text())

    def _choose(self) -> None:
        # A click on the button takes no focus, so a number may be typed but not yet entered.
        for spin in self.findChildren(QAbstractSpinBox):
            spin.interpretText()
        if not self.make.isEnabled():
            return
        recipe = self.recipe()
        if (folder := ask_folder(self, "A folder for the assignments")) is None:
            return
        if clash := in_the_way(recipe, folder):
            answers = {"Replace them": lambda: self._write(recipe, folder, overwrite=True)}
            question = ask(self, clash, left_over(recipe, folder), answers)
            question.setDefaultButton(question.escapeButton())  # pyright: ignore[reportArgumentType, reportCallIssue]
        else:
            self._write(recipe, folder, overwrite=False)

    def _write(self, recipe: Recipe, folder: Path, overwrite: bool) -> None:
        self._document.write(
            folder,
            lambda progress: write_assignments(recipe, folder, overwrite, progress),
            "Making assignments",
        )
        self.accept()
