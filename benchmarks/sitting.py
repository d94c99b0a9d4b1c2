"""One sitting at the real window, in a process of its own: `benchmarks/window.py` starts these.

`python -m benchmarks.sitting SETTINGS ACTS QUERY LINKS [PAGES]` prints its figures as JSON.
"""

import json
import math
import multiprocessing
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from threading import Thread
from typing import Any

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import psutil
from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, QSettings, Qt, QTimer
from PySide6.QtTest import QTest

from eigensurf.engine.drawing_edits import add_link
from eigensurf.gui import launch
from eigensurf.gui.app import application
from eigensurf.gui.explore.comparing import pin
from eigensurf.gui.explore.ranking_model import IN_LINKS, PAGE, RANK
from eigensurf.gui.opening.request import Request
from eigensurf.gui.window import Window
from eigensurf.gui.workspaces import WORKSPACES

now = time.perf_counter
PRECISE = Qt.TimerType.PreciseTimer
MOUSE_MS = 8
"""A mouse reports 125 times a second."""


class Painted(QObject):
    """Counts the paintings of a widget that show something new."""

    def __init__(self, widget: Any, shown: Callable[[], object]) -> None:
        super().__init__(widget)
        self.count, self.last, self._shown = 0, None, shown
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint and (shown := self._shown()) is not self.last:
            self.count, self.last = self.count + 1, shown
        return False


class Sitting:
    """Each act adds to `figures`, and leaves the window at rest."""

    def __init__(self, window: Window, request: Request, query: str) -> None:
        self.window, self.document = window, window.document
        self.request, self.query = request, query
        self.graph, self.table = window.explore.graph, window.explore.table
        self.pictures = Painted(self.graph.viewport(), lambda: self.graph.picture)
        self.listings = Painted(self.table.viewport(), lambda: self.table.lines.listing)
        self.figures: dict[str, float] = {}
        self.stalls: dict[str, float] = {}
        self._act, self._beat, self._peak = "", now(), 0
        QTimer(window, interval=5, timerType=PRECISE, timeout=self._beaten).start()
        Thread(target=self._watch_memory, daemon=True).start()

    def _beaten(self) -> None:
        gap, self._beat = now() - self._beat, now()
        self.stalls[self._act] = max(self.stalls.get(self._act, 0), gap)

    def _watch_memory(self) -> None:
        while True:
            self._peak = max(self._peak, memory())
            time.sleep(0.05)

    def perform(self, acts: list[str]) -> dict[str, Any]:
        self.window.resize(1440, 900)
        self.rest()
        for self._act in acts:
            getattr(self, self._act)()
            self.rest()
        self.stalls.pop("", None)
        return {**self.figures, "stalls": self.stalls, "peak": self._peak}

    def until(self, done: Callable[[], object], every_ms: int = 4) -> float:
        """Run the event loop until `done()`, and give the seconds that this took."""
        start, loop = now(), QEventLoop()
        timer = QTimer(interval=every_ms, timerType=PRECISE, timeout=lambda: done() and loop.quit())
        timer.start()
        loop.exec()
        timer.stop()
        return now() - start

    def wait(self, seconds: float) -> None:
        end = now() + seconds
        self.until(lambda: now() > end)

    def rest(self, patience: float = math.inf) -> None:
        end = now() + patience

        def resting() -> bool:
            return not self.document.busy or now() > end

        while True:
            self.until(resting, 20)
            self.wait(0.25)
            if resting():
                return

    def listed(self) -> bool:
        lines = self.listings.last
        return lines is not None and lines.web is self.document.web

    def reopen(self) -> None:
        """Open the files, and wait until their ranked table is on screen."""
        old = self.document.web
        self.document.modified = False
        self.window.opener.open(self.request)
        self.until(lambda: self.document.web is not old and self.listed())

    # The acts

    def compile(self) -> None:
        self.wait(1)
        self.figures["compiled"] = 1 + self.until(lambda: not multiprocessing.active_children(), 99)

    def open(self) -> None:
        start, old, document = now(), self.document.web, self.document
        curves = self.window.explore.teaching.show_tab("Score against α")
        waited = {
            "table": self.listed,
            "picture": lambda: self.graph.picture is not None,
            "layout": lambda: self.graph.ready and not document.jobs.active("layout"),
            "slider": lambda: document.curve is not None,
            "plot": lambda: curves.curves is not None,
            "rest": lambda: curves.curves is not None and not document.busy,
        }

        def all_there() -> bool:
            for name, there in list(waited.items()):
                if document.web is not old and there():
                    self.figures[name] = now() - start
                    del waited[name]
            return not waited

        self.window.opener.open(self.request)
        self.until(all_there, 10)
        self.figures["memory at rest"] = memory()

    def drag(self, name: str = "drag", moves: int = 375) -> None:
        """Frames a second: of the graph or of the table, whichever is behind."""
        slider, places = self.window.strip.slider, iter(range(moves + 1))
        before = self.pictures.count, self.listings.count

        def moved() -> bool:
            k = next(places, moves)
            QTest.mouseMove(slider, slider.point(round(600 + 350 * math.sin(k / 60))).toPoint())
            return k == moves

        QTest.mousePress(slider, Qt.MouseButton.LeftButton, pos=slider.point(600).toPoint())
        seconds = self.until(moved, MOUSE_MS)
        QTest.mouseRelease(slider, Qt.MouseButton.LeftButton)
        frames = min(self.pictures.count - before[0], self.listings.count - before[1])
        self.figures[name] = frames / seconds

    def search(self) -> None:
        box = self.window.explore.query.edit
        for letter in self.query:
            self.wait(0.1)
            QTest.keyClicks(box, letter)
        self.figures["search"] = self.until(
            lambda: (
                not self.document.jobs.active("search")
                and self.listings.last.hit_count == self.document.match.count
            )
        )

    def marked_drag(self) -> None:
        """With the query's hits, the best of them selected, and a pinned ranking."""
        self.table.selectRow(0)
        pin(self.document)
        self.rest()
        self.drag("marked drag")
        self.document.set_baseline(None)
        self.document.select([])
        self.document.set_query("")

    def look(self) -> None:
        """Pan, zoom and hover, as frames a second and seconds to find a page."""
        graph, steps = self.graph, range(150)
        for name, step in (
            ("pan", lambda k: graph.pan(3 * math.sin(k / 20))),
            ("zoom", lambda k: graph.zoom(1.02)),
        ):
            left, before = list(steps), self.pictures.count
            seconds = self.until(lambda s=step, left=left: not left or s(left.pop()), MOUSE_MS)
            self.figures[name] = (self.pictures.count - before) / seconds
        graph.fit()
        self.rest()
        left = [graph.rect().center() + QPoint(2 * k - 150, 0) for k in steps]
        seconds = self.until(lambda: not left or QTest.mouseMove(graph.viewport(), left.pop()), 0)
        self.figures["hover"] = seconds / len(steps)

    def sort(self) -> None:
        times = []
        for column in (IN_LINKS, PAGE, RANK):
            shown = self.listings.last
            self.table.horizontalHeader().setSortIndicator(column, Qt.SortOrder.AscendingOrder)
            times.append(self.until(lambda shown=shown: self.listings.last is not shown))
        self.figures["sort"] = max(times)

    def edit(self) -> None:
        document = self.document
        first, last = (document.web.pages["id"][row] for row in (0, -1))
        for name, change in (
            ("edit", lambda: document.edit(add_link(last, first))),
            ("undo", document.history.undo),
        ):
            old = document.web
            change()
            self.figures[name] = self.until(lambda o=old: document.web is not o and self.listed())

    def tour(self) -> None:
        """Every workspace and every view of it, each until it rests or for 20 seconds."""
        window = self.window
        for name in WORKSPACES:
            self._act = f"tour: {name}"
            workspace: Any = window.show_workspace(name)
            self.wait(0.1)
            tabs = getattr(getattr(workspace, "teaching", workspace), "tabs", None)
            for view in range(tabs.count() if tabs else 1):
                if tabs:
                    self._act = f"tour: {name}, {tabs.tabText(view)}"
                    tabs.setCurrentIndex(view)
                self.wait(0.3)
                self.rest(patience=20)
        self.document.jobs.stop_visible()
        window.show_workspace("Explore")

    def cancel(self) -> None:
        """From Cancel until the last thread has ended: while reading, and at two later stages."""
        jobs, times = self.document.jobs, []
        for opening, seconds in (
            (lambda: self.window.opener.open(self.request), 0.2),
            (self.reopen, 0.3),
            (self.reopen, 2),
        ):
            opening()
            self.wait(seconds)
            jobs.stop_visible()
            times.append(self.until(lambda: not jobs.threads_left))
        self.figures["cancel"] = max(times)

    def long_drag(self) -> None:
        self.drag("long drag")
        self.rest()
        before = memory()
        self.drag("long drag", 1000)
        self.rest()
        self.figures["growth by moves"] = memory() - before

    def reloads(self) -> None:
        sizes = []
        for _ in range(20):
            self.reopen()
            sizes.append(memory())
        # Single readings swing with the work that is under way at that moment.
        self.figures["growth by reloads"] = median(sizes[-7:]) - median(sizes[:7])


def memory() -> int:
    return psutil.Process().memory_info().rss


def main(settings: str, acts: str, query: str, *files: str) -> None:
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, settings)

    def sit() -> None:
        (window,) = (top for top in application().topLevelWidgets() if isinstance(top, Window))
        sitting = Sitting(window, Request(*map(Path, files)), query)
        print(json.dumps(sitting.perform(acts.split(","))), flush=True)
        window.close_without_asking()
        application().quit()

    QTimer.singleShot(0, application(), sit)
    launch.main([])


if __name__ == "__main__":
    main(*sys.argv[1:])
