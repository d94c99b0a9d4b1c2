"""Two hints for a newcomer. Each goes when it has been followed or closed, and never returns."""

from PySide6.QtCore import QObject

from .document import Document
from .settings import setting, store_setting
from .state import Notice

_HINTS = (
    "Drag the α slider and watch the ranking change.",
    "Now search at the top right. To rank your own web, drop its files on this window.",
)


class Hints(QObject):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self._next = int(setting("hints", "0"))
        self._showing = False
        self._web = document.web
        document.opened.connect(self._begin)

    def _begin(self) -> None:
        document = self._document
        document.opened.disconnect(self._begin)
        document.parameter_changed.connect(
            lambda: self._next == 0 and document.notify("hint", None)
        )
        document.query_changed.connect(lambda: self._next == 1 and document.notify("hint", None))
        document.notices_changed.connect(self._advance)
        self._web = document.web
        self._show()

    def _show(self) -> None:
        if self._next < len(_HINTS) and self._document.web is self._web:
            self._document.notify("hint", Notice(_HINTS[self._next], seconds=20))
            self._showing = True

    def _advance(self) -> None:
        if self._showing and "hint" not in self._document.notices:
            self._showing = False
            self._next += 1
            store_setting("hints", str(self._next))
            self._show()
