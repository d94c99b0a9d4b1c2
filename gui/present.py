"""Present: the graph, the slider and the top of the table, full screen and all by keyboard."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QMainWindow, QWidget

from ..engine.examples import examples
from .canvas.view import GraphView
from .document import Document
from .explore.comparing import pin
from .explore.ranking_table import RankingTable
from .notices import NoticeBoard
from .strip import Strip
from .teach.sweeping import SweepButton
from .theme import font
from .widgets.basics import GAP, ElidedLabel, box, button, card, column, label, row
from .widgets.slider import STEPS


class Presentation(QMainWindow):
    left = Signal()

    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self._document = document
        self.setWindowTitle("Eigensurf")
        self.strip = Strip(document, presenting=True)
        self.graph = GraphView(document)
        self.graph.large_type = True
        self.table = RankingTable(document, type_size=24)
        self.table.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.rules = ElidedLabel(role="muted")
        self.rules.setFont(font(15))
        self.conceal = button("", self._toggle_scores, "Let the class predict first.", role="link")
        self.pin = button("", self._toggle_pin, role="link")
        self.sweep = SweepButton(document, "Sweep (S)")
        keys = label("← → slider    ↑ ↓ page    L next lesson", "muted")
        foot = row(
            (self.rules, 1),
            keys,
            self.sweep,
            self.conceal,
            self.pin,
            button("Leave (Esc)", self.close, role="link"),
        )
        self._cards = row((card(self.graph, margin=3), 68), card(self.table), spacing=GAP)
        body = box(self._cards)
        self.setCentralWidget(box(column(self.strip, (body, 1), foot, spacing=GAP, margin=GAP)))
        NoticeBoard(document, body, self.graph)

        slider = self.strip.slider
        actions: dict[str, Callable[[], object]] = {
            "Left; PgUp": lambda: slider.setValue(slider.value() - 50),
            "Right; PgDown": lambda: slider.setValue(slider.value() + 50),
            "Shift+Left": lambda: slider.setValue(slider.value() - 5),
            "Shift+Right": lambda: slider.setValue(slider.value() + 5),
            "Home; 0": lambda: slider.setValue(0),
            "End; 1": lambda: slider.setValue(STEPS),
            "Up": lambda: self._choose(-1),
            "Down": lambda: self._choose(1),
            "H; Space; B": self._toggle_scores,
            "P": self._toggle_pin,
            "S": self.sweep.toggle,
            "F": self.graph.fit,
            "L": lambda: self._turn(1),
            "Shift+L": lambda: self._turn(-1),
            "Esc; F5": self.close,
        }
        for names, action in actions.items():
            shortcut = QShortcut(self)
            shortcut.setKeys(QKeySequence.listFromString(names))
            shortcut.activated.connect(action)
        for signal in (
            document.look_changed,
            document.baseline_changed,
            document.settings_changed,
            document.query_changed,
        ):
            signal.connect(self._show_state)
        self._show_state()
        slider.setFocus()
        parent.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent, /) -> bool:
        """The main window is blank meanwhile, so whoever switches to it comes back here."""
        if event.type() == QEvent.Type.WindowActivate and self.isVisible():
            self.raise_()
            self.activateWindow()
        return False

    def _show_state(self) -> None:
        document = self._document
        for control, text in (
            (self.conceal, "Reveal scores (H)" if document.scores_hidden else "Hide scores (H)"),
            (self.pin, "Unpin (P)" if document.baseline else "Pin (P)"),
        ):
            control.setText(text)
            control.setAccessibleName(text)
        query = [f"query: {document.query}"] if document.query.strip() else []
        self.rules.setText(" · ".join([document.web.name, *query, *document.rules.describe()]))
        names = map(document.web.label, range(min(document.web.size, 50)))
        self._cards.setStretch(1, 54 if max(map(len, names), default=0) > 12 else 32)

    def _toggle_scores(self) -> None:
        self._document.hide_scores(not self._document.scores_hidden)

    def _toggle_pin(self) -> None:
        if self._document.baseline:
            self._document.set_baseline(None)
        else:
            pin(self._document)

    def _choose(self, step: int) -> None:
        rows = self.table.page_rows()
        if rows is not None:
            line = step + next(iter(self.table.selected_lines().tolist()), -1)
            self._document.select(rows[line : line + 1] if line >= 0 else [])

    def _turn(self, step: int) -> None:
        """Open the next lesson, or the one before. Hidden scores stay hidden."""
        lessons = [example for example in examples().values() if example.group == "Lessons"]
        titles, name = [lesson.title for lesson in lessons], self._document.web.name
        place = titles.index(name) + step if name in titles else 0
        self._document.request_open(lessons[place % len(lessons)])

    def closeEvent(self, event: QCloseEvent, /) -> None:
        self._document.hide_scores(False)
        self.left.emit()
