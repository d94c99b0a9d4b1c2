"""A real window on fresh settings. A test fails if it leaves a thread or a window behind."""

import gc

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QSettings
from PySide6.QtWidgets import QFileDialog, QMessageBox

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


@pytest.fixture
def lines(window):
    """The ranked table's texts, one list for each line."""

    def read():
        model = window.explore.table.model()
        columns = range(model.columnCount())
        return [[model.index(r, c).data() for c in columns] for r in range(model.rowCount())]

    return read


@pytest.fixture
def answer(qtbot, window):
    """Press a button of the message box that is showing, and return the box's text."""

    def boxes():
        return [box for box in window.findChildren(QMessageBox) if box.isVisible()]

    def press(text):
        qtbot.waitUntil(lambda: bool(boxes()))
        (box,) = boxes()
        said = box.text()
        next(button for button in box.buttons() if button.text() == text).click()
        return said

    return press


@pytest.fixture
def save_to(monkeypatch):
    """Make the next save dialog choose this path."""

    def choose(path):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
        return path

    return choose
