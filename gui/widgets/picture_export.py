"""Saving what a view shows as PNG, SVG or PDF."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QGuiApplication, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtWidgets import QMenu
lazy from PySide6.QtSvg import QSvgGenerator

from ...engine.files.atomic import replacing
from ..theme import colour
from .file_dialogs import ask_save_path

PICTURE_KINDS = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF document"}
_PNG_SCALE = 2
_DPI = 96


class Picture(Protocol):
    def size(self) -> QSize: ...
    def paint_picture(self, painter: QPainter, rect: QRectF) -> None: ...


def _paint(view: Picture, device: QPaintDevice) -> None:
    rect = QRectF(0, 0, view.size().width(), view.size().height())
    with QPainter(device) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing)
        painter.fillRect(rect, colour("card"))
        view.paint_picture(painter, rect)


def _image(view: Picture) -> QImage:
    image = QImage(view.size() * _PNG_SCALE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_PNG_SCALE)
    _paint(view, image)
    return image


def _drawing(view: Picture, path: Path) -> bytes:
    buffer, size = QBuffer(), view.size()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if path.suffix.lower() == ".svg":
        drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        drawing.setOutputDevice(buffer)
        drawing.setResolution(_DPI)
        drawing.setSize(size)
        drawing.setViewBox(QRectF(0, 0, size.width(), size.height()))
        drawing.setTitle(path.stem)
        drawing.setDescription("Drawn by Eigensurf")
        _paint(view, drawing)
    else:
        document = QPdfWriter(buffer)
        document.setResolution(_DPI)
        exact = QPageSize.SizeMatchPolicy.ExactMatch
        document.setPageSize(QPageSize(QSizeF(size) / _DPI, QPageSize.Unit.Inch, "", exact))
        document.setPageMargins(QMarginsF())
        _paint(view, document)
    return bytes(buffer.data().data())


def _png(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # pyright: ignore[reportCallIssue, reportArgumentType]
    return bytes(buffer.data().data())


def picture_writer(view: Picture, path: Path) -> Callable[[], None]:
    """Paint the view as on screen. The result writes it, as the suffix says, on any thread."""
    painted = _drawing(view, path) if path.suffix.lower() in (".svg", ".pdf") else _image(view)

    def write() -> None:
        with replacing(path) as temporary:
            temporary.write_bytes(_png(painted) if isinstance(painted, QImage) else painted)

    return write


def export_picture(view: Picture, name: str) -> None:
    """Ask where, and save."""
    owner: Any = view
    if path := ask_save_path(owner, "Save picture", name, PICTURE_KINDS):
        write = picture_writer(view, path)
        while not hasattr(owner, "document"):  # A plot has none of its own.
            owner = owner.parent()
        owner.document.write(path, lambda _: write())


def add_picture_actions(menu: QMenu, view: Picture, name: str) -> None:
    menu.addAction("Save picture…", lambda: export_picture(view, name))
    menu.addAction("Copy picture", lambda: QGuiApplication.clipboard().setImage(_image(view)))
