"""The leading pages by each measure, and the measure against PageRank."""

import polars as pl

from ...engine.arrays import Ints
from ...engine.progress import Progress
from ...engine.structure import MEASURES, page_measures
from ...engine.structure.columns import beside, free_name, structure_columns
from ...engine.structure.measures import top_pages
from ...engine.structure.scores import Scatter, scatter
from ...engine.wording import count
from ..document import Document
from ..widgets.basics import Choice, button, column, label, row
from ..widgets.marks import Mark, Points
from ..widgets.plot import Axis, Plot
from ..widgets.table import export_table
from .graph_tools import GraphTools
from .view import CompactTable, StructureView

_MOST_LIVE = 20_000
"""Up to this many pages, the plot follows a drag of α."""
_CORRELATION_TIP = (
    "Spearman’s correlation: 1 where the measure orders the pages as PageRank does, "
    "0 where it says nothing of that order."
)


class MeasuresView(StructureView):
    def __init__(self, document: Document, tools: GraphTools) -> None:
        super().__init__(document)
        self._tools = tools
        self._scatter: tuple[Scatter, list[str], str] | None = None
        self.measure = Choice(
            "Measure", list(MEASURES), self._choose, "What to order the pages by."
        )
        self.measure.setMaxVisibleItems(len(MEASURES))
        self.about = label(MEASURES["degree"], "muted", wrap=True)
        self.table = CompactTable(document, "Top 20")
        self.plot = Plot("Measure against PageRank", zoomable=True)
        self.correlation = label(wrap=True, tip=_CORRELATION_TIP)
        export = button("Export all…", self.export, "Save every measure of every page as a table.")
        left = column(label("Top 20", "heading"), (self.table, 1), spacing=4)
        right = column(label("Against PageRank", "heading"), (self.plot, 1), self.correlation)
        body = column(
            row(self.measure, (self.about, 1), export, spacing=12),
            (row((left, 9), (right, 10), spacing=16), 1),
        )
        self.set_body(body)
        self.plot.picked.connect(lambda rows, k: document.select([rows[k]]))
        document.frame_changed.connect(self._follow_scores)
        document.selection_changed.connect(lambda: self._draw(keep_view=True))

    def forget(self) -> None:
        super().forget()
        self._scatter = None
        self.plot.say("Waiting for the scores…")
        self.correlation.clear()

    def refresh(self) -> None:
        web, name = self.document.web, self.measure.value

        def work(job: Progress) -> tuple[pl.DataFrame, Ints]:
            values = page_measures(web, job)[name]
            rows, ranks = top_pages(web, values)
            lines = {"Rank": ranks, "Page": web.labels[rows], name.capitalize(): values[rows]}
            return pl.DataFrame(lines), rows

        def show(found: tuple[pl.DataFrame, Ints]) -> None:
            self.table.show_frame(*found, tips={name.capitalize(): MEASURES[name]})
            self._plot_scores()

        self.analyse(work, show, "Measuring")

    def export(self) -> None:
        web, columns, frame = self.document.web, self.document.columns, self.document.frame

        def contents(job: Progress) -> pl.DataFrame:
            scores = [pl.Series("PageRank", frame.scores)] if frame else []
            added = beside(web, [*structure_columns(web, job), *scores])
            return columns.drop("text", strict=False).with_columns(added)

        export_table(self.document, self, "page measures", contents)

    def _choose(self, name: str) -> None:
        self.about.setText(MEASURES[name])
        own = free_name(self.document.web, name)
        if (values := self.document.columns.get_column(own, default=None)) is not None:
            self._tools.offer(values)
        self.invalidate()

    def _follow_scores(self) -> None:
        document = self.document
        if not self.body.isVisible():
            self.invalidate()
        elif document.web.size <= _MOST_LIVE or document.ranking is not None:
            self._plot_scores(paced=True)

    def _plot_scores(self, paced: bool = False) -> None:
        web, frame, name = self.document.web, self.document.frame, self.measure.value
        if frame is None:
            return

        def work(job: Progress) -> tuple[Scatter, list[str], str]:
            found = scatter(page_measures(web, job)[name], frame.scores)
            return found, web.labels[found.rows].str.head(200).to_list(), name

        self.compute(work, self._show_scatter, kind="plot", paced=paced)

    def _show_scatter(self, shown: tuple[Scatter, list[str], str]) -> None:
        self._scatter = shown
        found = shown[0]
        text = "No correlation is defined: one of the two never varies."
        if found.correlation is not None:
            text = f"Rank correlation {found.correlation:.2f}.".replace("-", "−")
        if found.off_scale:
            text += f" Off the logarithmic scale, at 0: {count(found.off_scale, 'page')}."
        self.correlation.setText(text)
        self._draw()

    def _draw(self, keep_view: bool = False) -> None:
        if self._scatter is None:
            return
        (found, names, name), page, frame = (
            self._scatter,
            self.document.current,
            self.document.frame,
        )
        size, opacity = (8, 0.85) if len(names) < 200 else (5, 0.5)
        marks: list[Mark] = [
            Points(
                found.x, found.y, "page", size=size, opacity=opacity, names=names, key=found.rows
            )
        ]
        if page is not None and frame is not None:
            x, title = page_measures(self.document.web)[name][page], self.document.web.label(page)
            marks.append(Points([x], [frame.scores[page]], "hit", title, size=13, hollow=True))
        axes = Axis(name, log=found.log_x), Axis("PageRank", log=found.log_y)
        self.plot.draw(marks, *axes, keep_view=keep_view)
