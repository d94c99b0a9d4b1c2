"""Starting the window, and what must be set once for the whole process."""

import gc
import os
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import cast

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from ..engine.examples import examples
from .faults import FaultReporter
from .hints import Hints
from .opening.request import Request
from .settings import finish_storing, setting, settings_folder
from .theme import RESOURCES, theme
from .window import Window
from .workspaces import WORKSPACES, workspace_class
lazy from ..engine.warming import start_compiler

_COMPILER_WAITS_MS = 700
"""Long enough for the first example to be on screen."""


class _Application(QApplication):
    """On macOS a double-clicked file arrives as an event, not as an argument."""

    window: Window | None = None

    def event(self, event: QEvent, /) -> bool:
        if isinstance(event, QFileOpenEvent) and self.window:
            self.window.opener.open_paths([Path(event.file())])
        return super().event(event)


@cache
def application() -> QApplication:
    """The QApplication, made unless there is one, and set up for Eigensurf."""
    app = cast(QApplication | None, QApplication.instance()) or _Application(sys.argv[:1])
    app.setApplicationName("Eigensurf")
    app.setDesktopFileName("eigensurf")
    app.setWindowIcon(QIcon(str(RESOURCES / "icons" / "eigensurf.svg")))
    theme().choose(setting("theme", "system"))
    # Each call into Qt gives up the GIL, and a busy worker would keep it for 5 ms by default.
    sys.setswitchinterval(0.0002)
    _collect_on_gui_thread(app)
    return app


def _collect_on_gui_thread(owner: QObject) -> None:
    """The cycle collector runs on whichever thread trips it, where a Qt object must not die."""
    gc.disable()

    def collect() -> None:
        young, middle, old = gc.get_count()
        if young > 700:
            # A full collection takes several frames' time, so it waits for the end of a drag.
            full = old > 10 and not QApplication.mouseButtons()
            gc.collect(2 if full else 1 if middle > 5 else 0)

    timer = QTimer(owner, interval=250)
    timer.timeout.connect(collect)
    timer.start()


def _keep_libraries_frozen(owner: QObject) -> None:
    """Libraries never become garbage, and looking through them all would take a tenth of a second.

    What is frozen is never collected, so not while a dialog is open: it may hold a web.
    """
    gc.freeze()
    known = len(sys.modules)

    def freeze() -> None:
        nonlocal known
        if len(sys.modules) > known + 30 and not QApplication.activeModalWidget():
            known = len(sys.modules)
            gc.collect()
            gc.freeze()

    timer = QTimer(owner, interval=250)
    timer.timeout.connect(freeze)
    timer.start()


def open_window(
    paths: Sequence[str] = (), pages: str | None = None, keywords: str | None = None
) -> Window:
    """Show a window on these files, or on the first example."""
    application()
    window = Window()
    if pages or keywords:
        given = [Path(path) if path else None for path in (next(iter(paths), ""), pages, keywords)]
        window.opener.open(Request(given[0], given[1], given[2]))
    elif paths:
        window.opener.open_paths([Path(path) for path in paths])
    else:
        window.opener.open_source(next(iter(examples().values())))
        Hints(window.document)
    window.show()
    window.recovery.offer()
    return window


def _prepare(window: Window) -> None:
    """What the first large web and the first visit to a workspace would otherwise wait for."""
    record = settings_folder() / "kernels.json"

    def work(progress: object) -> None:
        start_compiler(record)
        for name in WORKSPACES:
            workspace_class(name)

    window.document.jobs.start("compiler", work, lambda _: None)


def run_window(paths: Sequence[str], pages: str | None, keywords: str | None) -> int:
    app = application()
    window = open_window(paths, pages, keywords)
    if isinstance(app, _Application):
        app.window = window
    previous, sys.excepthook = sys.excepthook, FaultReporter(window).report
    _keep_libraries_frozen(window)
    if isinstance(app, _Application):
        QTimer.singleShot(_COMPILER_WAITS_MS, window, lambda: _prepare(window))
    status = app.exec()
    sys.excepthook = previous
    window.document.jobs.close(patience=0.5)
    if window.document.jobs.threads_left and isinstance(app, _Application):
        # A worker is inside a call that cannot be interrupted, and Python cannot end around it.
        finish_storing()
        os._exit(status)
    return status
