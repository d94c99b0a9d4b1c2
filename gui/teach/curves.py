"""Score against α: a curve for each of a few pages, and the places where they swap."""

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt

from ...engine.arrays import Bools
from ...engine.rank.auto import SMALL
from ...engine.rank.rules import SMOOTHING_RANGE
from ...engine.teach.chain import LEADERS
from ...engine.teach.sweep import Curves, Swap, Sweep, rounded
from ...engine.wording import count
from ..canvas.view import GraphView
from ..document import Document
from ..jobs import URGENT, Job
from ..widgets.basics import button, row, tooltip
from ..widgets.marks import Guide, Line, Mark, Points
from ..widgets.plot import Axis, Plot
from .sweeping import SweepButton
from .tab import HIDDEN, ShortList, Tab, flat_choice

_PAGES = {"top": "Top pages", "selected": "Selected", "matching": "Matching"}
_SCALES = {"scores": "Scores", "log": "Log scale", "ranks": "Ranks"}
_NONE = {
    "selected": "Select pages in the graph or the table to see their curves.",
    "matching": "Type a query that matches some pages to see their curves.",
}
_FEW = 7
"""Up to this many curves are all named, and up to this many swaps all ringed."""
_NAMED = 5
_ADDED = 6
"""How many selected pages join the top pages."""
_ALPHA_AXIS = Axis(
    limits=(0, 1), ticks={0: "α = 0", 0.25: "0.25", 0.5: "0.5", 0.75: "0.75", 1: "1"}
)


class CurvesTab(Tab):
    def __init__(self, document: Document, graph: GraphView) -> None:
        super().__init__(document, graph)
        self.curves: Curves | None = None
        self._sweep: Sweep | None = None
        self._finishing: Sweep | None = None
        self._ringed: list[int] = []
        """The numbers of the swaps that have a ring in the plot."""
        self._own_pages = self._own_scale = False
        """Whether the user has chosen. Until then, the choice suits the web and the query."""
        self.plot = Plot("Score against α")
        self.plot.setAccessibleDescription("Drag in the plot to move the slider.")
        self.plot.clicked.connect(self._dragged)
        self.plot.picked.connect(lambda _, ring: self.curves and self._go_to(self._ringed[ring]))
        self.list = ShortList("Swaps", 290)
        self.list.hide()
        self.list.currentRowChanged.connect(self._go_to)
        self.list.itemClicked.connect(lambda item: self._go_to(self.list.row(item)))

        tip = "Whose curves to show. Of many pages, the best 12 are shown."
        self.pages = flat_choice("Pages", _PAGES, self._pages_chosen, tip)
        tip = "Show scores, scores on a logarithmic scale, or ranks among all pages."
        self.scale = flat_choice("Scale", _SCALES, self._scale_chosen, tip)
        tip = "List the places where two of these pages swap, and ring them all in the plot."
        self.swaps = button("Swaps", tip=tip, role="link", checkable=True)
        self.swaps.toggled.connect(self.list.setVisible)
        self.swaps.toggled.connect(self.invalidate)
        self.play = SweepButton(document)
        self.set_parts(
            row((self.plot, 1), self.list), self.pages, self.scale, self.swaps, self.play
        )

        self.follow(document.curve_changed, document.selection_changed, document.hits_changed)
        self.follow(document.baseline_changed, document.settings_changed)
        document.parameter_changed.connect(self._move_cursor)
        document.opened.connect(self._opened)
        document.jobs.changed.connect(self._jobs_changed)

    def forget(self) -> None:
        self.curves = self._sweep = self._finishing = None
        with QSignalBlocker(self.list):
            self.list.clear()

    def leave(self) -> None:
        self._finishing = None
        self.swaps.setText("Swaps")

    def _pages_chosen(self, _: str) -> None:
        self._own_pages = True
        self.invalidate()

    def _scale_chosen(self, _: str) -> None:
        self._own_scale = True
        self.invalidate()

    def update_view(self) -> None:
        document, hits = self.document, self.document.hits
        if not self._own_pages:
            found = hits is not None and document.web.size > LEADERS and hits.any()
            self.pages.set_value("matching" if found else "top")
        mode, scale = self.pages.value, self.scale.value
        self.cancel("")
        if document.scores_hidden:
            return self._show_nothing(HIDDEN)
        if document.curve is None:
            self.cancel()
            self.forget()
            # After an edit of a small web the next curves come at once: do not flicker.
            if document.web.size > SMALL or not document.busy or not self.plot.marks:
                self._show_nothing(self._why_no_curve())
            return None
        if self._sweep is None or self._sweep.curve is not document.curve:
            self._sweep = Sweep(document.curve)
        sweep, selection = self._sweep, document.selection
        among = {"top": None, "selected": selection}.get(mode)
        if mode == "matching":
            among = np.flatnonzero([] if hits is None else hits)
        if among is not None and len(among) == 0:
            return self._show_nothing(_NONE[mode])

        def trace(job: Job) -> Curves:
            rows = sweep.leaders(among, also=None if mode == "selected" else selection[-_ADDED:])
            curves = sweep.ranks if scale == "ranks" else sweep.scores
            if sweep.solved and not sweep.large:
                job.show(curves(rows, job, solve=False))
            return curves(rows, job)

        others = URGENT if sweep.solved else ()
        return self.work(
            trace, self._show, partial=self._show, label="Drawing the curves", defers_to=others
        )

    def _opened(self) -> None:
        self._own_pages, self._own_scale = False, self.scale.value == "ranks"
        self.plot.draw([])

    def _why_no_curve(self) -> str:
        if self.document.busy:
            return "Working out the curves…"
        return "There are no curves, as the ranking did not finish. Move the slider to try again."

    def _jobs_changed(self) -> None:
        if self.document.curve is None:
            self.invalidate()

    def _show_nothing(self, message: str) -> None:
        self.curves = None
        self.swaps.setText("Swaps")
        self.say(message)

    def _finish(self) -> None:
        """Solve for the end of the range that the curve does not reach, and draw again."""

        def finished(sweep: Sweep) -> None:
            self._sweep = sweep
            self.invalidate()

        if (sweep := self._sweep) and sweep.missing and sweep is not self._finishing:
            self._finishing = sweep
            others = (*URGENT, "layout", "curve", "picture", "open")
            self.compute(
                sweep.completed,
                finished,
                kind="end",
                label="Finishing the curves",
                defers_to=others,
            )

    def _show(self, curves: Curves) -> None:
        document, changed = self.document, self.curves is None or self.curves.swaps != curves.swaps
        if self._sweep is None or self._sweep.curve is not document.curve:
            return
        self.curves = curves
        if not self._own_scale:
            flattened = document.web.size > SMALL and curves.lopsided
            self.scale.set_value("log" if flattened else "scores")
        lines, prominent = self._lines(curves)
        marks: list[Mark] = [*lines, self._rings(curves, prominent)]
        pinned, smoothed = document.baseline, document.rules.smoothing is not None
        if pinned and pinned.rules and (pinned.rules.smoothing is not None) == smoothed:
            marks.append(Guide(x=pinned.parameter, label="pinned"))
        x = Axis(log=True, limits=SMOOTHING_RANGE) if smoothed else _ALPHA_AXIS
        self.say("")
        self.plot.draw(marks, x, self._y_axis(curves))
        self._move_cursor()
        self.swaps.setText(count(len(curves.swaps), "swap") if curves.swaps else "No swaps")
        if changed:
            self._list(curves.swaps)
        self._finish()

    def _lines(self, curves: Curves) -> tuple[list[Line], Bools]:
        """The curves, and which stand out: the selected, the hits, or else those that ever lead."""
        document, rows, mode = self.document, curves.rows, self.pages.value
        nobody = np.zeros(len(rows), bool)
        matching = nobody if document.hits is None else document.hits[rows]
        selected = nobody if mode == "selected" else np.isin(rows, document.selection)
        prominent = selected | (matching if mode == "top" else nobody)
        plain, ranks = not prominent.any(), self.scale.value == "ranks"
        if plain:
            prominent = curves.winners(ranks)
        named = len(rows) if len(rows) <= _FEW else _NAMED if plain or not matching.any() else 0
        # At α = 1 a trap may leave the rest with nothing, so names stand by the curves just before.
        late = curves.values[max(np.searchsorted(curves.xs, 0.98), 1) - 1 :]
        ends = late.max(axis=0) if self.symbol == "α" and not ranks else late[-1]
        back, front = [], []
        for j, y in enumerate(curves.values.T):
            name, ink = document.web.label(rows[j]), "hit" if matching[j] else "accent"
            if prominent[j]:
                # Two or three lines of one colour may cross, so their dashes tell them apart.
                dash = len(front) if plain and prominent.sum() <= 3 else 0
                width = 3 if selected[j] else 2
                front.append(Line(curves.xs, y, ink, "", name, width, dash, ends[j]))
            else:
                ink = ink if matching[j] or mode == "selected" else "link"
                back.append(Line(curves.xs, y, ink, "", name * (j < named), 0.9, 0, ends[j]))
        return (sorted(front, key=lambda line: -line.width) + back)[::-1], prominent

    def _rings(self, curves: Curves, prominent: Bools) -> Points:
        """Of many swaps, those of the curves that stand out. The open list rings them all."""
        everyone = self.swaps.isChecked() or len(curves.swaps) <= _FEW
        pages = set(curves.rows[prominent].tolist())
        last = 0.99 if self.symbol == "α" else np.inf  # Beyond it, a trap passes everyone at once.
        self._ringed = [
            k
            for k, swap in enumerate(curves.swaps)
            if everyone or (pages & {swap.rising, swap.falling} and swap.at < last)
        ]
        swaps = [curves.swaps[k] for k in self._ringed]
        places, names = [swap.at for swap in swaps], [self._sentence(swap) for swap in swaps]
        heights = curves.heights[self._ringed]
        return Points(places, heights, "muted", size=6, hollow=True, names=names, key="swap")

    def _y_axis(self, curves: Curves) -> Axis:
        low, high = float(curves.values.min()), float(curves.values.max())
        if self.scale.value == "ranks":
            if high - low > 40:
                return Axis(log=True, flipped=True, limits=(low / 1.2, high * 1.2))
            ticks = np.unique(np.linspace(low, high, 4).round())
            limits = (low - 0.5, high + 0.5)
            return Axis(flipped=True, limits=limits, ticks={at: f"{at:,.0f}" for at in ticks})
        if self.symbol == "α":
            # A trap that shoots up in the last hundredth may leave the plot, not flatten the rest.
            before = curves.values[curves.xs <= 0.99]
            high = min(high, 1.3 * float(before.max(initial=1e-9)))
            low = float(before.min(initial=high)) if self.scale.value == "log" else low
        if self.scale.value == "log" and high > 0:
            floor = min(high, 1 / self.document.web.size) / 100
            return Axis(log=True, percent=True, limits=(max(low, floor) / 1.3, high * 1.3))
        margin = max(high - low, 0.1 * high, 1e-9) * 0.05
        return Axis(percent=True, limits=(low - margin, high + margin))

    def _sentence(self, swap: Swap, room: int = 2_000) -> str:
        """`room` is the width that each name may take."""
        rising, falling = (
            self.fontMetrics().elidedText(
                self.document.web.label(row), Qt.TextElideMode.ElideRight, room
            )
            for row in (swap.rising, swap.falling)
        )
        if swap.between:
            place = "between {} = {:g} and {:g}".format(self.symbol, *swap.between)
        else:
            place = f"at {self.symbol} = {self._place(swap):.10g}"
        return f"{rising} overtakes {falling} {place}"

    def _place(self, swap: Swap) -> float:
        return swap.between[1] if swap.between else rounded(swap.at, self.symbol == "ε")

    def _list(self, swaps: tuple[Swap, ...]) -> None:
        most = self.width() // 2
        texts = [self._sentence(swap, max((most - 200) // 2, 50)) for swap in swaps]
        with QSignalBlocker(self.list):
            self.list.clear()
            self.list.addItems(texts or ["These pages keep their order."])
        for line, swap in enumerate(swaps):
            self.list.item(line).setToolTip(tooltip(self._sentence(swap)))
        widest = max(map(self.list.fontMetrics().horizontalAdvance, texts), default=190)
        self.list.setFixedWidth(min(widest + 34, most))

    def _go_to(self, index: int) -> None:
        if self.curves and 0 <= index < len(self.curves.swaps):
            swap = self.curves.swaps[index]
            with QSignalBlocker(self.list):
                self.list.setCurrentRow(index)
            self.document.set_parameter(self._place(swap))
            if self.pages.value != "selected":
                self.document.select([swap.falling, swap.rising])

    def _dragged(self, x: float) -> None:
        if self.document.rules.smoothing:
            x = float(f"{np.clip(x, *SMOOTHING_RANGE):.3g}")
        else:
            x = round(min(max(x, 0.0), 1.0), 3)
        self.document.set_parameter(x, moving=True)

    def _move_cursor(self) -> None:
        self.plot.set_cursor(self.document.parameter)
