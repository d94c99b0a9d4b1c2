"""Choosing the rules one by one. Changes apply at once."""

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QWidget

from ..engine.rank import PRESETS
from ..engine.wording import count
from .document import Document
from .state import no_rows
from .widgets.basics import Choice, column, label

PRESET_NAMES = {
    "standard": "Standard",
    "other-pages": "Dangling to others",
    "smoothed": "Smoothed (add ε)",
}

_RULES = {
    "dangling": (
        "Dangling page",
        {
            "all": "jumps as a teleport does",
            "others": "links to every other page",
            "self": "keeps its score",
        },
        "A dangling page has no out-link, so a rule must say where its surfer goes.",
    ),
    "repeats": (
        "Repeated links",
        {"merge": "merge into one", "count": "each count"},
        "Several links from one page to another. Weights that the file gives always add up.",
    ),
    "self_links": (
        "Self-links",
        {"keep": "are kept", "drop": "are dropped"},
        "Links from a page to itself.",
    ),
}


class RulesDialog(QDialog):
    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self._document = document
        self.setWindowTitle("Rules of the ranking")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.method = Choice(
            "Method",
            {False: "teleport with chance 1 − α", True: "smooth: add ε to every entry"},
            self._choose_method,
            "Two ways to give every page some chance of being reached.",
        )
        self.teleport = Choice(
            "Teleport to",
            (),
            self._choose_teleport,
            "Where a surfer lands who does not follow a link.",
        )
        self.choices = {
            field: Choice(name, options, lambda value, field=field: self._set(field, value), tip)
            for field, (name, options, tip) in _RULES.items()
        }
        form = QFormLayout()
        form.setSpacing(10)
        for choice in (self.method, self.teleport, *self.choices.values()):
            form.addRow(choice.accessibleName(), choice)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        note = label("Courses differ in these. The ranking follows as you choose.", "muted")
        self.setLayout(column(note, form, buttons, spacing=14, margin=18))
        document.settings_changed.connect(self._show)
        self._show()
        # In the corner, where it hides neither the graph nor the top of the table.
        self.adjustSize()
        corner = parent.window().geometry().bottomRight()
        self.move(corner - self.rect().bottomRight() - QPoint(16, 48))

    def _set(self, field: str, value: Any) -> None:
        self._document.set_rules(replace(self._document.rules, **{field: value}))

    def _choose_method(self, smoothed: bool) -> None:
        smoothing = PRESETS["smoothed"].smoothing if smoothed else None
        self._document.set_rules(replace(self._document.rules, smoothing=smoothing, teleport_to=()))

    def _choose_teleport(self, target: str) -> None:
        document = self._document
        if target == "hits" and document.hits is not None:
            document.teleport_to(np.flatnonzero(document.hits))
        elif target != "chosen":
            document.teleport_to(document.selection if target == "selection" else no_rows())

    def _show(self) -> None:
        document, rules = self._document, self._document.rules
        targets = {"all": "any page"}
        if rules.teleport_to:
            targets["chosen"] = count(len(rules.teleport_to), "chosen page")
        if len(document.selection):
            targets["selection"] = "the selected pages"
        if document.hits is not None and document.hits.any():
            targets["hits"] = "the query’s hits"
        self.teleport.set_options(targets)
        self.teleport.set_value("chosen" if rules.teleport_to else "all")
        self.method.set_value(rules.smoothing is not None)
        for field, choice in self.choices.items():
            choice.set_value(getattr(rules, field))
        for choice in (self.teleport, self.choices["dangling"]):
            choice.setEnabled(rules.smoothing is None)
