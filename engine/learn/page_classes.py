"""The Classify lab: both losses on a web's pages, judged on pages that they never saw."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from ..arrays import Bools, Floats, Ints
from ..errors import EigensurfError
from ..network import Network
from ..progress import Progress, part, quiet
from ..wording import count
from .checks import generator, milestones, require_between
from .classifier import LOSSES, Classifier, classify
from .columns import TRAINING, as_column, as_labels, for_each_page, label_values
from .features import (
    NEIGHBOURS,
    Feature,
    as_features,
    feature_table,
    linked_pages,
    neighbour_votes,
    scaling,
)
from .plane import Plane

EASY_POINTS = 1_000
HELD_OUT = 0.3


@dataclass(frozen=True, eq=False, repr=False)
class PageClasses:
    """Arrays have a line for each of `rows`, the pages that have every feature."""

    web: Network
    name: str
    classes: tuple[str, str]
    features: tuple[str, ...]
    rows: Ints
    x: Floats
    """The features as the classifiers get them."""
    y: Floats
    """±1, or 0 for a page without a label."""
    training: Bools
    held_out: Bools
    easy: Floats | None
    """The features of the easy points, where they were added."""
    models: dict[str, Classifier]
    steps: list[int]
    errors: dict[str, Floats]
    """For each loss and each of `steps`: the training error, and the held-out error or NaN."""
    plane: Plane
    drawn: Ints
    points: Floats
    """Where the lines `drawn` lie in the plane."""
    intercept: bool
    notes: tuple[str, ...]

    @cached_property
    def view(self) -> tuple[Floats, Floats]:
        """The low and the high corner of a box round the points."""
        margin = 0.04 * np.where(np.ptp(self.points, axis=0) > 1e-9, np.ptp(self.points, axis=0), 1)
        return self.points.min(axis=0) - margin, self.points.max(axis=0) + margin

    def accuracy(self, loss: str = "logistic") -> float:
        """On the held-out pages."""
        return 1 - float(self.errors[loss][-1, 1])

    def columns(self) -> pl.DataFrame:
        """For each page of the web: its label, its part, and what the logistic loss makes of it."""
        scores = self.models["logistic"].scores(self.x)
        names = pl.Series([self.classes[0], None, self.classes[1]])
        parts = pl.Series(["unlabelled", "training", "held out"])
        found = {
            "label": names[self.y.astype(int) + 1],
            "part": parts[self.training + 2 * self.held_out],
            f"predicted {self.name}": names[2 * (scores > 0)],
            f"chance of {self.classes[1]}": (1 + np.tanh(scores / 2)) / 2,
        }
        return for_each_page(self.web, self.rows, pl.DataFrame(found))

    def mistakes(self) -> Ints:
        """The rows of the held-out pages that the logistic loss gets wrong."""
        return self.rows[self.held_out & (self.models["logistic"].predict(self.x) != self.y)]


def classify_pages(
    web: Network,
    labels: pl.Series | str,
    features: Sequence[Feature | str],
    *,
    positive: str | None = None,
    penalty: float = 1,
    intercept: bool = True,
    standardise: bool = True,
    held_out: float | str = HELD_OUT,
    easy_points: bool = False,
    seed: int = 0,
    progress: Progress = quiet,
) -> PageClasses:
    """Tell the pages labelled `positive` (by default the greatest label) from the rest.

    `held_out` is the share of each class to test on, or a column that says `train` for the others.
    Votes, scaling and the easy points come from the training pages alone.
    """
    chosen, column = as_features(web, features), as_column(web, labels)
    if Feature("column", column.name) in chosen:
        raise EigensurfError(f"“{column.name}” holds the labels, so it cannot be a feature too.")
    plain = [feature for feature in chosen if feature != NEIGHBOURS]
    table, usable = feature_table(web, plain, part(progress, 0, 0.4)).complete()
    classes, y = _signs(column, positive)
    if not plain and not (usable := linked_pages(web)).all():
        table = table.noting(f"Left out {count(int((~usable).sum()), 'page')} without links.")
    y[~usable] = 0
    if unlabelled := int((usable & (y == 0)).sum()):
        table = table.noting(f"Only predicted: {count(unlabelled, 'page')} with a missing label.")
    training = _training(web, y, held_out, seed)
    for sign, name in zip((-1, 1), classes, strict=True):
        if not (y[training] == sign).any():
            raise EigensurfError(f"Only one class is left to train on: no page is “{name}”.")
    if NEIGHBOURS in chosen:
        names = ("vote of pages that link in", "vote of pages linked to")
        table = table.beside(names, neighbour_votes(web, y * training))

    table = table.varying(np.flatnonzero(training))
    rows = np.flatnonzero(usable)
    raw, y, training = table.x[rows], y[rows], training[rows]
    shift, unit = scaling(raw[training], standardise and intercept, standardise)
    x = (raw - shift) / unit
    train_x, train_y, easy = x[training], y[training], None
    testing = (y != 0) & ~training

    def fit(loss: str, start: float) -> Classifier:
        stage = part(progress, start, start + 0.15)
        return classify(train_x, train_y, loss, penalty, intercept=intercept, progress=stage)

    if easy_points:
        first = fit("logistic", 0.4)
        easy = (_far_point(raw[training], first.weights / unit) - shift) / unit
        train_x = np.vstack([train_x, np.tile(easy, (EASY_POINTS, 1))])
        train_y = np.append(train_y, first.predict(easy).repeat(EASY_POINTS))
    models = {loss: fit(loss, 0.55 + 0.15 * k) for k, loss in enumerate(LOSSES)}
    steps = milestones(max(model.steps for model in models.values()))
    sets = [(train_x, train_y), (x[testing], y[testing])]
    errors = {loss: _errors(models[loss], steps, sets, part(progress, 0.85, 1)) for loss in LOSSES}

    table, drawn = table.sampled(len(rows))
    plane = Plane.of(table.names, shift, unit, models.values())
    points = plane.place(x[drawn])
    if len(table.names) == 1:
        points[:, 1] = generator(0).random(len(drawn))
    notes = [*table.notes, *_cautions(models, errors, penalty)]
    if testing.any() and len(np.unique(y[testing])) == 1:
        notes.append("The held-out pages are all of one class, so their error says little.")
    found = (rows, x, y, training, testing, easy, models, steps, errors, plane, drawn, points)
    return PageClasses(web, column.name, classes, table.names, *found, intercept, tuple(notes))


def _signs(column: pl.Series, positive: str | None) -> tuple[tuple[str, str], Floats]:
    values = label_values(column)
    if len(values) < 2:
        holds = f"only one class, “{values[0]}”" if values else "no labels"
        raise EigensurfError(f"“{column.name}” has {holds}. A classifier needs two classes.")
    positive = str(values[-1] if positive is None else positive)
    if positive not in values:
        raise EigensurfError(f"No page has the label “{positive}”.")
    values.remove(positive)
    signs = ((as_labels(column) == positive).cast(pl.Float64) * 2 - 1).fill_null(0)
    negative = values[0] if len(values) == 1 else f"not {positive}"
    return (negative, positive), signs.to_numpy(writable=True)


def _training(web: Network, y: Floats, held_out: float | str, seed: int) -> Bools:
    training = y != 0
    if isinstance(held_out, str):
        parts = as_labels(as_column(web, held_out)).str.to_lowercase()
        return training & parts.is_in(TRAINING).fill_null(False).to_numpy()
    require_between(held_out, 0, 0.95, "The held-out share")
    random = generator(seed)
    for sign in (-1, 1):
        rows = random.permutation(np.flatnonzero(y == sign))
        training[rows[: min(round(held_out * len(rows)), len(rows) - 1)]] = False
    return training


def _far_point(x: Floats, weights: Floats) -> Floats:
    """Round numbers at the points' low corner, but ten spans out along the most telling feature."""
    point, spans = x.min(axis=0), np.ptp(x, axis=0)
    far = np.abs(weights * spans).argmax()
    point[far] += 10 * spans[far]
    grain = 10 ** (np.log10(spans).round() - 1)
    return (point / grain).round() * grain + 0.0


def _errors(
    model: Classifier, steps: list[int], sets: list[tuple[Floats, Floats]], progress: Progress
) -> Floats:
    errors = []
    for step in steps:
        progress(step / max(steps[-1], 1), "Counting errors")
        errors.append([model.after(step).error(x, y) if len(y) else math.nan for x, y in sets])
    return np.array(errors)


def _cautions(
    models: dict[str, Classifier], errors: dict[str, Floats], penalty: float
) -> list[str]:
    notes = [
        f"The {loss} loss had not settled after {count(model.steps, 'step')}. Raise λ."
        for loss, model in models.items()
        if not model.converged
    ]
    if penalty == 0 and errors["logistic"][-1, 0] == 0:
        notes.append("A line parts the classes, so at λ = 0 the logistic weights grow without end.")
    return notes
