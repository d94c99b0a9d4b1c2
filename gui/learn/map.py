"""Map: a Kohonen map as it organises, and what it makes of a new input."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import polars as pl
from PySide6.QtWidgets import QLineEdit, QWidget

from ...engine.arrays import Floats
from ...engine.errors import EigensurfError
from ...engine.learn.columns import is_answer
from ...engine.learn.digits import read_digits
from ...engine.learn.features import LOG_LINKS, TERMS, columns_among, offered
from ...engine.learn.page_map import PageMap, map_pages
from ...engine.learn.self_organising import MOST_PASSES, MOST_SIDE, PASSES, RADIUS, SIDE
from ...engine.wording import count, shortened
from ..document import Document
from ..jobs import Job
from ..widgets.basics import box, button, column, described, label, row
from ..widgets.file_dialogs import ask_file
from ..widgets.marks import Line
from ..widgets.plot import Axis, Plot
from .lab import Lab, Labels, Summary
from .map_views import DrawingGrid, MapView

_OWN_NAMES = 0
"""The option that is no column's name."""
_TIPS = {
    "cell": "The cell’s row and column.",
    "right": "How many of the bitmaps with one pixel flipped keep their label.",
    "ambiguous": "Flips that leave the bitmap at least as near to another.",
}


class MapLab(Lab[PageMap]):
    title = "Map"
    question = "Which pages are alike?"
    about = (
        "Each cell of a Kohonen map has a weight for every feature, at first a random number from "
        "0 to 1. A page is shown to the map, and the cell with the nearest weights wins. The "
        "winner and the cells within about the radius move towards the page. Over many passes the "
        "steps and the radius shrink, and like pages come to win cells near each other. A winning "
        "cell takes its pages’ label, and a new input that of the labelled cell whose weights are "
        "nearest."
    )
    examples = ("lab-digits",)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        form = self.form
        tip = "What a winning cell is called. Labels take no part in the organising."
        self.labels = form.choice("Labels", tip, first=self._offer_features)
        self.features = form.features()
        self.side = form.whole("Side", "The cells along one side.", SIDE, (2, MOST_SIDE))
        tip = "How far from the winner cells move with it, at first. It shrinks to half a cell."
        self.radius = form.number("Radius", tip, RADIUS, (0, MOST_SIDE), 0.5)
        tip = "How often the pages are shown to the map."
        self.passes = form.whole("Passes", tip, PASSES, (1, MOST_PASSES), 100)
        self.seed = form.seed("the starting weights")
        tip = "Open the LED exercise’s file: a count, then each digit and its 4 × 5 bitmap."
        self.open_button = button("Open digits file…", self._ask_digits, tip)
        self.buttons.addWidget(self.open_button)

        self.view, self.errors = MapView(), Plot("Distance to the winner")
        self.grid = DrawingGrid()
        self.clear = button("Clear", self._clear, "Turn every pixel off.", role="link")
        self.typed = described(QLineEdit(), "New input")
        self.answer = label(role="heading", wrap=True)
        self.hint = label(role="caption", wrap=True)
        heading = row(label("New input", "muted"), None, self.clear)
        side = box(column(heading, self.grid, self.typed, self.answer, self.hint, (self.errors, 1)))
        side.setFixedWidth(172)
        self.set_stage(row((self.view, 1), side))
        self.view.pressed.connect(self._select_cell)
        self.grid.changed.connect(self._recognise)
        self.typed.textChanged.connect(self._recognise)
        document.selection_changed.connect(self._mirror_selection)

    def offer(self, labels: Labels, fresh: bool) -> None:
        self.labels.set_options({_OWN_NAMES: "Names or terms"} | {name: name for name in labels})
        if fresh:
            kinds = self.document.web.pages.schema
            own = (name for name in labels if name in kinds)
            likely = (name for name in own if is_answer(name) or not kinds[name].is_numeric())
            self.labels.set_value(next(likely, _OWN_NAMES))
            self.typed.clear()
        self._offer_features(fresh)

    def _offer_features(self, fresh: bool = False) -> None:
        features = offered(self.document.web, TERMS, but=self.labels.value)
        likely = columns_among(features)
        if len(likely) < 2:
            likely = [TERMS] if TERMS in features else [*likely, *LOG_LINKS]
        self.features.offer(features, likely, fresh)

    def lacks(self) -> str:
        if self.document.web.size < 2 or not self.features.count():
            return "Map needs two or more pages with words, links or columns of numbers."
        return ""

    def work(self) -> Callable[[Job], PageMap]:
        document, name = self.document, self.labels.value
        work = partial(
            map_pages,
            document.web,
            self.features.value,
            None if name == _OWN_NAMES else document.columns[name],
            side=self.side.value(),
            radius=self.radius.value(),
            passes=self.passes.value(),
            seed=self.seed.value(),
        )
        return lambda job: work(watch=job.show, progress=job)

    def summarise(self, result: PageMap) -> Summary:
        detail = "The stronger a cell’s shade, the less it is like the cells beside it."
        if result.shape:
            detail = "Each cell shows its weights as a bitmap."
        elif result.kinds:
            detail = "A winning cell has the colour of its pages’ commonest label."
        if not result.finished:
            return Summary("Organising the map…", detail, result.notes, len(result.stages))
        found, table = result.map, result.cells()
        headline = f"{count(len(result.rows), 'page')} in {count(len(found.labels), 'cell')}"
        if result.recognised is not None:
            headline = f"{result.recognised:,} of {result.labels.count():,} recognised"
        if flips := result.flips:
            trials, right = flips.pixels * len(flips.right), int(flips.right.sum())
            headline += f"; with one pixel flipped, {right:,} of {trials:,} ({right / trials:.1%})"
            tied = count(int(flips.ambiguous.sum()), "flip")
            detail += f" {tied} leave a bitmap at least as near to another."
            scores = {"right": flips.right, "ambiguous": flips.ambiguous}
            table = pl.DataFrame({"label": result.labels, "flips": flips.pixels, **scores})
        pages = result.columns()
        # Labels that are all different would colour the graph without showing what is alike.
        sent = ["map label" if result.kinds else "map quarter", "map row", "map column"]
        return Summary(
            headline, detail, result.notes, len(result.stages), table, _TIPS, pages, sent
        )

    def present(self, result: PageMap) -> None:
        trained = result.stages[1:]
        errors = [stage.error for stage in trained]
        self.errors.draw(
            [Line([stage.passes for stage in trained], errors, label="distance to winner")],
            Axis("pass", log=True, limits=(0.9, 1.1 * result.passes)),
            Axis(limits=(0, 1.02 * max(errors, default=0) or 1)),
        )
        self.grid.setVisible(result.shape is not None)
        self.clear.setVisible(result.shape is not None)
        self.typed.setVisible(result.shape is None)
        self.typed.setPlaceholderText("Type words" if result.by_terms else "Type numbers")
        self.view.map = None
        if result.shape and result.bitmaps is not None and self.grid.shape != result.shape:
            self.grid.set_pixels(result.bitmaps[len(result.bitmaps) // 3], result.shape)

    def draw(self, result: PageMap, step: int) -> str:
        stage = result.stages[step]
        self.view.show_map(stage, result.shape, result.kinds)
        self.errors.set_cursor(stage.passes or None)
        self._recognise()
        self._mirror_selection()
        return f"Pass {stage.passes:,} of {result.passes:,}"

    def pictures(self) -> Sequence[QWidget]:
        return self.view, self.errors

    def _recognise(self) -> None:
        result, stage = self.result, self.view.map
        if result is None or stage is None:
            return
        self.view.answer = None
        try:
            self.view.answer = cell = int(stage.labelled_cells([self._input(result)])[0])
            self.answer.setText(f"Read as “{shortened(str(stage.labels[cell]), 40)}”")
            self.hint.setText("Its cell has the orange frame.")
        except EigensurfError as refusal:
            self.hint.setText(str(refusal))
        self.answer.setVisible(self.view.answer is not None)
        self.view.update()

    def _input(self, result: PageMap) -> Floats:
        return self.grid.pixels if result.shape else result.read(self.typed.text())

    def _clear(self) -> None:
        self.grid.set_pixels(np.zeros_like(self.grid.pixels), self.grid.shape)

    def _select_cell(self, cell: int) -> None:
        if (result := self.result) is not None and result.finished:
            self.player.load(len(result.stages))  # Pages have their cells on the finished map.
            self.document.select(result.rows[result.map.winners == cell])

    def _mirror_selection(self) -> None:
        if (result := self.result) is None:
            return
        lines = np.flatnonzero(np.isin(result.rows, self.document.selection))
        finished = result.finished and self.view.map is result.map
        self.view.selected = np.unique(result.map.winners[lines]).tolist() if finished else []
        self.view.update()

    def _ask_digits(self) -> None:
        if path := ask_file(self, "Open a file of digits"):
            self.compute(lambda job: read_digits(path), self.document.request_open, kind="digits")
