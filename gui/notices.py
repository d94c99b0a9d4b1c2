"""The Document's notices, floating over the foot of the workspace so that nothing else moves."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from .document import Document
from .state import Notice
from .widgets.basics import button, label, row, with_role

_WIDEST = 760
_MOST = 3


class NoticeBoard(QObject):
    def __init__(self, document: Document, over: QWidget) -> None:
        super().__init__(over)
        self._document, self._over = document, over
        self.cards: dict[Notice, QFrame] = {}
        document.notices_changed.connect(self._show)
        over.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent, /) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._arrange()
        return False

    def _show(self) -> None:
        old, self.cards = self.cards, {}
        for name, notice in list(self._document.notices.items())[-_MOST:]:
            if notice not in self.cards:
                self.cards[notice] = old.pop(notice, None) or self._card(name, notice)
        for card in old.values():
            card.hide()
            card.deleteLater()
        self._arrange()

    def _card(self, name: str, notice: Notice) -> QFrame:
        def dismiss() -> None:
            if self._document.notices.get(name) == notice:
                self._document.notify(name, None)

        def act() -> None:
            dismiss()
            if notice.action:
                notice.action()

        card = with_role(QFrame(self._over), "problem" if notice.problem else "notice")
        card.setAccessibleName(notice.text)
        text = label(notice.text, wrap=True)
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        close = button("✕", dismiss, role="link")
        close.setAccessibleName("Dismiss")
        buttons = [button(notice.button, act), close] if notice.button else [close]
        layout = row((text, 1), *buttons)
        layout.setContentsMargins(14, 7, 7, 7)
        card.setLayout(layout)
        card.ensurePolished()
        others = sum(item.sizeHint().width() + 8 for item in buttons) + 32
        card.setProperty("wanted", text.fontMetrics().horizontalAdvance(notice.text) + others)
        if notice.seconds:
            QTimer.singleShot(round(notice.seconds * 1000), card, dismiss)
        card.show()
        return card

    def _arrange(self) -> None:
        bottom = self._over.height() - 40
        for card in self.cards.values():
            width = min(card.property("wanted"), _WIDEST, self._over.width() - 40)
            height = card.heightForWidth(width)
            bottom -= height + 6
            card.setGeometry(24, bottom, width, height)
            card.raise_()
