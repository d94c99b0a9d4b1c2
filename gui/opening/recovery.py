"""A copy of unsaved work on disk, offered again after a crash."""

import time
import uuid
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer
from PySide6.QtWidgets import QWidget

from ...engine.errors import EigensurfError, FileError
from ...engine.files.project import SUFFIX, Project, read_project, write_project
from ...engine.progress import Progress
from ..document import Document
from ..settings import settings_folder
from ..state import Notice
from ..widgets.messages import ask
from .saver import Saver


def _lock(copy: Path) -> QLockFile:
    """Held while the copy's window lives. Qt frees it when the process has gone."""
    lock = QLockFile(str(copy.with_suffix(".lock")))
    lock.setStaleLockTime(0)
    return lock


class Recovery(QObject):
    def __init__(self, document: Document, saver: Saver, window: QWidget) -> None:
        super().__init__(window)
        self._document, self._saver, self._window = document, saver, window
        self._folder = settings_folder() / "recovery"
        self.copy = self._folder / f"{uuid.uuid4().hex}{SUFFIX}"
        self._lock = _lock(self.copy)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.write)
        document.saved_state_changed.connect(self._changed)

    def offer(self) -> None:
        """Offer the newest copy that a window has left behind."""
        copies = sorted(self._folder.glob(f"*{SUFFIX}"), key=lambda copy: -copy.stat().st_mtime)
        for copy in copies:
            if (lock := _lock(copy)).tryLock(0):
                lock.unlock()
                when = time.strftime("%d %B at %H:%M", time.localtime(copy.stat().st_mtime))
                ask(
                    self._window,
                    "Eigensurf did not close properly.",
                    f"It has kept your unsaved work of {when.lstrip('0')}.",
                    {
                        "Restore": lambda copy=copy: self._restore(copy),
                        "Discard": lambda copy=copy: copy.unlink(missing_ok=True),
                    },
                    "Later",
                )
                return

    def write(self) -> None:
        if not self._document.modified:
            return
        project = self._document.project()

        def work(progress: Progress) -> None:
            self._claim()
            write_project(project, self.copy, progress)

        def failed(refusal: EigensurfError) -> None:
            text = f"No safety copy of your work could be kept, so save it soon. {refusal}"
            self._document.notify("recovery", Notice(text, problem=True))

        self._document.jobs.start("recovery", work, self._written, failed=failed, paced=True)

    def close(self) -> None:
        self._timer.stop()
        self.copy.unlink(missing_ok=True)
        self._lock.unlock()

    def _claim(self) -> None:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FileError(self._folder, error.strerror or "it cannot be made.") from error
        if not self._lock.isLocked():
            self._lock.tryLock(0)

    def _written(self, _: None) -> None:
        if not self._document.modified:
            self.copy.unlink(missing_ok=True)

    def _changed(self) -> None:
        if not self._document.modified:
            self._timer.stop()
            self.copy.unlink(missing_ok=True)
        elif not self._timer.isActive():
            # Half a second on a small web, longer where writing takes a while.
            self._timer.start(500 + len(self._document.web.sources) // 1000)

    def _restore(self, copy: Path) -> None:
        def adopt(project: Project) -> None:
            self._document.jobs.cancel("open")
            self._claim()
            copy.replace(self.copy)
            self._document.open(project, modified=True)

        self._document.jobs.start(
            "restore",
            lambda job: read_project(copy, job),
            lambda project: self._saver.guard(lambda: adopt(project)),
            label="Restoring",
        )
