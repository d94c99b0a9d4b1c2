"""The one funnel for unexpected errors: a message with details to copy, and the work is kept."""

import platform
import sys
import traceback
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication

from ..engine import __version__
from .widgets.messages import ask
from .window import Window


class FaultReporter(QObject):
    _caught = Signal(str)

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._showing = False
        self._seen: set[str] = set()
        # Queued: the error may come from a worker or from the middle of painting.
        self._caught.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def report(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        """A `sys.excepthook`."""
        details = "".join(traceback.format_exception(kind, error, trace))
        if sys.stderr:
            sys.stderr.write(details)
        self._caught.emit(details)

    def _show(self, details: str) -> None:
        # A fault in painting comes again with every frame.
        if self._showing or details in self._seen:
            return
        self._showing = True
        self._seen.add(details)
        self._window.recovery.write()
        about = f"Eigensurf {__version__}, Python {platform.python_version()}"
        details = f"{about}, {platform.platform()}\n\n{details}"
        message = ask(
            self._window,
            "Something went wrong inside Eigensurf.",
            "Your web and your changes are still here, and you can go on or save them. "
            "If you report this, please add the details.",
            {"Copy the details": lambda: QGuiApplication.clipboard().setText(details)},
            "Close",
            details,
        )
        message.finished.connect(self._closed)

    def _closed(self) -> None:
        self._showing = False
