"""A real window on fresh settings. A test fails if it leaves a thread or a window behind."""

import gc

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QSettings

from eigensurf.gui.app import application
from eigensurf.gui.theme import theme
from eigensurf.gui.window import Window


@pytest.fixture(autouse=True)
def fresh_settings(qapp, tmp_path):
    folder = str(tmp_path / "settings")
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
    application()
    theme().choose("light")


@pytest.fixture
def window(qtbot):
    window = Window()
    window.resize(1366, 768)
    window.show()
    qtbot.waitExposed(window)
    yield window
    jobs = window.document.jobs
    window.close_without_asking()
    jobs.close(patience=120)
    assert not jobs.threads_left
    window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)


@pytest.fixture
def document(window):
    return window.document


@pytest.fixture
def settle(qtbot, document):
    """Wait until no job runs, and no view is about to start one."""

    def wait():
        calm = 0
        while calm < 3:
            qtbot.waitUntil(lambda: not document.busy, timeout=180_000)
            qtbot.wait(2)
            calm = 0 if document.busy else calm + 1

    return wait


@pytest.fixture
def show(document, settle):
    """Open a `Network`, with any fields of a `Project`, and wait for the views."""
    from eigensurf.engine.files.project import Project

    def open_web(web, **fields):
        document.open(Project(web, **fields))
        settle()

    return open_web
