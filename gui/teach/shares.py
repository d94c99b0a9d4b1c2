"""An estimate of the scores beside the exact ones: bars for a few pages, and the falling error."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QWidget

from ...engine.arrays import Floats, Ints
from ...engine.teach.chain import Chain
from ...engine.wording import score_text
from ..theme import font
from ..widgets.basics import described, row
from ..widgets.marks import Bars, Line, Mark, Note, Points
from ..widgets.plot import Axis, Plot
from .tab import HIDDEN

_NARROWEST, _WIDEST = 35, 90
"""The room for one page's bar and name, in pixels."""


class SharesView(QWidget):
    """`name` says what the bars are; `per` what the error is plotted against."""

    def __init__(self, name: str, per: str, log: bool) -> None:
        super().__init__()
        self._name, self._per, self._log = name, per, log
        self._last: tuple[Chain, Callable[[Ints], Floats], int | None] | None = None
        self.bars = Plot(f"{name.capitalize()} and exact scores")
        tip = "The L1 error: the differences from the exact scores, added up over all pages."
        self.errors = described(Plot(f"Error by {per}"), f"Error by {per}", tip)
        self.setLayout(row((self.bars, 7), (self.errors, 3), spacing=4))

    def conceal(self) -> None:
        self._last = None
        self.bars.say(HIDDEN)
        self.errors.hide()

    def show_bars(self, chain: Chain, shares: Callable[[Ints], Floats], also: int | None) -> None:
        """Bars for the best pages, and for page `also`."""
        self._last = chain, shares, also
        self.errors.show()
        metrics, room = QFontMetrics(font(12)), self.width() * 0.7 - 16
        widest = max(metrics.horizontalAdvance(chain.web.label(k)) for k in chain.leaders) + 12
        rows = chain.shown(max(int(room // np.clip(widest, _NARROWEST, _WIDEST)), 2), also)
        values, exact, places = shares(rows), chain.exact[rows], np.arange(len(rows))
        top = max(1.2 * exact.max(), values.max()) * 1.25
        ends = (places[:, None] + [-0.42, 0.42, np.nan]).ravel()
        marks: list[Mark] = [
            Bars(places, values, "page", f"{self._name}, in %", 0.6),
            Line(ends, np.repeat(exact, 3), "text", "exact score"),
        ]
        tips = [
            f"{chain.web.label(page)}\n{self._name} {score_text(value)}\nexact {score_text(score)}"
            for page, value, score in zip(rows, values, exact, strict=True)
        ]
        hovered = np.tile(places, 3), np.concatenate([exact, values, values / 2])
        marks.append(Points(*hovered, opacity=0, names=tips * 3))
        digits = 1 if exact.max() > 0.1 else 2 if exact.max() > 0.001 else 4
        # A figure stands on its bar, unless the exact score's line is in the way.
        heights = np.where(exact - values > 0.25 * top, values, np.maximum(values, exact))
        for k, height in enumerate(heights):
            marks.append(Note(k, height + 0.1 * top, f"{100 * values[k]:.{digits}f}", "accent"))
        each = int(room / len(rows)) - 10
        ticks = {
            float(k): metrics.elidedText(chain.web.label(page), Qt.TextElideMode.ElideRight, each)
            for k, page in enumerate(rows.tolist())
        }
        x = Axis(limits=(-0.6, len(rows) - 0.4), ticks=ticks)
        self.bars.draw(marks, x, Axis(limits=(0, top), ticks={0: ""}))

    def show_errors(self, history: Sequence[tuple[int, float]]) -> None:
        if not history:
            return self.errors.say("The error appears after the first click.")
        x, y = np.transpose(history)
        label = f"error {y[-1]:.2g}, by {self._per}"
        y = y.clip(1e-12)
        marks = [Line(x, y, label=label), Points(x[-1:], y[-1:], opacity=1)]
        if self._log:
            across = Axis(log=True, limits=(x[0] * 0.8, max(x[-1] * 2, x[0] * 100)))
        else:
            across = Axis(whole=True, limits=(-0.2, max(x[-1] * 1.08, 10.5)))
        # Visits can hit the scores exactly by luck, which must not stretch the axis for good.
        least = max(y.min(), 0.1 / x[-1]) if self._log else y.min()
        digits = max(2, math.ceil(-math.log10(least)))
        ticks = {10.0**-k: f"{10.0**-k:g}" for k in range(0, digits + 1, math.ceil(digits / 3))}
        down = Axis(log=True, limits=(10 ** (-1.1 * digits), 2 * 10 ** (digits / 12)), ticks=ticks)
        return self.errors.draw(marks, across, down)

    def forget(self) -> None:
        self._last = None

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        super().resizeEvent(event)
        if self._last:
            self.show_bars(*self._last)
