"""The leading pages by each measure, and the measure against PageRank."""

import polars as pl

from ...engine.arrays import Ints
from ...engine.progress import Progress
from ...engine.structure import MEASURES, page_measures
from ...engine.structure.columns import beside, structure_columns
from ...engine.structure.measures import top_pages
from ..document import Document
from ..widgets.basics import Choice, button, column, label, row
from ..widgets.compact_table import CompactTable
from ..widgets.table import export_table
from .against import AgainstPageRank
from .graph_tools import GraphTools
from .view import StructureView


class MeasuresView(StructureView):
    def __init__(self, document: Document, tools: GraphTools) -> None:
        super().__init__(document)
        self._tools = tools
        tip = "What orders the pages and colours the graph."
        self.measure = Choice("Measure", list(MEASURES), lambda _: self.invalidate(), tip)
        self.measure.setMaxVisibleItems(len(MEASURES))
        self.about = label(role="muted", wrap=True)
        self.title = label(role="heading")
        self.table = CompactTable(document, "Top 20")
        self.against = AgainstPageRank(document, "Measure against PageRank")
        export = button("Export all…", self.export, "Save every measure of every page as a table.")
        left = column(self.title, (self.table, 1), spacing=4)
        right = column(label("Against PageRank", "heading"), (self.against, 1))
        body = column(
            row(self.measure, (self.about, 1), export, spacing=12),
            (row((left, 1), (right, 1), spacing=16), 1),
        )
        self.set_body(body)

    def mark_graph(self) -> None:
        self.invalidate()

    def refresh(self) -> None:
        web, name = self.document.web, self.measure.value

        def work(job: Progress) -> tuple[pl.Series, pl.DataFrame, Ints]:
            values = page_measures(web, job)[name]
            rows, ranks = top_pages(web, values)
            lines = {"Rank": ranks, "Page": web.labels[rows], name.capitalize(): values[rows]}
            return values, pl.DataFrame(lines), rows

        def show(found: tuple[pl.Series, pl.DataFrame, Ints]) -> None:
            values, lines, rows = found
            self.about.setText(MEASURES[name])
            self.title.setText(f"Top {lines.height}")
            self.table.show_frame(lines, rows, {name.capitalize(): MEASURES[name]})
            self.against.show_measure(values)
            if self.isVisible():
                self._tools.offer(*beside(web, [values]))

        self.analyse(work, show, "Measuring")

    def export(self) -> None:
        web, columns, frame = self.document.web, self.document.columns, self.document.frame

        def contents(job: Progress) -> pl.DataFrame:
            scores = [pl.Series("PageRank", frame.scores)] if frame else []
            added = beside(web, [*structure_columns(web, job), *scores])
            return columns.drop("text", strict=False).with_columns(added)

        export_table(self.document, self, "page measures", contents)
