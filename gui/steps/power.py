"""The controls of the power method's step: its start, norm and tolerance."""

from PySide6.QtWidgets import QLineEdit, QWidget

from ...engine.errors import EigensurfError
from ...engine.lesson.problem import NORMS, PRINTED_PAGES
from ...engine.wording import shortened
from ..document import Document
from ..widgets.basics import STRETCH, Choice, captioned, column, described, label, row
from .options import options_of

_TYPED = ()
"""Stands in the list of starts for whatever vector is typed."""


class PowerControls(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._options = options = options_of(document)
        self.start = Choice(
            "Start",
            changed=self._start_picked,
            tip="The first vector. On a large web, select a page to have it offered here.",
        )
        self.start.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.norm = Choice(
            "Norm",
            NORMS,
            lambda value: options.set_power(norm=value),
            "How the change is measured: by the sum of its entries, its length or its largest.",
        )
        self.tolerance = Choice(
            "Tolerance",
            {float(f"1e-{k}"): f"1e-{k}" for k in range(1, 15)},
            lambda value: options.set_power(tolerance=value),
            "The method stops once a step changes the vector by no more than this.",
        )
        self.norm.set_value(options.power.norm)
        self.tolerance.set_value(options.power.tolerance)
        self.vector = described(
            QLineEdit(), "Start vector", "A number for each page, in the order of the ids."
        )
        self.vector.setPlaceholderText("A number for each page, such as 1/2 0 0.25 …")
        self.vector.textChanged.connect(self._read_vector)
        self.problem = label(role="problem", wrap=True)
        choices = (
            captioned(c.accessibleName(), c) for c in (self.start, self.norm, self.tolerance)
        )
        self.setLayout(column(row(*choices, STRETCH), self.vector, self.problem))
        document.web_changed.connect(self._offer_starts)
        document.selection_changed.connect(self._offer_starts)
        self._offer_starts()

    def _offer_starts(self) -> None:
        web, start = self._document.web, self._options.power.start
        small, typing = 0 < web.size <= PRINTED_PAGES, self.start.value == _TYPED
        starts: dict[object, str] = {None: "Uniform", _TYPED: "Typed vector"}
        if isinstance(start, str):
            starts[start] = f"All on {start[:30]}"
        for page in self._options.problem().pages if small else self._document.selection[-1:]:
            starts[web.pages["id"][int(page)]] = f"All on {shortened(web.label(page), 30)}"
        self.start.set_options(starts)
        self.start.set_value(_TYPED if typing else start)
        self._read_vector()

    def _start_picked(self, start: object) -> None:
        if start != _TYPED:
            self._options.set_power(start=start)
        self._read_vector()
        if start == _TYPED:
            self.vector.setFocus()

    def _read_vector(self) -> None:
        typing = self.start.value == _TYPED
        self.vector.setVisible(typing)
        self.problem.clear()
        if typing and self.vector.text().strip():
            try:
                self._options.set_start_vector(self.vector.text())
            except EigensurfError as refusal:
                self.problem.setText(str(refusal))
        self.problem.setVisible(bool(self.problem.text()))
