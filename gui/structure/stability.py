"""The signature and the verdict, as a random sample of pages grows to the whole web."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QTimer

from ...engine.structure import MODELS, Stability, stability
from ...engine.structure.origin import chance_text
from ...engine.structure.signature import FIGURES, title_of
from ...engine.structure.stability import FIRST_SAMPLE
from ...engine.wording import count
from ..document import Document
from ..widgets.basics import Choice, button, column, label, row, tooltip
from ..widgets.inputs import seed_box
from ..widgets.marks import Line, Mark, Points
from ..widgets.plot import Axis, Plot
from ..widgets.table import export_table
from .view import StructureView

_FIRST_SHOWN = ("mean_degree", "mean_clustering", "largest_component")
_ABOUT = (
    f"Start from {FIRST_SAMPLE:,} random pages (a fifth of a small web) and the links between "
    "them, and add the rest in steps."
)


class StabilityView(StructureView):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._found: Stability | None = None
        self._undrawn: dict[Plot, Callable[[], None]] = {}
        self._turn = QTimer(self, singleShot=True, interval=1)
        self._turn.timeout.connect(self._draw_next)
        tip = "Each seed takes the pages in another random order."
        self.seed = seed_box(tip, self.invalidate)
        self.export = button("Export…", self._export, "Save every figure of every step as a table.")
        titles = {name: title_of(name) for name in FIGURES if name != "pages"}
        self.figures: list[tuple[Choice, Plot]] = []
        for k, name in enumerate(_FIRST_SHOWN):
            choice = Choice(f"Figure {k + 1}", titles, lambda _: self._draw())
            choice.set_value(name)
            self.figures.append((choice, Plot(f"Stability of figure {k + 1}")))
        self.summary = label(role="heading", wrap=True)
        self.verdicts = Plot("Verdict by sample size")
        figures = row(
            *((column(choice, (plot, 1)), 1) for choice, plot in self.figures), spacing=12
        )
        about = label(_ABOUT, "muted", wrap=True)
        controls = row((about, 1), label("Seed", "muted", tip=tip), self.seed, self.export)
        self.set_body(column((figures, 5), self.summary, (self.verdicts, 6)), controls)
        self.export.setEnabled(False)

    def forget(self) -> None:
        super().forget()
        self._found = None
        self._undrawn.clear()
        self.export.setEnabled(False)

    def refresh(self) -> None:
        web, seed = self.document.web, self.seed.value()
        self.analyse(
            lambda job: stability(web, seed, progress=job, show=job.show),
            self._show,
            "Growing the sample",
            partial=self._show,
        )

    def _show(self, found: Stability) -> None:
        self._found = found
        whole = found.figures[-1].pages == self.document.web.size
        self.summary.setText(found.summary if whole else "Growing the sample…")
        self.export.setEnabled(whole)
        self.reveal()
        self._draw()

    def _draw(self) -> None:
        """One plot at each turn of the event loop: all four at once would hold it up."""
        if (found := self._found) is None:
            return
        pages, total = found.series("pages"), self.document.web.size
        log = bool(total > 20 * pages[0])
        limits = (0.8 * pages[0], 1.25 * total) if log else (0, 1.05 * total)
        across = Axis("pages in the sample", log=log, whole=not log, limits=limits)
        for choice, plot in self.figures:
            self._undrawn[plot] = partial(self._draw_figure, choice, plot, found, across)
        self._undrawn[self.verdicts] = partial(self._draw_verdicts, found, across)
        self._turn.start()

    def _draw_next(self) -> None:
        if self._undrawn:
            self._undrawn.pop(next(iter(self._undrawn)))()
            self._turn.start()

    def _draw_figure(self, choice: Choice, plot: Plot, found: Stability, across: Axis) -> None:
        name, pages, values = choice.value, found.series("pages"), found.series(choice.value)
        choice.setToolTip(tooltip(FIGURES[name]))
        known = np.isfinite(values)
        if not known.any():
            plot.say("Undefined at every step.")
            return
        names = [f"{count(step.pages, 'page')}: {step.text(name)}" for step in found.figures]
        dots = Points(pages[known], values[known], names=np.array(names)[known].tolist())
        low, high = values[known].min(initial=0), values[known].max(initial=0)
        margin = 0.08 * (high - low) or 1
        plot.draw([Line(pages, values), dots], across, Axis(limits=(low - margin, high + margin)))

    def _draw_verdicts(self, found: Stability, across: Axis) -> None:
        """A row for each verdict. A ring's size is the model's probability; a disc, the verdict."""
        if found.origins[-1].traits is None:
            self.verdicts.say(found.origins[-1].reason)
            return
        rows = [*MODELS, "none fits", "too small"]
        pages = found.series("pages")
        given = [
            rows.index(step.model or ("too small" if step.traits is None else "none fits"))
            for step in found.origins
        ]
        marks: list[Mark] = [
            Points(
                [size],
                [rows.index(model)],
                "link",
                size=6 + 14 * chance**0.5,
                hollow=True,
                names=[f"{MODELS[model].title}: {chance_text(chance)}"],
            )
            for size, step in zip(pages, found.origins, strict=True)
            for model, chance in step.probabilities.items()
            if chance >= 0.02
        ]
        names = [f"{step.verdict}. {step.reason}" for step in found.origins]
        marks.append(Line(pages, given, width=1.5))
        marks.append(Points(pages, given, label="verdict", size=10, opacity=1, names=names))
        marks.append(Points([], [], "link", "larger ring: likelier model", hollow=True))
        ticks = {float(k): name for k, name in enumerate(rows)}
        down = Axis(limits=(-0.6, len(rows) - 0.4), ticks=ticks, flipped=True)
        self.verdicts.draw(marks, across, down)

    def _export(self) -> None:
        if (found := self._found) is not None:
            export_table(self.document, self, "stability", lambda job: found.table())
