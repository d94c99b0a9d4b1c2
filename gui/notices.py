"""The Document's notices, floating over the workspace so that nothing else moves."""

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from .document import Document
from .state import Notice
from .widgets.basics import button, label, row, with_role

_WIDEST = 760
_MOST = 3
_TOOLS = 280
"""The width of the buttons at the top left of the graph."""


class NoticeBoard(QObject):
    """In the free corner of `graph` while that is in sight, else at the foot of `over`."""

    def __init__(self, document: Document, over: QWidget, graph: QWidget) -> None:
        super().__init__(over)
        self._document, self._over, self._beside = document, over, graph
        self.cards: dict[Notice, QFrame] = {}
        document.notices_changed.connect(self._show)
        document.look_changed.connect(self._show)
        over.installEventFilter(self)
        graph.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent, /) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show, QEvent.Type.Hide):
            QTimer.singleShot(0, self, self._arrange)
        return False

    def _show(self) -> None:
        document = self._document
        # What the solver has to say, such as where all the score ends, gives hidden scores away.
        secret = "rank" if document.scores_hidden else None
        notices = [item for item in document.notices.items() if item[0] != secret][-_MOST:]
        if [notice for _, notice in notices] == list(self.cards):
            return
        old, self.cards = self.cards, {}
        for name, notice in notices:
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

        card = with_role(QFrame(self._over.window()), "warning" if notice.problem else "notice")
        card.setAccessibleName(notice.text)
        text = label(notice.text, wrap=True)
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        close = button("✕", dismiss, role="link")
        close.setAccessibleName("Dismiss")
        buttons = [button(notice.button, act, role="link"), close] if notice.button else [close]
        layout = row((text, 1), *buttons)
        layout.setContentsMargins(12, 4, 5, 4)
        card.setLayout(layout)
        card.ensurePolished()
        others = sum(item.sizeHint().width() + 8 for item in buttons) + 32
        card.setProperty("wanted", text.fontMetrics().horizontalAdvance(notice.text) + others)
        if notice.seconds:
            QTimer.singleShot(round(notice.seconds * 1000), card, dismiss)
        card.show()
        return card

    def _arrange(self) -> None:
        beside = self._beside if self._beside.isVisible() else None
        host = beside or self._over
        area = QRect(host.mapTo(host.window(), QPoint()), host.size())
        if beside:
            area.setLeft(area.left() + min(_TOOLS, area.width() // 2))
        area.adjust(6, 4, -6, -8)
        hint = self._document.notices.get("hint")
        for notice, card in self.cards.items():
            if notice == hint:  # Hints speak of what stands round the graph.
                card.setVisible(beside is not None)
            width = min(card.property("wanted"), _WIDEST, area.width())
            height = card.heightForWidth(width)
            if beside:
                top = area.top()
                area.setTop(top + height + 4)
            else:
                top = area.bottom() - height
                area.setBottom(top - 4)
            card.setGeometry(area.right() - width, top, width, height)
            card.raise_()
