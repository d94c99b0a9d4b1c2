"""The base of views that compute something from the Document."""

from collections.abc import Callable
from itertools import count
from time import monotonic
from typing import Any

from PySide6.QtCore import Qt, QTimer, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from ...engine.errors import EigensurfError
from ...engine.examples import examples
from ..document import Document
from ..jobs import Job
from .basics import STRETCH, button, column, label, row

_numbers = count()
_RESTS = 4
"""After paced work, a view rests this many times as long as the work took."""


class Panel(QWidget):
    """A view that refreshes when what it follows has changed, and only while it can be seen."""

    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.document = document
        self._name = f"{type(self).__name__} {next(_numbers)}"
        self._kinds: set[str] = set()
        self._stale = True
        self._rested = 0.0
        """When this view may next take part in an animation."""
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self._refresh_if_seen)
        document.web_changed.connect(self._web_changed)

    def follow(self, *signals: SignalInstance) -> None:
        """Refresh after any of these. A change of web always refreshes."""
        for signal in signals:
            signal.connect(self.invalidate)

    def invalidate(self) -> None:
        self._stale = True
        if self.isVisible():
            # In a drag the graph and the table come first, so a slow view follows less often.
            wait = self._rested - monotonic() if self.document.solving.pending else 0
            self._soon.start(max(round(1000 * wait), 0))

    def refresh(self) -> None:
        """Bring the view up to date, as a rule by calling `compute`."""

    def forget(self) -> None:
        """The web has changed: drop at once whatever refers to its rows."""

    def compute[T](
        self,
        work: Callable[[Job], T],
        done: Callable[[T], object],
        *,
        kind: str = "",
        failed: Callable[[EigensurfError], object] | None = None,
        **options: Any,
    ) -> None:
        """`Jobs.start`, for a kind of this view's own. A change of web cancels it."""
        kind = f"{self._name} {kind}"
        self._kinds.add(kind)
        self.document.notify(kind, None)
        asked = monotonic()

        def deliver(result: T) -> None:
            if options.get("paced"):
                self._rested = monotonic() + _RESTS * (monotonic() - asked)
            done(result)

        self.document.jobs.start(kind, work, deliver, failed=failed, **options)

    def cancel(self, kind: str | None = None) -> None:
        """Drop what this view is computing: one kind, or everything."""
        self.document.jobs.cancel(*(self._kinds if kind is None else [f"{self._name} {kind}"]))

    def showEvent(self, event: QShowEvent, /) -> None:
        super().showEvent(event)
        self._soon.start(0)

    def _web_changed(self) -> None:
        self.cancel()
        self.forget()
        self.invalidate()

    def _refresh_if_seen(self) -> None:
        if self._stale and self.isVisible():
            self._stale = False
            self.refresh()


class Needs(QWidget):
    """In place of a view that lacks its input: what it needs, and examples that have it."""

    def __init__(self, document: Document, text: str = "", *example_keys: str) -> None:
        super().__init__()
        self.message = label(text, "muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        offers = [
            button(
                f"Open “{example.title}”", lambda example=example: document.request_open(example)
            )
            for example in (examples()[key] for key in example_keys)
        ]
        offered = row(STRETCH, *offers, STRETCH)
        self.setLayout(column(STRETCH, self.message, offered, STRETCH, spacing=14, margin=16))
