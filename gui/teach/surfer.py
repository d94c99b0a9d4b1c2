"""Surfer: random surfers on the graph, and their visits beside the exact scores."""

from PySide6.QtCore import QEasingCurve, QVariantAnimation
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QCheckBox

from ...engine.progress import Progress
from ...engine.teach.surfing import Walk
from ...engine.wording import count
from ..canvas.view import GraphView
from ..document import Document
from ..state import ShownScores
from ..widgets.basics import box, button, column, described, label, row
from .shares import SharesView
from .surfer_marks import MoveKey, paint_surfers
from .tab import PlayButton, Tab, flat_choice

_CROWDS = {size: count(size, "surfer") for size in (1, 5, 25, 200)}
_SPEEDS = {"Slow": 1800, "Steady": 900, "Fast": 220, "Flat out": 100}
"""The milliseconds that one move takes. Flat out, a move is `_ROUNDS` clicks."""
_ROUNDS = 250
_ARRIVAL = 0.75
"""The part of a move's time that is spent travelling. The rest is a pause on the page."""
_EASE = QEasingCurve(QEasingCurve.Type.InOutSine)


class SurferTab(Tab):
    def __init__(self, document: Document, graph: GraphView) -> None:
        super().__init__(document, graph)
        self.walk: Walk | None = None
        self._owed = 0
        """The clicks that have been asked for and not yet made."""
        self._afresh = False
        self._working = self._behind = False
        """Each walk follows from the last, so a request waits for the one before it."""
        self._travelled = 1.0
        self._leaping = False
        self._shown: ShownScores | None = None
        self._move = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._move.valueChanged.connect(self._moved)
        self._move.finished.connect(self._go_on)

        self.crowd = flat_choice("Surfers", _CROWDS, lambda _: self._reset(), "How many surf.")
        tip = f"How fast they click. Flat out, they make {_ROUNDS} clicks between two pictures."
        self.speed = flat_choice("Speed", {name: name for name in _SPEEDS}, lambda _: None, tip)
        self.speed.set_value("Steady")
        tip = "Forget the visits. The surfers start on the selected page, if there is one."
        self.reset = button("Reset", self._reset, tip, role="link")
        self.step = button("Step", self._step, "Let each surfer click once.", role="link")
        self.play = PlayButton("Play", "Let the surfers click on and on.")
        self.play.toggled.connect(self._go_on)
        self.heading = label(role="heading")
        self.key = MoveKey()
        tip = "Size the pages in the graph by their shares of the visits, not by their scores."
        self.sized = described(QCheckBox("Size pages by visits"), "Size pages by visits", tip)
        self.sized.toggled.connect(self._show_visits)
        words = column(self.heading, self.key, self.sized, spacing=3)
        words.setContentsMargins(6, 0, 0, 0)
        side = box(column(row(self.crowd, self.speed, None, spacing=2), words, None, spacing=4))
        side.setFixedWidth(215)
        self.shares = SharesView("share of visits", "clicks", log=True)
        self.set_parts(row(side, (self.shares, 1)), self.reset, self.step, self.play)

        self.follow(document.selection_changed)
        self.follow_slider(120)
        document.opened.connect(self.leave)

    def forget(self) -> None:
        self.walk = self._shown = None
        self._working = False
        self._move.stop()
        self.shares.forget()

    def leave(self) -> None:
        self.play.setChecked(False)
        self._move.stop()
        self._owed, self._travelled, self._working = 0, 1.0, False
        self.graph.remove_overlay(self._paint)
        self._take_back_visits()

    def update_view(self) -> None:
        self._behind = self._working
        if self._working or self.waits():
            return
        self._working = True
        last, size = None if self._afresh else self.walk, self.crowd.value
        chain_now = self.chain_maker(self.walk and self.walk.chain)
        chosen, rounds = self.document.selection, self._owed
        self._owed = 0
        if not self.heading.text():
            self.say("Preparing…")

        def surf(progress: Progress) -> Walk:
            chain = chain_now(progress)
            if last is not None and last.chain is chain:
                walk = last
            else:
                # Visits made under other settings would not tend to these scores.
                pages = last.pages if last else chosen if len(chosen) else None
                walk = Walk.first(chain, size, pages, seed=None)
            return walk.advanced(rounds, progress) if rounds else walk

        self.work(surf, lambda walk: self._adopt(walk, rounds), label="Surfing")

    def _reset(self) -> None:
        self.cancel()
        self._move.stop()
        self._afresh, self._owed, self._working = True, 0, False
        self.invalidate()

    def _step(self) -> None:
        self._owed = 1 if self.play.isChecked() else self._owed + 1
        self.play.setChecked(False)
        self.invalidate()

    def _go_on(self) -> None:
        if self.play.isChecked() and self._move.state() != QVariantAnimation.State.Running:
            self._owed = _ROUNDS if self.speed.value == "Flat out" else 1
            self.invalidate()

    def _adopt(self, walk: Walk, rounds: int) -> None:
        changed, self.walk, self._afresh = walk is not self.walk, walk, False
        self._working = False
        if self._behind:
            self.invalidate()
        self.say("")
        self.graph.remove_overlay(self._paint)
        self.graph.add_overlay(self._paint)
        if changed:
            self._move.stop()
            self._leaping, self._travelled = rounds > 1, 0.0 if rounds == 1 else 1.0
        if self._travelled == 1:
            self._show_visits()
        if rounds:
            self._move.setDuration(_SPEEDS[self.speed.value])
            self._move.start()
        else:
            self._go_on()

    def _moved(self, share: float) -> None:
        if self._travelled < 1 and self._move.state() == QVariantAnimation.State.Running:
            arrived = share >= _ARRIVAL
            self._travelled = 1.0 if arrived else _EASE.valueForProgress(share / _ARRIVAL)
            self.graph.update_overlays()
            if arrived:
                self._show_visits()

    def _show_visits(self) -> None:
        if (walk := self.walk) is None:
            return
        self.heading.setText(count(walk.clicks, "click") if walk.clicks else "No clicks yet")
        self.key.show_tally(walk)
        if self.document.scores_hidden:
            self.shares.conceal()
        else:
            self.shares.show_bars(walk.chain, walk.shares, self.document.current)
            self.shares.show_errors(walk.history)
        if self.sized.isChecked() and walk.clicks:
            self._shown = ShownScores("share of visits", walk.shares())
            self.document.show_scores(self._shown)
        else:
            self._take_back_visits()

    def _take_back_visits(self) -> None:
        if self._shown is not None and self.document.shown_scores is self._shown:
            self.document.show_scores(None)

    def _paint(self, painter: QPainter) -> None:
        if self.walk and self.walk.chain.web is self.document.web and self.graph.ready:
            paint_surfers(painter, self.graph, self.walk, self._travelled, not self._leaping)
