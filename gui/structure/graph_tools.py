"""The controls above the graph that colour and size its discs by page columns."""

import polars as pl
from PySide6.QtWidgets import QWidget

from ...engine.network import RESERVED_COLUMNS
from ...engine.structure import MEASURES
from ..canvas.view import GraphView
from ..document import Document
from ..state import Encoding
from ..widgets.basics import Choice, label, row
from ..widgets.graph_tools import fit_button

_SCORE = ""


def _as_colours(column: pl.Series) -> pl.Series:
    """Counts go along the ramp, where other whole numbers name categories."""
    counted = column.name.removesuffix(" (measured)") in MEASURES and column.dtype.is_integer()
    return column.cast(pl.Float64) if counted else column


class GraphTools(QWidget):
    def __init__(self, document: Document, graph: GraphView) -> None:
        super().__init__()
        self._document = document
        self._offered: pl.Series | None = None
        self._covered: pl.Series | None = None
        self.colour = Choice("Colour by", (), self._colour_by, "What the discs’ colours show.")
        self.area = Choice("Size by", (), self._size_by, "What the discs’ areas show.")
        for choice in (self.colour, self.area):
            choice.let_shrink()
            choice.setMaxVisibleItems(24)
        fit = fit_button(graph)
        colour, size = label("Colour", "caption"), label("Size", "caption")
        self.setLayout(row(fit, colour, (self.colour, 1), size, (self.area, 1), spacing=6))
        document.columns_changed.connect(self._list_columns)
        document.look_changed.connect(self._list_columns)
        self._list_columns()

    def offer(self, colours: pl.Series) -> None:
        """Colour the graph for as long as the view that offers it is in sight."""
        encoding = self._document.encoding
        if encoding.colour is not self._offered or self._offered is None:
            self._covered = encoding.colour
        self._offered = _as_colours(colours)
        self._document.encode(Encoding(self._offered, encoding.size))

    def withdraw(self) -> None:
        """Go back to the colours before the offer, unless the user has chosen since."""
        encoding, offered, self._offered = self._document.encoding, self._offered, None
        if offered is not None and encoding.colour is offered:
            self._document.encode(Encoding(self._covered, encoding.size))

    def _column(self, name: str) -> pl.Series | None:
        return self._document.columns.get_column(name, default=None)

    def _colour_by(self, name: str) -> None:
        column = self._column(name)
        colours = None if column is None else _as_colours(column)
        self._document.encode(Encoding(colours, self._document.encoding.size))

    def _size_by(self, name: str) -> None:
        self._document.encode(Encoding(self._document.encoding.colour, self._column(name)))

    def _list_columns(self) -> None:
        kinds, encoding = self._document.columns.schema, self._document.encoding
        names = [name for name in kinds if name not in RESERVED_COLUMNS]
        numbers = [name for name in names if kinds[name].is_numeric()]
        for choice, listed, shown in (
            (self.colour, names, encoding.colour),
            (self.area, numbers, encoding.size),
        ):
            current = [] if shown is None else [shown.name]
            choice.set_options({_SCORE: "PageRank"} | {name: name for name in listed + current})
            choice.set_value(current[0] if current else _SCORE)
