"""A table with low lines, for a view that shares its card."""

from ..document import Document
from .table import DataTable

_LINE = 22
_HEADINGS = 32


class CompactTable(DataTable):
    def __init__(self, document: Document, name: str) -> None:
        super().__init__(document, name)
        self.setStyleSheet("QTableView::item { padding: 0 4px; }")
        self.verticalHeader().setMinimumSectionSize(_LINE)
        self.verticalHeader().setDefaultSectionSize(_LINE)
        self.model().modelReset.connect(self.scrollToTop)

    def set_lines(self, lines: int) -> None:
        """Be just high enough for so many lines."""
        self.setFixedHeight(lines * _LINE + _HEADINGS)
