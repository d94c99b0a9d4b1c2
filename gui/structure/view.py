"""What the workspace's views share: a message in place of a result that is not there."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout

from ..jobs import Job
from ..widgets.basics import STRETCH, box, button, column, label, row, stacked
from ..widgets.panel import Needs, Panel

_NEEDS_LINKS = "This view needs a web with links.\nOpen one, or grow one under “Growth models”."


class StructureView(Panel):
    """Give `set_body` the view proper, and start its work with `analyse`."""

    def set_body(self, body: QLayout, controls: QLayout | None = None) -> None:
        """`controls` stay in sight while there is no result."""
        self.message = label("", "muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.again = button("Start again", self.invalidate)
        self.body = box(body)
        self._waiting = box(column(STRETCH, self.message, row(None, self.again, None), STRETCH))
        self._needs = Needs(self.document, _NEEDS_LINKS, "python-docs")
        self._stack = stacked(self._waiting, self.body, self._needs)
        self.setLayout(column(*([controls] if controls else []), (self._stack, 1)))
        self.say("")

    def say(self, text: str, again: bool = False) -> None:
        self.message.setText(text)
        self.again.setVisible(again)
        self._stack.setCurrentWidget(self._waiting)

    def forget(self) -> None:
        self.say("")

    def mark_graph(self) -> None:
        """The view has come into sight: colour or light the graph as it does."""

    def showEvent(self, event: QShowEvent, /) -> None:
        super().showEvent(event)
        if not event.spontaneous():
            self.mark_graph()

    def reveal(self) -> None:
        self._stack.setCurrentWidget(self.body)

    def analyse[T](
        self, work: Callable[[Job], T], done: Callable[[T], object], doing: str, **options: Any
    ) -> None:
        """`compute`, with progress and Cancel. The last result stays up until the next is there."""
        if not len(self.document.web.sources):
            self._stack.setCurrentWidget(self._needs)
            return
        if self._stack.currentWidget() is not self.body:
            self.say(f"{doing}…")

        def show(result: T) -> None:
            self.reveal()
            done(result)

        self.compute(
            work,
            show,
            failed=lambda refusal: self.say(str(refusal)),
            stopped=lambda: self.say("Stopped.", again=True),
            label=doing,
            **options,
        )
