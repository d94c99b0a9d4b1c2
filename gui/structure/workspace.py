"""Structure: the graph, beside seven views of what kind of web it is."""

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from ...engine.structure.columns import beside, structure_columns
from ..canvas.view import GraphView
from ..document import Document
from ..widgets.basics import (
    card,
    column,
    row,
    split,
    stacked,
    tab_bar,
)
from ..widgets.panel import Panel
from .graph_tools import GraphTools
from .groups import GroupsView
from .growth import GrowthView
from .measures import MeasuresView
from .origin import OriginView
from .signature import SignatureView
from .similar import SimilarView
from .stability import StabilityView

VIEWS = {
    "Signature": "Degrees, components, the bow-tie and clustering.",
    "Top pages": "The leading pages by each measure, and the measure against PageRank.",
    "Similar pages": "Pages that have the same neighbours.",
    "Groups": "Groups round well-separated centres, and by fuzzy c-means.",
    "Growth models": "Grow a web from a model, and see what the model does to PageRank.",
    "Origin": "Which growth model the web most likely came from.",
    "Stability": "How the signature and the verdict change as a sample grows.",
}


class StructureWorkspace(Panel):
    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(document, parent)
        self.graph = GraphView(document)
        self.tools = GraphTools(document, self.graph)
        self.signature = SignatureView(document)
        self.measures = MeasuresView(document, self.tools)
        self.similar = SimilarView(document, self.tools)
        self.groups = GroupsView(document, self.tools)
        self.growth = GrowthView(document)
        self.origin = OriginView(document, self.groups)
        self.stability = StabilityView(document)

        self.tabs = tab_bar("View", VIEWS)
        self._views = stacked(
            self.signature,
            self.measures,
            self.similar,
            self.groups,
            self.growth,
            self.origin,
            self.stability,
        )
        self.tabs.currentChanged.connect(self._show_view)
        self.origin.grow.clicked.connect(lambda: self.open_view("Growth models"))
        left = card(column(self.tools, margin=7), (self.graph, 1), margin=3, spacing=0)
        right = card(row(self.tabs, None), (self._views, 1), spacing=10)
        self.setLayout(column(split((left, 39), (right, 61))))

    def open_view(self, name: str) -> None:
        self.tabs.setCurrentIndex(list(VIEWS).index(name))

    def refresh(self) -> None:
        web = self.document.web
        if len(web.sources):
            self.compute(
                lambda job: beside(web, structure_columns(web, job)),
                lambda columns: self.document.add_columns(*columns),
                stopped=self._measure_later,
                label="Measuring the pages",
            )

    def hideEvent(self, event: QHideEvent, /) -> None:
        if not event.spontaneous():
            self.tools.withdraw()

    def _measure_later(self) -> None:
        """After Cancel, the columns come with the next view that is asked for."""
        self._stale = True

    def _show_view(self, view: int) -> None:
        self.tools.withdraw()
        self.document.emphasise(None)
        self._views.setCurrentIndex(view)
        self._refresh_if_seen()
