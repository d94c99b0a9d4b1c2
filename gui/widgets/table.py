"""A table of a polars frame that sorts, copies, exports and shares the selection."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import polars as pl
from PySide6.QtCore import (
    QAbstractItemModel,
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from ...engine import files
from ...engine.arrays import Ints
from ...engine.progress import Progress
from ...engine.wording import score_text
from ..document import Document
from ..state import no_rows
from .basics import tooltip
from .file_dialogs import ask_save_path

type Index = QModelIndex | QPersistentModelIndex
type Contents = Callable[[Progress], pl.DataFrame]
Role = Qt.ItemDataRole
ROOT = QModelIndex()
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
TABLE_KINDS = {".csv": "CSV table", ".json": "JSON"}
_MOST_MIRRORED = 500


class PageTable(QTableView):
    """The base of tables whose lines may be pages: selection, copying and export."""

    def __init__(self, document: Document, name: str) -> None:
        super().__init__()
        self.document = document
        self._mirroring = False
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(28)
        self.horizontalHeader().setHighlightSections(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for text, key, action in (
            ("Copy", QKeySequence.StandardKey.Copy, self.copy),
            ("Copy the whole table", QKeySequence(), lambda: self.copy(whole=True)),
            ("Export…", QKeySequence(), self.export),
        ):
            entry = QAction(text, self)
            entry.setShortcut(key)
            entry.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            entry.triggered.connect(lambda _=False, action=action: action())
            self.addAction(entry)
        document.selection_changed.connect(self.mirror_selection)

    def setModel(self, model: QAbstractItemModel | None, /) -> None:
        super().setModel(model)
        # A header that sees the selection asks about each line of it: seconds, after Select all.
        header = self.horizontalHeader()
        header.setSelectionModel(QItemSelectionModel(header.model(), header))

    def page_rows(self) -> Ints | None:
        """The page on each line, or None where the lines are no pages."""
        raise NotImplementedError

    def contents(self) -> Contents:
        """Work for a worker, which gives every line as shown."""
        raise NotImplementedError

    def selected_lines(self) -> Ints:
        spans = self.selectionModel().selection().toList()
        lines = [np.arange(span.top(), span.bottom() + 1) for span in spans]
        return np.concatenate(lines) if lines else no_rows()

    def copy(self, whole: bool = False) -> None:
        """Copy the selected lines, or all where none is, for a spreadsheet."""
        contents, lines = self.contents(), np.sort(self.selected_lines())
        whole = whole or not len(lines)
        self.document.jobs.start(
            "copy",
            lambda job: files.table_text(contents(job) if whole else contents(job)[lines]),
            QGuiApplication.clipboard().setText,
            label="Copying",
        )

    def export(self) -> None:
        export_table(self.document, self, self.accessibleName(), self.contents())

    def mirror_selection(self) -> None:
        """Select the lines of the selected pages, and bring the current one into view."""
        if (line := self.mark_selection()) is not None:
            self.scrollTo(self.model().index(line, 0))

    def mark_selection(self) -> int | None:
        """Select the lines of the Document's selected pages. Returns the current page's line."""
        rows = self.page_rows()
        if rows is None or self._mirroring:
            return None
        chosen, model, selection = self.document.selection, self.model(), QItemSelection()
        lines = np.flatnonzero(np.isin(rows, chosen)) if len(chosen) else no_rows()
        for run in np.split(lines, np.flatnonzero(np.diff(lines) > 1)[:_MOST_MIRRORED] + 1):
            if len(run) and run[-1] - run[0] < len(run):
                last = model.index(int(run[-1]), model.columnCount() - 1)
                selection.select(model.index(int(run[0]), 0), last)
        current = next(iter(lines[rows[lines] == self.document.current].tolist()), None)
        flags = QItemSelectionModel.SelectionFlag
        self._mirroring, scrolls = True, self.hasAutoScroll()
        self.setAutoScroll(False)
        self.selectionModel().select(selection, flags.ClearAndSelect)
        if current is not None:
            self.selectionModel().setCurrentIndex(model.index(current, 0), flags.NoUpdate)
        self.setAutoScroll(scrolls)
        self._mirroring = False
        return current

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection, /) -> None:
        super().selectionChanged(selected, deselected)
        rows = self.page_rows()
        if rows is not None and not self._mirroring:
            lines = self.selected_lines()
            self._mirroring = True
            self.document.select(rows[lines[lines < len(rows)]])
            self._mirroring = False


def export_table(document: Document, parent: QWidget, name: str, contents: Contents) -> None:
    """Ask where, then write the frame that `contents(progress)` gives."""
    if path := ask_save_path(parent, f"Export: {name}", f"{document.web.name} {name}", TABLE_KINDS):
        document.write(path, lambda job: files.write_table(contents(job), path, job))


class _FrameModel(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.frame = pl.DataFrame()
        self.tips: Mapping[str, str] = {}

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.frame.height

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.frame.width

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.TextAlignmentRole:
            return self._alignment(index.column())
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        text = _text(self.frame[index.row(), index.column()])
        if role == Role.ToolTipRole:
            return tooltip(text[:600]) if len(text) > 20 else None
        return text[:300]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= self.frame.width:
            return None
        name = self.frame.columns[section]
        if role == Role.ToolTipRole:
            return tooltip(self.tips.get(name, ""))
        if role == Role.TextAlignmentRole:
            return self._alignment(section)
        return name if role == Role.DisplayRole else None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        return RIGHT if self.frame.dtypes[column].is_numeric() else LEFT


def _text(value: Any) -> str:
    if isinstance(value, pl.Series):
        return ", ".join(map(_text, value))
    if isinstance(value, float):
        return score_text(value).replace("-", "−", 1) if value == value else "–"
    if isinstance(value, int) and abs(value) >= 10_000:
        return f"{value:,}".replace("-", "−")
    return "" if value is None else str(value)


class DataTable(PageTable):
    """Call `show_frame`. Floats show four significant digits; a click on a header sorts."""

    def __init__(self, document: Document, name: str) -> None:
        super().__init__(document, name)
        self._rows: Ints | None = None
        self._model = _FrameModel(self)
        self.setModel(self._model)
        header = self.horizontalHeader()
        header.setResizeContentsPrecision(40)
        header.setSortIndicatorShown(True)
        header.sortIndicatorChanged.connect(self._sort)
        document.web_changed.connect(self._forget_pages)

    @property
    def frame(self) -> pl.DataFrame:
        return self._model.frame

    def show_frame(
        self, frame: pl.DataFrame, rows: Ints | None = None, tips: Mapping[str, str] | None = None
    ) -> None:
        """`rows[i]` is the page on line i, where lines are pages. `tips` explains columns."""
        self._model.tips = tips or {}
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self._replace((frame, rows))
        self.resizeColumnsToContents()
        self._share_width()

    def page_rows(self) -> Ints | None:
        return self._rows

    def contents(self) -> Contents:
        frame = self.frame
        return lambda progress: frame

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        super().resizeEvent(event)
        self._share_width()

    def _share_width(self) -> None:
        """Numbers keep their width; the columns of text share what is left."""
        kinds = self.frame.dtypes
        texts = [k for k, kind in enumerate(kinds) if not kind.is_numeric()]
        texts = texts or list(range(len(kinds)))
        spare = self.viewport().width() - self.horizontalHeader().length()
        total = sum(map(self.columnWidth, texts))
        for k in texts:
            width = self.columnWidth(k)
            self.setColumnWidth(k, max(width + spare * width // max(total, 1), min(width, 70)))

    def _forget_pages(self) -> None:
        self.document.jobs.cancel(f"sort {id(self)}")
        self._rows = None

    def _replace(self, shown: tuple[pl.DataFrame, Ints | None]) -> None:
        self.document.jobs.cancel(f"sort {id(self)}")
        self._model.beginResetModel()
        self._model.frame, self._rows = shown
        self._model.endResetModel()
        self.mark_selection()

    def _sort(self, column: int, direction: Qt.SortOrder) -> None:
        frame, rows, falling = self.frame, self._rows, direction == Qt.SortOrder.DescendingOrder

        def work(progress: object) -> tuple[pl.DataFrame, Ints | None]:
            order = frame[:, column].arg_sort(descending=falling, nulls_last=True).to_numpy()
            return frame[order], None if rows is None else rows[order]

        if 0 <= column < frame.width:
            self.document.jobs.start(f"sort {id(self)}", work, self._replace)
