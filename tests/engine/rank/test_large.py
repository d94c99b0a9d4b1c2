"""Webs that take the compiled path, in the benchmark's shapes."""

import runpy
import subprocess
import sys

import numpy as np
import pytest

from eigensurf.engine import adjacency, pagerank, rank_curve
from eigensurf.engine.errors import Cancelled
from eigensurf.engine.rank import links, warm_up
from eigensurf.engine.rank.compiled import plan, solve
from support import CASES, ROOT

WEBS = runpy.run_path(str(ROOT / "benchmarks" / "webs.py"))


def residual(web, x, alpha):
    """From the links as given, in extended precision."""
    x = x.astype(np.longdouble)
    weights = np.ones(len(web.sources)) if web.weights is None else web.weights
    out = np.bincount(web.sources, weights, web.size)
    followed = np.zeros_like(x)
    np.add.at(followed, web.targets, alpha * x[web.sources] * weights / out[web.sources])
    return np.abs(followed + (1 - followed.sum()) / web.size - x).sum()


@pytest.mark.parametrize("shape", WEBS["SHAPES"])
def test_no_shape_needs_many_sweeps(shape):
    web = WEBS["SHAPES"][shape](50_000, seed=3)
    for alpha in (0.85, 0.999, 1):
        ranking = pagerank(web, alpha)
        assert ranking.converged and ranking.error <= 1e-10 and ranking.iterations < 1000
        assert residual(web, ranking.scores, alpha) <= ranking.error * (1 - alpha or 1) + 1e-15


@pytest.mark.parametrize("solver", ["auto", "power", "eigen", "direct", "gauss-seidel"])
def test_a_hub_keeps_its_digits(solver):
    """Half a million equal terms, added one by one, are off by more than the tolerance."""
    web = WEBS["hub"](500_000 if solver == "auto" else 100_000)
    ranking = pagerank(web, 0.9, solver=solver, tolerance=1e-12)
    assert ranking.converged and residual(web, ranking.scores, 0.9) <= 1e-13


def test_a_lattice_settles_next_to_alpha_1():
    web = WEBS["lattice"](30_000)
    assert pagerank(web, 0.999).iterations < 900
    # With the same weight both ways, a page's score at α = 1 is in proportion to its out-weight.
    weights = np.tile(web.weights[: len(web.weights) // 2], 2)
    ranking = pagerank(WEBS["network"]("even", web.size, web.sources, web.targets, weights), 1)
    assert ranking.converged and ranking.iterations == 0
    assert ranking.scores == pytest.approx(np.bincount(web.sources, weights) / weights.sum())


def test_progress_comes_within_one_product(monkeypatch):
    web, calls = WEBS["web"](25_000), []
    pagerank(web)
    monkeypatch.setattr(links, "BATCH", 1_000)
    pagerank(web, solver="power", max_iterations=1, progress=lambda *call: calls.append(call))
    assert len(calls) > 20


@pytest.mark.parametrize("shape", ["web", "weighted"])
def test_the_digits_do_not_depend_on_the_cores(shape, monkeypatch):
    monkeypatch.setattr(plan, "_LANE", 50_000)
    results = []
    for threads in (1, 2, 2, 5):
        for module in (adjacency, links, plan, solve):
            monkeypatch.setattr(module, "THREADS", threads)
        web = WEBS["SHAPES"][shape](40_000)
        results.append(np.r_[pagerank(web).scores, pagerank(web, 1).scores].tobytes())
    assert len(set(results)) == 1


@pytest.mark.parametrize("work", [pagerank, rank_curve])
def test_cancelling_at_any_point_spoils_nothing(work):
    web, shares = WEBS["web"](25_000), []
    expected = pagerank(WEBS["fresh"](web)).scores
    work(WEBS["fresh"](web), progress=lambda share, _: shares.append(share))
    assert min(shares) >= 0 and 0.5 < max(shares) <= 1
    for allowed in range(0, min(len(shares), 30), 3):
        calls, attempt = iter(range(allowed)), WEBS["fresh"](web)

        def progress(share, label, calls=calls):
            if next(calls, None) is None:
                raise Cancelled

        with pytest.raises(Cancelled):
            work(attempt, progress=progress)
        assert np.array_equal(pagerank(attempt).scores, expected)


def test_warming_compiles_the_solver():
    warm_up()
    assert solve.sweeps.take_back.compiled.signatures


def test_a_class_size_web_loads_no_heavy_library():
    script = f"""
import sys
from eigensurf.engine import load, pagerank, rank_curve
from eigensurf.engine.cli.main import run_command
path = {str(CASES / "course-web" / "links.csv")!r}
rank_curve(load(path))
for solver in ("auto", "power", "eigen", "direct", "gauss-seidel"):
    run_command(["rank", path, "--alpha", "1", "--solver", solver])
heavy = {{"numba", "scipy.linalg", "networkx", "PySide6"}} & set(sys.modules)
sys.exit(" ".join(heavy) or 0)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr[-300:]
