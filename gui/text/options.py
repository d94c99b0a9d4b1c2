"""The controls that decide terms and weights, which all views of the workspace share."""

import math
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal

from ...engine.text.index import richest_field
from ...engine.text.options import Weighting, built_in_stop_words, read_stop_words
from ..document import Document
from ..widgets.basics import Choice, row
from ..widgets.file_dialogs import ask_file
from ..widgets.inputs import whole_number
from ..widgets.panel import Panel

SCHEMES = {
    "binary": "binary",
    "counts": "counts",
    "tf-idf": "tf × log(N / df)",
    "smooth-tf-idf": "tf × log((N + 1) / (df + 1))",
    "bm25": "BM25",
}
COLUMN_TIPS = {
    "tf": "Term frequency: how often the term stands on this page.",
    "df": "Document frequency: how many pages have the term.",
    "Weight": "The term’s entry in this page’s vector.",
    "Adds": "This line’s part of the score. The parts add up to it.",
}
_WEIGHTS_TIP = (
    "How a term’s count on a page (tf) becomes its weight. N is the number of pages and df the "
    "number that have the term. BM25 lets repeats count less and less, and corrects for length."
)
_STOP_WORDS = {
    "built-in": "Drop stop words",
    "none": "Keep stop words",
    "file": "Stop words from a file…",
}


class Options(Panel):
    """Each use keeps its own weights, since the best for searching are not those for comparing."""

    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._schemes: dict[str, Any] = {"search": "bm25", "related": "tf-idf", "topics": "tf-idf"}
        self._use = "search"
        schemes = {key: f"Weights: {name}" for key, name in SCHEMES.items()}
        self.scheme = Choice("Weights", schemes, self._set_scheme, _WEIGHTS_TIP)
        bases = {math.e: "Natural log", 2: "Log base 2", 10: "Log base 10"}
        tip = "The base of the logarithm in the weights."
        self.base = Choice("Log base", bases, lambda _: self.changed.emit(), tip)
        tip = "Shorter words are no terms. Declared keywords are never dropped."
        self.length = whole_number("Minimum length", tip, (1, 20), 3, self._set_length)
        self.length.setPrefix("Minimum length ")
        tip = "Words such as “the” that say nothing of a subject, and are dropped."
        self.stop_words = Choice("Stop words", _STOP_WORDS, self._set_stop_words, tip)
        tip = "Take the forms of an English word (dog, dogs) for one term."
        stemming = {False: "No stemming", True: "Stemming"}
        self.stem = Choice("Stemming", stemming, lambda on: self._set(stem=on), tip)
        controls = (self.length, self.stop_words, self.stem, self.scheme, self.base)
        for control in controls:
            control.setMinimumWidth(80)
        self.setLayout(row(*controls))
        document.terms_changed.connect(self.changed)
        self.follow(self.changed)

    def weighting(self, use: str | None = None) -> Weighting:
        """For "search", "related" or "topics"; else for the view in front."""
        return Weighting(self._schemes[use or self._use], self.base.value)

    def set_use(self, use: str) -> None:
        self._use = use
        self.refresh()

    def refresh(self) -> None:
        field, terms = richest_field(self.document.web), self.document.terms
        self.scheme.set_value(self._schemes[self._use])
        self.base.setEnabled(self.scheme.value not in ("binary", "counts"))
        with QSignalBlocker(self.length):
            self.length.setValue(terms.shortest(field == "text"))
        self.stem.set_value(terms.stem)
        own = bool(terms.stop_words) and terms.stop_words != built_in_stop_words()
        mine = {"own": f"Your {len(terms.stop_words):,} stop words"} if own else {}
        self.stop_words.set_options(_STOP_WORDS | mine)
        self.stop_words.set_value("own" if own else "built-in" if terms.stop_words else "none")
        for control in (self.length, self.stop_words, self.stem):
            control.setEnabled(field != "keywords")

    def _set(self, **changes: Any) -> None:
        self.document.set_terms(replace(self.document.terms, **changes))

    def _set_length(self) -> None:
        self._set(min_length=self.length.value())

    def _set_scheme(self, scheme: str) -> None:
        self._schemes[self._use] = scheme
        self.changed.emit()

    def _set_stop_words(self, choice: str) -> None:
        if choice == "file" and (path := ask_file(self, "Stop words")):
            self.compute(lambda job: read_stop_words(path), lambda got: self._set(stop_words=got))
        elif choice in ("built-in", "none"):
            self._set(stop_words=built_in_stop_words() if choice == "built-in" else frozenset())
        self.invalidate()
