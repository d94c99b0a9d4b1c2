"""Check my answer: paste scores or an order, and read the verdict."""

from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from ...engine.lesson.blocks import say
from ...engine.lesson.checking import Verdict, check
from ...engine.lesson.numbers import setting
from ...engine.lesson.solution import rules_text
from ..document import Document
from ..theme import number_font
from ..widgets.basics import STRETCH, Choice, button, card, column, described, label, row
from ..widgets.panel import Panel
from .options import options_of
from .page import Page

_PAUSE = 300
_HELP = (
    "Type or paste your answer above. Eigensurf says whether it is right to the digits that you "
    "give and, if it is not, which common slip reproduces it."
)
_FORMS = (
    "*Scores:* one for each page, as MATLAB, NumPy or a spreadsheet prints them; or some pages, "
    "each with its score.",
    "*An order:* the pages, best first. The first few do.",
    "*A query's answer:* its pages, best first. Choose the query above.",
)


class Checker(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.verdict: Verdict | None = None
        self.question = Choice(
            "Question",
            changed=lambda _: self.invalidate(),
            tip="What you have worked out: a ranking, or the answer to one of your queries.",
        )
        self.question.setFixedWidth(300)
        self.rules = label(role="caption", wrap=True)
        self.edit = described(QPlainTextEdit(), "Your answer", "Scores, or pages in order.")
        self.edit.setPlaceholderText("0.25 0.10 0.05 …    or    C > A > B …")
        self.edit.setTabChangesFocus(True)
        self.edit.setFont(number_font(14))
        self.edit.setFixedHeight(136)
        self.page = Page(document, "The verdict")
        top = row(label("Your answer", "heading"), STRETCH, self.question)
        self.setLayout(column(top, self.edit, self.rules, (self.page, 1)))

        self._typing = QTimer(self, singleShot=True, interval=_PAUSE)
        self._typing.timeout.connect(self.invalidate)
        self.edit.textChanged.connect(self._typing.start)
        self.follow(document.settings_changed, document.parameter_changed, document.terms_changed)
        self.follow(document.queries_changed, document.hits_changed, options_of(document).changed)

    def refresh(self) -> None:
        document, text = self.document, self.edit.toPlainText()
        self.cancel()
        self.verdict = None
        self._offer_questions()
        plain, query = self.question.value
        alpha = document.rules.alpha(1.0 if plain else document.alpha)
        self.rules.setText(rules_text(document.rules, alpha))
        if not document.web.size:
            self._say("Open the web that your answer is about.")
        elif not text.strip():
            self.page.show_blocks([say(_HELP), *map(say, _FORMS)])
        else:
            problem = replace(options_of(document).problem(), alpha=alpha)
            if not problem.small:
                self._say("Checking…")
            self.compute(
                lambda progress: check(problem, text, progress, query=query),
                self._show,
                failed=lambda refusal: self._say(str(refusal)),
                stopped=lambda: self._say("Stopped."),
                label="" if problem.small else "Checking",
            )

    def _offer_questions(self) -> None:
        """Each is a pair: whether it is asked without teleportation, and its query, if any."""
        document = self.document
        questions: dict[tuple[bool, str | None], str] = {(False, None): "The ranking"}
        if not document.rules.smoothing and document.alpha != 1:
            questions[False, None] = f"The ranking at α = {setting(document.alpha)}"
            questions[True, None] = "The ranking without teleportation"
        questions |= {(False, query): f"Query: {query}" for query in options_of(document).queries()}
        self.question.set_options(questions)

    def _say(self, text: str) -> None:
        self.page.show_blocks([say("{}", text)])

    def _show(self, verdict: Verdict) -> None:
        self.verdict = verdict
        self.page.show_blocks(verdict.blocks)


class CheckDialog(QDialog):
    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Check my answer")
        self.checker = Checker(document)
        close = row(STRETCH, button("Close", self.reject))
        self.setLayout(column((card(self.checker, margin=14), 1), close, margin=12))
        self.resize(600, 660)
        self.checker.edit.setFocus()
