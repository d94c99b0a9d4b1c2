"""How the user wants the working shown. The workspace and the report follow the same choices."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from ...engine.lesson.answers import read_vector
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

    def typed_query(self) -> str | None:
        found = self._document.match
        return found.query.strip() if found and found.valid and not found.fault else None

    def queries(self) -> tuple[str, ...]:
        """The kept queries, and then the one being typed."""
        return tuple(dict.fromkeys(filter(None, [*self._document.queries, self.typed_query()])))

    def problem(self) -> Problem:
        """The Document's web as it stands."""
        document = self._document
        return Problem(
            document.web,
            document.rules.alpha(document.alpha),
            document.rules,
            self.queries(),
            self.style,
            self.power,
            document.terms,
        )

    def set_start_vector(self, text: str) -> None:
        """Refuses one that does not fit the web, and then keeps the start that it had."""
        power = replace(self.power, start=read_vector(text))
        self.set_power(start=replace(self.problem(), power=power).power.start)

    def _check_start(self) -> None:
        start, web = self.power.start, self._document.web
        if start is None:
            return
        fits = len(start) == web.size if isinstance(start, tuple) else start in web.pages["id"]
        if not fits:
            self.set_power(start=None)


def options_of(document: Document) -> Options:
    return document.findChild(Options) or Options(document)
