"""Pinning a ranking, or choosing another measure, and saying how far the present one differs."""

from collections.abc import Callable

from PySide6.QtWidgets import QMenu

from ...engine.network import Network
from ...engine.progress import Progress
from ...engine.rank import Rules
from ...engine.rank.compare import Baseline, Comparison, compare, hits_baseline, in_degree_baseline
from ..document import Document
from ..widgets.basics import ElidedLabel, button, row, tooltip
from ..widgets.panel import Panel

type Measure = Callable[[Network, Rules, Progress], Baseline]

_TIP = (
    "Kendall’s τ is 1 where two orders agree on every pair of pages, and −1 where one reverses "
    "the other. The L1 distance adds up the differences of the scores: 0 to 2."
)
_FINAL = "The table keeps the final scores."


def pin(document: Document) -> None:
    """Compare with the scores that are on screen now."""
    if frame := document.frame:
        label = f"pinned {'ε' if frame.rules.smoothing else 'α'} {frame.parameter:g}"
        document.set_baseline(
            Baseline(label, frame.web, frame.scores, frame.rules, frame.parameter)
        )


class Comparing(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._measure: Measure | None = None
        self._measured: tuple[Baseline, Rules] | None = None
        self.figures = ElidedLabel(role="caption")
        tip = "Keep this ranking. Then change α, a rule or a link, and see who rises and falls."
        self.pin = button("Pin", lambda: pin(document), tip, role="link")
        others = button("Compare ▾", tip="Set PageRank beside another measure.", role="link")
        self.clear = button("✕", lambda: document.set_baseline(None), "Stop comparing", role="link")
        self.clear.setAccessibleName("Stop comparing")
        self.menu = QMenu(self)
        self.menu.setToolTipsVisible(True)
        for text, measure, about in (
            ("With in-degree", in_degree_baseline, "The number of pages that link to a page."),
            ("With HITS", hits_baseline, "Kleinberg’s authority: being linked to by good hubs."),
        ):
            action = self.menu.addAction(text, lambda measure=measure: self.compare_with(measure))
            action.setToolTip(about)
        others.setMenu(self.menu)
        self.setLayout(row((self.figures, 1), self.clear, self.pin, others, spacing=0))
        self.clear.hide()
        self.follow(document.frame_changed, document.baseline_changed, document.look_changed)

    def compare_with(self, measure: Measure) -> None:
        web, rules = self.document.web, self.document.rules

        def done(baseline: Baseline) -> None:
            self._measure, self._measured = measure, (baseline, rules)
            self.document.set_baseline(baseline)

        self.compute(lambda job: measure(web, rules, job), done, kind="measure", label="Comparing")

    def refresh(self) -> None:
        document = self.document
        baseline, frame = document.baseline, document.frame
        self.clear.setVisible(baseline is not None)
        if baseline is None or frame is None or document.scores_hidden or document.shown_scores:
            self.cancel("figures")
            self.figures.setToolTip("")
            self.figures.setText(_FINAL if document.shown_scores else "")
            return
        if self._measure and self._measured and self._measured[0] is baseline:
            # Unlike a pinned ranking, a measure follows the web.
            then, now = self._measured[1], document.rules
            alike = (then.repeats, then.self_links) == (now.repeats, now.self_links)
            if not (alike and baseline.web is document.web):
                self.compare_with(self._measure)
                return

        def done(result: Comparison) -> None:
            tau = "–" if result.tau is None else f"{result.tau:.3f}".replace("-", "−")
            self.figures.setText(f"vs {baseline.label}: τ {tau} · L1 {result.distance:.3g}")
            self.figures.setToolTip(tooltip(f"{self.figures.text()}\n{_TIP}"))

        self.compute(
            lambda job: compare(baseline, frame.web, frame.scores),
            done,
            kind="figures",
            paced=frame.ranking is None,
        )
