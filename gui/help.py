"""Offline help: the guide, the query syntax, and the shortcuts as the menus have them."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QTextCursor, QTextTable
from PySide6.QtWidgets import QDialog, QTabWidget, QTextBrowser, QWidget

from ..engine import __version__
from .theme import RESOURCES, font
from .widgets.basics import card, column, described
lazy from .commands import MENUS, Command

TOPICS = ("Guide", "Queries", "Shortcuts", "Terms", "About")


def help_text(topic: str) -> str:
    """Markdown."""
    text = (RESOURCES / "help" / f"{topic.lower()}.md").read_text(encoding="utf-8")
    shortcuts = [
        f"| `{_native(entry.keys)}` | {entry.text.rstrip('…')} |"
        for entries in MENUS.values()
        for entry in entries
        if isinstance(entry, Command) and entry.keys
    ]
    return text.replace("$shortcuts", "\n".join(shortcuts)).replace("$version", __version__)


def _native(keys: str) -> str:
    """The first of the shortcuts, as this system writes it."""
    return QKeySequence.listFromString(keys)[0].toString(QKeySequence.SequenceFormat.NativeText)


class Help(QDialog):
    def __init__(self, parent: QWidget, topic: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Eigensurf help")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(720, 660)
        self.tabs = described(QTabWidget(), "Help topics")
        for name in TOPICS:
            page = described(QTextBrowser(openLinks=False), name)
            page.setFont(font(14))
            page.document().setDocumentMargin(10)
            page.setMarkdown(help_text(name))
            _typeset(page)
            self.tabs.addTab(page, name)
        self.tabs.setCurrentIndex(TOPICS.index(topic))
        self.setLayout(column(card(self.tabs), margin=12))


def _typeset(page: QTextBrowser) -> None:
    """Markdown takes no style sheet: give headings and table cells room."""
    document = page.document()
    for frame in document.rootFrame().childFrames():
        if isinstance(frame, QTextTable):
            style = frame.format()
            style.setBorder(0)
            style.setCellPadding(5)
            frame.setFormat(style)
    block = document.begin().next()
    while block.isValid():
        if (style := block.blockFormat()).headingLevel():
            style.setTopMargin(18)
            QTextCursor(block).setBlockFormat(style)
        block = block.next()
