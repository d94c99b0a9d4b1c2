"""Search: the hits by PageRank, by relevance or blended, each with the reason for its score."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from PySide6.QtCore import Signal

from ...engine.rank.explain import explain
from ...engine.text.hits import Hits
from ...engine.text.matching import Match
from ...engine.text.relevance import Relevance, relevance
from ...engine.text.searching import Order, arrange, blend_account
from ...engine.wording import score_text
from ..document import Document
from ..jobs import Job
from ..state import Frame
from ..widgets.basics import Choice, box, column, label, row
from ..widgets.panel import Panel
from ..widgets.query_box import QueryBox
from .account import Account
from .blend import BlendSlider
from .hit_list import HitList, Listing, beyond_the_list, text_listing
from .options import Options

ORDERS = {"rank": "PageRank", "relevance": "Relevance", "blend": "A blend"}
_ORDER_TIP = (
    "PageRank looks only at links. Relevance looks only at how well a page’s terms fit the query. "
    "A blend adds the two, each as a share of its best value among the hits."
)
_MOST_LINKS = 8


@dataclass(frozen=True, eq=False)
class _Shown:
    listing: Listing
    found: Match | None
    order: Order
    fit: Relevance | None
    frame: Frame | None
    blend: float

    def account(self, page: int) -> tuple[str, pl.DataFrame]:
        """How a hit's score comes about, as a sentence and the parts that add up to it."""
        frame, fit = self.frame, self.fit
        if fit and self.order == "relevance":
            return fit.formula, fit.parts(page)
        assert frame is not None
        if fit and self.found:
            parts, formula = blend_account(page, self.found.hits, fit, frame.scores, self.blend)
            return f"{formula} (relevance and PageRank, each over the hits’ best)", parts
        alpha = frame.rules.alpha(frame.parameter)
        sources = explain(frame.web, frame.scores, page, alpha, frame.rules, _MOST_LINKS)
        table = [{"source": source.label, "part": source.amount} for source in sources]
        return "Its PageRank: the score that reaches it in one click.", pl.DataFrame(table)


class SearchPanel(Panel):
    listed = Signal()

    def __init__(self, document: Document, options: Options) -> None:
        super().__init__(document)
        self._options = options
        self._shown: _Shown | None = None
        self.query = QueryBox(document)
        self.order = Choice("Order", ORDERS, lambda _: self.invalidate(), _ORDER_TIP)
        self.blend = BlendSlider()
        self.note = label(role="caption", wrap=True)
        self.hits = HitList(document, "Hits")
        self.account = Account(document, "Parts of the score")
        """For the workspace to place."""
        self._ordering = box(row(label("Order by", "muted"), self.order, (self.blend, 100), None))
        self.setLayout(column(self.query, self._ordering, self.note, (self.hits, 1), spacing=6))
        self.follow(document.hits_changed, options.changed, self.blend.changed)
        document.frame_changed.connect(self._scores_changed)
        document.selection_changed.connect(self._explain)
        document.look_changed.connect(self._look_changed)

    @property
    def first(self) -> int | None:
        """The page at the top of the list."""
        hits = self._shown and self._shown.listing.hits
        return hits[0].row if hits else None

    def forget(self) -> None:
        self._shown = None
        self._explain()

    def refresh(self) -> None:
        document, blend = self.document, self.blend.share
        web, frame, terms = document.web, document.frame, document.terms
        found = document.match if document.hits is not None else None
        weighting, pageranks = self._options.weighting("search"), frame and frame.scores
        # Without links all PageRanks are equal, and without a query all relevances.
        linked = len(web.sources) > 0
        order = "rank" if found is None else self.order.value if linked else "relevance"
        plain = found is None and not linked
        self._ordering.setVisible(linked)
        self.blend.setVisible(self.order.value == "blend")
        named = {"rank": "PageRank", "relevance": "relevance", "blend": "the blend"}[order]
        self.query.order = "place in the file" if plain else named
        self.query.show_match()
        if pageranks is None and order != "relevance" and not plain:
            self.cancel()
            self.hits.clear("Waiting for the ranking.")
            return

        def work(job: Job) -> _Shown:
            fit = None
            if found and order != "rank":
                fit = relevance(web, found.wanted, terms, weighting, job)
            hits = found.hits if found else np.ones(web.size, bool)

            def ordered(top: int | None) -> Hits:
                if plain:
                    return Hits.unordered(web, top)
                return Hits(web, *arrange(web, hits, order, fit, pageranks, blend, top))

            listing = text_listing(ordered, found, terms.stem, scored=not plain)
            return _Shown(listing, found, order, fit, frame, blend)

        dragging = self.blend.slider.isSliderDown() or (frame and frame.ranking is None)
        self.compute(
            work,
            self._show,
            paced=bool(dragging),
            stopped=lambda: self.hits.clear("The search was stopped."),
            label="" if dragging else "Ordering the hits",
        )

    def _scores_changed(self) -> None:
        if self._shown is None or self._shown.order != "relevance":
            self.invalidate()

    def _look_changed(self) -> None:
        self.hits.viewport().update()
        self._explain()

    def _show(self, shown: _Shown) -> None:
        old = self._shown
        same = old is not None and old.found is shown.found and old.order == shown.order
        self._shown = shown
        self.hits.show_listing(shown.listing, "No page matches.", same)
        total = shown.found.count if shown.found else self.document.web.size
        notes = [shown.fit and shown.fit.note, beyond_the_list(total)]
        self.note.setText(" ".join(filter(None, notes)))
        self.note.setVisible(any(notes))
        self._explain()
        self.listed.emit()

    def _explain(self) -> None:
        shown, page, first = self._shown, self.document.current, self.first
        hidden = self.document.scores_hidden
        if hidden or shown is None or first is None or not shown.listing.scored:
            self.cancel("account")
            self.account.invite("The scores are hidden." if hidden else "Search for some words.")
            return
        if not self.isVisible():
            self.invalidate()
            return
        if page is None or (shown.fit and shown.found and not shown.found.hits[page]):
            page = first
        name = self.document.web.label(page)[:200]

        def show(account: tuple[str, pl.DataFrame]) -> None:
            score = score_text(float(account[1]["part"].sum()))
            self.account.explain(f"Score {score}: {name}", *account)

        moving = shown.frame is not None and shown.frame.ranking is None
        self.compute(lambda job: shown.account(page), show, kind="account", paced=moving)
