"""The selected page: its text, and the terms that it becomes."""

import polars as pl
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit, QTabWidget

from ...engine.text.context import page_text
from ...engine.text.index import richest_field
from ...engine.text.weights import vectors
from ..document import Document
from ..widgets.basics import ElidedLabel, box, column, described, stacked, tooltip
from ..widgets.compact_table import CompactTable
from ..widgets.panel import Needs, Panel
from .account import headed
from .options import COLUMN_TIPS, Options


class PagePane(Panel):
    def __init__(self, document: Document, options: Options) -> None:
        super().__init__(document)
        self._options = options
        self._fallback: int | None = None
        self.title = ElidedLabel(role="heading")
        self.facts = ElidedLabel(role="caption")
        self.text = described(QPlainTextEdit(readOnly=True), "The page’s text")
        self.text.setStyleSheet("QPlainTextEdit { border: none; padding: 0; }")
        self.text.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.text.document().setDocumentMargin(0)
        self.terms = CompactTable(document, "Terms of the page")
        self.tabs = described(QTabWidget(), "The selected page")
        described(self.tabs.tabBar(), "Text or terms")
        self.tabs.addTab(box(column(self.facts, (self.text, 1), spacing=4, margin=2)), "Text")
        self.tabs.addTab(self.terms, "Terms")
        self.tabs.setTabToolTip(1, tooltip("What the page’s words become, with their weights."))
        self._stack = stacked(
            Needs(document, "Select a page to see its terms and their weights."),
            box(column(self.title, (self.tabs, 1), spacing=0)),
        )
        self.setLayout(column(self._stack))
        self.follow(document.selection_changed, options.changed)
        document.opened.connect(self._choose_tab)
        self._choose_tab()

    def set_fallback(self, page: int | None) -> None:
        """The page to show while none is selected."""
        if page != self._fallback:
            self._fallback = page
            self.invalidate()

    def forget(self) -> None:
        self._fallback = None
        self._stack.setCurrentIndex(0)

    def _choose_tab(self) -> None:
        """Titles and keywords are little to read, so their terms come first."""
        self.tabs.setCurrentIndex(0 if richest_field(self.document.web) == "text" else 1)

    def refresh(self) -> None:
        web, current = self.document.web, self.document.current
        page = self._fallback if current is None else current
        terms, weighting = self.document.terms, self._options.weighting()
        if page is None:
            self.cancel()
            self.forget()
            return

        def show(found: tuple[tuple[list[str], str], pl.DataFrame]) -> None:
            (facts, text), table = found
            self.title.setText(web.label(page)[:400])
            self.facts.setText(" · ".join(facts))
            self.facts.setToolTip(tooltip("\n".join(facts)))
            self.facts.setVisible(bool(facts))
            self.tabs.setTabText(1, f"Terms ({table.height:,})")
            self.text.setPlainText(text)
            self._stack.setCurrentIndex(1)
            self.terms.show_frame(headed(table), tips=COLUMN_TIPS)

        self.compute(
            lambda job: (page_text(web, page), vectors(web, terms, weighting, job).table(page)),
            show,
            stopped=lambda: self._stack.setCurrentIndex(0),
            label="Weighing the terms",
        )
