"""Topics: the pages on two principal components, the eigenvalues and each component's words."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl

from ...engine.arrays import Floats, Ints
from ...engine.errors import EigensurfError
from ...engine.progress import part
from ...engine.text.columns import rows_with
from ...engine.text.topic_map import MOST_POINTS, Scatter, scatter, topic_layout
from ...engine.text.topic_model import Topics
from ...engine.wording import count, shortened
from ..document import Document
from ..jobs import Job
from ..state import no_rows
from ..widgets.basics import Choice, ElidedLabel, button, card, label, row, split
from ..widgets.compact_table import CompactTable
from ..widgets.marks import Bars, Guide, Line, Mark, Points
from ..widgets.panel import Panel
from ..widgets.plot import Axis, Plot
from .options import Options
from .topic_controls import TopicControls
from .topic_search import TopicSearch

_NAMES = {"smooth-tf-idf": "tf-idf", "bm25": "BM25"}
_WORDS_TIP = (
    "The terms whose loading (entry in the unit eigenvector) exceeds 0.20 in size. Terms of "
    "opposite sign pull a page to opposite ends of the component."
)
_TIPS = {
    "Eigenvalue": "Of the covariance matrix: the variance of the pages along the component.",
    "Sum, %": "The share of the total variance that the components up to here explain.",
}
_MOST_RINGED = 10


class TopicsPanel(Panel):
    def __init__(self, document: Document, options: Options) -> None:
        super().__init__(document)
        self._options = options
        self.scatters: list[Scatter] = []
        self._marks: list[list[Mark]] = []
        self.controls = TopicControls(document, options)
        self.search = TopicSearch(document)
        self.across, self.up = (
            Choice(name, {k: str(k + 1)}, lambda _: self.invalidate(), "A component to plot.")
            for k, name in enumerate(("Across", "Up"))
        )
        self.drawn = ElidedLabel(role="caption")
        self.again = button("Find the topics", self.invalidate, role="link")
        self.plots = [Plot(name, zoomable=True) for name in ("Topic map", "Topic map to compare")]
        for plot in self.plots:
            plot.picked.connect(lambda rows, k: document.select([rows[k]]))
        self.summary = label(role="heading", wrap=True)
        self.spectrum = Plot("Eigenvalues of the topics")
        self.words = CompactTable(document, "Words of the components")

        axes = (label("Components", "muted"), self.across, label("and", "muted"), self.up)
        plots = row(*((plot, 1) for plot in self.plots))
        maps = card(row(*axes, (self.drawn, 1), self.again), (plots, 1), spacing=4)
        numbers = card(self.summary, (row((self.spectrum, 3), (self.words, 7)), 1), spacing=4)
        settings, searching = card(self.controls), card(self.search)
        settings.setFixedWidth(230)
        searching.setMinimumWidth(290)
        above = split((maps, 69), (searching, 31))
        views = split((above, 64), (numbers, 36), vertical=True)
        self.setLayout(row(settings, (views, 1), spacing=10))
        self.follow(options.changed, self.controls.changed, document.columns_changed)
        document.selection_changed.connect(self._draw_maps)
        self.search.answered.connect(self._draw_maps)
        self.forget()

    @property
    def axes(self) -> tuple[int, int]:
        return self.across.value, self.up.value

    def graph_layout(self) -> Callable[[Job], Floats]:
        """For a worker: positions for all pages, by the present settings and components."""
        analysis, axes, frame = self.controls.analysis(), self.axes, self.document.frame
        return lambda job: topic_layout(analysis(progress=job), axes, frame and frame.scores, job)

    def forget(self) -> None:
        self._say("Finding the topics…")

    def refresh(self) -> None:
        controls, web, axes = self.controls, self.document.web, self.axes
        analysis, values = controls.analysis(), controls.ticked()
        colours, chosen_by = controls.column(controls.colour), controls.column(controls.restrict)
        weightings = [self._options.weighting("topics")]
        if controls.beside.isChecked():
            other = "tf-idf" if weightings[0].scheme == "counts" else "counts"
            weightings.append(replace(weightings[0], scheme=other))

        def work(job: Job) -> list[Scatter]:
            rows = rows_with(web, chosen_by, values) if values and chosen_by is not None else None
            found = []
            for k, weighting in enumerate(weightings):
                stage = part(job, k / len(weightings), (k + 1) / len(weightings))
                topics = analysis(rows=rows, weighting=weighting, progress=stage)
                exist = max(axes) < max(len(topics.eigenvalues), 2)
                found.append(scatter(topics, axes if exist else (0, 1), colours))
            return found

        self.compute(work, self._show, failed=self._refuse, stopped=self._stopped, label="Topics")

    def _refuse(self, error: EigensurfError) -> None:
        self._say(str(error))

    def _stopped(self) -> None:
        self._say("The search for topics was stopped.")
        self.again.show()

    def _say(self, message: str) -> None:
        self.scatters, self._marks = [], []
        self.plots[0].say(message)
        self.spectrum.say("No components yet.")
        self.words.show_frame(pl.DataFrame())
        self.summary.clear()
        self.drawn.clear()
        self.search.set_topics(None)
        self.plots[1].hide()
        self.again.hide()
        self.controls.map.setEnabled(False)

    def _show(self, scatters: list[Scatter]) -> None:
        self.scatters, first = scatters, scatters[0]
        every = [shown.topics for shown in scatters]
        numbers = {k: str(k + 1) for k in range(max(len(every[0].eigenvalues), 2))}
        for choice, axis in zip((self.across, self.up), first.axes, strict=True):
            choice.set_options(numbers)
            choice.set_value(axis)
        pages, terms = count(len(every[0].rows), "page"), count(len(every[0].terms), "term")
        sample = f"a sample of {first.drawn:,} of " * (first.drawn < len(every[0].rows))
        self.drawn.setText(f"{sample}{pages}, on {terms}")
        self.again.hide()
        self.controls.map.setEnabled(True)
        self.plots[1].setVisible(len(scatters) > 1)
        named = [f"{_name(topics)}: " * (len(every) > 1) + topics.summary for topics in every]
        self.summary.setText("   ".join(named))
        self._show_numbers(every)
        self._marks = [_page_marks(shown) for shown in scatters]
        self.search.set_topics(every[0])
        self._draw_maps(keep_view=False)

    def _show_numbers(self, every: list[Topics]) -> None:
        main = every[0]
        numbers = np.arange(1, len(main.eigenvalues) + 1)
        if len(every) == 1:
            marks: list[Mark] = [Bars(numbers, main.eigenvalues)]
            marks += [Guide(x=k + 0.5, label="50%") for k in [main.needed_for()] if k]
            self.spectrum.draw(marks, Axis("component", whole=True), Axis("eigenvalue"))
        else:
            lines = [
                Line(np.arange(len(topics.shares)) + 1, topics.shares, k, _name(topics), dash=k)
                for k, topics in enumerate(every)
            ]
            self.spectrum.draw(lines, Axis("component", whole=True), Axis("variance", percent=True))
        words = {
            f"Words, by {_name(topics)}": [
                f"{k + 1}.  {_words(topics, k)}" for k in range(len(numbers))
            ]
            for topics in every
        }
        sizes = {"Eigenvalue": main.eigenvalues, "Sum, %": 100 * main.shares.cumsum()}
        if len(every) > 1:
            values = [[*topics.eigenvalues, *[None] * len(numbers)] for topics in every]
            sizes = {
                f"λ, {_name(t)}": v[: len(numbers)] for t, v in zip(every, values, strict=True)
            }
        tips = dict.fromkeys(sizes, _TIPS["Eigenvalue"]) | _TIPS | dict.fromkeys(words, _WORDS_TIP)
        self.words.show_frame(pl.DataFrame(words | sizes), tips=tips)

    def _draw_maps(self, keep_view: bool = True) -> None:
        listed = self.search.hits.page_rows()
        best = no_rows() if listed is None else listed[:_MOST_RINGED]
        chosen = self.document.selection[-MOST_POINTS:]
        for plot, shown, marks in zip(self.plots, self.scatters, self._marks, strict=False):
            rings = [
                replace(_points(shown, rows), colour=token, label=name, size=size, hollow=True)
                for rows, token, name, size in (
                    (best, "lit", "best hits", 14),
                    (chosen, "text", "selected", 19),
                )
                if len(shown.locate(rows)[0])
            ]
            axes = (Axis(_axis_label(shown.topics, k, len(self.scatters))) for k in shown.axes)
            plot.draw([*marks, *rings], *axes, keep_view=keep_view)


def _name(topics: Topics) -> str:
    return _NAMES.get(topics.weighting.scheme, topics.weighting.scheme)


def _words(topics: Topics, component: int) -> str:
    if component >= len(topics.eigenvalues):
        return ""
    words = (
        f"{word} {loading:+.2f}".replace(" -", " −") for word, loading in topics.words(component)
    )
    return ",  ".join(words) or "(no word stands out)"


def _axis_label(topics: Topics, component: int, plots: int) -> str:
    share = topics.shares[component] if component < len(topics.shares) else 0
    name = f"{_name(topics)}, component" if plots > 1 else "component"
    return f"{name} {component + 1} ({share:.1%})"


def _points(shown: Scatter, rows: Ints) -> Points:
    rows, points = shown.locate(rows)
    names = shown.topics.web.labels.gather(rows).str.head(300).to_list()
    return Points(points[:, 0], points[:, 1], names=names, key=rows)


def _page_marks(shown: Scatter) -> list[Mark]:
    size, opacity = (9, 0.85) if shown.drawn <= 400 else (5, 0.6)
    return [
        replace(
            _points(shown, rows),
            colour=k if name else "page",
            label=shortened(name, 30),
            shape=k + k // 8,  # There are eight colours and eight shapes, but more groups.
            size=size,
            opacity=opacity,
        )
        for k, (name, rows) in enumerate(shown.groups.items())
    ]
