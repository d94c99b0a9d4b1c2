"""Two variants of `Plot` for a card that is wide and low."""

from collections.abc import Iterator
from typing import Any

from PySide6.QtCore import QPointF

from ..widgets.plot import Plot
from ..widgets.plot_labels import PlotLabels

_LINE = 17
_SAMPLE = 26
_LEAST_WIDTH = 215
"""So that the plot keeps its width as the figures in the legend change."""


class _SideLabels(PlotLabels):
    def margins(self, width: int) -> tuple[float, float]:
        return 6, self._room() + 22

    def _room(self) -> float:
        return _SAMPLE + max([_LEAST_WIDTH, *(self._width(mark.label) for mark in self._keyed)])

    def _legend(self, width: int) -> Iterator[tuple[QPointF, str, Any]]:
        for k, mark in enumerate(self._keyed):
            yield QPointF(width - self._room(), 12 + _LINE * k), mark.label, mark


class SideLegendPlot(Plot):
    """The legend stands to the right, one entry to a line."""

    def _make_room(self) -> None:
        self._labels = _SideLabels(self.marks)
        super()._make_room()


class BarePlot(Plot):
    """No axes: the marks have all the room."""

    def _make_room(self) -> None:
        for side in ("left", "bottom"):
            self._item.hideAxis(side)
        self._item.layout.setContentsMargins(0, 0, 0, 0)
