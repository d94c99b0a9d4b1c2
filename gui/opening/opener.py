"""Every way of opening a web. One that fails or is cancelled leaves the open web as it is."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QWidget

from ...engine import files
from ...engine.edits import Edit, adoption
from ...engine.errors import EigensurfError
from ...engine.examples import Example
from ...engine.files.project import SUFFIX, Project, read_project
from ...engine.network import Network
from ...engine.progress import Progress
from ..document import Document
from ..state import Notice
from .dialog import OpenDialog
from .recent import remember
from .request import Request
from .saver import Saver


def _describes(opened: files.Opened, web: Network | None) -> str | None:
    """The role of a file that holds nothing but titles or keywords, beside a web with links."""
    bare = set(opened.web.pages.columns) <= {"id", "title", "keywords"}
    kind = opened.choices.format
    return kind if web and len(web.sources) and bare and kind in ("pages", "keywords") else None


class Opener:
    def __init__(self, document: Document, saver: Saver, window: QWidget) -> None:
        self._document, self._saver, self._window = document, saver, window
        self.last: Request | None = None
        """How the open web was read, where it came from files or the clipboard."""

    def ask(self, request: Request | None = None, question: str = "") -> None:
        """The Open dialog."""
        self._document.jobs.cancel("open")
        dialog = OpenDialog(self._document.jobs, self._window, request or Request(), question)
        dialog.chosen.connect(
            lambda request, opened: self._adopt(request, opened) if opened else self.open(request)
        )
        dialog.open()

    def open_mime(self, data: QMimeData) -> None:
        """What was dropped or pasted: files, or a link list or matrix as text."""
        paths = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
        if paths:
            self.open_paths(paths, onto_open_web=True)
        elif data.hasUrls() or re.fullmatch(r"\s*https?://[^\s,;]+\s*", data.text()):
            text = "Eigensurf opens files on this computer. Download the file, then drop it here."
            self._document.notify("open", Notice(text, seconds=8))
        elif data.text().strip():
            self.open(Request(text=data.text()))
        else:
            text = "There is nothing to open. Copy a link list, a matrix or a file first."
            self._document.notify("open", Notice(text, seconds=6))

    def open_paths(self, paths: Sequence[Path], onto_open_web: bool = False) -> None:
        """Files whose roles must be worked out. Titles or keywords alone may join the open web."""
        if projects := [path for path in paths if path.suffix.lower() == SUFFIX]:
            self.open(Request(projects[0]))
            return
        web = self._document.web if onto_open_web and self._document.web.size else None

        def guessed(roles: files.Roles) -> None:
            request = Request(roles.links, roles.pages, roles.keywords, more_pages=roles.more_pages)
            if not roles.sure:
                self.ask(request, "Is each file in its right role?")
            elif roles.links is None and web is self._document.web:
                self._join(request)
            else:
                self.open(request, beside=web if len(paths) == 1 else None)

        self._start(lambda job: files.guess_roles(paths, web), guessed)

    def open(self, request: Request, beside: Network | None = None) -> None:
        """`beside` is the web on which the file was dropped."""
        path = request.links
        if path and path.suffix.lower() == SUFFIX:

            def show(project: Project) -> None:
                self._replace(project, lambda: self._record(request, None), path)

            self._start(lambda job: read_project(path, job), show)
            return

        def read(opened: files.Opened) -> None:
            # One line of prose with a comma in it is a link, too.
            slight = request.text is not None and len(opened.web.sources) < 2
            if opened.questions or slight:
                self.ask(request)
            elif beside is self._document.web and (role := _describes(opened, beside)):
                self._join(replace(request, links=None, **{role: path}), alone=request)
            else:
                self._adopt(request, opened)

        self._start(request.read, read, ("Choose how to read it…", lambda: self.ask(request)))

    def open_source(self, source: Example | Network | Project, workspace: str = "") -> None:
        """An example, or a web that the program has made."""
        if isinstance(source, Example):
            self._start(source.open, lambda project: self.open_source(project, workspace))
            return

        def then() -> None:
            self.last = None
            if workspace:
                self._document.workspace_requested.emit(workspace)

        self._replace(source if isinstance(source, Project) else Project(source), then)

    def _start(
        self,
        work: Callable[[Progress], object],
        done: Callable[..., None],
        offer: tuple[str, Callable[[], object]] | None = None,
    ) -> None:
        """`offer` is the button beside a refusal, and what it does."""
        document = self._document

        def failed(refusal: EigensurfError) -> None:
            button, action = offer or ("", None)
            document.notify("open", Notice(str(refusal), True, button, action))

        document.notify("open", None)
        document.jobs.start("open", work, done, failed=failed, label="Opening")

    def _join(self, request: Request, alone: Request | None = None) -> None:
        """Add titles or keywords to the open web. If they do not fit, offer to open `alone`."""
        web = self._document.web
        names = " and ".join(path.name for path in request.paths)

        def work(progress: Progress) -> tuple[Edit, Sequence[str]]:
            opened = files.open_web(web, request.page_files, request.keywords, progress=progress)
            return adoption(f"Add {names}", web, opened.web), opened.notes + opened.questions

        def done(result: tuple[Edit, Sequence[str]]) -> None:
            edit, notes = result
            notice = Notice(" ".join([f"Added {names} to the open web.", *notes]), seconds=12)
            self._document.edit(edit, lambda: self._document.notify("open", notice))

        self._start(work, done, alone and ("Open it by itself", lambda: self.open(alone)))

    def _adopt(self, request: Request, opened: files.Opened) -> None:
        if opened.questions:
            request = replace(request, choices=opened.choices)

        def then() -> None:
            self._record(request, request)
            text = " ".join([opened.summary, *opened.notes])
            seconds = 25 if opened.notes else 10
            notice = Notice(text, False, "Change…", lambda: self.ask(request), seconds)
            self._document.notify("open", notice)

        self._replace(Project(opened.web), then)

    def _record(self, request: Request, last: Request | None) -> None:
        remember(request, self._document.jobs)
        self.last = last

    def _replace(
        self, project: Project, then: Callable[[], None], path: Path | None = None
    ) -> None:
        def go() -> None:
            self._document.open(project, path)
            then()

        self._saver.guard(go)
