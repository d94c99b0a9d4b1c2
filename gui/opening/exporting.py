"""Exporting the ranking, the hits and the web."""

import polars as pl
from PySide6.QtWidgets import QWidget

from ...engine import files
from ...engine.progress import Progress
from ...engine.rank.listing import listing
from ..document import Document
from ..widgets.file_dialogs import ask_save_path
from ..widgets.table import export_table


def export_ranking(document: Document, parent: QWidget, only_hits: bool = False) -> None:
    web, rules, columns = document.web, document.rules, document.columns
    hits, ranking = document.hits if only_hits else None, document.ranking
    solve = document.solving.solver(document.solver)

    def contents(progress: Progress) -> pl.DataFrame:
        # Never the curve's scores, which the screen may show during a drag.
        scores = (ranking or solve(web, progress)).scores
        lines = listing(web, scores, rules, hits)
        return lines.table(columns)[: lines.hit_count]

    export_table(document, parent, "hits" if only_hits else "ranking", contents)


def export_web(document: Document, parent: QWidget) -> None:
    web = document.web.with_pages(document.columns)
    kinds = {suffix: writer.label for suffix, writer in files.WEB_WRITERS.items()}
    if path := ask_save_path(parent, "Export the web", web.name, kinds):
        document.write(path, lambda progress: files.write_web(web, path, progress))
