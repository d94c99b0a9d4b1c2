"""What the teaching tabs share: their base, and the small controls beside the tab bar."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLayout, QListWidget, QPushButton, QStackedLayout, QWidget

from ...engine.errors import EigensurfError
from ...engine.progress import Progress
from ...engine.rank.auto import SMALL
from ...engine.teach.chain import Chain
from ..canvas.view import GraphView
from ..document import Document
from ..solving import REST_MS
from ..widgets.basics import Choice, Item, box, button, column, described, label, row
from ..widgets.panel import Panel

HIDDEN = "The scores are hidden."
LARGE = 50_000
"""From this many pages on, a tab waits for the slider to rest."""


class Tab(Panel):
    """A view with `tools`, which the panel puts beside the tab bar. Hidden, it does no work."""

    def __init__(self, document: Document, graph: GraphView) -> None:
        super().__init__(document)
        self.graph = graph
        self.tools = QWidget()
        self.message = label(role="muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._again = button("Start again", self.invalidate, role="link")
        self._stack = QStackedLayout(self)
        self._rest = QTimer(self, singleShot=True, interval=REST_MS + 30)
        self._rest.timeout.connect(self.invalidate)
        self._hidden = document.scores_hidden
        document.look_changed.connect(self._look_changed)

    def set_parts(self, body: QLayout, *tools: Item) -> None:
        self._stack.addWidget(box(column(None, self.message, row(None, self._again, None), None)))
        self._stack.addWidget(box(body))
        self._again.hide()
        self.tools.setLayout(row(*tools, spacing=2))

    @property
    def symbol(self) -> str:
        return "ε" if self.document.rules.smoothing else "α"

    def follow_slider(self, every_ms: int) -> None:
        """Refresh as α moves, but in a drag only so often: the graph and the table come first."""
        pace = QTimer(self, singleShot=True)
        pace.timeout.connect(self.invalidate)

        def moved() -> None:
            if not (self.document.solving.pending and self.isVisible()):
                self.invalidate()
            elif not pace.isActive():
                pace.start(every_ms if self.document.web.size <= SMALL else 2 * every_ms)

        self.document.parameter_changed.connect(moved)

    def moving(self) -> bool:
        """Whether the slider is moving. If it is, the tab is refreshed once more when it rests."""
        if pending := self.document.solving.pending:
            self._rest.start()
        return pending

    def waits(self) -> bool:
        """Whether the slider is moving on a web too large to follow it."""
        return self.document.web.size >= LARGE and self.moving()

    def say(self, message: str) -> None:
        """Show a sentence in place of the view; an empty one brings the view back."""
        self.message.setText(message)
        self._again.hide()
        self._stack.setCurrentIndex(0 if message else 1)

    def refresh(self) -> None:
        self.tools.setEnabled(self.document.web.size > 0)
        if self.document.web.size:
            self.update_view()
        else:
            self.leave()
            self.say("Open a web or add some pages, and this view comes to life.")

    def update_view(self) -> None:
        """`refresh`, for a web that has pages."""

    def leave(self) -> None:
        """Stop playing, and take this tab's marks off the graph."""

    def work(
        self, work: Callable[[Any], Any], done: Callable[[Any], object], **options: Any
    ) -> None:
        """`compute`, with a refusal or a press on Cancel explained in the tab."""
        self.compute(work, done, failed=self._refused, stopped=self._stopped, **options)

    def chain_maker(self, last: Chain | None) -> Callable[[Progress], Chain]:
        """Work that gives the chain for the present settings: `last`, if it still is that."""
        document = self.document
        now = document.web, document.rules, document.parameter
        if last is not None and (last.web, last.rules, last.parameter) == now:
            return lambda _: last
        return lambda progress: Chain.of(*now, progress)

    def hideEvent(self, event: QHideEvent, /) -> None:
        super().hideEvent(event)
        self.cancel()
        self.leave()
        self.invalidate()

    def _look_changed(self) -> None:
        if self._hidden != self.document.scores_hidden:
            self._hidden = self.document.scores_hidden
            self.invalidate()

    def _refused(self, refusal: EigensurfError) -> None:
        self.leave()
        self.say(str(refusal))

    def _stopped(self) -> None:
        self.leave()
        self.say("This was stopped.")
        self._again.show()


class PlayButton(QPushButton):
    """Checked while it plays."""

    def __init__(self, text: str, tip: str) -> None:
        super().__init__(f"{text} ▸")
        self.setCheckable(True)
        self.setProperty("role", "link")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        described(self, text, tip)
        self._text = text
        self.setMinimumWidth(max(self.fontMetrics().horizontalAdvance(self.text()) + 16, 58))
        self.toggled.connect(self._rename)

    def _rename(self, playing: bool) -> None:
        self.setText("Pause" if playing else f"{self._text} ▸")


def flat_choice(
    name: str, options: Mapping[Any, str], changed: Callable[[Any], object], tip: str
) -> Choice:
    """A drop-down list that is as low and as quiet as a link."""
    choice = Choice(name, options, changed, tip)
    choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
    choice.setStyleSheet(
        "QComboBox { padding: 2px 0 2px 6px } QComboBox::drop-down { width: 16px }"
        "QComboBox:!focus { border-color: transparent }"
    )
    return choice


class ShortList(QListWidget):
    """A list of plain lines that asks for no height of its own."""

    def __init__(self, name: str, width: int) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFixedWidth(width)
        self.setUniformItemSizes(True)
        self.setStyleSheet("QListView::item { padding: 2px 6px }")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def sizeHint(self) -> QSize:
        return QSize(self.width(), 80)
