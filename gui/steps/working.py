"""One step at a time, with the controls that belong to it."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QTabBar

from ...engine.errors import EigensurfError
from ...engine.lesson.blocks import Block, Section, say
from ...engine.lesson.problem import PRINTED_PAGES
from ...engine.lesson.solution import Step, rules_text, steps_of, work_step
from ...engine.wording import count
from ..document import Document
from ..state import Emphasis, ShownScores
from ..widgets.basics import Choice, ElidedLabel, column, label, row, rule, tooltip
from ..widgets.panel import Panel
from ..widgets.query_box import QueryBox
from .options import options_of
from .page import Page
from .power import PowerControls

_MOST_QUERIES = 20


class Working(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.options = options = options_of(document)
        self.section: Section | None = None
        self._steps: tuple[Step, ...] = ()
        self.tabs = QTabBar(expanding=False)
        self.tabs.setAccessibleName("Steps")
        self.title = ElidedLabel(role="title")
        self.rules = label(role="caption", wrap=True)
        self.page = Page(document, "The working")
        self.query = QueryBox(document)
        self.numbers = Choice(
            "Entries",
            {True: "Fractions", False: "Decimals"},
            lambda value: options.set_style(fractions=value),
            "Show matrices as exact fractions, where those are short enough, or as decimals.",
        )
        self.sources = Choice(
            "Direction",
            {"rows": "Rows link out", "columns": "Columns link out"},
            lambda value: options.set_style(sources=value),
            "Whether a row or a column holds a page's out-links. Courses differ; scores do not.",
        )
        self.power = PowerControls(document)
        top = row((self.title, 1), self.numbers, self.sources)
        parts = (self.tabs, top, self.rules, self.power, self.query, rule(), (self.page, 1))
        self.setLayout(column(*parts))

        self.tabs.currentChanged.connect(self._turn)
        self.page.pointed.connect(self._light)
        self.follow(document.settings_changed, document.terms_changed, options.changed)
        document.parameter_changed.connect(self._parameter_changed)
        for signal in (document.hits_changed, document.queries_changed):
            signal.connect(self._queries_changed)
        self._show_controls()

    @property
    def step(self) -> Step:
        return self._steps[self.tabs.currentIndex()]

    def refresh(self) -> None:
        self._show_controls()
        if not self.document.web.size:
            return
        problem, number = self.options.problem(), self.tabs.currentIndex() + 1
        more: list[Block] = []
        if self.step.name == "Queries":
            typed, queries = self.options.typed_query(), problem.queries
            shown = [
                query for k, query in enumerate(queries) if k < _MOST_QUERIES or query == typed
            ]
            problem = replace(problem, queries=shown)
            if rest := len(queries) - len(shown):
                others = count(rest, "further query", "further queries")
                more.append(say("The report has {}. To see one here, type it above.", others))
            elif typed not in (None, *self.document.queries):
                more.append(say("Press *Enter* to keep this query, and then type the next."))
        if self.section is None and not problem.small:
            self._say("Working it out…")
        self.compute(
            lambda progress: work_step(problem, number, progress),
            lambda section: self._show(replace(section, blocks=[*section.blocks, *more])),
            failed=self._refused,
            stopped=lambda: self._say("Stopped. Turn to another step and back to go on."),
            label="" if problem.small else f"Working step {number}",
            paced=problem.small,
        )

    def forget(self) -> None:
        self.section = None

    def hideEvent(self, event: QHideEvent, /) -> None:
        super().hideEvent(event)
        self.invalidate()  # On coming back, the step lights its pages again.

    def _show_controls(self) -> None:
        document, options = self.document, self.options
        if (steps := steps_of(document.rules)) is not self._steps:
            before = self.step.name if self._steps else ""
            self.cancel()
            self._steps, self.section = steps, None
            with QSignalBlocker(self.tabs):
                while self.tabs.count():
                    self.tabs.removeTab(0)
                for k, step in enumerate(steps):
                    self.tabs.addTab(f"{k + 1} {step.name}")
                    self.tabs.setTabToolTip(k, tooltip(step.about))
                    if step.name == before:
                        self.tabs.setCurrentIndex(k)
        self._show_rules()
        self.power.setVisible(self.step.name == "Power")
        self.query.setVisible(self.step.name == "Queries")
        self.numbers.setVisible(document.web.size <= PRINTED_PAGES)
        self.numbers.set_value(options.style.fractions_under(document.rules))
        self.sources.set_value(options.style.sources_under(document.rules))

    def _show_rules(self) -> None:
        rules = self.document.rules
        self.rules.setText(rules_text(rules, rules.alpha(self.document.alpha)))

    def _turn(self) -> None:
        self.cancel()
        self.section = None
        self.invalidate()

    def _parameter_changed(self) -> None:
        if self.step.live:
            self.invalidate()
        self._show_rules()

    def _queries_changed(self) -> None:
        if self.step.name == "Queries":
            self.invalidate()

    def _say(self, text: str) -> None:
        self.section = None
        self.title.setText(f"Step {self.tabs.currentIndex() + 1}. {self.step.about}")
        self.page.show_blocks([say("{}", text)])
        self._light(None)

    def _refused(self, refusal: EigensurfError) -> None:
        self._say(str(refusal))

    def _show(self, section: Section) -> None:
        if section.title != self.title.text():
            self.page.verticalScrollBar().setValue(0)
        self.section = section
        self.title.setText(section.title)
        self.page.show_blocks(section.blocks)
        if self.query.edit.hasFocus() and (typed := self.options.typed_query()):
            self.page.reveal_heading(f": {typed}")
        self._light(None)
        if self.isVisible():
            self.document.show_scores(ShownScores(*section.scores) if section.scores else None)

    def _light(self, emphasis: Emphasis | None) -> None:
        """What is pointed at, or else what the step is about."""
        if emphasis is None and (section := self.section) and len(section.lit):
            emphasis = Emphasis(section.lit_label, section.lit)
        if self.isVisible():
            self.document.emphasise(emphasis)
