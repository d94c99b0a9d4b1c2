"""Search in the reduced space of the topics."""

from functools import partial

from PySide6.QtCore import Signal

from ...engine.text.topic_model import Topics
from ...engine.wording import count
from ..document import Document
from ..widgets.basics import column, label
from ..widgets.panel import Panel
from ..widgets.query_box import QueryBox
from .hit_list import HitList, Listing, text_listing

_INVITATION = "Type some words. A page can be found without having any of them."
_TIP = (
    "The query and the pages are projected onto the components and compared by their cosine. "
    "Words that often stand together point the same way, so they find each other’s pages."
)


class TopicSearch(Panel):
    answered = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._topics: Topics | None = None
        self.query = QueryBox(document)
        self.query.summary.hide()
        self.summary = label(role="caption", wrap=True, tip=_TIP)
        self.hits = HitList(document, "Hits in the reduced space")
        heading = label("Search the topics", "heading", tip=_TIP)
        self.setLayout(column(heading, self.query, self.summary, (self.hits, 1), spacing=6))
        self.follow(document.hits_changed)

    def set_topics(self, topics: Topics | None) -> None:
        if topics is not self._topics:
            self._topics = topics
            self.cancel()
            self.hits.clear()
            self.invalidate()

    def forget(self) -> None:
        self._topics = None

    def refresh(self) -> None:
        topics, found = self._topics, self.document.match
        if topics is None or found is None or not found.wanted:
            self.cancel()
            self._show(None)
            return
        ordered, stem = partial(topics.search, found.wanted), topics.options.stem
        self.compute(lambda job: text_listing(ordered, found, stem), self._show)

    def _show(self, listing: Listing | None) -> None:
        unknown = "None of these words is among the terms that were kept."
        self.hits.show_listing(listing, unknown if listing else _INVITATION)
        space = count(len(self._topics.eigenvalues), "component") if self._topics else ""
        self.summary.setText(f"By cosine on {space}. Operators play no part." if listing else "")
        self.summary.setVisible(listing is not None)
        self.answered.emit()
