"""How the user wants the working shown. The workspace and the report follow the same choices."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from ...engine.lesson.problem import Power, Problem, Style
from ..document import Document


class Options(QObject):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.style, self.power = Style(), Power()
        document.web_changed.connect(self._check_start)

    def set_style(self, **fields: Any) -> None:
        self.style = replace(self.style, **fields)
        self.changed.emit()

    def set_power(self, **fields: Any) -> None:
        self.power = replace(self.power, **fields)
        self.changed.emit()

    def problem(self) -> Problem:
        """The Document's web as it stands. The query being typed comes before the kept ones."""
        document = self._document
        found = document.match
        typed = [found.query.strip()] if found and found.valid and not found.fault else []
        return Problem(
            document.web,
            None if document.rules.smoothing else document.alpha,
            document.rules,
            tuple(dict.fromkeys([*typed, *document.queries])),
            self.style,
            self.power,
            document.terms,
        )

    def _check_start(self) -> None:
        start = self.power.start
        if start is not None and not (self._document.web.pages["id"] == start).any():
            self.set_power(start=None)


def options_of(document: Document) -> Options:
    return document.findChild(Options) or Options(document)
