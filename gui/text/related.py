"""Related pages: those most like one page, with the terms that they share, lit on the graph."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtGui import QHideEvent

from ...engine.text.context import Excerpt
from ...engine.text.hits import Hits
from ...engine.text.similarity import Related, related
from ...engine.wording import count, score_text
from ..document import Document
from ..state import Emphasis
from ..widgets.basics import Choice, ElidedLabel, button, column, label, row
from ..widgets.panel import Panel
from .account import Account
from .hit_list import MOST_LISTED, HitList, Listing, beyond_the_list, text_listing
from .options import Options

MEASURES = {"cosine": "Cosine", "inner": "Inner product", "dice": "Dice", "jaccard": "Jaccard"}
FORMULAS = {
    "cosine": "x·y / (|x| |y|)",
    "inner": "x·y",
    "dice": "2 x·y / (|x|² + |y|²)",
    "jaccard": "x·y / (|x|² + |y|² − x·y)",
}
_MOST_LIT = 5


class RelatedPanel(Panel):
    """The list is for the page selected last, unless that was picked from the list itself."""

    def __init__(self, document: Document, options: Options) -> None:
        super().__init__(document)
        self._options = options
        self.origin = document.current
        self.found: Related | None = None
        self._lit: Emphasis | None = None
        self.heading = ElidedLabel(role="heading")
        tip = "\n".join(f"{MEASURES[key]}: {formula}" for key, formula in FORMULAS.items())
        tip = f"How alike the term vectors x and y of two pages are.\n{tip}"
        self.measure = Choice("Measure", MEASURES, lambda _: self.invalidate(), tip)
        tip = "List the pages that are like the selected one. A double click does the same."
        self.onward = button("Go to selected", self._go_on, tip, role="link")
        self.back = button("All pages", self._go_back, "Choose another page.", role="link")
        self.summary = label(role="caption", wrap=True)
        self.hits = HitList(document, "Related pages")
        self.hits.activated.connect(self._go_on)
        self.account = Account(document, "Shared terms")
        """For the workspace to place."""
        controls = row(label("Measure", "muted"), self.measure, None, self.onward, self.back)
        parts = (self.heading, controls, self.summary, (self.hits, 1))
        self.setLayout(column(*parts, spacing=6))
        self.follow(options.changed)
        document.selection_changed.connect(self._selection_changed)

    def forget(self) -> None:
        self.origin = self.found = None

    def refresh(self) -> None:
        web, origin, terms = self.document.web, self.origin, self.document.terms
        self.back.setVisible(origin is not None)
        if origin is None:
            self.compute(
                lambda job: text_listing(partial(Hits.unordered, web), scored=False),
                self._show_all,
            )
            return
        find = partial(
            related,
            web,
            web.pages["id"][origin],
            measure=self.measure.value,
            terms=terms,
            weighting=self._options.weighting("related"),
        )
        self.compute(
            lambda job: find(top=MOST_LISTED, progress=job),
            lambda found: self._show(
                found, Listing(found, partial(_shared, found), find, True, "lit")
            ),
            stopped=self._go_back,
            label="Finding related pages",
        )

    def hideEvent(self, event: QHideEvent, /) -> None:
        if not event.spontaneous():
            self.cancel()
            self._light(None)
            self.invalidate()

    def _selection_changed(self) -> None:
        if self.hits.choosing and self.found is not None:
            self._explain()
        else:
            self._go_on()

    def _go_on(self) -> None:
        if self.origin != self.document.current:
            self.origin = self.document.current
            self.invalidate()
        self._explain()

    def _go_back(self) -> None:
        self.document.select([])
        self._go_on()

    def _show_all(self, listing: Listing) -> None:
        self.found = None
        self.heading.setText("Which pages are alike?")
        more = beyond_the_list(self.document.web.size)
        self.summary.setText(f"Select a page, here or on the graph, to see those like it. {more}")
        self.hits.show_listing(listing)
        self._explain()

    def _show(self, found: Related, listing: Listing) -> None:
        self.found = found
        self.heading.setText(f"Like “{found.web.label(found.origin)[:200]}”")
        share = f"{count(found.total, 'page')} share{'s' * (found.total == 1)} a term with it."
        self.summary.setText(f"{share} {beyond_the_list(found.total)}")
        self.hits.show_listing(listing, "No other page shares a term that has any weight.")
        self._explain()

    def _explain(self) -> None:
        found, page = self.found, self.document.current
        places = [] if found is None else np.flatnonzero(found.rows == page).tolist()
        self.onward.setVisible(bool(places))
        self.cancel("account")
        if not found:
            self.account.invite("Select a page that shares terms with another.")
            self._light(None)
            return
        lit = found.rows[:_MOST_LIT]
        links = np.column_stack([np.full(len(lit), found.origin), lit])
        self._light(Emphasis(f"the {len(lit)} most alike" if len(lit) > 1 else "alike", lit, links))
        place = places[0] if places else 0
        hit, squares = found[place], found.space.squares
        heading = f"{MEASURES[found.measure]} {score_text(hit.score)}: {hit.title[:200]}"
        x, y = (score_text(squares[row]) for row in (found.origin, hit.row))
        text = f"{FORMULAS[found.measure]}, with |x|² = {x} and |y|² = {y}"
        self.compute(
            lambda job: found.shared(place),
            lambda parts: self.account.explain(heading, text, parts),
            kind="account",
        )

    def _light(self, emphasis: Emphasis | None) -> None:
        if (emphasis and self.isVisible()) or (
            not emphasis and self.document.emphasis is self._lit
        ):
            self._lit = emphasis
            self.document.emphasise(emphasis)


def _shared(found: Related, places: Sequence[int]) -> list[Excerpt]:
    lists = (found.shared(place)["term"].head(12) for place in places)
    return [[part for term in terms for part in ((term, True), ("   ", False))] for terms in lists]
