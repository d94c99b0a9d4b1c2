"""A page measure plotted against PageRank, with their rank correlation."""

import polars as pl

from ...engine.progress import Progress
from ...engine.structure.scores import Scatter, scatter
from ..document import Document
from ..widgets.basics import ElidedLabel, column, tooltip
from ..widgets.marks import Mark, Points
from ..widgets.panel import Panel
from ..widgets.plot import Axis, Plot

_MOST_LIVE = 20_000
"""Up to this many pages, the plot follows a drag of α."""
_CORRELATION_TIP = (
    "Spearman’s correlation: 1 where the measure orders the pages as PageRank does, "
    "0 where it says nothing of that order."
)


class AgainstPageRank(Panel):
    """Give it the measure with `show_measure`. A click on a point selects its page."""

    def __init__(self, document: Document, name: str) -> None:
        super().__init__(document)
        self._measure: pl.Series | None = None
        self._drawn: tuple[pl.Series, Scatter, list[str]] | None = None
        self.plot = Plot(name, zoomable=True)
        self.summary = ElidedLabel()
        self.summary.setToolTip(tooltip(_CORRELATION_TIP))
        self.setLayout(column((self.plot, 1), self.summary, spacing=2))
        self.plot.picked.connect(lambda rows, k: document.select([rows[k]]))
        self.follow(document.frame_changed)
        document.selection_changed.connect(lambda: self._draw(keep_view=True))

    def show_measure(self, measure: pl.Series) -> None:
        self._measure = measure
        self.invalidate()

    def forget(self) -> None:
        self._measure = self._drawn = None
        self.plot.say("Waiting for the scores…")
        self.summary.clear()

    def refresh(self) -> None:
        web, frame, measure = self.document.web, self.document.frame, self._measure
        if frame is None or measure is None or (frame.ranking is None and web.size > _MOST_LIVE):
            return

        def work(job: Progress) -> tuple[pl.Series, Scatter, list[str]]:
            found = scatter(measure, frame.scores)
            return measure, found, web.labels[found.rows].str.head(200).to_list()

        def show(drawn: tuple[pl.Series, Scatter, list[str]]) -> None:
            self._drawn = drawn
            self.summary.setText(drawn[1].summary)
            self._draw()

        self.compute(work, show, paced=True)

    def _draw(self, keep_view: bool = False) -> None:
        if self._drawn is None:
            return
        measure, found, names = self._drawn
        if len(names) < 2:
            self.plot.say("There are too few pages to plot.")
            return
        page, frame = self.document.current, self.document.frame
        size, opacity = (8, 0.85) if len(names) < 200 else (5, 0.5)
        marks: list[Mark] = [
            Points(
                found.x, found.y, "page", size=size, opacity=opacity, names=names, key=found.rows
            )
        ]
        if page is not None and frame is not None and measure[page] is not None:
            x, y, title = measure[page], frame.scores[page], self.document.web.label(page)
            marks.append(Points([x], [y], "hit", title, size=13, hollow=True))
        across = Axis(measure.name, log=found.log_x, whole=measure.dtype.is_integer())
        up = Axis("PageRank", log=found.log_y, percent=True)
        self.plot.draw(marks, across, up, keep_view=keep_view)
