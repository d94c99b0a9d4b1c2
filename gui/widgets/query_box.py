"""The query box: searches as you type, completes terms, and keeps a list of queries."""

from html import escape

from PySide6.QtCore import QModelIndex, QStringListModel, Qt
from PySide6.QtWidgets import QCompleter, QLabel, QLineEdit, QListView, QMenu, QSizePolicy, QWidget

from ...engine import text as searching
from ...engine.text.index import richest_field
from ...engine.wording import count
from ..document import Document
from .basics import button, column, described, label, menu_text, row, with_role
from .file_dialogs import ask_file

_TIP = (
    "Terms side by side match any of them. Combine them with AND, OR, NOT, BUT NOT and "
    "parentheses; -term leaves a term’s pages out. Quotes make anything literal."
)
_SEARCHED = {"text": "text", "keywords": "keywords", "title": "titles", "id": "page names"}
_MOST_LISTED = 100


class QueryBox(QWidget):
    """`order` says how the view beside it orders the hits."""

    def __init__(self, document: Document, order: str = "PageRank") -> None:
        super().__init__()
        self._document = document
        self.order = order
        self._entered: str | None = None
        self.edit = described(with_role(QLineEdit(), "query"), "Query", _TIP)
        self.edit.setClearButtonEnabled(True)
        self._completions = QStringListModel(self)
        self._completer = QCompleter(self._completions, self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.setWidget(self.edit)
        self._popup = described(QListView(), "Completions")
        self._popup.setStyleSheet("QListView { border: 1px solid palette(mid); }")
        self._popup.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self._completer.setPopup(self._popup)
        self._completer.activated.connect(self.edit.setText)
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        kept = button("Queries ▾", tip="Keep this query, run a kept one, or load a file of them.")
        kept.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        kept.setMenu(self.menu)
        self.summary = label(role="caption", wrap=True)
        self.hint = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.hint.setTextInteractionFlags(
            Qt.TextInteractionFlag.LinksAccessibleByMouse
            | Qt.TextInteractionFlag.LinksAccessibleByKeyboard
        )
        self.hint.setAccessibleName("Hint")
        self.hint.linkActivated.connect(self._take_suggestion)
        self.setLayout(column(row((self.edit, 1), kept), self.summary, self.hint, spacing=6))

        self.edit.textChanged.connect(document.set_query)
        self.edit.textEdited.connect(self._complete)
        self.edit.returnPressed.connect(self._enter)
        document.hits_changed.connect(self._keep_entered)
        document.query_changed.connect(self._show_query)
        document.hits_changed.connect(self.show_match)
        document.queries_changed.connect(self._show_query)
        document.web_changed.connect(self._show_query)
        self._show_query()
        self.show_match()

    def _show_query(self) -> None:
        document = self._document
        if self.edit.text() != document.query:
            self.edit.setText(document.query)
        what = _SEARCHED[richest_field(document.web)]
        example = f", such as {document.queries[0]}" if document.queries else ""
        self.edit.setPlaceholderText(f"Search {what}{example}")

    def show_match(self) -> None:
        document = self._document
        found, pages = document.match, count(document.web.size, "page")
        if found is None or not found.valid:
            self.summary.setText(f"{pages}, ordered by {self.order}")
        else:
            verb = "matches" if found.count == 1 else "match"
            self.summary.setText(f"{found.count:,} of {pages} {verb}: {found.understood[:200]}")
        hint = escape(found.hint or "") if found else ""
        if found and found.suggestions:
            offers = (f'<a href="{k}">{escape(q)}</a>' for k, q in enumerate(found.suggestions))
            hint += f" Did you mean {' or '.join(offers)}?"
        self.hint.setText(f"<qt>{hint}</qt>")
        self.hint.setVisible(bool(hint))

    def _enter(self) -> None:
        self._entered = self._document.query
        self._keep_entered()

    def _keep_entered(self) -> None:
        """Enter keeps a query, once its search has shown that it is complete."""
        found = self._document.match
        if found and found.query == self._entered:
            self._entered = None
            if found.valid and not found.fault:
                self._document.keep_query(found.query.strip())

    def _take_suggestion(self, number: str) -> None:
        if found := self._document.match:
            self._document.set_query(found.suggestions[int(number)])

    def _complete(self, text: str) -> None:
        web = self._document.web

        def offer(completions: list[str]) -> None:
            # A finished term needs no list, which would only cover the hits.
            finished = text.casefold() in map(str.casefold, completions)
            if completions and not finished and text == self.edit.text() and self.edit.hasFocus():
                self._completions.setStringList(completions)
                self._completer.complete()
                # Enter must not turn "dog" into "dogma" unless that was chosen.
                self._popup.setCurrentIndex(QModelIndex())
            else:
                self._popup.hide()

        self._document.jobs.start("complete", lambda progress: searching.complete(web, text), offer)

    def _fill_menu(self) -> None:
        document, menu = self._document, self.menu
        query, kept = document.query.strip(), document.queries
        menu.clear()
        for text in kept[:_MOST_LISTED]:
            short = text if len(text) < 70 else text[:68] + "…"
            entry = menu.addAction(menu_text(short), lambda text=text: document.set_query(text))
            entry.setCheckable(True)
            entry.setChecked(text == query)
        menu.addSeparator()
        if query in kept:
            others = [text for text in kept if text != query]
            menu.addAction("Forget this query", lambda: document.set_queries(others))
        else:
            keep = menu.addAction("Keep this query", lambda: document.set_queries([*kept, query]))
            keep.setEnabled(bool(query))
        menu.addAction("Load queries from a file…", self._load)
        menu.addAction("Forget all", lambda: document.set_queries([])).setEnabled(bool(kept))

    def _load(self) -> None:
        document = self._document

        def add(queries: list[str]) -> None:
            document.set_queries([*document.queries, *queries])
            document.set_query(queries[0] if queries else document.query)

        if path := ask_file(self, "Load queries"):
            document.notify("queries", None)
            document.jobs.start("queries", lambda progress: searching.read_queries(path), add)
