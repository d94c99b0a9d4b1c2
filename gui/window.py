"""The main window: it puts the parts together and closes them down in order."""

from typing import cast

from PySide6.QtCore import QByteArray, QSignalBlocker, QSize, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from .canvas.view import GraphView
from .document import Document
from .explore.workspace import ExploreWorkspace
from .menus import Menus
from .notices import NoticeBoard
from .opening.opener import Opener
from .opening.recovery import Recovery
from .opening.saver import Saver
from .settings import setting, store_setting
from .status import StatusLine
from .strip import Strip
from .top_bar import TopBar
from .widgets.basics import GAP, box, button, column
from .widgets.query_box import QueryBox
from .workspaces import WORKSPACES, WorkspaceStack
lazy from .present import Presentation


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.document = document = Document(self)
        self.saver = Saver(document, self)
        self.opener = Opener(document, self.saver, self)
        self.recovery = Recovery(document, self.saver, self)
        self.menus = Menus(self)
        self.presentation: Presentation | None = None
        self._may_close = False

        export = button("Export", tip="Save the ranking, the hits, the web or its picture.")
        export.setMenu(self.menus.menus["Export"])
        opening = button("Open…", self.opener.ask, "Open your files. You can also drop them here.")
        present = button("Present", self.present, "Full screen, in large type, for a projector.")
        self.top_bar = TopBar(document, opening, export, present)
        self.strip = Strip(document)
        self.workspaces = WorkspaceStack(document)
        self.status = StatusLine(document)
        body = column(column(self.strip, (self.workspaces, 1), spacing=GAP), self.status, spacing=0)
        body.setStretch(0, 1)
        body.setContentsMargins(12, GAP, 12, 0)
        self._body = box(column(self.top_bar, (body, 1), spacing=0))
        self.setCentralWidget(self._body)
        self.explore = cast(ExploreWorkspace, self.show_workspace("Explore"))
        self.notices = NoticeBoard(document, self.workspaces, self.explore.graph)
        self.setAcceptDrops(True)

        tabs = self.top_bar.tabs
        tabs.currentChanged.connect(lambda index: self.show_workspace(tabs.tabText(index)))
        document.workspace_requested.connect(self.show_workspace)
        document.open_requested.connect(self.opener.open_source)
        document.saved_state_changed.connect(self._show_title)
        self._show_title()
        if not self.restoreGeometry(QByteArray.fromHex(setting("geometry").encode())):
            self.resize(QSize(1440, 900).boundedTo(self.screen().availableSize() - QSize(0, 32)))
        self.strip.slider.setFocus()

    def show_workspace(self, name: str) -> QWidget:
        workspace = self.workspaces.open(name)
        with QSignalBlocker(self.top_bar.tabs):
            self.top_bar.tabs.setCurrentIndex(list(WORKSPACES).index(name))
        return workspace

    def graph(self) -> GraphView:
        """The graph in sight; where there is none, Explore's is brought up."""
        for graph in self.findChildren(GraphView):
            if graph.isVisible():
                return graph
        self.show_workspace("Explore")
        return self.explore.graph

    def focus_query(self) -> None:
        query = next((box for box in self.findChildren(QueryBox) if box.isVisible()), None)
        if query is None:
            self.show_workspace("Explore")
        edit = (query or self.explore.query).edit
        edit.setFocus()
        edit.selectAll()

    def present(self) -> None:
        if self.presentation is None:
            self.presentation = Presentation(self.document, self)
            self.presentation.left.connect(self._body.show)
        self._body.hide()  # Views behind the presentation need not keep up.
        self.presentation.setGeometry(self.screen().geometry())
        self.presentation.showFullScreen()
        self.presentation.activateWindow()

    def _show_title(self) -> None:
        document = self.document
        name = document.path.name if document.path else document.web.name
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – Eigensurf")
        self.setWindowModified(document.modified)

    def dragEnterEvent(self, event: QDragEnterEvent, /) -> None:
        if event.source() is None and (event.mimeData().hasUrls() or event.mimeData().hasText()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent, /) -> None:
        self.opener.open_mime(event.mimeData())

    def closeEvent(self, event: QCloseEvent, /) -> None:
        document = self.document
        if document.edits_pending() or any(job.writes for job in document.jobs.active()):
            event.ignore()
            QTimer.singleShot(50, self, self.close)
        elif document.modified and not self._may_close:
            event.ignore()
            self.saver.guard(self.close_without_asking)
        else:
            store_setting("geometry", self.saveGeometry().data().hex())
            if self.presentation:
                self.presentation.close()
            self.hide()
            document.jobs.close()
            self.recovery.close()

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()
