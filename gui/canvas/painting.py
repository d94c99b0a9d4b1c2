"""The engine's shapes on a QPainter."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QImage, QPainter, QPainterPath, QPen, QStaticText

from ...engine.picture.shapes import Box, Curves, Discs, Image, Polygons, Rings, Shape, Text
from ..theme import font, shared_colour

_NO_PEN, _NO_BRUSH = Qt.PenStyle.NoPen, Qt.BrushStyle.NoBrush
_FLAT = Qt.PenCapStyle.FlatCap


def to_point(point: complex) -> QPointF:
    return QPointF(point.real, point.imag)


def from_point(point: QPointF) -> complex:
    return complex(point.x(), point.y())


@lru_cache(maxsize=128)
def _font(size: int, bold: bool) -> QFont:
    return font(size, bold)


@lru_cache(maxsize=2048)
def _typeset(text: str, size: int, bold: bool, centred: bool) -> tuple[QStaticText, complex]:
    """A text laid out once for many frames, and the way from its baseline to its corner."""
    metrics, typeset = QFontMetricsF(_font(size, bold)), QStaticText(text)
    typeset.setTextFormat(Qt.TextFormat.PlainText)
    return typeset, complex(-metrics.horizontalAdvance(text) / 2 * centred, -metrics.ascent())


def paint_shapes(painter: QPainter, shapes: Iterable[Shape]) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for shape in shapes:
        if not isinstance(shape, Text):
            painter.setPen(_NO_PEN)
        match shape:
            case Text(text, at, size, colour, bold, centred):
                painter.setPen(shared_colour(colour))
                painter.setFont(_font(size, bold))
                typeset, way = _typeset(text, size, bold, centred)
                painter.drawStaticText(to_point(complex(at.real, shape.baseline) + way), typeset)
            case Box(corner, size, colour, opacity, rounding):
                painter.setBrush(shared_colour(colour, opacity))
                box = QRectF(corner.real, corner.imag, size.real, size.imag)
                painter.drawRoundedRect(box, rounding, rounding)
            case Image(pixels, ratio):
                height, width = pixels.shape
                image = QImage(pixels.data, width, height, QImage.Format.Format_RGB32)
                painter.drawImage(QRectF(0, 0, width / ratio, height / ratio), image)
            case Curves():
                painter.setBrush(_NO_BRUSH)
                _paint_curves(painter, shape)
            case Polygons(corners, colour, opacity):
                painter.setBrush(shared_colour(colour, opacity))
                polygon = create_qpolygonf(corners.shape[1])
                points = ndarray_from_qpolygonf(polygon).view(complex)[:, 0]
                for row in corners:
                    points[:] = row
                    painter.drawPolygon(polygon)
            case Discs(centres, radii, fills, opacity, rim):
                if rim:
                    painter.setPen(QPen(shared_colour(rim), 1))
                for centre, radius, fill in zip(
                    centres.tolist(), radii.tolist(), fills, strict=True
                ):
                    painter.setBrush(shared_colour(fill, opacity))
                    painter.drawEllipse(to_point(centre), radius, radius)
            case Rings(centres, radii, colour, width, dashes):
                painter.setBrush(_NO_BRUSH)
                pen = QPen(shared_colour(colour), width, c=_FLAT)
                if dashes:
                    pen.setDashPattern(dashes)
                painter.setPen(pen)
                for centre, radius in zip(centres.tolist(), radii.tolist(), strict=True):
                    painter.drawEllipse(to_point(centre), radius, radius)
    painter.restore()


def _paint_curves(painter: QPainter, curves: Curves) -> None:
    pen = QPen(shared_colour(curves.colour, curves.opacity), 1, c=_FLAT)
    widths = np.broadcast_to(curves.widths, len(curves.controls)).tolist()
    last_width = None
    for (a, b, c, d), bent, width in zip(
        curves.controls.tolist(), curves.bent, widths, strict=True
    ):
        if width != last_width:
            pen.setWidthF(last_width := width)
            painter.setPen(pen)
        if bent:
            path = QPainterPath(to_point(a))
            path.cubicTo(b.real, b.imag, c.real, c.imag, d.real, d.imag)
            painter.drawPath(path)
        else:
            painter.drawLine(QLineF(a.real, a.imag, d.real, d.imag))
