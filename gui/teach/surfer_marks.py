"""How surfers look: on the graph, and in the key beside it."""

import numpy as np
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent, QPen, QPolygonF, QTransform
from PySide6.QtWidgets import QWidget

from ...engine.arrays import Floats, Ints
from ...engine.teach.surfing import Move, Walk
from ..canvas.view import GraphView
from ..theme import colour, font, number_font
from ..widgets.basics import described

LOOKS: dict[Move, tuple[str, str, str]] = {
    Move.LINK: ("o", "text", "followed a link"),
    Move.TELEPORT: ("star", "lit", "teleported"),
    Move.STUCK: ("t1", "rise", "was on a dangling page"),
}
"""Each move's shape, colour and name."""
_DASHES = {Move.LINK: Qt.PenStyle.SolidLine, Move.TELEPORT: Qt.PenStyle.DashLine}
_MOST_TRAILS = 25
_GOLDEN_ANGLE = 2.39996
_LINE = 18


def _shape(move: Move, size: float) -> QPainterPath:
    size *= {Move.LINK: 1, Move.TELEPORT: 1.7, Move.STUCK: 1.2}[move]
    return QTransform.fromScale(size, size).map(Symbols[LOOKS[move][0]])


def surfer_points(graph: GraphView, walk: Walk, surfers: Ints, t: Floats) -> Floats:
    """Where these surfers are, each a part `t` of its way, as (k, 2) screen points.

    They ride along links and fly over everything else. At rest they sit on a page's rim, clear of
    its name and of each other.
    """
    scene, positions = graph.picture, graph.document.positions
    assert scene is not None and positions is not None
    before, after = walk.before[surfers], walk.pages[surfers]
    start, end = graph.to_screen(positions[before]), graph.to_screen(positions[after])
    way, part = end - start, t[:, None]
    # A flight bows towards the middle of the view, so that it stays in sight.
    length = np.hypot(*way.T)[:, None]
    across = np.where(length > 0, way[:, ::-1] * [1, -1] / np.maximum(length, 1e-9), [0, -1])
    inwards = np.array([graph.width(), graph.height()]) / 2 - (start + end) / 2
    across *= np.where((across * inwards).sum(axis=1, keepdims=True) < 0, -1, 1)
    points = start + part * way + across * np.clip(0.2 * length, 40, 90) * 4 * part * (1 - part)
    riding = walk.moves[surfers] == Move.LINK
    if walk.clicks and riding.any():
        points[riding] = graph.link_points(before[riding], after[riding], t[riding])
    elif not walk.clicks:
        points = end
    angle = surfers * _GOLDEN_ANGLE - np.pi / 2
    reach = (1 - t) ** 5 * scene.radii_of(before) + t**5 * scene.radii_of(after)
    return points + reach[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])


def paint_surfers(painter: QPainter, graph: GraphView, walk: Walk, t: float, trails: bool) -> None:
    count = len(walk.pages)
    if trails and walk.clicks and count <= _MOST_TRAILS:
        _paint_trails(painter, graph, walk, t)
    points = surfer_points(graph, walk, np.arange(count), np.full(count, t))
    size = (15 if count == 1 else 11 if count <= _MOST_TRAILS else 7) * (1 + graph.large_type / 2)
    painter.setPen(QPen(colour("card"), 1.5 if count <= _MOST_TRAILS else 0.8))
    for move, (_, ink, _) in LOOKS.items():
        shape = _shape(move, size)
        painter.setBrush(colour(ink))
        for x, y in points[walk.moves == move].tolist():
            painter.drawPath(shape.translated(x, y))
    if trails and count == 1 and (move := Move(walk.moves[0])) != Move.LINK:
        _paint_tag(painter, QPointF(*points[0]), move, graph)


def _paint_trails(painter: QPainter, graph: GraphView, walk: Walk, t: float) -> None:
    count, corners = len(walk.pages), 24
    parts = np.tile(np.linspace(0, t, corners), count)
    points = surfer_points(graph, walk, np.repeat(np.arange(count), corners), parts)
    for move, trail in zip(map(Move, walk.moves), points.reshape(count, corners, 2), strict=True):
        if move != Move.LINK or count == 1:
            ink = colour(LOOKS[move][1], 0.45 if move == Move.LINK else 0.9)
            painter.setPen(QPen(ink, 2, _DASHES.get(move, Qt.PenStyle.DotLine)))
            painter.drawPolyline(QPolygonF([QPointF(x, y) for x, y in trail.tolist()]))


def _paint_tag(painter: QPainter, at: QPointF, move: Move, graph: GraphView) -> None:
    text = "teleport" if move == Move.TELEPORT else "no link to follow"
    painter.setFont(font(18 if graph.large_type else 12, bold=True))
    metrics = painter.fontMetrics()
    tag = QRectF(0, 0, metrics.horizontalAdvance(text) + 12, metrics.height() + 4)
    left = at.x() + 16 if at.x() + 16 + tag.width() < graph.width() else at.x() - 16 - tag.width()
    tag.moveTo(left, max(at.y() - tag.height(), 2))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour(LOOKS[move][1]))
    painter.drawRoundedRect(tag, 5, 5)
    painter.setPen(colour("card"))
    painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, text)


class MoveKey(QWidget):
    """The shapes of the three moves, and each one's part of all clicks."""

    def __init__(self) -> None:
        super().__init__()
        self._parts = [""] * len(Move)
        self.setFixedHeight(_LINE * len(Move))
        tip = (
            "At each click a surfer either teleports or looks for a link to follow. A dangling "
            "page has none, so there the rule for dangling pages decides."
        )
        described(self, "Kinds of click", tip)

    def show_tally(self, walk: Walk) -> None:
        self._parts = [f"{done / walk.clicks:.1%}" if walk.clicks else "" for done in walk.tally]
        self.update()

    def paintEvent(self, event: QPaintEvent, /) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(number_font(12))
            painter.setPen(colour("muted"))
            for move, (_, ink, name) in LOOKS.items():
                line = QRectF(20, _LINE * move, self.width() - 22, _LINE)
                painter.fillPath(_shape(move, 9).translated(7, line.center().y()), colour(ink))
                middle = Qt.AlignmentFlag.AlignVCenter
                painter.drawText(line, middle, name)
                painter.drawText(line, middle | Qt.AlignmentFlag.AlignRight, self._parts[move])
