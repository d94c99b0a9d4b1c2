"""The gallery of examples, with a picture of each."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QListWidget, QListWidgetItem, QWidget

from ..engine.examples import Example, examples
from ..engine.progress import Progress
from .document import Document
from .theme import theme
from .widgets.basics import card, column, described, label, row, with_role

_PICTURE = QSize(204, 124)


class Gallery(QDialog):
    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self._document = document
        self.setWindowTitle("Examples and lessons")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(980, 690)
        order = ["Lessons", "Webs"]
        self.examples = sorted(
            examples().values(), key=lambda e: order.index(e.group) if e.group in order else 2
        )
        self.list = described(with_role(QListWidget(), "gallery"), "Examples")
        self.list.setViewMode(QListWidget.ViewMode.IconMode)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setMovement(QListWidget.Movement.Static)
        self.list.setIconSize(_PICTURE)
        self.list.setGridSize(_PICTURE + QSize(24, 42))
        for example in self.examples:
            QListWidgetItem(self._icon(""), example.title, self.list)
        self.about = label(wrap=True)
        self.about.setFixedHeight(72)
        self.about.setAlignment(Qt.AlignmentFlag.AlignTop)
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Open | kinds.Cancel)
        buttons.accepted.connect(self._open)
        buttons.rejected.connect(self.reject)
        foot = row((self.about, 1), column(None, buttons), spacing=20)
        self.setLayout(column((card(self.list, margin=8), 1), foot, spacing=12, margin=14))
        self.list.currentRowChanged.connect(self._describe)
        self.list.itemDoubleClicked.connect(self._open)
        self.list.setCurrentRow(0)
        self.finished.connect(lambda: document.jobs.cancel("gallery"))
        self._draw(0)

    def _draw(self, index: int) -> None:
        """Draw the pictures one after another, from this one on."""
        if index == len(self.examples):
            return
        example, palette = self.examples[index], theme().palette

        def work(progress: Progress) -> str:
            return example.thumbnail(palette, _PICTURE.width(), _PICTURE.height(), progress)

        def done(svg: str) -> None:
            self.list.item(index).setIcon(self._icon(svg))
            self._draw(index + 1)

        self._document.jobs.start("gallery", work, done, failed=lambda _: done(""))

    def _icon(self, svg: str) -> QIcon:
        picture = QPixmap(_PICTURE * 2)
        picture.fill(Qt.GlobalColor.transparent)
        if svg:
            with QPainter(picture) as painter:
                QSvgRenderer(svg.encode()).render(painter, QRectF(picture.rect()))
        icon = QIcon(picture)
        icon.addPixmap(picture, QIcon.Mode.Selected)
        return icon

    def _current(self) -> Example:
        return self.examples[self.list.currentRow()]

    def _describe(self) -> None:
        self.about.setText(self._current().notes or self._current().origin)

    def _open(self) -> None:
        example = self._current()
        self.accept()
        self._document.request_open(example, example.workspace)
