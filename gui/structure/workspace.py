"""Structure: the graph, beside seven views of what kind of web it is."""

from functools import cached_property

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
    "Signature": ("signature", "Degrees, components, the bow-tie and clustering."),
    "Top pages": (
        "measures",
        "The leading pages by each measure, and the measure against PageRank.",
    ),
    "Similar pages": ("similar", "Pages that have the same neighbours."),
    "Groups": ("groups", "Groups round well-separated centres, and by fuzzy c-means."),
    "Growth models": (
        "growth",
        "Grow a web from a model, and see what the model does to PageRank.",
    ),
    "Origin": ("origin", "Which growth model the web most likely came from."),
    "Stability": ("stability", "How the signature and the verdict change as a sample grows."),
}
"""Each view's attribute of the workspace, and its tooltip."""


class StructureWorkspace(Panel):
    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(document, parent)
        self.graph = GraphView(document)
        self.tools = GraphTools(document, self.graph)
        self.tabs = tab_bar("View", {name: tip for name, (_, tip) in VIEWS.items()})
        self._views = stacked()
        self.tabs.currentChanged.connect(self._show_view)
        left = card(column(self.tools, margin=7), (self.graph, 1), margin=3, spacing=0)
        right = card(row(self.tabs, None), (self._views, 1), spacing=10)
        self.setLayout(column(split((left, 39), (right, 61))))
        self._views.setCurrentWidget(self.signature)

    # Each view is built when first needed, so that the workspace opens at once.

    @cached_property
    def signature(self) -> SignatureView:
        return self._add(SignatureView(self.document))

    @cached_property
    def measures(self) -> MeasuresView:
        return self._add(MeasuresView(self.document, self.tools))

    @cached_property
    def similar(self) -> SimilarView:
        return self._add(SimilarView(self.document, self.tools))

    @cached_property
    def groups(self) -> GroupsView:
        return self._add(GroupsView(self.document, self.tools))

    @cached_property
    def growth(self) -> GrowthView:
        return self._add(GrowthView(self.document))

    @cached_property
    def origin(self) -> OriginView:
        view = self._add(OriginView(self.document, self.groups))
        view.grow.clicked.connect(lambda: self.open_view("Growth models"))
        return view

    @cached_property
    def stability(self) -> StabilityView:
        return self._add(StabilityView(self.document))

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

    def _add[V: QWidget](self, view: V) -> V:
        self._views.addWidget(view)
        return view

    def _measure_later(self) -> None:
        """After Cancel, the columns come with the next view that is asked for."""
        self._stale = True

    def _show_view(self, view: int) -> None:
        self.tools.withdraw()
        self.document.emphasise(None)
        self._views.setCurrentWidget(getattr(self, list(VIEWS.values())[view][0]))
        self._refresh_if_seen()
