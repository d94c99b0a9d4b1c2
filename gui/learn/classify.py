"""Classify: the logistic loss beside the squared loss."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from ...engine.arrays import Ints
from ...engine.learn.classifier import LOSSES
from ...engine.learn.columns import selection_labels, split_columns
from ...engine.learn.features import NEIGHBOURS, TOPICS, columns_among, offered
from ...engine.learn.page_classes import EASY_POINTS, HELD_OUT, PageClasses, classify_pages
from ...engine.progress import Progress
from ...engine.wording import count
from ..document import Document
from ..jobs import Job
from ..state import Emphasis, no_rows
from ..widgets.basics import button, column, row
from ..widgets.marks import Guide, Line, Mark, Points
from ..widgets.plot import Axis, Plot
from .lab import Lab, Labels, Summary

_SELECTION = 0
"""The option that is no column's name."""
_LOOKS = {"logistic": ("text", 0), "squared": ("lit", 1)}


class ClassifyLab(Lab[PageClasses]):
    title = "Classify"
    question = "Which kind of page is this?"
    about = (
        "A linear classifier gives each feature a weight, and sorts a page by the sign of xᵀw. "
        "Gradient descent finds the weights that minimise Σ log(1 + exp(−y xᵀw)) + λ‖w‖², where y "
        "is +1 or −1. This logistic loss fades for a page that lies far on its own side. The "
        "squared loss (1 − y xᵀw)² grows there, so easy points drag its boundary away. Held-out "
        "pages take no part in the training: their error tells how it does on new pages."
    )
    examples = ("lab-spam", "lab-camps")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._labels: Labels = {}
        self._marked = no_rows()
        """The selection as it was at Run, so that a click on a point does not change the labels."""
        form = self.form
        tip = "A page column, or the selected pages against all others."
        self.labels = form.choice("Labels", tip, first=self._offer_classes)
        self.positive = form.choice("Class +1", "The label to tell from all the others.")
        self.features = form.features()
        tip = "The weight of ‖w‖² in what is minimised. More gives smaller weights."
        self.penalty = form.number("Penalty λ", tip, 1, (0, 1e12), 0.5)
        self.held_out = form.choice("Held out", "The pages that are kept back for the test.")
        self.seed = form.seed("the held-out pages")
        self.intercept, self.standardise = form.ticks(
            {
                "Intercept": "Add a constant b to xᵀw, so that the boundary can leave the origin.",
                "Standardise": "Scale each feature to standard deviation 1 on the training pages.",
            }
        )
        tip = "Train on further points that lie far on the right side of the boundary."
        self.easy = button(f"Add {EASY_POINTS:,} easy points", self._toggle, tip, checkable=True)
        self.buttons.addWidget(self.easy)
        self.starters.append(self.easy)

        self.points = Plot("Decision boundaries", zoomable=True)
        self.losses, self.descent = Plot("Loss functions"), Plot("Descent")
        self.set_stage(column((self.points, 5), (row(self.losses, self.descent), 3), spacing=2))
        self.points.picked.connect(lambda rows, k: document.select([rows[k]]))
        document.selection_changed.connect(self._selected)

    def offer(self, labels: Labels, fresh: bool) -> None:
        splits = split_columns(labels)
        self._labels = {name: values for name, values in labels.items() if name not in splits}
        self.labels.set_options({name: name for name in self._labels} | {_SELECTION: "Selection"})
        shares = {HELD_OUT: f"{HELD_OUT:.0%} at random", 0.5: "50% at random", 0.0: "None"}
        self.held_out.set_options({name: f"As “{name}” says" for name in splits} | shares)
        if fresh:
            own = (name for name in self._labels if name in self.document.web.pages.columns)
            self.labels.set_value(next(own, _SELECTION))
            self.held_out.set_value(splits[0] if splits else HELD_OUT)
            # A table that brings its own test set is an exercise, to be taken as it is given.
            self.intercept.setChecked(not splits)
            self.standardise.setChecked(not splits)
            self.easy.setChecked(False)
        self._offer_classes(fresh)

    def _offer_classes(self, fresh: bool = False) -> None:
        name = self.labels.value
        values, before = self._labels.get(name, ["selected"]), self.positive.value
        self.positive.set_options(values)
        if fresh or before not in values:
            self.positive.set_value(values[-1])
        features = offered(self.document.web, NEIGHBOURS, but=name)
        likely = [feature for feature in (NEIGHBOURS, TOPICS) if feature in features]
        self.features.offer(features, columns_among(features) or likely[:1], fresh)

    def _labelled(self) -> Ints:
        if self.result is None or self.result.name != "selection":
            self._marked = self.document.selection
        return self._marked

    def _selected(self) -> None:
        if self.labels.value == _SELECTION and self.result is None:
            self.changed()

    def _toggle(self) -> None:
        if self.result is None:
            self.run()
        else:
            self.changed()

    def run(self, work: Callable[[Job], PageClasses] | None = None) -> None:
        if len(self.document.selection):
            self._marked = self.document.selection
        super().run(work)

    def lacks(self) -> str:
        if not self.features.count():
            return "Classify needs pages with links, words or columns of numbers."
        if self.labels.value == _SELECTION and not len(self._labelled()):
            return (
                "Classify needs labels: a page column with two or more values, or a selection. "
                "Select the pages of one kind on the graph, or open an example."
            )
        return ""

    def work(self) -> Callable[[Progress], PageClasses]:
        document, name = self.document, self.labels.value
        web = document.web
        selected = name == _SELECTION
        labels = selection_labels(web, self._labelled()) if selected else document.columns[name]
        options = {
            "positive": self.positive.value,
            "penalty": self.penalty.value(),
            "intercept": self.intercept.isChecked(),
            "standardise": self.standardise.isChecked(),
            "held_out": self.held_out.value,
            "easy_points": self.easy.isChecked(),
            "seed": self.seed.value(),
        }
        work = partial(classify_pages, web, labels, self.features.value, **options)
        return lambda progress: work(progress=progress)

    def summarise(self, result: PageClasses) -> Summary:
        errors = {loss: result.errors[loss][-1] for loss in LOSSES}
        tested = int(result.held_out.sum())

        def both(part: int) -> str:
            return ", ".join(f"{loss} {errors[loss][part]:.2%}" for loss in LOSSES)

        trained = count(int(result.training.sum()), "page")
        if result.easy is not None:
            trained += f" and {EASY_POINTS:,} easy points"
        headline, detail = f"Training error: {both(0)}", f"Trained on {trained}; none held out."
        if tested:
            detail = f"{headline}, on {trained}."
            headline = f"Held-out error: {both(1)}, on {count(tested, 'page')}"
        pages = result.columns()
        weights = {loss: model.path[-1] for loss, model in result.models.items()}
        table = pl.DataFrame({"weight of": [*result.features, "intercept"], **weights})
        return Summary(
            headline,
            detail,
            result.notes,
            len(result.steps),
            table if result.intercept else table[:-1],
            dict.fromkeys(LOSSES, f"A weight above 0 speaks for “{result.classes[1]}”."),
            pages,
            pages.columns[2:],
            Emphasis("held out and wrong", result.mistakes()) if tested else None,
        )

    def present(self, result: PageClasses) -> None:
        margins = np.linspace(-2, 4, 121)
        lines = [_line(loss, margins, LOSSES[loss](margins)[0]) for loss in LOSSES]
        self.losses.draw(
            [Guide(x=0, label="correct →"), *lines],
            Axis("margin y xᵀw"),
            Axis("loss of one page", limits=(0, 5)),
        )
        self._dots = self._marks(result)
        low, high = result.view
        across, up = result.plane.names
        self._axes = Axis(across, limits=(low[0], high[0])), Axis(up, limits=(low[1], high[1]))
        self.points.draw([], *self._axes)

    def draw(self, result: PageClasses, step: int) -> str:
        done, boundaries, descents = result.steps[step], [], []
        for loss, model in result.models.items():
            ends = result.plane.boundary(model.after(done), *result.view)
            error = result.errors[loss][step, 0]
            boundaries.append(_line(loss, ends[:, 0], ends[:, 1], f"{loss}: {error:.1%} wrong"))
            steps = np.minimum(result.steps, model.steps)
            descents.append(_line(loss, result.steps, model.objective[steps]))
        self.points.draw([*self._dots, *boundaries], *self._axes, keep_view=True)
        self.descent.draw(descents, Axis("step", whole=True), Axis("loss + penalty"))
        self.descent.set_cursor(done)
        return f"Step {done:,} of {result.steps[-1]:,}"

    def pictures(self) -> Sequence[Plot]:
        return self.points, self.losses, self.descent

    def _marks(self, result: PageClasses) -> list[Mark]:
        drawn, marks = result.drawn, []
        y, held_out, few = result.y[drawn], result.held_out[drawn], len(drawn) < 600
        # Among thousands of points, rings would hide the boundaries.
        apart: dict[str, Any] = {"hollow": True} if few else {"opacity": 0.3}
        names = [name if len(name) > 2 else f"{result.name} = {name}" for name in result.classes]
        for sign, name in zip((-1, 1, 0), (*names, "no label"), strict=True):
            for held in (True, False):
                if (lines := np.flatnonzero((y == sign) & (held_out == held))).size:
                    rows = result.rows[drawn[lines]]
                    marks.append(
                        Points(
                            *result.points[lines].T,
                            colour={-1: 0, 1: 1, 0: "link"}[sign],
                            label="" if held else name,
                            size=7 if few else 4,
                            shape=sign + 1,
                            names=result.web.labels[rows].to_list(),
                            key=rows,
                            **(apart if held else {}),
                        )
                    )
        if held_out.any():
            marks.append(
                Points([], [], "link", "held out" if few else "pale: held out", hollow=few)
            )
        if result.easy is not None:
            u, v = result.plane.place(result.easy).tolist()
            name = f"easy points, at ({u:.3g}, {round(v, 9) + 0:.3g})"
            marks.append(Points([u], [v], "rise", name, size=14, shape=6, names=[name]))
        return marks


def _line(loss: str, x: Sequence[int] | np.ndarray, y: np.ndarray, label: str = "") -> Line:
    colour, dash = _LOOKS[loss]
    return Line(x, y, colour, label, dash=dash)
