"""The origin verdict, its probabilities, and the evidence behind it."""

import numpy as np
import polars as pl
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QGridLayout, QProgressBar, QToolTip

from ...engine.arrays import Floats
from ...engine.progress import Progress
from ...engine.structure import MODELS, Origin, origin
from ...engine.structure.classifier import shipped
from ...engine.structure.origin import RELIABLE_PAGES, chance_text, comparison, typical
from ...engine.structure.traits import TRAITS
from ..document import Document
from ..state import Emphasis
from ..theme import number_font
from ..widgets.basics import Choice, box, button, column, described, label, row, tooltip
from ..widgets.compact_table import CompactTable
from ..widgets.marks import Cells, Mark, Note
from ..widgets.plot import Axis, Plot
from .groups import GroupsView
from .view import StructureView

_WHOLE = -1
_CHANCES_TIP = (
    "What a small neural network, trained on thousands of simulated webs, makes of this web’s "
    "traits. It has to share 100% among the six models, even where none of them fits."
)
_CONFUSION_TIP = (
    f"Verdicts on simulated webs of {RELIABLE_PAGES} pages or more that the network was not "
    "trained on, though they come from the same generators. A row is the true model, a column "
    "the verdict."
)
_TRAITS_TIP = (
    "What the verdict rests on. Isolated pages are left out, so a trait can differ from the "
    "signature. Under each model stands the median of its simulations of about this web’s size "
    "and mean degree. Point at a trait to see what it means."
)


class _TraitTable(CompactTable):
    """A cell's tooltip explains its trait, and gives the range of a model's simulations."""

    _ranges = np.empty(0)

    def show_traits(self, values: Floats) -> None:
        self._ranges = typical(values)
        tips = {name: model.about for name, model in MODELS.items()}
        self.show_frame(comparison(values).cast({pl.Float64: pl.Decimal(12, 3)}), tips=tips)

    def viewportEvent(self, event: QEvent, /) -> bool:
        if not isinstance(event, QHelpEvent) or not (at := self.indexAt(event.pos())).isValid():
            return super().viewportEvent(event)
        trait, model = self.frame[at.row(), 0], self.frame.columns[at.column()]
        text = TRAITS[trait].about
        if model in MODELS:
            low, _, high = self._ranges[:, list(MODELS).index(model), list(TRAITS).index(trait)]
            text += f"\nNine in ten of these simulations lie between {low:,g} and {high:,g}."
        QToolTip.showText(event.globalPos(), tooltip(text), self)
        return True


class OriginView(StructureView):
    def __init__(self, document: Document, groups: GroupsView) -> None:
        super().__init__(document)
        self._groups = groups
        tip = "The whole web, or one of the groups that the Groups view finds."
        self.subject = Choice("Origin of", (), lambda _: self.invalidate(), tip)
        self.verdict, self.reason = label(role="title"), label(role="muted", wrap=True)
        self.chances_title = label(role="heading", tip=_CHANCES_TIP)
        self.bars = {name: QProgressBar(textVisible=False, maximum=1000) for name in MODELS}
        self.chances = {name: label() for name in MODELS}
        chances = QGridLayout()
        chances.setVerticalSpacing(7)
        for k, (name, model) in enumerate(MODELS.items()):
            self.chances[name].setFont(number_font())
            chances.addWidget(label(f"{k + 1}  {model.title}", tip=model.about), k, 0)
            chances.addWidget(described(self.bars[name], model.title), k, 1)
            chances.addWidget(self.chances[name], k, 2, Qt.AlignmentFlag.AlignRight)
        self.confusion = Plot("Confusion matrix")
        self.confusion.setFixedHeight(176)
        self.accuracy = label(role="heading", tip=_CONFUSION_TIP)
        self.traits = _TraitTable(document, "Traits beside each model’s")
        # Room for a sort arrow in eight headings would leave none for the traits' names.
        self.traits.horizontalHeader().setSortIndicatorShown(False)
        self.traits.horizontalHeader().setSectionsClickable(False)
        self._own = (
            box(column(self.chances_title, chances, None)),
            box(
                column(
                    label(
                        "Its linked pages beside each model’s simulations",
                        "heading",
                        tip=_TRAITS_TIP,
                    ),
                    (self.traits, 1),
                    spacing=2,
                )
            ),
        )
        tip = "Grow a web from one of the models, and come back to see whether it is recognised."
        self.grow = button("Grow a larger web to try it on", tip=tip)
        tested = column(self.accuracy, self.confusion, spacing=0)
        middle = row((self._own[0], 1), (tested, 1), spacing=24)
        body = column(row((self.reason, 1), self.grow), middle, (self._own[1], 1000), None)
        self.set_body(body, row((self.verdict, 1), label("Origin of", "muted"), self.subject))
        self._draw_confusion()
        self._list_groups()
        groups.changed.connect(self._list_groups)

    def say(self, text: str, again: bool = False) -> None:
        super().say(text, again)
        self.verdict.clear()

    def mark_graph(self) -> None:
        if self.subject.value != _WHOLE:
            self.invalidate()

    def forget(self) -> None:
        super().forget()
        self.subject.set_value(_WHOLE)

    def refresh(self) -> None:
        web, group, analysis = self.document.web, self.subject.value, self._groups.analysis()

        def work(job: Progress) -> tuple[Origin, Emphasis | None]:
            if group == _WHOLE:
                return origin(web, job), None
            _, grouping, origins = analysis(job)
            if group >= len(origins):
                reason = "The web has too few linked pages for so many groups."
                return Origin(None, "No such group", reason), None
            pages = np.flatnonzero(grouping.labels == group)
            return origins[group], Emphasis(f"group {group + 1}", pages)

        self.analyse(work, lambda result: self._show(*result), "Judging the origin")

    def _list_groups(self) -> None:
        numbers = range(self._groups.count.value())
        self.subject.set_options({_WHOLE: "the whole web"} | {k: f"group {k + 1}" for k in numbers})
        self.invalidate()

    def _show(self, found: Origin, pages: Emphasis | None) -> None:
        self.verdict.setText(
            f"Most likely: {found.verdict.lower()}" if found.model else found.verdict
        )
        self.reason.setText(found.reason)
        if self.isVisible():
            self.document.emphasise(pages)
        self.chances_title.setText(
            "Probabilities" if found.model else "If it had to be one of them"
        )
        for name, chance in found.probabilities.items():
            self.bars[name].setValue(round(1000 * chance))
            self.chances[name].setText(chance_text(chance))
        self.grow.setVisible(found.traits is None and self.subject.value == _WHOLE)
        for part in self._own:
            part.setVisible(found.traits is not None)
        if found.traits is not None:
            self.traits.show_traits(found.traits)

    def _draw_confusion(self) -> None:
        counts = shipped().confusion
        shares = counts / counts.sum(axis=1, keepdims=True)
        self.accuracy.setText(
            f"Right on {counts.trace():,} of {counts.sum():,} held-out simulations"
        )
        marks: list[Mark] = [Cells(shares)]
        for (true, named), number in np.ndenumerate(counts):
            ink = "on_accent" if shares[true, named] > 0.5 else "text" if number else "faint"
            marks.append(Note(named, true, str(number), ink))
        models = len(MODELS)
        named = {float(k): str(k + 1) for k in range(models)} | {float(models): "none"}
        true = {float(k): f"{name}  {k + 1}" for k, name in enumerate(MODELS)}
        self.confusion.draw(
            marks,
            Axis("verdict", limits=(-0.5, models + 0.5), ticks=named),
            Axis(limits=(-0.5, models - 0.5), ticks=true, flipped=True),
        )
