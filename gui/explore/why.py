"""Why the selected page has its score."""

import numpy as np
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent

from ...engine.rank.explain import Contribution, explain
from ...engine.wording import score_text
from ..document import Document
from ..state import Emphasis
from ..theme import colour, font, number_font
from ..widgets.basics import described
from ..widgets.panel import Panel
from ..widgets.table import LEFT
from .ranking_table import paint_bar

_HEADING, _LINE, _PAD = 36, 23, 6
_MOST_LINKS = 4


class Why(Panel):
    """One line for each contribution. Pointing at a line lights it on the graph."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.heading = ""
        self.parts: list[Contribution] = []
        self._page = 0
        self._pointed: int | None = None
        tip = "A page’s score is what reaches it in one click. These amounts add up to it."
        described(self, "Why this score", tip)
        self.setMouseTracking(True)
        self.setFixedHeight(_HEADING)
        self.follow(document.frame_changed, document.selection_changed, document.look_changed)

    def forget(self) -> None:
        self._pointed, self.parts = None, []

    def refresh(self) -> None:
        frame, page = self.document.frame, self.document.current
        if frame is None or page is None or self.document.scores_hidden:
            self.cancel()
            self._show("", [], 0)
            return
        alpha = frame.rules.alpha(frame.parameter)
        heading = f"Why {frame.web.label(page)} scores {score_text(frame.scores[page])}"
        self.compute(
            lambda job: explain(frame.web, frame.scores, page, alpha, frame.rules, _MOST_LINKS),
            lambda parts: self._show(heading, parts, page),
            paced=frame.ranking is None,
        )

    def _show(self, heading: str, parts: list[Contribution], page: int) -> None:
        self.heading, self.parts, self._page = heading, parts, page
        lines = (f"{part.label}: {score_text(part.amount)}" for part in parts)
        self.setAccessibleDescription("; ".join([heading, *lines]))
        self.setFixedHeight(_HEADING + _LINE * len(parts))
        self.update()

    def paintEvent(self, event: QPaintEvent, /) -> None:
        width = self.width() - 2 * _PAD
        with QPainter(self) as painter:
            painter.fillRect(_PAD, 0, width, 1, colour("border"))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(14, bold=True) if self.heading else font(12))
            painter.setPen(colour("text" if self.heading else "muted"))
            heading = self.heading or "Select a page to see where its score comes from."
            _write(painter, QRectF(_PAD, 4, width, _HEADING - 4), heading)
            largest = max((part.amount for part in self.parts), default=0) or 1
            for k, part in enumerate(self.parts):
                line = QRectF(_PAD, _HEADING + k * _LINE, width, _LINE)
                painter.setPen(colour("lit" if k == self._pointed else "text"))
                painter.setFont(font())
                _write(painter, line.adjusted(0, 0, -0.44 * width, 0), part.label)
                painter.setFont(number_font())
                numbers = line.adjusted(0.58 * width, 0, 0, 0)
                painter.drawText(numbers, LEFT, score_text(part.amount))
                token = "page" if part.kind == "link" else "link"
                paint_bar(painter, numbers.adjusted(76, -2, 0, 2), part.amount / largest, token)

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        line = int((event.position().y() - _HEADING) // _LINE)
        self._point(line if 0 <= line < len(self.parts) and len(self.parts[line].pages) else None)

    def leaveEvent(self, event: QEvent, /) -> None:
        self._point(None)

    def _point(self, line: int | None) -> None:
        if line == self._pointed:
            return
        self._pointed, emphasis = line, None
        if line is not None:
            part = self.parts[line]
            sources = part.pages if part.kind == "link" else part.pages[:0]
            links = np.column_stack([sources, np.full(len(sources), self._page)])
            emphasis = Emphasis(part.label, part.pages, links)
        self.document.emphasise(emphasis)
        self.update()


def _write(painter: QPainter, room: QRectF, text: str) -> None:
    short = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, int(room.width()))
    painter.drawText(room, LEFT | Qt.TextFlag.TextSingleLine, short)
