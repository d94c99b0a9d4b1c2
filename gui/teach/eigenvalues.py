"""Eigenvalues: the spectrum in the unit circle, shrinking with α."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent

from ...engine.progress import Progress
from ...engine.rank import Rules
from ...engine.rank.auto import SMALL
from ...engine.teach.spectrum import MOST_PAGES, Spectrum, eigenvalue_text, spectrum
from ..canvas.view import GraphView
from ..document import Document
from ..widgets.basics import column, label, row
from ..widgets.marks import Bars, Guide, Line, Mark, Note, Points
from ..widgets.plot import Axis, Plot
from .sweeping import SweepButton
from .tab import Tab

_TURN = np.linspace(0, 2 * np.pi, 91)
_X, _Y = np.cos(_TURN), np.sin(_TURN)
_FRAME: list[Mark] = [
    Line([-1, 1, np.nan, 0, 0], [0, 0, np.nan, -1, 1], "track", width=1),
    Line(_X, _Y, "link", width=1.2),
    Note(-1.25, 0, "−1", "muted"),
    Note(1.22, 0, "1", "muted"),
]
_MOST_POINTS = 1_000
_BARS = 12
_TIP = (
    "The eigenvalues λ of the Google matrix, in the complex plane. The scores are the eigenvector "
    "of λ₁ = 1, the diamond. Each power step multiplies every other part of a vector by its λ."
)


class EigenvaluesTab(Tab):
    def __init__(self, document: Document, graph: GraphView) -> None:
        super().__init__(document, graph)
        self.spectrum: Spectrum | None = None
        self._found: tuple[Rules, Spectrum] | None = None
        """The spectrum at α = 1, or at the ε of its rules."""
        self._asked: Rules | None = None
        self.plane = Plot("Eigenvalues", axes=False)
        self.sizes = Plot("Sizes of the eigenvalues")
        self.heading = label(role="heading", tip=_TIP)
        self.text = label(role="muted", wrap=True, tip=_TIP)
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.text.setMinimumHeight(1)
        words = column(self.heading, (self.text, 1), spacing=3)
        words.setContentsMargins(6, 8, 0, 0)
        self.play = SweepButton(document)
        self.set_parts(row(self.plane, (words, 6), (self.sizes, 5)), self.play)
        self.follow_slider(25)

    def forget(self) -> None:
        self.spectrum = self._found = self._asked = None

    def leave(self) -> None:
        self._asked = None

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        super().resizeEvent(event)
        self.plane.setFixedWidth(max(min(self.height() * 4 // 3, self.width() // 2), 140))
        self.invalidate()

    def update_view(self) -> None:
        web, rules = self.document.web, self.document.rules
        if self._found and self._found[0] == rules:
            self.cancel()
            self._asked = None
            self._show()
        elif self._asked != rules:
            self._asked = rules
            follows = bool(self._found and self._found[0].smoothing and rules.smoothing)
            if not follows:
                self._found = None
                if web.size > SMALL or not self.plane.marks:
                    self.say("Finding the eigenvalues…")

            def find(progress: Progress) -> tuple[Rules, Spectrum]:
                found = spectrum(web, rules.alpha(1), rules, progress)
                _ = found.distinct  # Sorted here, and not on the GUI thread.
                return rules, found

            self.work(find, self._adopt, label="Finding eigenvalues", paced=follows)

    def _adopt(self, found: tuple[Rules, Spectrum]) -> None:
        self._found = found
        self._show()

    def _show(self) -> None:
        assert self._found
        rules, whole = self._found
        alpha = rules.alpha(self.document.alpha)
        self.spectrum = shown = whole if alpha is None else whole.damped(alpha)
        values, counts = whole.distinct
        every = len(values) // _MOST_POINTS + 1
        values, counts = values[::every] * (1 if alpha is None else alpha), counts[::every]
        names = [
            f"λ = {eigenvalue_text(value)}" + f", {times:,} times" * (times > 1)
            for value, times in zip(values.tolist(), counts.tolist(), strict=True)
        ]
        plane: list[Mark] = [*_FRAME]
        sizes = np.abs(shown.values[:_BARS])
        places = np.arange(1, len(sizes) + 1)
        bars: list[Mark] = [Bars(places, sizes, "page", "size |λ|, largest first", 0.6)]
        bars.append(Bars([1], [1], "hit", width=0.6))
        if alpha is not None:
            plane.append(Line(alpha * _X, alpha * _Y, width=1, dash=1))
            bars.append(Guide(y=alpha, label="α", colour="accent"))
        plane.append(
            Points(values.real, values.imag, size=7 if len(values) < 60 else 4, names=names)
        )
        plane.append(Points([1], [0], "hit", size=12, shape=3, opacity=1, names=["λ₁ = 1"]))
        self.say("")
        # The plot is 4 wide to 3 high wherever there is room, and the circle stays round anyway.
        high = 1.08 * max(4 / 3 * self.plane.height() / self.plane.width(), 1)
        wide = high * self.plane.width() / self.plane.height()
        self.plane.draw(plane, Axis(limits=(-wide, wide)), Axis(limits=(-high, high)))
        x = Axis(limits=(0.4, max(len(sizes), 4) + 1), ticks={k: str(k) for k in places.tolist()})
        self.sizes.draw(bars, x, Axis(limits=(-0.08, 1.12), ticks={0: "0", 0.5: "0.5", 1: "1"}))
        second = shown.second
        self.heading.setText("λ₁ = 1" + ("" if second is None else f" and |λ₂| = {second:.4f}"))
        self.text.setText(self._words(shown, alpha))

    def _words(self, shown: Spectrum, alpha: float | None) -> str:
        second, steps, size = shown.second, shown.steps_per_digit, self.document.web.size
        if alpha is None:
            parts = ["A larger ε draws the other eigenvalues in from the unit circle."]
        else:
            parts = ["Teleporting scales all others by α, into the dashed circle."]
        if size == 1:
            return "A web of one page has no other eigenvalue."
        if second is not None and steps is None:
            parts = [
                "Another eigenvalue lies on the unit circle, so its part of a vector never fades: "
                "the power method can oscillate, or end where its start decides."
            ]
        elif steps:
            pace = f"about every {steps:,.{0 if steps > 10 else 1}f} steps"
            pace = pace if steps > 1 else "or more with each step"
            parts.append(f"The power method gains a digit {pace}.")
        if size > MOST_PAGES:
            parts.append(f"Above {MOST_PAGES:,} pages, only those that traps cause are found.")
        elif not shown.complete and second is None:
            parts.append("The next ones lie too close together to be found.")
        elif not shown.complete:
            parts.append(f"Shown: the leading {len(shown.values):,} of {size:,}.")
        return " ".join(parts)
