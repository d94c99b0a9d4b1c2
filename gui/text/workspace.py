"""Text: four views on one index, under the controls for terms and weights."""

from functools import cached_property

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from ...engine.arrays import Floats
from ...engine.errors import EigensurfError
from ...engine.text.index import has_words, richest_field
from ..canvas.view import GraphView
from ..document import Document
from ..state import Notice
from ..widgets.basics import (
    GAP,
    box,
    button,
    card,
    column,
    row,
    split,
    stacked,
    tab_bar,
    tab_through,
)
from ..widgets.graph_tools import add_tools
from ..widgets.panel import Needs, Panel
from .options import Options
from .page import PagePane
from .related import RelatedPanel
from .search import SearchPanel
lazy from .judging import JudgingPanel
lazy from .topics import TopicsPanel

VIEWS = {
    "Search": ("search", "Order a query’s hits by PageRank, by relevance, or by both."),
    "Related pages": ("related", "The pages whose terms are most like one page’s."),
    "Judged queries": ("search", "Precision, recall and nDCG: does PageRank help?"),
    "Topics": ("topics", "Principal components of the terms: latent semantic analysis."),
}
_NEEDS = (
    "This workspace needs pages with words: titles, keywords or text.\n"
    "Open a web with a file of titles or keywords, a folder of pages or e-mails, or an example."
)
_MAP_TIP = "Place each page by two topics, so that pages with like terms lie together."
_MOST_MAPPED_UNASKED = 5_000


class TextWorkspace(Panel):
    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(document, parent)
        self.options = Options(document)
        self.graph = GraphView(document)
        self.page = PagePane(document, self.options)
        self.search = SearchPanel(document, self.options)
        self.related = RelatedPanel(document, self.options)
        self.needs = card(Needs(document, _NEEDS, "papers", "mailbox"))
        self._by_links: Floats | None = None
        self._fresh = True

        self.tabs = tab_bar("View", {name: tip for name, (_, tip) in VIEWS.items()})
        self.map = button("Topic map", self._toggle_map, _MAP_TIP, checkable=True)
        add_tools(self.graph, self.map)

        self._lists, self._accounts, page, graph = (stacked() for _ in range(4))
        lists = card(self._lists)
        lists.setMinimumWidth(400)
        below = split((card(page, margin=10), 48), (card(self._accounts, margin=10), 52))
        left = split((card(graph, margin=3), 62), (below, 38), vertical=True)
        self._views = stacked(split((left, 63), (lists, 37)))
        bar = row(self.tabs, None, self.options)
        bar.setAlignment(self.tabs, Qt.AlignmentFlag.AlignVCenter)
        bar.setContentsMargins(8, 0, 0, 0)
        whole = box(column(card(bar, margin=6), (self._views, 1), spacing=GAP))
        self._outer = stacked(whole, self.needs)
        self.setLayout(column(self._outer))
        # The panels go in last: Qt styles a widget anew whenever an ancestor gets a parent.
        for holder, panels in (
            (graph, [self.graph]),
            (page, [self.page]),
            (self._lists, [self.search, self.related]),
            (self._accounts, [self.search.account, self.related.account]),
        ):
            for panel in panels:
                holder.addWidget(panel)
        tab_through(self._accounts, self._lists)

        self.tabs.currentChanged.connect(self._show_view)
        self.search.listed.connect(self._offer_first_page)
        document.opened.connect(self._opened)

    # The two views with plots are built when first needed, so that the workspace opens at once.

    @cached_property
    def judging(self) -> JudgingPanel:
        panel = JudgingPanel(self.document, self.options)
        panel.tried.connect(lambda: self.open_view("Search"))
        self._views.addWidget(panel)
        return panel

    @cached_property
    def topics(self) -> TopicsPanel:
        panel = TopicsPanel(self.document, self.options)
        panel.controls.map.clicked.connect(self._show_map)
        self._views.addWidget(panel)
        return panel

    def open_view(self, name: str) -> None:
        self.tabs.setCurrentIndex(list(VIEWS).index(name))

    def refresh(self) -> None:
        web = self.document.web
        self.compute(lambda job: has_words(web), self._show_workspace)

    def forget(self) -> None:
        self._by_links = None
        self.map.setChecked(False)

    def _opened(self) -> None:
        self._fresh = True

    def _show_workspace(self, has_text: bool) -> None:
        web, fresh, self._fresh = self.document.web, self._fresh, False
        self._outer.setCurrentIndex(0 if has_text else 1)
        # Messages have no links to be laid out by. A saved project keeps the places it was given.
        unplaced = fresh and not len(web.sources) and self.document.path is None
        if unplaced and richest_field(web) == "text" and 2 < web.size <= _MOST_MAPPED_UNASKED:
            self._lay_out_by_topics(asked=False)

    def _show_view(self, view: int) -> None:
        self.options.set_use(list(VIEWS.values())[view][0])
        if view < self._lists.count():
            for stack, place in ((self._lists, view), (self._accounts, view), (self._views, 0)):
                stack.setCurrentIndex(place)
        else:
            judging = self.tabs.tabText(view) == "Judged queries"
            self._views.setCurrentWidget(self.judging if judging else self.topics)
        self._offer_first_page()
        self.page.invalidate()

    def _offer_first_page(self) -> None:
        self.page.set_fallback(self.search.first if self.tabs.currentIndex() == 0 else None)

    def _show_map(self) -> None:
        self.open_view("Related pages")
        self._lay_out_by_topics()

    def _toggle_map(self) -> None:
        if self.map.isChecked():
            self._lay_out_by_topics()
            return
        self.cancel("map")
        if self._by_links is None:
            self.document.lay_out()
        else:
            self.document.set_positions(self._by_links)
        self._by_links = None
        self.graph.fit()

    def _lay_out_by_topics(self, asked: bool = True) -> None:
        document = self.document
        self.map.setChecked(True)

        def place(positions: Floats) -> None:
            if self._by_links is None and not document.jobs.active("layout"):
                self._by_links = document.positions
            document.set_positions(positions)
            self.graph.fit()

        def failed(error: EigensurfError) -> None:
            self.map.setChecked(False)
            if asked:
                document.notify("topic map", Notice(str(error), problem=True, seconds=6))

        self.compute(
            self.topics.graph_layout(),
            place,
            kind="map",
            failed=failed,
            stopped=lambda: self.map.setChecked(False),
            label="Laying out by topics",
        )
