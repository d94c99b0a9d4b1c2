"""Diagnosis: what is odd about the web's links, lit on the graph."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidgetItem

from ...engine.rank import DEFAULT_ALPHA, Rules
from ...engine.rank.auto import SMALL
from ...engine.teach.diagnosis import Finding, diagnose
from ..canvas.view import GraphView
from ..document import Document
from ..state import Emphasis
from ..theme import colour, theme
from ..widgets.basics import box, button, column, label, row, scrolling, tooltip
from .tab import ShortList, Tab


class DiagnosisTab(Tab):
    def __init__(self, document: Document, graph: GraphView) -> None:
        super().__init__(document, graph)
        self.findings: list[Finding] = []
        """One for each line of the list."""
        self._rules: Rules | None = None
        self._lit: Emphasis | None = None
        self._kind = ""
        self._alpha = DEFAULT_ALPHA
        """Where the slider was before it was sent to 1."""
        self.list = ShortList("Findings", 290)
        self.list.currentRowChanged.connect(self._chosen)
        self.meaning = label(wrap=True)
        self.at_one_heading = label(role="heading")
        self.at_one = label(wrap=True)
        for text in (self.meaning, self.at_one):
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        result = column(self.at_one_heading, self.at_one, spacing=2)
        words = scrolling(box(column(self.meaning, result, None, spacing=8, margin=4)))
        self.to_one = button("Set α to 1", self._switch, "See what happens.", role="link")
        self.set_parts(row(self.list, (words, 1), spacing=12, margin=2), self.to_one)
        self.follow(document.settings_changed)
        document.parameter_changed.connect(self._name_button)
        document.opened.connect(self._opened)
        theme().changed.connect(self._colour_lines)

    def forget(self) -> None:
        self.findings, self._rules, self._lit = [], None, None

    def leave(self) -> None:
        if self._lit is not None and self.document.emphasis is self._lit:
            self.document.emphasise(None)

    def update_view(self) -> None:
        web, rules = self.document.web, self.document.rules
        rules = replace(rules, smoothing=rules.smoothing and 1.0)
        self._name_button()
        self.cancel()
        if rules == self._rules:
            return self._explain()
        if web.size > SMALL or not self.list.count():
            self.say("Examining the links…")
        return self.work(
            lambda job: diagnose(web, rules, job),
            lambda found: self._list(found, rules),
            label="Examining the links",
        )

    def _opened(self) -> None:
        self._kind = ""

    def _list(self, found: tuple[Finding, ...], rules: Rules) -> None:
        self._rules = rules
        self.findings = [*found, *(part for finding in found for part in finding.parts)]
        with QSignalBlocker(self.list):
            self.list.clear()
            for finding in self.findings:
                QListWidgetItem(finding.title, self.list).setToolTip(tooltip(finding.title))
            # Stay on the same kind through an edit. At first, show what matters most.
            kinds = [finding.kind for finding in found]
            odd = [finding.kind for finding in found if len(finding.pages)]
            first = next((k for k in ("traps", "period", "dangling") if k in odd), "components")
            self.list.setCurrentRow(kinds.index(self._kind or first))
        self._colour_lines()
        self._explain()

    def _colour_lines(self) -> None:
        for line, finding in enumerate(self.findings):
            self.list.item(line).setForeground(colour("text" if len(finding.pages) else "muted"))

    def _chosen(self, line: int) -> None:
        if 0 <= line < len(self.findings):
            self._kind = self.findings[line].kind
            self._explain()

    def _explain(self) -> None:
        document, finding = self.document, self.findings[self.list.currentRow()]
        self.say("")
        self.meaning.setText(finding.meaning)
        smoothed = document.rules.smoothing is not None
        self.at_one_heading.setText("At α = 1" + ", without smoothing" * smoothed)
        text = finding.at_one
        if finding.share is not None and not document.scores_hidden:
            text += f" The lit {'page ends' if len(finding.pages) == 1 else 'pages end'}"
            text += f" with {100 * round(finding.share, 9):.4g}% of the score."
        self.at_one.setText(text)
        self.leave()
        if len(finding.pages):
            self._lit = Emphasis(finding.legend, finding.pages, finding.links)
            document.emphasise(self._lit)

    def _name_button(self) -> None:
        document = self.document
        self._alpha = document.alpha if document.alpha < 1 else self._alpha
        self.to_one.setVisible(document.rules.smoothing is None)
        self.to_one.setText("Set α to 1" if document.alpha < 1 else f"Back to α {self._alpha:g}")

    def _switch(self) -> None:
        self.document.set_parameter(1.0 if self.document.alpha < 1 else self._alpha)
