"""One step at a time, with the controls that belong to it."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QTabBar

from ...engine.errors import EigensurfError
from ...engine.lesson.blocks import Block, Section, say
from ...engine.lesson.problem import NORMS, PRINTED_PAGES
from ...engine.lesson.solution import Step, rules_text, steps_of, work_step
from ...engine.wording import count
from ..document import Document
from ..state import Emphasis, ShownScores
from ..widgets.basics import (
    STRETCH,
    Choice,
    ElidedLabel,
    box,
    captioned,
    column,
    label,
    row,
    rule,
    tooltip,
)
from ..widgets.panel import Panel
from ..widgets.query_box import QueryBox
from .options import options_of
from .page import Page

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
        self.start = Choice(
            "Start",
            changed=lambda value: options.set_power(start=value),
            tip="The first vector. On a large web, select a page to have it offered here.",
        )
        self.start.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.norm = Choice(
            "Norm",
            NORMS,
            lambda value: options.set_power(norm=value),
            "How the change is measured: by the sum of its entries, its length or its largest.",
        )
        self.tolerance = Choice(
            "Tolerance",
            {float(f"1e-{k}"): f"1e-{k}" for k in range(1, 15)},
            lambda value: options.set_power(tolerance=value),
            "The method stops once a step changes the vector by no more than this.",
        )
        controls = (self.start, self.norm, self.tolerance)
        self.power = box(row(*(captioned(c.accessibleName(), c) for c in controls), STRETCH))
        top = row((self.title, 1), self.numbers, self.sources)
        parts = (self.tabs, top, self.rules, self.power, self.query, rule(), (self.page, 1))
        self.setLayout(column(*parts))

        self.tabs.currentChanged.connect(self._turn)
        self.page.pointed.connect(self._light)
        self.follow(document.settings_changed, document.terms_changed, options.changed)
        document.parameter_changed.connect(self._parameter_changed)
        document.selection_changed.connect(self._offer_starts)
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
        if self.step.name == "Queries" and (rest := len(problem.queries) - _MOST_QUERIES) > 0:
            problem = replace(problem, queries=problem.queries[:_MOST_QUERIES])
            others = count(rest, "further query", "further queries")
            more.append(say("The report has {}. To see one here, type it above.", others))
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
        self.norm.set_value(options.power.norm)
        self.tolerance.set_value(options.power.tolerance)
        self._offer_starts()

    def _show_rules(self) -> None:
        rules = self.document.rules
        self.rules.setText(rules_text(rules, None if rules.smoothing else self.document.alpha))

    def _offer_starts(self) -> None:
        if self.step.name != "Power" or not (web := self.document.web).size:
            return
        rows = self.document.selection[-1:]
        rows = self.options.problem().pages if web.size <= PRINTED_PAGES else rows
        start = self.options.power.start
        starts = {None: "Uniform", **({start: f"All on {start[:30]}"} if start else {})}
        starts |= {web.pages["id"][int(row)]: f"All on {web.label(row)[:30]}" for row in rows}
        self.start.set_options(starts)
        self.start.set_value(start)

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
        if self.query.edit.hasFocus() and self.document.hits is not None:
            self.page.reveal_first_heading()
        self._light(None)
        if self.isVisible():
            self.document.show_scores(ShownScores(*section.scores) if section.scores else None)

    def _light(self, emphasis: Emphasis | None) -> None:
        """What is pointed at, or else what the step is about."""
        if emphasis is None and (section := self.section) and len(section.lit):
            emphasis = Emphasis(section.lit_label, section.lit)
        if self.isVisible():
            self.document.emphasise(emphasis)
