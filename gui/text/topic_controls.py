"""The settings of the topics: how many terms and components, which pages, which colours."""

from collections.abc import Callable
from functools import partial

import polars as pl
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from ...engine.text.columns import group_columns, likely_group_column, value_counts
from ...engine.text.topic_model import MOST_COMPONENTS, MOST_TERMS, Topics, topics
from ...engine.wording import count
from ..document import Document
from ..widgets.basics import Choice, button, captioned, column, described, label, row, tooltip
from ..widgets.inputs import tick_box, whole_number
from ..widgets.panel import Panel
from .options import Options

_MOST_VALUES = 500
_VALUE = Qt.ItemDataRole.UserRole


class TopicControls(Panel):
    changed = Signal()

    def __init__(self, document: Document, options: Options) -> None:
        super().__init__(document)
        self._options = options
        self._fresh = True
        emit = self.changed.emit
        tip = "K: only the most frequent terms are kept."
        self.terms = whole_number("Terms", tip, (1, MOST_TERMS), 1000, emit)
        tip = "k: how many principal components (directions of greatest variance) to find."
        self.components = whole_number("Components", tip, (1, MOST_COMPONENTS), 50, emit)
        tip = "Scale each page’s vector to length 1, so that long pages do not dominate."
        self.unit_length = tick_box("Pages of equal length", tip, emit)
        tip = "Find the topics of the plain counts too, and show them beside those of tf-idf."
        self.beside = tick_box("Counts beside tf-idf", tip, emit)
        self.colour = Choice("Colour by", (), lambda _: emit(), "The page column that colours.")
        tip = "Tick values of this column to find the topics of those pages alone."
        self.restrict = Choice("Only pages with", (), lambda _: self._list_values(), tip)
        for choice in (self.colour, self.restrict):
            choice.let_shrink()
        self.values = described(QListWidget(), "Values to keep", tip)
        self.values.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.values.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.values.setMinimumHeight(50)
        self.values.itemChanged.connect(lambda: emit())
        self.map = button("Show on the graph", tip="Lay the graph out by the two components.")
        self._hint = label("None ticked means all pages.", "caption", wrap=True)
        sizes = row(captioned("Terms", self.terms), captioned("Components", self.components))
        self.setLayout(
            column(
                sizes,
                self.unit_length,
                self.beside,
                captioned("Colour by", self.colour),
                captioned("Only pages with", self.restrict),
                (self.values, 1),
                self._hint,
                self.map,
            )
        )
        self.follow(document.columns_changed)
        document.opened.connect(self._opened)

    def analysis(self) -> Callable[..., Topics]:
        """`topics` with the present settings, for a worker."""
        return partial(
            topics,
            self.document.web,
            self.components.value(),
            self.terms.value(),
            terms=self.document.terms,
            weighting=self._options.weighting("topics"),
            unit_length=self.unit_length.isChecked(),
        )

    def column(self, choice: Choice) -> pl.Series | None:
        return self.document.columns.get_column(choice.value or "", default=None)

    def ticked(self) -> list[str]:
        items = (self.values.item(k) for k in range(self.values.count()))
        return [item.data(_VALUE) for item in items if item.checkState() == Qt.CheckState.Checked]

    def refresh(self) -> None:
        own, pages = self.document.web.pages, self.document.columns
        self.compute(lambda job: likely_group_column(own), partial(self._offer, pages))

    def _opened(self) -> None:
        self._fresh = True
        self.values.clear()

    def _offer(self, pages: pl.DataFrame, likely: str | None) -> None:
        names = {name: name for name in group_columns(pages)}
        before = self.colour.value
        self.colour.set_options({"": "Nothing"} | names)
        self.restrict.set_options(names or {"": "No page columns"})
        for choice in (self.colour, self.restrict):
            choice.setEnabled(bool(names))
            if self._fresh:
                choice.set_value(likely or "")
        self._hint.setVisible(bool(names))
        self._fresh = False
        self._list_values(keep=True)
        if self.colour.value != before:
            self.changed.emit()

    def _list_values(self, keep: bool = False) -> None:
        values, ticked = self.column(self.restrict), self.ticked()
        if not keep or values is None:
            self.cancel("values")
            self.values.clear()
            if ticked:
                self.changed.emit()
        if values is not None:
            self.compute(lambda job: value_counts(values), self._fill, kind="values")

    def _fill(self, counts: pl.DataFrame) -> None:
        ticked = self.ticked()
        with QSignalBlocker(self.values):
            self.values.clear()
            for value, pages in counts.head(_MOST_VALUES).iter_rows():
                name = value[:200] or "(none)"
                item = QListWidgetItem(f"{name} ({pages:,})", self.values)
                item.setToolTip(tooltip(f"{name}: {count(pages, 'page')}"))
                item.setData(_VALUE, value)
                item.setCheckState(
                    Qt.CheckState.Checked if value in ticked else Qt.CheckState.Unchecked
                )
        if set(self.ticked()) != set(ticked):
            self.changed.emit()
