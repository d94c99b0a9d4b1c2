"""The web as text beside the canvas. Typing changes the web, and drawing changes the text."""

from PySide6.QtCore import QEvent, QObject, QRectF, QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPaintEvent, QResizeEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from ...engine.edits import Edit
from ...engine.errors import EigensurfError
from ...engine.notation import Typed, read_notation, typed_edit, write_notation
from ...engine.progress import Progress
from ..document import Document
from ..theme import colour, number_font
from ..widgets.basics import column, described, label, row
from ..widgets.panel import Panel

_PAUSE_MS = 350
_GUTTER = 30
_LINKS_TIP = (
    "One page on each line, then an arrow and the pages that it links to. A weight goes in "
    "parentheses: A -> B (2), C. Beside each line stands the page’s number of out-links."
)


class _Gutter(QWidget):
    def __init__(self, editor: CountedText) -> None:
        super().__init__(editor)
        self._editor = editor

    def paintEvent(self, event: QPaintEvent, /) -> None:
        editor, block = self._editor, self._editor.firstVisibleBlock()
        with QPainter(self) as painter:
            painter.setFont(number_font(12))
            while block.isValid():
                top = editor.blockBoundingGeometry(block).translated(editor.contentOffset()).top()
                if top > self.height():
                    break
                if (links := editor.counts.get(block.blockNumber())) is not None:
                    painter.setPen(colour("muted" if links else "hit"))
                    place = QRectF(0, top + 1, _GUTTER - 4, 20)
                    painter.drawText(place, Qt.AlignmentFlag.AlignRight, str(links))
                block = block.next()


class CountedText(QPlainTextEdit):
    """Text with a number to the right of each line."""

    def __init__(self) -> None:
        super().__init__()
        self.counts: dict[int, int] = {}
        self._gutter = _Gutter(self)
        self.setViewportMargins(0, 0, _GUTTER, 0)
        self.updateRequest.connect(lambda: self._gutter.update())

    def show_counts(self, counts: dict[int, int]) -> None:
        self.counts = counts
        self._gutter.update()

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        super().resizeEvent(event)
        text = self.viewport().geometry()
        self._gutter.setGeometry(text.right() + 1, text.top(), _GUTTER, text.height())


class TypingPane(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.links = described(CountedText(), "Links", _LINKS_TIP)
        self.links.setPlaceholderText("A -> B, C\nB -> C\nC -> A")
        self.keywords = described(
            QPlainTextEdit(), "Keywords", "A page, a colon, and its keywords."
        )
        self.keywords.setPlaceholderText("A: Ash, Alfa Romeo\nB: Oak")
        self.problem = label(role="problem", wrap=True)
        self.problem.hide()
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.apply)
        self._writing = False
        self._unread = False
        """Whether the text has changes that are not in the web."""
        self._typed: Typed | None = None
        """What the text said when it was last read."""
        for text in (self.links, self.keywords):
            text.setTabChangesFocus(True)
            text.setAcceptDrops(False)
            text.installEventFilter(self)
            text.textChanged.connect(self._changed)
        heading = row(label("Links", "caption"), None, label("out-links", "caption"))
        keywords = label("Keywords", "caption")
        parts = heading, (self.links, 5), keywords, (self.keywords, 3), self.problem
        self.setLayout(column(*parts, spacing=3))
        document.opened.connect(self._opened)
        document.input_wanted.connect(lambda: self._pause.isActive() and self.apply())

    def eventFilter(self, watched: QObject, event: QEvent, /) -> bool:
        """Undo and redo are the window's, but for typing that has not yet reached the web."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            keys = QKeySequence.StandardKey
            return not self._unread and (event.matches(keys.Undo) or event.matches(keys.Redo))
        return False

    def _opened(self) -> None:
        self._pause.stop()
        self.document.jobs.cancel("typing")
        self._typed, self._unread = None, False
        self._say("")
        for text in (self.links, self.keywords):
            with QSignalBlocker(text):
                text.clear()

    def _changed(self) -> None:
        if self._writing:
            return
        self.cancel()
        self.document.jobs.cancel("typing")
        self._unread = True
        self._pause.start()
        self.document.touch()

    def refresh(self) -> None:
        if self._pause.isActive() or self.document.jobs.active("typing"):
            return
        web, typed = self.document.web, self._typed

        def work(progress: Progress) -> tuple[tuple[str, str], Typed] | None:
            if typed and typed_edit(web, typed) is None:
                return None  # The user's own wording still says the same.
            texts = write_notation(web)
            return texts, read_notation(*texts)

        self.compute(work, self._show, failed=self._too_large)

    def _show(self, written: tuple[tuple[str, str], Typed] | None) -> None:
        if written is None:
            return
        for editor, text in zip((self.links, self.keywords), written[0], strict=True):
            editor.setEnabled(True)
            scrolled = editor.verticalScrollBar().value()
            cursor = QTextCursor(editor.document())
            cursor.select(QTextCursor.SelectionType.Document)
            self._writing = True
            cursor.insertText(text)
            self._writing = False
            editor.verticalScrollBar().setValue(scrolled)
        self._show_reading(written[1])

    def _show_reading(self, typed: Typed) -> None:
        self._typed, self._unread = typed, False
        for text in (self.links, self.keywords):
            text.document().clearUndoRedoStacks()
        self.links.show_counts(typed.out_links)
        self._say(typed.note)

    def _too_large(self, refusal: EigensurfError) -> None:
        self._opened()
        for text in (self.links, self.keywords):
            text.setEnabled(False)
        self._say(str(refusal))

    def _say(self, problem: str) -> None:
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))

    def apply(self) -> None:
        """Make the web what the text says, without waiting for a pause in the typing."""
        self._pause.stop()
        document = self.document
        web, texts = document.web, (self.links.toPlainText(), self.keywords.toPlainText())

        def work(progress: Progress) -> tuple[Typed, Edit | None]:
            typed = read_notation(*texts)
            return typed, typed_edit(web, typed)

        def done(result: tuple[Typed, Edit | None]) -> None:
            self._show_reading(result[0])
            if result[1]:
                document.edit(result[1])

        document.jobs.start("typing", work, done, failed=lambda refusal: self._say(str(refusal)))
