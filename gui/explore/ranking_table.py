"""The ranked table. It follows the Document's frames, and paints itself to keep up."""

from collections.abc import Callable
from functools import cache, lru_cache, partial

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import (
    QFontMetricsF,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
    QStaticText,
)

from ...engine.arrays import Ints
from ...engine.rank.listing import Listing, SortKey, listing
from ..document import Document
from ..theme import colour, font, number_font
from ..widgets.table import Contents, PageTable
from .ranking_model import COLUMNS, IN_LINKS, OUT_LINKS, PAGE, RANK, RISE, SCORE, RankingModel

_PAD = 6
_Tops = dict[int, int]
"""The lines in sight, each with the height at which it starts."""


class RankingTable(PageTable):
    def __init__(self, document: Document, type_size: int = 13) -> None:
        super().__init__(document, "Ranking")
        self._kind = f"listing {id(self)}"
        self._numbers, self._names = number_font(type_size), font(type_size, bold=True)
        self._type_size, self._metrics = type_size, _metrics(type_size)
        self._presenting = type_size > 20
        self._shape: object = None
        self.lines = RankingModel(self)
        self.setModel(self.lines)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().setDefaultSectionSize(round(type_size * 2.2))
        header = self.horizontalHeader()
        header.setVisible(not self._presenting)
        header.setSectionResizeMode(header.ResizeMode.Fixed)
        header.setMinimumSectionSize(0)
        header.setSortIndicator(RANK, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.sortIndicatorChanged.connect(self._sorted)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._request)
        for signal in (document.frame_changed, document.baseline_changed, document.look_changed):
            signal.connect(self._soon.start)
        document.hits_changed.connect(self._soon.start)
        document.query_changed.connect(self.scrollToTop)
        document.opened.connect(self._reset)
        document.web_changed.connect(self._web_changed)

    def page_rows(self) -> Ints | None:
        shown = self.lines.listing
        return shown.rows if shown and shown.web is self.document.web else None

    def contents(self) -> Contents:
        make, columns = self._maker(), self.document.columns
        return lambda progress: make().table(columns) if make else columns.select("id").clear()

    def _maker(self) -> Callable[..., Listing] | None:
        document, frame, header = self.document, self.document.frame, self.horizontalHeader()
        if frame is None:
            return None
        sort: SortKey = list(COLUMNS)[header.sortIndicatorSection()]
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        if document.scores_hidden:
            sort, descending = "page", False
        options = {"sort": sort, "descending": descending, "baseline": document.baseline}
        return partial(listing, frame.web, frame.scores, frame.rules, document.hits, **options)

    def _request(self) -> None:
        document, make = self.document, self._maker()
        if make is None or not self.isVisible():
            document.jobs.cancel(self._kind)
            self._show(None, False)
            return
        moving, concealed = document.ranking is None, document.scores_hidden
        top = self.verticalScrollBar().value() + 100 if moving else None
        document.jobs.start(
            self._kind,
            lambda progress: make(top=top),
            lambda lines: self._show(lines, concealed),
            paced=moving,
        )

    def _show(self, lines: Listing | None, concealed: bool) -> None:
        self._mirroring = True
        self.lines.show(lines, concealed)
        self._mirroring = False
        if len(self.document.selection) or self.selectionModel().hasSelection():
            self.mark_selection()
        shape = lines and (id(lines.web), lines.rises is None)
        if shape != self._shape:
            self._shape = shape
            self._fit_columns()

    def _sorted(self, section: int, order: Qt.SortOrder) -> None:
        self.scrollToTop()
        self._soon.start()

    def _reset(self) -> None:
        self.horizontalHeader().setSortIndicator(RANK, Qt.SortOrder.AscendingOrder)
        self._show(None, False)

    def _web_changed(self) -> None:
        self.document.jobs.cancel(self._kind)
        self._soon.start()

    def showEvent(self, event: QShowEvent, /) -> None:
        super().showEvent(event)
        self._soon.start()

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _fit_columns(self) -> None:
        shown, digit = self.lines.listing, self._metrics[0].horizontalAdvance("0")
        if shown is None:
            return
        digits = len(str(shown.web.size))
        least = 0 if self._presenting else 1
        widths = {
            RANK: max(digits * digit + 3 * _PAD, 56 * least),
            IN_LINKS: max(min(digits, 6) * digit + 2 * _PAD + 1, 38) * least,
            OUT_LINKS: max((digits - 1) * digit + 2 * _PAD, 42) * least,
            RISE: 0 if shown.rises is None else max((digits + 2.5) * digit + 2 * _PAD, 70),
        }
        names = (shown.web.label(row) for row in shown.rows[:60])
        wanted = max(map(self._metrics[1].horizontalAdvance, names), default=0) + 3 * _PAD
        left = self.viewport().width() - sum(widths.values())
        number = self._number_width(shown)
        widths[PAGE] = min(max(wanted, 54), left - number + _PAD)
        widths[SCORE] = left - widths[PAGE]
        for section, width in widths.items():
            self.setColumnWidth(section, int(width))

    def _number_width(self, shown: Listing) -> float:
        widest = "0.00000" if shown.web.size < 16 else "0.000e-00"
        return self._metrics[0].horizontalAdvance(widest) + 3 * _PAD

    def paintEvent(self, event: QPaintEvent, /) -> None:
        shown = self.lines.listing
        if shown is None or not shown.web.size:
            return
        height = self.verticalHeader().defaultSectionSize()
        first = max(self.rowAt(0), 0)
        last = min(first + self.viewport().height() // height + 2, len(shown.rows))
        offset = self.rowViewportPosition(first)
        tops = {line: offset + height * (line - first) for line in range(first, last)}
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_bands(painter, shown, tops, height)
            self._paint_texts(painter, shown, tops, height)
            if not self.lines.concealed:
                self._paint_bars(painter, shown, tops, height)

    def _cell(self, column: int) -> tuple[int, int]:
        """Where a column's texts start, and the width that they have."""
        return self.columnViewportPosition(column) + _PAD, self.columnWidth(column) - 2 * _PAD

    def _paint_bands(self, painter: QPainter, shown: Listing, tops: _Tops, height: int) -> None:
        """Selected lines, and the rule under the hits."""
        spans = [(s.top(), s.bottom()) for s in self.selectionModel().selection().toList()]
        focused = self.currentIndex().row() if self.hasFocus() else -1
        width = self.viewport().width()
        for line, y in tops.items():
            if any(top <= line <= bottom for top, bottom in spans) or line == focused:
                painter.setPen(colour("accent") if line == focused else Qt.PenStyle.NoPen)
                painter.setBrush(colour("accent_soft"))
                painter.drawRoundedRect(QRectF(0.5, y + 1.5, width - 1, height - 2), 6, 6)
            if line and line == shown.hit_count:
                painter.setPen(colour("link"))
                painter.drawLine(QPointF(_PAD, y + 0.5), QPointF(width - _PAD, y + 0.5))

    def _paint_texts(self, painter: QPainter, shown: Listing, tops: _Tops, height: int) -> None:
        """Column by column, which seldom changes the pen or the font."""
        texts = {line: self.lines.texts(line) for line in tops}
        down = round((height - self._metrics[0].height()) / 2)
        for column in range(self.lines.columnCount()):
            left, width = self._cell(column)
            if width <= 0:
                continue
            painter.setFont(self._names if column == PAGE else self._numbers)
            pen = None
            for line, y in tops.items():
                text = texts[line][column]
                token = _ink(column, text, shown.hit_count is not None and line >= shown.hit_count)
                if token != pen:
                    painter.setPen(colour(pen := token))
                typeset, spare = _typeset(text, self._type_size, column == PAGE, width)
                indent = {PAGE: 0, SCORE: 0, RANK: spare - _PAD}.get(column, spare)
                painter.drawStaticText(left + indent, y + down, typeset)

    def _paint_bars(self, painter: QPainter, shown: Listing, tops: _Tops, height: int) -> None:
        left, width = self._cell(SCORE)
        cell = QRectF(left, 0, width, height)
        room = cell.adjusted(self._number_width(shown) - _PAD, 0, 0, 0)
        if room.width() < 36:  # The names need the width, so the bar goes under the number.
            room = cell.adjusted(0, 0.66 * height, 0, 0)
        for line, y in tops.items():
            missed = shown.hit_count is not None and line >= shown.hit_count
            token = "track" if missed else "page" if shown.hit_count is None else "hit"
            longest = shown.top_score if missed else shown.top_hit_score
            share = float(shown.scores[shown.rows[line]]) / longest
            paint_bar(painter, room.translated(0, y), share, token)


def _ink(column: int, text: str, missed: bool) -> str:
    if column == RISE:
        return {"▲": "rise", "▼": "fall"}.get(text[:1], "faint")
    return "faint" if missed else "muted" if column in (IN_LINKS, OUT_LINKS) else "text"


@lru_cache(maxsize=1024)
def _typeset(text: str, size: int, is_name: bool, width: int) -> tuple[QStaticText, int]:
    """A cell's text laid out once for many frames, and the width that it leaves free."""
    metrics = _metrics(size)[is_name]
    if is_name:
        text = metrics.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, width)
    typeset = QStaticText(text)
    typeset.setTextFormat(Qt.TextFormat.PlainText)
    return typeset, round(width - metrics.horizontalAdvance(text))


@cache
def _metrics(size: int) -> tuple[QFontMetricsF, QFontMetricsF]:
    """Of numbers, and of names."""
    return QFontMetricsF(number_font(size)), QFontMetricsF(font(size, bold=True))


def paint_bar(painter: QPainter, room: QRectF, share: float, token: str) -> None:
    """A bar that fills `share` of the width of `room`."""
    thickness = room.height() * 0.31
    bar = QRectF(room.left(), room.center().y() - thickness / 2, room.width() * share, thickness)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour(token))
    painter.drawRoundedRect(bar, thickness / 3, thickness / 3)
