"""A list of pages with a score each, and under each title the words that put it there."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl
from PySide6.QtCore import QAbstractListModel, QRectF, Qt, QTimer
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from ...engine.arrays import Ints
from ...engine.text.context import Excerpt, excerpts
from ...engine.text.hits import Hits
from ...engine.text.index import richest_field
from ...engine.text.matching import Match
from ...engine.wording import score_text
from ..document import Document
from ..explore.ranking_table import paint_bar
from ..theme import colour, font, number_font
from ..widgets.basics import tooltip
from ..widgets.table import LEFT, RIGHT, ROOT, Index, PageTable, Role

MOST_LISTED = 1_000
_HEIGHT, _SHORT, _RANK, _BAR = 48, 29, 30, 56
_NARROW = 380
_AHEAD = 30


@dataclass(frozen=True, eq=False)
class Listing:
    """The functions run on workers."""

    hits: Hits
    details: Callable[[Sequence[int]], list[Excerpt]]
    """The second lines for some places of the list."""
    everything: Callable[[], Hits]
    """The list without the limit on its length, to export."""
    scored: bool = True
    token: str = "hit"
    titles_only: bool = False
    """Whether the `details` are the titles, and so need no line of their own."""


def text_listing(
    ordered: Callable[[int | None], Hits],
    found: Match | None = None,
    stem: bool = False,
    scored: bool = True,
) -> Listing:
    """The first of `ordered(top)`, each with the query's words in context, else its first words."""
    hits, wanted = ordered(MOST_LISTED), found.wanted if found else []
    return Listing(
        hits,
        lambda places: excerpts(hits.web, hits.rows[list(places)].tolist(), wanted, stem),
        lambda: ordered(None),
        scored,
        "hit" if found else "page",
        richest_field(hits.web) in ("title", "id"),
    )


def beyond_the_list(total: int) -> str:
    return f"The first {MOST_LISTED:,} are listed; an export has all." * (total > MOST_LISTED)


class HitList(PageTable):
    """Second lines are fetched only for the pages in view."""

    def __init__(self, document: Document, name: str) -> None:
        super().__init__(document, name)
        self.listing: Listing | None = None
        self.details: dict[int, Excerpt] = {}
        self.message = ""
        self._kind = f"details {id(self)}"
        self._model = _Model(self)
        self.setModel(self._model)
        self.setItemDelegate(_Line(self))
        self.horizontalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)
        self.setMinimumHeight(2 * _HEIGHT)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._fetch)
        self.verticalScrollBar().valueChanged.connect(lambda: self._soon.start())
        self.verticalScrollBar().rangeChanged.connect(lambda: self._soon.start())
        document.web_changed.connect(self.clear)

    @property
    def choosing(self) -> bool:
        """Whether a change of the selection that is being announced was made in this list."""
        return self._mirroring

    def clear(self, message: str = "") -> None:
        self.show_listing(None, message)

    def show_listing(self, listing: Listing | None, empty: str = "", same: bool = False) -> None:
        """`empty` stands in place of no lines. `same` says that only order and scores are new."""
        if not same:
            self.document.jobs.cancel(self._kind)
        place = self.verticalScrollBar().value() if same else 0
        self._model.beginResetModel()
        self.listing, self.message = listing, empty
        self.details = self.details if same else {}
        self._model.endResetModel()
        short = listing is not None and listing.titles_only
        self.verticalHeader().setDefaultSectionSize(_SHORT if short else _HEIGHT)
        self.verticalScrollBar().setValue(place)
        self.mark_selection()
        self._fetch()

    def page_rows(self) -> Ints | None:
        return None if self.listing is None else self.listing.hits.rows

    def contents(self) -> Any:
        listing = self.listing
        return lambda progress: listing.everything().table() if listing else pl.DataFrame()

    def paintEvent(self, event: QPaintEvent, /) -> None:
        super().paintEvent(event)
        if not self._model.rowCount():
            with QPainter(self.viewport()) as painter:
                painter.setPen(colour("muted"))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(
                    self.viewport().rect().adjusted(16, 0, -16, 0), flags, self.message
                )

    def _fetch(self) -> None:
        if (listing := self.listing) is None:
            return
        rows, first = listing.hits.rows, max(self.rowAt(0), 0)
        last = min(first + max(self.height() // _SHORT + 1, _AHEAD), len(rows))
        places = [place for place in range(first, last) if rows[place] not in self.details]

        def keep(details: list[Excerpt]) -> None:
            self.details.update(zip(rows[places].tolist(), details, strict=True))
            self.viewport().update()

        if places:
            self.document.jobs.start(
                self._kind, lambda job: listing.details(places), keep, paced=True
            )


class _Model(QAbstractListModel):
    """The lines as text, for screen readers and tooltips."""

    def __init__(self, view: HitList) -> None:
        super().__init__(view)
        self._view = view

    def rowCount(self, parent: Index = ROOT) -> int:
        listing = self._view.listing
        return 0 if listing is None or parent.isValid() else len(listing.hits)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else 1

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        listing = self._view.listing
        if listing is None or role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        hit = listing.hits[index.row()]
        detail = "".join(text for text, _ in self._view.details.get(hit.row, ()))
        text = f"{hit.title[:300]}\n{'' if listing.titles_only else detail[:600]}".strip()
        return tooltip(text) if role == Role.ToolTipRole else text


class _Line(QStyledItemDelegate):
    def __init__(self, view: HitList) -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index, /) -> None:
        if (listing := self._view.listing) is None:
            return
        hit, area = listing.hits[index.row()], QRectF(option.rect).adjusted(0, 1, -2, -1)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour("accent_soft"))
            painter.drawRoundedRect(area, 6, 6)
        top = QRectF(area.left() + 8, area.top() + 3, area.width() - 16, 21)
        if listing.scored:
            painter.setFont(number_font())
            painter.setPen(colour("muted"))
            painter.drawText(QRectF(area.left(), top.top(), _RANK, 21), RIGHT, str(hit.rank))
            top.setLeft(area.left() + _RANK + 10)
        below = top.translated(0, 20)
        if listing.scored and not self._view.document.scores_hidden:
            if area.width() >= _NARROW:
                bar = QRectF(top.right() - _BAR, top.top(), _BAR, top.height())
                paint_bar(painter, bar, hit.score / (listing.hits.scores[0] or 1), listing.token)
                top.setRight(bar.left() - 8)
            painter.setPen(colour("text"))
            painter.drawText(top, RIGHT, score := score_text(hit.score))
            top.setRight(top.right() - painter.fontMetrics().horizontalAdvance(score) - 10)
        excerpt = self._view.details.get(hit.row, [])
        if listing.titles_only:
            _paint_excerpt(painter, top, excerpt or [(hit.title, False)], listing.token, 13, "text")
        else:
            painter.setFont(font(bold=True))
            painter.setPen(colour("text"))
            painter.drawText(top, LEFT, _elided(painter, hit.title, top.width()))
            _paint_excerpt(painter, below, excerpt, listing.token, 12, "muted")
        painter.restore()


def _elided(painter: QPainter, text: str, width: float) -> str:
    metrics = QFontMetricsF(painter.font())
    return metrics.elidedText(text[:400].replace("\n", " "), Qt.TextElideMode.ElideRight, width)


def _paint_excerpt(
    painter: QPainter, room: QRectF, excerpt: Excerpt, token: str, size: int, ink: str
) -> None:
    for whole, marked in excerpt:
        painter.setFont(font(size, bold=marked))
        text = _elided(painter, whole, room.width())
        width = QFontMetricsF(painter.font()).horizontalAdvance(text)
        if marked and text:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour(token, 0.2))
            painter.drawRoundedRect(QRectF(room.left() - 1, room.top() + 2, width + 2, 17), 3, 3)
        painter.setPen(colour("text" if marked else ink))
        painter.drawText(room, LEFT, text)
        if text != whole:
            return
        room = room.adjusted(width, 0, 0, 0)
