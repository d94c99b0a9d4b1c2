"""Reports, answer checks and assignments, against their time limits."""

import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from eigensurf.engine import load, pagerank
from eigensurf.engine.lesson.assignments import write_assignments
from eigensurf.engine.lesson.checking import check
from eigensurf.engine.lesson.exercises import Recipe, exercises
from eigensurf.engine.lesson.problem import Problem
from eigensurf.engine.lesson.report import REPORT_KINDS, write_report
from eigensurf.engine.lesson.solution import work_step

from . import webs
from .frame import Bench, timed

_COMMAND = "import sys; from eigensurf.gui.launch import main; sys.exit(main())"


def run(bench: Bench) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _assignments(bench, folder)
        _class_size(bench, folder)
        _large(bench, folder)


def _assignments(bench: Bench, folder: Path) -> None:
    groups = 3 if bench.quick else 30
    seconds, _ = timed(lambda: write_assignments(Recipe(groups), folder), repeats=1)
    work = f"{groups} assignments with their keys"
    bench.check(work, len(list(folder.rglob("*.pdf"))) == 2 * groups)
    bench.compare(work, seconds, {"the limit": 2.0 * groups}, target=1)


def _class_size(bench: Bench, folder: Path) -> None:
    (problem,) = exercises(Recipe(1, seed=99))
    for suffix, kind in REPORT_KINDS.items():
        path = folder / f"report{suffix}"
        seconds, _ = timed(
            lambda path=path: write_report(replace(problem, web=webs.fresh(problem.web)), path)
        )
        bench.compare(f"{kind}, 12 pages", seconds, {"the limit": 1.0}, target=1)

    data = folder / "handouts" / "group-01"
    source = [data / "links.csv", "--keywords", data / "keywords.txt"]
    arguments = ["report", *source, "--queries", data / "queries.txt", "--out", folder / "cold.pdf"]
    command = [sys.executable, "-c", _COMMAND, *arguments]
    seconds, done = timed(lambda: subprocess.run(command, capture_output=True))
    bench.check("eigensurf report", done.returncode == 0)
    bench.compare("eigensurf report, from a cold start", seconds)

    alphas = iter(np.linspace(0.1, 0.9, 50).round(3).tolist())
    seconds, _ = timed(lambda: work_step(replace(problem, alpha=next(alphas)), 7), repeats=20)
    bench.compare("Step 7 at a new α", seconds, {"a frame": 1 / 60}, target=1)

    scores = pagerank(problem.web, 1).scores
    text = " ".join(f"{score:.4f}" for score in scores / np.linalg.norm(scores))
    seconds, verdict = timed(lambda: check(problem, text))
    bench.check("Naming two slips", [len(slips) for slips in verdict.explanations] == [2])
    bench.compare("Naming two slips", seconds)


def _large(bench: Bench, folder: Path) -> None:
    large = {"generated web": webs.web(5_000 if bench.quick else 100_000)}
    if data := bench.real_data("wisconsin"):
        large["Wisconsin"] = load(data / "wisconsin_edges.csv", pages=data / "wisconsin_nodes.csv")
    for name, web in large.items():
        seconds, _ = timed(lambda web=web: write_report(Problem(web), folder / "large.pdf"), 1)
        bench.compare(f"Typeset PDF, {name}, {web.size:,} pages", seconds)
