"""The whole window: its start, the wait for the table, frames, stalls, Cancel and memory.

Every figure comes from a fresh process and an empty kernel cache of this run's own. On Linux
without a screen, run it under `xvfb-run`.
"""

import compileall
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import polars as pl

from . import webs
from .frame import Bench, duration
from .reading import urls, write_links

ROOT = Path(__file__).parent.parent
LIBRARIES = "import os, PySide6.QtWidgets, pyqtgraph, scipy.sparse.linalg; os._exit(0)"
START = """
import os, sys, threading, time
from eigensurf.gui.launch import main

def watch():
    while not getattr(app := sys.modules.get("eigensurf.gui.app"), "run_window", None) or (
        not app.application.cache_info().currsize or not app.application().window
    ):
        time.sleep(0.01)
    explore = app.application().window.explore

    def look():
        if explore.graph.picture and explore.table.lines.listing:
            app.application().processEvents()
            os._exit(0)
        app.QTimer.singleShot(1, explore, look)

    app.QTimer.singleShot(0, explore, look)

threading.Thread(target=watch, daemon=True).start()
main([])
"""
"""Starts the program, and ends when the example's graph and table have been painted."""
USE = "open,drag,search,marked_drag,look,sort,edit"
MB = 1e6


class Installation:
    """A copy of the program that has never run."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.package = folder, folder / "eigensurf"
        for name in ("engine", "gui", "resources", "data"):
            shutil.copytree(ROOT / name, self.package / name, ignore=lambda *_: ["__pycache__"])
        (self.package / "__init__.py").touch()
        compileall.compile_dir(self.package, quiet=1)  # As `./run`, pip and the bundle do.

    def python(self, *arguments: str | Path, cache: str = "kernels") -> tuple[float, str]:
        environment = os.environ | {
            "PYTHONPATH": str(self.folder),
            "NUMBA_CACHE_DIR": str(self.folder / cache),
            "XDG_CONFIG_HOME": str(self.folder / "settings"),
            "OPENBLAS_NUM_THREADS": "1",
        }
        start = time.perf_counter()
        command = [sys.executable, *arguments]
        output = subprocess.check_output(command, cwd=ROOT, env=environment, text=True)
        return time.perf_counter() - start, output

    def sit(self, acts: str, query: str, *files: Path, cache: str = "kernels") -> dict[str, Any]:
        arguments = ("-m", "benchmarks.sitting", self.folder / cache / "settings", acts, query)
        return json.loads(self.python(*arguments, *files, cache=cache)[1])


def report(
    bench: Bench,
    work: str,
    value: float,
    text: Callable[[float], str] = duration,
    most: float | None = None,
    least: float | None = None,
    about: bool = True,
) -> None:
    """One figure. A target that is `about` something may be missed by a tenth."""
    line = f"  {work:<52}{text(value):>9}"
    if target := most or least:
        met = (value - target if most else target - value) <= 0.1 * about * target
        line += f"  target {'about ' * about}{text(target)} {'met' if met else 'MISSED'}"
        bench.missed += [] if met else [work]
    print(line, flush=True)


def rate(frames: float) -> str:
    return f"{frames:.0f} fps"


def size(amount: float) -> str:
    return f"{amount / MB:,.0f} MB"


def report_stall(bench: Bench, name: str, figures: dict[str, Any]) -> None:
    act = max(figures["stalls"], key=figures["stalls"].get)
    report(bench, f"{name}: worst stall ({act})", figures["stalls"][act], most=0.1)


def report_use(bench: Bench, name: str, figures: dict[str, Any], frames: int, **most: Any) -> None:
    for key, work in (
        ("table", "ranked table"),
        ("picture", "first picture"),
        ("layout", "final layout"),
        ("slider", "slider's curve"),
        ("plot", "score against α"),
    ):
        report(bench, f"{name}: open to {work}", figures[key], most=most.get(key))
    report(bench, f"{name}: drag α", figures["drag"], rate, least=frames)
    report(bench, f"{name}: with hits, selection, pin", figures["marked drag"], rate, least=frames)
    for key in ("pan", "zoom"):
        report(bench, f"{name}: {key}", figures[key], rate)
    for key in ("hover", "search", "sort", "edit", "undo"):
        report(bench, f"{name}: {key}", figures[key])
    report_stall(bench, name, figures)
    report(bench, f"{name}: memory when open", figures["memory at rest"], size, most.get("rest"))
    report(bench, f"{name}: peak memory", figures["peak"], size, most.get("peak"), about=False)


def start_up(bench: Bench, program: Installation) -> None:
    """Each of these is a very first start: it ends before a setting or a kernel is saved."""
    turns = [[program.python("-c", code)[0] for code in (LIBRARIES, START)] for _ in range(7)]
    libraries, start = (min(times) for times in zip(*turns, strict=True))
    report(bench, "importing PySide6, pyqtgraph and scipy", libraries)
    work = f"first start, {duration(start)}, over those imports"
    report(bench, work, start / libraries, lambda ratio: f"{ratio:.2f}×", 1.5, about=False)


def written(pages: int, folder: Path) -> Path:
    web, path = webs.web(pages), folder / f"{pages}.csv"
    pl.DataFrame({"source": web.sources, "target": web.targets}).write_csv(path)
    return path


def run(bench: Bench) -> None:
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
        bench.skip("a screen (try xvfb-run)")
        return
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        program, medium = Installation(folder), written(100_000, folder)
        start_up(bench, program)
        figures = program.sit("compile", "", medium)
        report(bench, "compiling in the background, once", figures["compiled"])
        report_stall(bench, "meanwhile", figures)

        if data := bench.real_data("wisconsin"):
            files = data / "wisconsin_edges.csv", data / "wisconsin_nodes.csv"
            figures = program.sit(USE, "county", *files)
            report_use(bench, "Wisconsin", figures, 60, layout=2, rest=500 * MB)
        if bench.quick:
            return
        report_use(bench, "100,000 pages", program.sit(USE, "123", medium), 30)
        figures = program.sit("open", "", medium, cache="empty")
        report(bench, "100,000 pages, nothing compiled: open to table", figures["table"])
        report_stall(bench, "100,000 pages, nothing compiled", figures)

        name = "1,000,000 pages"
        large = written(1_000_000, folder)
        figures = program.sit(f"{USE},long_drag,cancel,reloads", "123", large)
        report_use(bench, name, figures, 10, table=4, peak=2500 * MB)
        report(
            bench,
            f"{name}: Cancel to the last thread's end",
            figures["cancel"],
            most=0.5,
            about=False,
        )
        for key, work in (("growth by moves", "1,000 moves"), ("growth by reloads", "20 reloads")):
            report(bench, f"{name}: growth over {work}", figures[key], size, 100 * MB)

        write_links(webs.web(1_000_000), urls(1_000_000), named := folder / "urls.txt")
        for name, acts, path in (
            ("1,000,000 URLs", "open,search,sort,edit", named),
            ("1,000,000 pages, every view", "open,tour", large),
        ):
            figures = program.sit(acts, "site123", path)
            report(bench, f"{name}: open to ranked table", figures["table"])
            report_stall(bench, name, figures)
            report(bench, f"{name}: peak memory", figures["peak"], size, 2500 * MB, about=False)
