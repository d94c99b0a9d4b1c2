"""Search: the hits by PageRank, by relevance or blended, each with the reason for its score."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSlider, QWidget

from ...engine.arrays import Floats
from ...engine.network import Network
from ...engine.text.context import excerpts
from ...engine.text.hits import Hits
from ...engine.text.matching import Match
from ...engine.text.relevance import Relevance, relevance
from ...engine.text.searching import Order, arrange, blend_account
from ...engine.wording import score_text
from ..document import Document
from ..explore.why import Why
from ..jobs import Job
from ..widgets.basics import Choice, box, column, described, label, row, scrolling
from ..widgets.panel import Panel
from ..widgets.query_box import QueryBox
from .account import Account
from .hit_list import MOST_LISTED, HitList, Listing
from .options import Options

ORDERS = {"rank": "PageRank", "relevance": "Relevance", "blend": "A blend"}
_ORDER_TIP = (
    "PageRank looks only at links. Relevance looks only at how well a page’s terms fit the query. "
    "A blend adds the two, each as a share of its best value among the hits."
)


class BlendSlider(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        tip = "PageRank’s share in the blend. The rest goes to relevance."
        self.slider = described(QSlider(Qt.Orientation.Horizontal), "PageRank’s share", tip)
        self.slider.setRange(0, 100)
        self._words = label(role="caption")
        self._words.setFixedWidth(100)
        self.setLayout(row((self.slider, 1), self._words))
        self.slider.valueChanged.connect(self._moved)
        self.slider.setValue(50)

    @property
    def share(self) -> float:
        return self.slider.value() / 100

    def _moved(self) -> None:
        self._words.setText(f"{self.share:.0%} PageRank")
        self.changed.emit()


@dataclass(frozen=True, eq=False)
class _Shown:
    listing: Listing
    found: Match | None
    order: Order
    fit: Relevance | None
    pageranks: Floats | None
    blend: float


class SearchPanel(Panel):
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
        self.why = Why(document)
        ordering = row(label("Order by", "muted"), self.order, (self.blend, 100), None)
        self.setLayout(column(self.query, ordering, self.note, (self.hits, 1), spacing=6))
        self._links = scrolling(box(column(self.why, None)))
        self.explanation = box(column(self.account, self._links))
        """For the workspace to place."""
        self.follow(document.hits_changed, options.changed, self.blend.changed)
        document.frame_changed.connect(self._scores_changed)
        document.selection_changed.connect(self._explain)
        document.look_changed.connect(self._look_changed)
        document.opened.connect(self._choose_order)
        self._choose_order()

    def forget(self) -> None:
        self._shown = None
        self._explain()

    def refresh(self) -> None:
        document, order, blend = self.document, self.order.value, self.blend.share
        web, frame, terms = document.web, document.frame, document.terms
        found = document.match if document.hits is not None else None
        weighting, pageranks = self._options.weighting("search"), frame and frame.scores
        self.blend.setVisible(order == "blend")
        if found is None:
            order = "rank"
        plain = found is None and not len(web.sources)
        named = {"rank": "PageRank", "relevance": "relevance", "blend": "the blend"}[order]
        self.query.order = "their place in the file" if plain else named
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

            listing = text_listing(web, ordered, found, terms.stem, scored=not plain)
            return _Shown(listing, found, order, fit, pageranks, blend)

        dragging = self.blend.slider.isSliderDown() or (frame and frame.ranking is None)
        self.compute(
            work,
            self._show,
            paced=bool(dragging),
            stopped=lambda: self.hits.clear("The search was stopped."),
            label="" if dragging else "Ordering the hits",
        )

    def _choose_order(self) -> None:
        self.order.set_value("rank" if len(self.document.web.sources) else "relevance")
        self.invalidate()

    def _scores_changed(self) -> None:
        if (
            self._shown is None
            or self._shown.order != "relevance"
            or self.order.value != "relevance"
        ):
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

    def _explain(self) -> None:
        shown, page = self._shown, self.document.current
        fit, found = (shown.fit, shown.found) if shown else (None, None)
        by_links = fit is None and page is not None and len(self.document.web.sources) > 0
        self._links.setVisible(by_links)
        self.account.setVisible(not by_links)
        self.cancel("account")
        if not (shown and fit and found and len(shown.listing.hits)):
            ranked = shown and shown.listing.scored and len(shown.listing.hits)
            self.account.invite(
                "Select a page of the list." if ranked else "Search for some words."
            )
            return
        if page is None or not found.hits[page]:
            page = shown.listing.hits[0].row
        if self.document.scores_hidden:
            self.account.invite("The scores are hidden.")
            return
        name = self.document.web.label(page)[:200]

        def work(job: Job) -> tuple[str, str, pl.DataFrame]:
            if shown.order == "blend" and shown.pageranks is not None:
                parts, formula = blend_account(page, found.hits, fit, shown.pageranks, shown.blend)
                text = f"{formula} (relevance and PageRank, each over the hits’ best)"
            else:
                parts, text = fit.parts(page), fit.formula
            return f"Score {score_text(float(parts['part'].sum()))}: {name}", text, parts

        self.compute(work, lambda account: self.account.explain(*account), kind="account")


def text_listing(
    web: Network,
    ordered: Callable[[int | None], Hits],
    found: Match | None,
    stem: bool,
    scored: bool = True,
) -> Listing:
    """The first of `ordered(top)`, each with the query's words in context, else its first words."""
    hits, wanted = ordered(MOST_LISTED), found.wanted if found else []
    return Listing(
        hits,
        lambda places: excerpts(web, hits.rows[list(places)].tolist(), wanted, stem),
        lambda: ordered(None),
        scored,
        "hit" if found else "page",
    )


def beyond_the_list(total: int) -> str:
    return f"The first {MOST_LISTED:,} are listed; an export has all." * (total > MOST_LISTED)
