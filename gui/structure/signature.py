"""The signature: figures, degree distributions, the bow-tie and the components."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout

from ...engine.structure import Signature, signature
from ...engine.structure.components import BOW_TIE, Pieces, bow_tie
from ...engine.structure.signature import DEGREES, FIGURES, title_of
from ...engine.wording import count
from ..document import Document
from ..state import Emphasis
from ..theme import number_font
from ..widgets.basics import Choice, box, column, label, row
from ..widgets.marks import Line, Mark, Points
from ..widgets.plot import Axis, Plot
from .bow_tie import BowTie
from .view import StructureView

_LAW_TIP = (
    "Under a power law, the share of pages with degree k falls as k to the minus exponent: a "
    "straight line on these axes. The fit is by maximum likelihood. p is the share of samples "
    "from the fitted law that stray from it as far as this web does; below 0.1 it is ruled out."
)
_BOW_TIE_TIP = "Where the pages lie relative to the largest set that can all reach each other."


class SignatureView(StructureView):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._found: tuple[Signature, Pieces] | None = None
        self._lit: tuple[str, Emphasis] | None = None
        self.figures = {name: label(tip=tip) for name, tip in FIGURES.items()}
        figures = QGridLayout()
        figures.setVerticalSpacing(3)
        for line, (name, value) in enumerate(self.figures.items()):
            value.setFont(number_font())
            value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            figures.addWidget(label(title_of(name), "muted", tip=FIGURES[name]), line, 0)
            figures.addWidget(value, line, 1, Qt.AlignmentFlag.AlignRight)
        self.bow_tie_title = label(role="heading", tip=_BOW_TIE_TIP)
        self.bow_tie = BowTie()
        for name, part in self.bow_tie.parts.items():
            part.clicked.connect(lambda on, name=name: self._light(name if on else None))

        self.kind = Choice("Degree", DEGREES, lambda _: self._draw_degrees(), "What is counted.")
        self.degrees, self.components = Plot("Degree distribution"), Plot("Component sizes")
        self.law = label(wrap=True, tip=_LAW_TIP)
        self.law.setContentsMargins(0, 0, 0, 8)
        left = box(
            column(
                label("Figures", "heading"),
                figures,
                self.bow_tie_title,
                (self.bow_tie, 20),
                None,
                spacing=10,
            )
        )
        left.setFixedWidth(270)
        right = column(
            row(label("Degree distribution", "heading", tip=_LAW_TIP), None, self.kind),
            (self.degrees, 5),
            self.law,
            label("Components", "heading", tip=FIGURES["components"]),
            (self.components, 2),
            spacing=6,
        )
        self.set_body(row(left, (right, 1), spacing=24))
        document.look_changed.connect(self._follow_emphasis)

    def forget(self) -> None:
        super().forget()
        self._found = None

    def refresh(self) -> None:
        web = self.document.web
        self.analyse(lambda job: (signature(web, job), bow_tie(web)), self._show, "Measuring")

    def _show(self, found: tuple[Signature, Pieces]) -> None:
        self._found = found
        for name, value in self.figures.items():
            value.setText(found[0].figures.text(name))
        self.bow_tie.show_sizes(found[0].bow_tie)
        self.bow_tie_title.setText(found[0].bow_tie_title)
        self._draw_degrees()
        sizes = found[0].component_sizes
        if found[0].figures.components == 1:
            self.components.say("All pages hang together in one component.")
            return
        names = [f"{count(n, 'component')} of {count(size, 'page')}" for size, n in sizes.items()]
        most = max(sizes.values())
        self.components.draw(
            [Points(list(sizes), list(sizes.values()), names=names)],
            _counting_axis("pages in the component", max(sizes)),
            Axis("how many", log=True, limits=(0.4, 3 * most), ticks={1: "1", most: f"{most:,}"}),
        )

    def _draw_degrees(self) -> None:
        if self._found is None:
            return
        kind = self.kind.value
        found = self._found[0].distributions[kind]
        self.law.setText(found.summary)
        if not len(found.values):
            self.degrees.say("No link joins two pages.")
            return
        names = [
            f"{kind} {value:,}: {count(pages, 'page')}"
            for value, pages in zip(found.values.tolist(), found.counts.tolist(), strict=True)
        ]
        exactly = found.counts / found.pages
        marks: list[Mark] = [
            Points(found.values, exactly, "link", "exactly k", 6, hollow=True, names=names),
            Points(found.values, found.at_least, "accent", "k or more", 6, names=names),
        ]
        if found.has_line:
            marks.append(Line(*found.fitted_line(), "hit", "likeliest power law", dash=1))
        across = _counting_axis(f"k: {kind}", int(found.values[-1]))
        limits = 0.7 * float(exactly.min()), 1.3
        up = Axis("share of pages", log=True, percent=True, limits=limits)
        self.degrees.draw(marks, across, up)

    def _light(self, name: str | None) -> None:
        self._lit = None
        if name and self._found:
            rows = np.flatnonzero(self._found[1].labels == list(BOW_TIE).index(name))
            self._lit = name, Emphasis(f"bow-tie: {name}", rows)
        self.document.emphasise(self._lit and self._lit[1])

    def _follow_emphasis(self) -> None:
        lit = self._lit[0] if self._lit and self._lit[1] is self.document.emphasis else None
        for name, part in self.bow_tie.parts.items():
            part.setChecked(name == lit)


def _counting_axis(name: str, most: int) -> Axis:
    """A logarithmic axis from 1."""
    return Axis(name, log=True, whole=True, limits=(0.8, 1.4 * max(most, 2)))
