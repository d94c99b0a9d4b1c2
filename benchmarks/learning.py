"""The classifier and Bayesian regression beside scikit-learn, and the labs on a real web."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from eigensurf.engine import Network, learn, load, pagerank
from eigensurf.engine.arrays import Floats

from . import webs
from .frame import Bench, timed


def run(bench: Bench) -> None:
    if models := bench.peer("sklearn.linear_model"):
        for size, width in [(2_000, 2), (20_000, 20), (200_000, 50)][: 2 if bench.quick else 3]:
            _methods(bench, models, size, width)
    seconds, found = timed(learn.learn_parity)
    bench.check("8-bit parity", found.correct == 256)
    bench.compare("Evolve, 8-bit parity", seconds)
    if data := bench.real_data("wisconsin"):
        _labs(bench, load(data / "wisconsin_edges.csv", pages=data / "wisconsin_nodes.csv"))


def _methods(bench: Bench, models: Any, size: int, width: int) -> None:
    """Correlated features in unequal units. The weights must agree to five digits."""
    random = np.random.default_rng(0)
    x = random.normal(size=(size, width)) + random.normal(size=(size, 1))
    y = x @ random.normal(size=width) / width**0.5 + random.normal(size=size)
    x *= np.geomspace(1, 10, width)

    def race(work: str, ours: Callable[[], Floats], answers: ArrayLike, **peers: Any) -> None:
        work, times = f"{work}, {size:,} × {width}", {}
        seconds, weights = timed(ours)
        for name, model in peers.items():
            times[name], fit = timed(partial(model.fit, x, answers))
            gap = np.abs(fit.coef_.ravel() - weights).max() / np.abs(weights).max()
            bench.check(work, gap < 1e-5, f"differs from {name} by {gap:.1e}")
        bench.compare(work, seconds, times, target=2)

    exact = {"fit_intercept": False, "tol": 1e-9, "max_iter": 9_999}
    logistic = partial(models.LogisticRegression, alpha=2, **exact)
    race(
        "Classify",
        lambda: learn.classify(x, y > 0).weights,
        y > 0,
        lbfgs=logistic(solver="lbfgs"),
        newton=logistic(solver="newton-cholesky"),
    )
    race(
        "Regress at the greatest evidence",
        lambda: learn.regress(x, y, *learn.maximise_evidence(x, y)).mean,
        y,
        sklearn=models.BayesianRidge(alpha_1=0, alpha_2=0, lambda_1=0, lambda_2=0, **exact),
    )


def _labs(bench: Bench, web: Network) -> None:
    counties = web.labels.str.contains("County").alias("county")
    scores = learn.log_scores(pagerank(web).scores)
    labs = {
        "Classify": lambda web: learn.classify_pages(web, counties, ["neighbours"]),
        "Regress": lambda web: learn.regress_pages(web, scores, ["log(1 + in-links)"]),
        "Map": lambda web: learn.map_pages(web, ["terms"]),
        "Evolve": lambda web: learn.lift(web, web.size // 2),
    }
    for name, lab in labs.items():
        seconds, _ = timed(lambda lab=lab: lab(webs.fresh(web)), budget=6)
        bench.compare(f"{name} lab, Wisconsin", seconds)
