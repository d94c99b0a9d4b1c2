"""How the selected line of a list came by its score: a sentence and a table of parts."""

import polars as pl
from PySide6.QtWidgets import QWidget

from ..document import Document
from ..widgets.basics import ElidedLabel, column, label
from ..widgets.compact_table import CompactTable
from .options import COLUMN_TIPS

HEADINGS = {"term": "Term", "weight": "Weight", "part": "Adds", "source": "Comes from"}
HEADINGS |= {"x": "Weight x", "y": "Weight y"}
_TIPS = COLUMN_TIPS | {
    "Weight x": "The term’s weight on the page that the list is for.",
    "Weight y": "The term’s weight on the selected page.",
}


def headed(table: pl.DataFrame) -> pl.DataFrame:
    return table.rename(HEADINGS, strict=False)


class Account(QWidget):
    def __init__(self, document: Document, name: str) -> None:
        super().__init__()
        self.heading = ElidedLabel(role="heading")
        self.text = label(role="caption", wrap=True)
        self.table = CompactTable(document, name)
        self.setLayout(column(self.heading, self.text, (self.table, 100), None, spacing=4))

    def invite(self, text: str) -> None:
        self.explain("How a score comes about", text)

    def explain(self, heading: str, text: str, parts: pl.DataFrame | None = None) -> None:
        self.heading.setText(heading)
        self.text.setText(text)
        self.table.show_frame(pl.DataFrame() if parts is None else headed(parts), tips=_TIPS)
        self.table.setVisible(parts is not None and not parts.is_empty())
