"""The blocks of a worked solution as a scrolling page."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QGuiApplication, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QLabel, QMenu, QScrollArea, QWidget

from ...engine.lesson.blocks import (
    Block,
    Convergence,
    Eigenvalues,
    Matrix,
    Paragraph,
    Sparsity,
    Table,
)
from ...engine.lesson.copying import matrix_text, notations_for
from ...engine.lesson.drawing import RUN_COLOURS
from ...engine.lesson.notation import Rich, html, plain
from ...engine.lesson.numbers import decimal
from ..document import Document
from ..state import Notice
from ..theme import font
from ..widgets.basics import (
    STRETCH,
    box,
    button,
    column,
    row,
    scrolling,
    tab_through,
    with_role,
)
from ..widgets.marks import Cells, Guide, Line, Points
from ..widgets.plot import Axis, Plot
from .grids import Grid, MatrixGrid, TableGrid

_SCROLL_BAR = 11
_PLANE = 280
_COPY_BUTTON = 80
_LOOKS = {"answer": "notice", "fault": "warning", "heading": "heading", "caption": "muted"}


class Text(QLabel):
    """A paragraph or caption. `html` escapes all of users' text."""

    def __init__(self, role: str) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        with_role(self, _LOOKS.get(role, ""))
        self.setFont(font({"formula": 18, "caption": 13}.get(role, 14)))
        if role in ("answer", "fault"):
            self.setMargin(8)
        elif role == "heading":
            self.setContentsMargins(0, 10, 0, 0)
        elif role == "formula":
            self.setAlignment(Qt.AlignmentFlag.AlignCenter)

    def show_text(self, text: Rich) -> None:
        self.setText(f'<p style="line-height: 112%">{html(text)}</p>')
        self.setAccessibleName(plain(text))


class _Plot(Plot):
    """While scrolled out of sight it waits with drawing, which keeps a drag of α quick."""

    _waiting: Block | None = None

    def show_block(self, block: Block) -> None:
        self._waiting = block
        if not (self.marks and self.visibleRegion().isEmpty()):
            self._catch_up()

    def _catch_up(self) -> None:
        if block := self._waiting:
            self._waiting = None
            _draw(self, block)

    def paintEvent(self, ev: QPaintEvent) -> None:
        super().paintEvent(ev)
        if self._waiting:
            QTimer.singleShot(0, self, self._catch_up)

    def wheelEvent(self, ev: QWheelEvent) -> None:
        ev.ignore()  # The page scrolls instead.


class Display(QWidget):
    """A matrix, table or plot under its caption."""

    def __init__(self, page: Page, block: Block) -> None:
        super().__init__()
        self._document, self._page, self.block = page.document, page, block
        self.caption = Text("caption")
        self.grid: Grid | None = None
        self.plot: _Plot | None = None
        self.copy_menu = QMenu(self)
        top, body = row((self.caption, 1)), row()
        if isinstance(block, Matrix | Table | Eigenvalues):
            self.grid = grid = (MatrixGrid if isinstance(block, Matrix) else TableGrid)(
                page.document
            )
            grid.pointed.connect(page.pointed)
            grid.moved.connect(self._reveal)
            grid.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
            self._sideways = scrolling(grid)
            self._sideways.setWidgetResizable(False)
            self._sideways.setAlignment(Qt.AlignmentFlag.AlignHCenter)
            self._sideways.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            grid.setAutoFillBackground(False)
            body.addWidget(self._sideways, 1)
            if isinstance(grid, TableGrid):
                grid.addAction("Copy the table", grid.copy)
        if isinstance(block, Eigenvalues | Convergence | Sparsity):
            self.plot = _Plot(
                {Eigenvalues: "Eigenvalues", Sparsity: "Sparsity"}.get(type(block), "Convergence")
            )
            body.addWidget(self.plot, alignment=Qt.AlignmentFlag.AlignVCenter)
            if isinstance(block, Convergence):
                self.plot.setFixedHeight(230)
            else:
                side = _PLANE if isinstance(block, Eigenvalues) else 400
                self.plot.setFixedSize(side + 30, side)
        if isinstance(block, Matrix | Sparsity):
            for notation in notations_for(block):
                action = QAction(f"Copy as {notation}", self)
                action.triggered.connect(lambda _=False, notation=notation: self.copy(notation))
                self.copy_menu.addAction(action)
            copy = button("Copy ▾", tip="Copy this matrix as code or as a table.", role="link")
            copy.setAccessibleName("Copy the matrix")
            copy.setMenu(self.copy_menu)
            (top if block.caption else body).addWidget(copy)
            if self.grid:
                self.grid.addActions(self.copy_menu.actions())
        self.setLayout(column(top, body, spacing=2))

    def show_block(self, block: Block) -> None:
        self.block = block
        table = block.table if isinstance(block, Eigenvalues) else block
        assert not isinstance(table, Paragraph)
        self.caption.show_text(table.caption)
        self.caption.setVisible(bool(table.caption))
        self.fit()
        if self.plot:
            self.plot.show_block(block)

    def fit(self) -> None:
        """Lay the grid out for the page's width, with a scroll bar only where it is too wide."""
        if self.grid is None:
            return
        block, room = self.block, self._page.room - (_PLANE + 40 if self.plot else 0)
        room -= _COPY_BUTTON * self.caption.isHidden()
        if isinstance(self.grid, MatrixGrid) and isinstance(block, Matrix):
            self.grid.show_block(block, room)
        elif isinstance(self.grid, TableGrid) and isinstance(block, Table | Eigenvalues):
            self.grid.show_block(block if isinstance(block, Table) else block.table, room)
        self._sideways.setFixedHeight(self.grid.height() + _SCROLL_BAR * (self.grid.width() > room))

    def copy(self, notation: str) -> None:
        block, document = self.block, self._document
        assert isinstance(block, Matrix | Sparsity)

        def done(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            document.notify("copy", Notice(f"Copied {block.name} as {notation}.", seconds=3))

        document.jobs.start("copy", lambda _: matrix_text(block, notation), done, label="Copying")

    def _reveal(self, at: QPoint) -> None:
        assert self.grid is not None
        self._sideways.ensureVisible(at.x(), at.y(), 60, 0)
        on_page = self.grid.mapTo(self._page.sheet, at)
        self._page.ensureVisible(on_page.x(), on_page.y(), 0, 50)


def _draw(plot: Plot, block: Block) -> None:
    match block:
        case Eigenvalues(values):
            turn, names = np.linspace(0, 2 * np.pi, 121), list(map(decimal, values.tolist()))
            marks = [
                Line(np.cos(turn), np.sin(turn), "link", width=1),
                Points(values.real[1:], values.imag[1:], names=names[1:]),
                Points(values.real[:1], values.imag[:1], "hit", size=11, names=names[:1]),
            ]
            ticks = {-1.0: "−1", 0.0: "0", 1.0: "1"}
            axes = (Axis(name, limits=(-1.1, 1.1), ticks=ticks) for name in ("real", "imaginary"))
            plot.draw(marks, *axes, square=True)
        case Convergence(_, runs, tolerance):
            lines = [
                # A change of 0 has no place on a logarithmic axis.
                Line(np.arange(len(run)) + 1, np.maximum(run, tolerance / 10), ink, name, dash=k)
                for k, ((name, run), ink) in enumerate(zip(runs.items(), RUN_COLOURS, strict=False))
            ]
            ends = [
                Points(np.asarray(line.x)[-1:], np.asarray(line.y)[-1:], line.colour)
                for line in lines
            ]
            changes = np.concatenate([[tolerance], *(np.asarray(line.y) for line in lines)])
            plot.draw(
                [*lines, *ends, Guide(y=tolerance, label="tolerance")],
                Axis("step k", whole=True, limits=(0, max(map(len, runs.values())) * 1.02 + 1)),
                Axis("change", log=True, limits=(changes.min() / 3, changes.max() * 3)),
            )
        case Sparsity():
            down, across = (
                Axis(
                    name,
                    flipped=not k,
                    limits=(-0.5, cells - 0.5),
                    ticks={0: "1", cells - 1: f"{size:,}"},
                )
                for k, (name, cells, size) in enumerate(
                    zip(block.sides, block.shades.shape, block.shape, strict=True)
                )
            )
            plot.draw([Cells(block.shades)], across, down)


class Page(QScrollArea):
    """Call `show_blocks`. Widgets are reused, so that a drag of α does not flicker."""

    pointed = Signal(object)

    def __init__(self, document: Document, name: str) -> None:
        super().__init__(widgetResizable=True)
        self.document = document
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._layout = column(STRETCH, spacing=12)
        self._layout.setContentsMargins(2, 2, 8, 8)
        self.sheet = box(self._layout)
        self.setWidget(self.sheet)
        self.blocks: Sequence[Block] = ()
        self.parts: list[Text | Display] = []

    @property
    def room(self) -> int:
        return self.width() - 10 - _SCROLL_BAR

    def show_blocks(self, blocks: Sequence[Block]) -> None:
        spare = list(zip(map(_kind, self.blocks), self.parts, strict=True))
        self.blocks, self.parts = blocks, []
        for place, block in enumerate(blocks):
            found = next((k for k, (kind, _) in enumerate(spare) if kind == _kind(block)), None)
            if found is not None:
                part = spare.pop(found)[1]
            else:
                part = Text(block.role) if isinstance(block, Paragraph) else Display(self, block)
            if isinstance(part, Display):
                part.show_block(block)
            elif isinstance(block, Paragraph):
                part.show_text(block.text)
            if self._layout.indexOf(part) != place:
                self._layout.removeWidget(part)
                self._layout.insertWidget(place, part)
                part.show()
            self.parts.append(part)
        for _, part in spare:
            self._layout.removeWidget(part)
            part.hide()
            part.deleteLater()
        tab_through(self, *self.parts)

    def reveal_heading(self, ending: str) -> None:
        """Scroll to the heading that ends so, once the new blocks have been laid out."""

        def scroll() -> None:
            for block, part in zip(self.blocks, self.parts, strict=True):
                if _kind(block) == "heading" and part.accessibleName().endswith(ending):
                    self.verticalScrollBar().setValue(part.y())

        QTimer.singleShot(20, self, scroll)

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        super().resizeEvent(event)
        # A word too long to wrap is cut off, and does not widen everything else.
        self.sheet.setFixedWidth(self.width() - _SCROLL_BAR)
        for part in self.parts:
            if isinstance(part, Display):
                part.fit()


def _kind(block: Block) -> object:
    """Blocks of one kind can share a widget."""
    if isinstance(block, Paragraph):
        return block.role
    return type(block), isinstance(block, Matrix) and not block.caption
