"""Iterate: the power method on the graph, a step at a time."""

from PySide6.QtCore import Qt, QTimer

from ...engine.progress import Progress
from ...engine.teach.iterating import Iterate
from ..canvas.view import GraphView
from ..document import Document
from ..state import ShownScores
from ..widgets.basics import box, button, column, label, row
from .shares import SharesView
from .tab import PlayButton, Tab, flat_choice

_STARTS = {"uniform": "From the uniform vector", "page": "From the selected page"}
_SLOW_MS, _QUICK_MS = 900, 250
_SLOW_STEPS = 8
"""The first steps change most, so playing lingers on them."""


class IterateTab(Tab):
    def __init__(self, document: Document, graph: GraphView) -> None:
        super().__init__(document, graph)
        self.iterate: Iterate | None = None
        self._wanted = 0
        self._shown: ShownScores | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._forward)

        tip = "Start with the same score on every page, or with all of it on one page."
        self.start = flat_choice("Start", _STARTS, lambda _: self._go(0), tip)
        self.reset = button("Reset", lambda: self._by_hand(0), "Go back to the start.", role="link")
        tip = "Go back one step."
        self.back = button("Back", lambda: self._by_hand(self._wanted - 1), tip, role="link")
        tip = "Multiply by the Google matrix once: each page passes its score on."
        self.step = button("Step", lambda: self._by_hand(self._wanted + 1), tip, role="link")
        self.play = PlayButton("Play", "Step on until the scores settle.")
        self.play.toggled.connect(self._play)
        self.heading = label(role="heading")
        self.text = label(role="muted", wrap=True)
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.text.setMinimumHeight(1)
        words = column(self.heading, (self.text, 1), spacing=3)
        words.setContentsMargins(6, 0, 0, 0)
        side = box(column(row(self.start, None), (words, 1), spacing=4))
        side.setFixedWidth(215)
        self.shares = SharesView("this step", "step", log=False)
        self.set_parts(row(side, (self.shares, 1)), self.reset, self.back, self.step, self.play)

        self.follow(document.selection_changed)
        self.follow_slider(50)
        document.opened.connect(self._opened)

    def forget(self) -> None:
        self.iterate = self._shown = None
        self.shares.forget()

    def leave(self) -> None:
        self.play.setChecked(False)
        if self._shown is not None and self.document.shown_scores is self._shown:
            self.document.show_scores(None)

    def update_view(self) -> None:
        if self.waits():
            return
        last, page = self.iterate, self._page()
        if last is not None and last.page != page:
            last, self._wanted = None, 0
        wanted, chain_now = self._wanted, self.chain_maker(last and last.chain)
        if not self.heading.text():
            self.say("Preparing…")

        def iterate(progress: Progress) -> Iterate:
            chain = chain_now(progress)
            goes_on = last is not None and last.chain is chain and last.step <= wanted
            base = last if last and goes_on else Iterate.first(chain, page)
            return base.advanced(wanted - base.step, progress)

        self.work(iterate, self._show, label="Iterating", paced=True)

    def _page(self) -> int | None:
        return (self.document.current or 0) if self.start.value == "page" else None

    def _opened(self) -> None:
        self.play.setChecked(False)
        self.start.set_value("uniform")
        self._wanted = 0

    def _go(self, step: int) -> None:
        self._wanted = max(step, 0)
        self.invalidate()

    def _by_hand(self, step: int) -> None:
        self.play.setChecked(False)
        self._go(step)

    def _forward(self) -> None:
        self._go(self._wanted + 1)

    def _play(self, playing: bool) -> None:
        if playing:
            self._go(0 if self.iterate and self.iterate.settled else self._wanted + 1)
        else:
            self._timer.stop()

    def _show(self, iterate: Iterate) -> None:
        self.iterate = iterate
        self.say("")
        self._shown = ShownScores(f"score at step {iterate.step:,}", iterate.scores)
        self.document.show_scores(self._shown)
        self.heading.setText(f"Step {iterate.step:,}")
        self.text.setText(self._words(iterate))
        if self.document.scores_hidden:
            self.shares.conceal()
        else:
            self.shares.show_bars(iterate.chain, iterate.scores.take, iterate.page)
            self.shares.show_errors(list(enumerate(iterate.errors)))
        if iterate.settled:
            self.play.setChecked(False)
        elif self.play.isChecked() and iterate.step == self._wanted and not self._timer.isActive():
            self._timer.start(_SLOW_MS if iterate.step < _SLOW_STEPS else _QUICK_MS)

    def _words(self, iterate: Iterate) -> str:
        if iterate.change is None and iterate.page is None:
            return "Every page starts with the same score. Press Step to pass it along the links."
        if iterate.change is None:
            name = self.document.web.label(iterate.page or 0)
            name = self.text.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, 180)
            return f"All the score starts on {name}. Click a page to start there instead."
        if iterate.period:
            return f"The scores repeat every {iterate.period:,} steps, and will never settle."
        if iterate.settled and iterate.elsewhere:
            return "Settled, but on other scores: without teleporting, the start decides the end."
        if iterate.settled:
            return "Settled: a step no longer changes the scores."
        return f"This step changed the scores by {iterate.change:.3g} in all."
