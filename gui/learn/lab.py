"""The frame that the labs share: choose inputs, run, step or play, send to the graph, export."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import polars as pl
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QMenu

from ...engine.errors import EigensurfError
from ...engine.examples import examples
from ...engine.learn.columns import label_columns
from ...engine.network import Network
from ...engine.progress import Progress
from ...engine.rank import Rules
from ...engine.wording import capitalised
from ..document import Document
from ..jobs import Job
from ..state import Emphasis, Encoding
from ..widgets.basics import (
    box,
    button,
    column,
    label,
    row,
    scrolling,
    stacked,
    tab_bar,
    with_role,
)
from ..widgets.compact_table import CompactTable
from ..widgets.panel import Needs, Panel
from ..widgets.picture_export import export_picture
from ..widgets.table import export_table
from .controls import Form, Player

type Labels = dict[str, list[str]]

_READY = "Choose the inputs on the left, or leave them as they are, and press Run."
_PAGES = {"How it works": "The method, in a paragraph.", "Result": "The last run, as a table."}


@dataclass(frozen=True, eq=False)
class Summary:
    """What the frame shows of a result. `pages` has a line for each page of the web."""

    headline: str
    detail: str
    notes: Sequence[str]
    steps: int
    table: pl.DataFrame = field(default_factory=pl.DataFrame)
    tips: Mapping[str, str] = field(default_factory=dict)
    pages: pl.DataFrame | None = None
    sent: Sequence[str] = ()
    """The columns of `pages` that go to the graph. The first colours it."""
    emphasis: Emphasis | None = None


class Lab[R](Panel):
    """The middle of the workspace. `inputs` stands to its left, and `results` under the graph.

    A lab fills `form`, calls `set_stage`, and gives `offer`, `work`, `summarise` and `draw`.
    """

    title: ClassVar[str]
    question: ClassVar[str]
    about: ClassVar[str]
    examples: ClassVar[tuple[str, ...]]

    cleared = Signal()
    """The result has gone."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.result: R | None = None
        self.summary: Summary | None = None
        self._fresh, self._surveyed, self._live = True, False, False
        self._outdated = self._watching = False
        self._emphasis: Emphasis | None = None
        self._encoding: Encoding | None = None
        self._ranked_by: tuple[float, Rules] | None = None

        self.form = Form(self.changed)
        self.run_button = button("Run", self.run, "Run the lab on these inputs.", role="primary")
        self.starters = [self.run_button]
        """The buttons that start a run."""
        self.buttons = row((self.run_button, 1))
        self.inputs = box(column((scrolling(self.form), 1), self.buttons))

        self.needs = Needs(document, "", *self.examples)
        self.needs.message.setMargin(8)
        self.headline = label(role="heading", wrap=True)
        self.detail = label(role="muted", wrap=True)
        self.notes = label(wrap=True)
        self.player = Player()
        self._stage = box(column(self.headline, self.detail, self.notes, spacing=3))
        question = label(self.question, "title", wrap=True)
        question.setAlignment(Qt.AlignmentFlag.AlignCenter)
        waiting = box(column((box(row()), 1), question, self.needs, (box(row()), 1)))
        self._views = stacked(waiting, self._stage)
        self.setLayout(column(self._views))

        self.table = CompactTable(document, f"{self.title} result")
        tip = "Add the result to the pages as a column, and colour the graph by it."
        self.send_button = button("Send to graph", self.send, tip, checkable=True)
        self.export_button = button("Export", tip="Save the result as a table or a picture.")
        self.export_button.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(lambda: self._fill_export(menu))
        about = label(self.about, wrap=True)
        about.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._tabs = tab_bar(f"{self.title}: explanation and result", _PAGES)
        pages = stacked(scrolling(box(column(about, margin=4))), self.table)
        self._tabs.currentChanged.connect(pages.setCurrentIndex)
        above = row(self._tabs, None, self.send_button, self.export_button, spacing=4)
        self.results = box(column(above, (pages, 1), spacing=4))

        self.player.moved.connect(self._show_step)
        self.follow(document.columns_changed)
        document.opened.connect(self._opened)
        document.look_changed.connect(self._look_changed)
        self.say(_READY)

    # What a lab gives

    def offer(self, labels: Labels, fresh: bool) -> None:
        """Fill the inputs for the present web. On a `fresh` one, choose good defaults."""

    def lacks(self) -> str:
        """What the lab needs before it can run, if anything."""
        return ""

    def work(self) -> Callable[[Job], R]:
        """Read the inputs, and return the work for a worker. It may `show` unfinished results."""
        raise NotImplementedError

    def summarise(self, result: R) -> Summary:
        """Called on the worker for a finished result, so it touches no widget."""
        raise NotImplementedError

    def present(self, result: R) -> None:
        """Draw what is the same at every step."""

    def draw(self, result: R, step: int) -> str:
        """Draw one step, and return its caption."""
        raise NotImplementedError

    def pictures(self) -> Sequence[Any]:
        """The plots that can be exported."""
        raise NotImplementedError

    # The frame

    @classmethod
    def has_example(cls, web: Network) -> bool:
        return any(examples()[key].title == web.name for key in cls.examples)

    def set_stage(self, plots: QLayout) -> None:
        layout: Any = self._stage.layout()
        layout.addSpacing(4)
        layout.addLayout(plots, 1)
        layout.addWidget(self.player)

    def refresh(self) -> None:
        columns = self.document.columns
        self.compute(lambda job: label_columns(columns), self._offer, kind="survey")

    def forget(self) -> None:
        self._surveyed = self._live = False
        self._enable(False)
        self.say(_READY)

    def changed(self) -> None:
        """An input has changed. A lab that has been run follows its inputs from then on."""
        self._outdated = not self.isVisible()
        if self._outdated or not self._surveyed:
            return
        self._enable(not (lack := self.lacks()))
        if self._live and not lack:
            self._start(self.work())
        else:
            self.cancel("run")
            self.say(lack or _READY)

    def ranking_settings(self) -> tuple[float | None, Rules]:
        """α and the rules, for work that ranks."""
        self._ranked_by = self.document.parameter, self.document.rules
        return self.document.rules.alpha(self.document.alpha), self.document.rules

    def ranking_changed(self) -> None:
        if self._live and self._ranked_by != (self.document.parameter, self.document.rules):
            self.changed()

    def run(self, work: Callable[[Job], R] | None = None) -> None:
        if self._surveyed and not self.lacks():
            self._live = True
            self._start(work or self.work())

    def say(self, message: str, problem: bool = False) -> None:
        """Show a message in place of a result."""
        self.result = self.summary = None
        self.needs.message.setText(message)
        with_role(self.needs.message, "problem" if problem else "muted")
        self._views.setCurrentIndex(0)
        self._offer_result(False)
        self.player.stop()
        self.light(None)
        self.cleared.emit()

    def light(self, emphasis: Emphasis | None) -> None:
        self._emphasis = emphasis
        if self.isVisible():
            self.document.emphasise(emphasis)

    def send(self) -> None:
        """Put the result on the graph while the button is down, and take the colours off after."""
        summary = self.summary
        if self.send_button.isChecked() and summary and summary.pages is not None:
            columns = [summary.pages[name] for name in summary.sent]
            self._encoding = Encoding(colour=columns[0])
            self.document.add_columns(*columns)
            self.document.encode(self._encoding)
        elif self.document.encoding is self._encoding:
            self.document.encode(Encoding())

    def showEvent(self, event: QShowEvent, /) -> None:
        super().showEvent(event)
        self.document.emphasise(self._emphasis)
        if self._outdated:
            self.changed()

    def _look_changed(self) -> None:
        self.send_button.setChecked(self.document.encoding is self._encoding)

    def _enable(self, enabled: bool) -> None:
        for starter in self.starters:
            starter.setEnabled(enabled)

    def _opened(self) -> None:
        self._fresh = True

    def _offer(self, labels: Labels) -> None:
        self.offer(labels, self._fresh)
        self._live |= self._fresh and self.has_example(self.document.web)
        first, self._fresh, self._surveyed = not self._surveyed, False, True
        if first or not self._live:
            self.changed()

    def _start(self, work: Callable[[Job], R]) -> None:
        def whole(job: Job) -> tuple[R, Summary]:
            result = work(job)
            return result, self.summarise(result)

        def stopped() -> None:
            self._live = False
            self.say("The run was stopped. Press Run to start it again.")

        def failed(refusal: EigensurfError) -> None:
            self.say(str(refusal), problem=True)

        if self.result is None:
            self.say("Running…")
        self._watching = False
        self.compute(
            whole,
            lambda found: self._show(*found),
            kind="run",
            partial=self._watch,
            failed=failed,
            stopped=stopped,
            label=self.title,
        )

    def _watch(self, result: R) -> None:
        """Play an unfinished result, as far as it goes."""
        summary = self.summarise(result)
        self._put_on_stage(result, summary)
        if not self._watching:
            self._watching = True
            self._offer_result(False)
            self.player.begin()
        self.player.extend(summary.steps, growing=True)

    def _show(self, result: R, summary: Summary) -> None:
        self._put_on_stage(result, summary)
        if not self._tabs.isTabEnabled(1):
            self._offer_result(True)
        tips = {capitalised(name): tip for name, tip in summary.tips.items()}
        self.table.show_frame(summary.table.rename(capitalised), tips=tips)
        self.send_button.setEnabled(summary.pages is not None)
        self.send()
        self.light(summary.emphasis)
        if self._watching and self.isVisible():
            self.player.extend(summary.steps, growing=False)
        else:
            self.player.load(summary.steps)

    def _put_on_stage(self, result: R, summary: Summary) -> None:
        self.result, self.summary = result, summary
        self.headline.setText(summary.headline)
        self.detail.setText(summary.detail)
        self.notes.setText(" ".join(["Note:", *summary.notes]))
        self.notes.setVisible(bool(summary.notes))
        self._views.setCurrentIndex(1)
        self.present(result)

    def _offer_result(self, there: bool) -> None:
        self._tabs.setTabEnabled(1, there)
        self._tabs.setCurrentIndex(there)
        self.send_button.setEnabled(there)
        self.export_button.setEnabled(there)

    def _show_step(self, step: int) -> None:
        if self.result is not None:
            self.player.caption.setText(self.draw(self.result, step))

    def _fill_export(self, menu: QMenu) -> None:
        menu.clear()
        if self.summary and (pages := self.summary.pages) is not None:
            web = self.document.web

            def table(progress: Progress) -> pl.DataFrame:
                return web.pages.select("id").with_columns(web.labels.alias("page")).hstack(pages)

            menu.addAction(
                "Result for each page…",
                lambda: export_table(self.document, self, f"{self.title} pages", table),
            )
        menu.addAction("This table…", self.table.export)
        menu.addSeparator()
        for view in self.pictures():
            name = view.accessibleName()
            menu.addAction(f"Picture: {name}…", lambda v=view, n=name: export_picture(v, n))
