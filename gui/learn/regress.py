"""Regress: the posterior weights, the predictive band and the evidence."""

from collections.abc import Callable, Sequence

import numpy as np

from ...engine.learn.columns import is_answer, number_columns
from ...engine.learn.features import LOG_LINKS, columns_among, offered
from ...engine.learn.page_regression import PageRegression, log_scores, regress_pages
from ...engine.learn.regression import LEVEL
from ...engine.progress import Progress, part
from ...engine.rank import pagerank
from ...engine.wording import count, shortened
from ..document import Document
from ..state import Emphasis
from ..widgets.basics import button, column, row
from ..widgets.marks import Band, Guide, Line, Mark, Points
from ..widgets.plot import Axis, Plot
from .controls import set_quietly
from .lab import Lab, Labels, Summary

_PAGERANK = 0
"""The option that is no column's name."""
_MOST_WEIGHTS = 6
_TIPS = {
    "mean": "The posterior mean, which is also the MAP estimate: the most probable weight.",
    "low": f"The low end of the {LEVEL:.0%} credible interval.",
    "high": f"The high end of the {LEVEL:.0%} credible interval.",
    "ridge": "Ridge regression with λ = σ²/s², solved apart. It equals the mean where m₀ = 0.",
}


class RegressLab(Lab[PageRegression]):
    title = "Regress"
    question = "What explains a page’s score?"
    about = (
        "The value is taken to be xᵀw plus Gaussian noise of size σ. Before any page is seen, each "
        "weight is thought to lie about s from m₀: the prior. Every page narrows this to the "
        "posterior, which gives each weight a credible interval and each page a band that should "
        f"hold {LEVEL:.0%} of them. With m₀ = 0 the most probable weights are those of ridge "
        "regression with λ = σ²/s². The marginal likelihood, or evidence, says how probable σ and "
        "s make the data; its peak chooses them without a test set."
    )
    examples = ("lab-town",)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        form = self.form
        tip = "The value to explain. The logarithm is the natural one."
        self.target = form.choice("Explain", tip, first=self._offer_features)
        self.features = form.features()
        tip = "The noise’s standard deviation. Automatic: as the data suggest."
        self.noise = form.number("Noise σ", tip, 0, (0, 1e50), 0.05, optional=True)
        tip = "The prior’s standard deviation for each weight: S₀ = s²I. Automatic: wide."
        self.prior = form.number("Prior s", tip, 0, (0, 1e50), 0.05, optional=True)
        tip = "The prior’s mean for each feature’s weight."
        self.centre = form.number("Prior m₀", tip, 0, (-1e12, 1e12), 0.1)
        self.intercept, self.standardise = form.ticks(
            {
                "Intercept": "Centre the data, and add a weight for the value at the mean page.",
                "Standardise": "Scale each feature to standard deviation 1, to compare weights.",
            }
        )
        self.intercept.setChecked(True)
        tip = "Set σ and s to where the log marginal likelihood is greatest."
        self.maximise = button("Maximise evidence", lambda: self.run(self.work(True)), tip)
        self.buttons.addWidget(self.maximise)
        self.starters.append(self.maximise)

        self.points = Plot("Predictive band", zoomable=True)
        self.weights, self.evidence = Plot("Weights"), Plot("Evidence")
        below = row((self.weights, 5), (self.evidence, 4))
        self.set_stage(column((self.points, 5), (below, 3), spacing=2))
        self.points.picked.connect(lambda rows, k: document.select([rows[k]]))
        document.ranked.connect(self._ranked)

    def offer(self, labels: Labels, fresh: bool) -> None:
        document = self.document
        names = number_columns(document.columns)
        ranked = {_PAGERANK: "log PageRank"} if len(document.web.sources) else {}
        self.target.set_options(ranked | {name: name for name in names} or {None: "No numbers"})
        if fresh:
            varying = [name for name in reversed(names) if len(labels.get(name, ())) != 1]
            answers = [*ranked, *filter(is_answer, names), *varying, None]
            self.target.set_value(answers[0])
            for box in (self.noise, self.prior, self.centre):
                set_quietly(box, 0)
        self._offer_features(fresh)

    def _offer_features(self, fresh: bool = False) -> None:
        target = self.target.value
        features = offered(self.document.web, but=target)
        likely = LOG_LINKS if target == _PAGERANK else columns_among(features) or features[:1]
        self.features.offer(features, likely, fresh)

    def _ranked(self) -> None:
        if self.target.value == _PAGERANK:
            self.ranking_changed()

    def lacks(self) -> str:
        if self.target.value is None or not self.features.count():
            return "Regress needs a web with links, or a table with two or more columns of numbers."
        return ""

    def work(self, maximise: bool = False) -> Callable[[Progress], PageRegression]:
        document, name, features = self.document, self.target.value, self.features.value
        web, (alpha, rules), columns = document.web, self.ranking_settings(), document.columns
        options = {
            "noise_sd": self.noise.value() or None,
            "prior_sd": self.prior.value() or None,
            "prior_mean": self.centre.value(),
            "intercept": self.intercept.isChecked(),
            "standardise": self.standardise.isChecked(),
            "maximise": maximise,
        }

        def work(progress: Progress) -> PageRegression:
            if name == _PAGERANK:
                ranking = pagerank(web, alpha, rules=rules, progress=part(progress, 0, 0.3))
                target = log_scores(ranking.scores)
            else:
                target = columns[name]
            return regress_pages(web, target, features, **options, progress=part(progress, 0.3, 1))

        return work

    def summarise(self, result: PageRegression) -> Summary:
        outside, pages = result.rows[result.outside], result.columns()
        ridge = f"ridge regression with λ = σ²/s² = {result.penalty:.4g}"
        detail = (
            f"σ = {result.noise_sd:.4g}, s = {result.prior_sd:.4g}: log marginal likelihood "
            f"{result.posterior.log_evidence:,.2f}.\n".replace(" -", " −")
        )
        detail += (
            f"With m₀ = 0 it would be {ridge}."
            if result.prior_mean
            else f"The MAP estimate is {ridge}."
        )
        return Summary(
            f"R² = {result.explained:.3f}; {len(outside):,} of {count(len(result.rows), 'page')} "
            f"outside the {LEVEL:.0%} band",
            detail,
            result.notes,
            len(result.glimpses),
            result.weights(),
            _TIPS,
            pages,
            [f"residual of {result.name}", f"predicted {result.name}"],
            Emphasis("outside the band", outside),
        )

    def present(self, result: PageRegression) -> None:
        if result.maximised:
            set_quietly(self.noise, result.noise_sd)
            set_quietly(self.prior, result.prior_sd)
        here = Points([result.prior_sd], [result.posterior.log_evidence], "text", "this s", size=9)
        curve = Line(*result.evidence_curve, label="log marginal likelihood")
        self.evidence.draw([curve, here], Axis("prior width s", log=True))
        self._names = result.web.labels[result.rows[result.drawn]]

    def draw(self, result: PageRegression, step: int) -> str:
        glimpse, drawn = result.glimpses[step], result.drawn
        seen, y = drawn < glimpse.seen, result.y[drawn]
        across, mean, low, high = glimpse.band
        marks: list[Mark] = [Band(across, low, high, label=f"{LEVEL:.0%} band")]
        for which, colour, name, shape in (
            (~seen, "link", "not seen yet", 0),
            (seen & ~glimpse.outside, "page", "inside", 0),
            (seen & glimpse.outside, "lit", "outside", 3),
        ):
            if which.any():
                names, rows = self._names.filter(which).to_list(), result.rows[drawn[which]]
                size = (7 if len(drawn) < 600 else 4) + shape - 2 * (name == "not seen yet")
                place = glimpse.across[which], y[which]
                marks.append(Points(*place, colour, name, size, shape, names=names, key=rows))
        marks.append(Line(across, mean, "text", "predictive mean"))
        several = f"prediction from {len(result.features)} features"
        final = result.glimpses[-1].band
        bottom, top = min(y.min(), final[2].min()), max(y.max(), final[3].max())
        margin = 0.03 * (top - bottom)
        self.points.draw(
            marks,
            Axis(result.features[0] if len(result.features) == 1 else several),
            Axis(result.name, limits=(bottom - margin, top + margin)),
        )
        self._draw_weights(result, step)
        return f"{glimpse.seen:,} of {count(len(result.rows), 'page')} seen"

    def _draw_weights(self, result: PageRegression, step: int) -> None:
        weights = result.weights(step)[result.weightiest(_MOST_WEIGHTS)]
        all_shown = weights.height == len(result.features)
        lines = np.arange(weights.height)
        gaps = np.full(weights.height, np.nan)
        ends = np.column_stack([weights["low"], weights["high"], gaps]).ravel()
        names = [shortened(name, 19) for name in weights["feature"]]
        self.weights.draw(
            [
                Guide(x=0),
                Points([0], [0], opacity=0),
                Line(ends, lines.repeat(3), label=f"{LEVEL:.0%} interval"),
                Points(weights["mean"], lines, label="MAP", size=6),
                Points(weights["ridge"], lines, "hit", "ridge", size=13, hollow=True),
            ],
            Axis("weight" if all_shown else f"{_MOST_WEIGHTS} largest weights"),
            Axis(flipped=True, limits=(-0.6, len(lines) - 0.4), ticks=dict(enumerate(names))),
        )

    def pictures(self) -> Sequence[Plot]:
        return self.points, self.weights, self.evidence
