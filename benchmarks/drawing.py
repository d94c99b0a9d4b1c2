"""Frames of the graph view while α is dragged, beside pyqtgraph's own items."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

from eigensurf.engine import Network, load, pagerank
from eigensurf.engine.arrays import Floats
from eigensurf.engine.files.project import Project
from eigensurf.engine.picture import layout

from . import webs
from .frame import Bench

SIZE = (980, 480)


def per_frame(frame: Callable[[int], object], seconds: float = 1.5) -> float:
    """The median time of `frame(0)`, `frame(1)`, …"""
    times, deadline = [], time.perf_counter() + seconds
    while len(times) < 4 or time.perf_counter() < deadline:
        start = time.perf_counter()
        frame(len(times))
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def ours(app: Any, web: Network, positions: Floats) -> tuple[float, float, bool]:
    """From a move of the slider, or a pan, to the painted view; and whether the pixels changed."""
    from PySide6.QtCore import QEventLoop

    from eigensurf.gui.canvas.view import GraphView
    from eigensurf.gui.document import Document

    document = Document()
    view = GraphView(document)
    view.resize(*SIZE)
    view.show()
    document.open(Project(web, positions))

    def wait(done: Callable[[], object]) -> None:
        while not done():
            app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        app.processEvents()

    def drag(k: int) -> None:
        alpha = 0.3 + 0.003 * (k % 200)
        document.set_parameter(alpha, moving=True)
        wait(lambda: view.picture and view.picture.subject.alpha == alpha)

    def pan(k: int) -> None:
        view.pan(3 if k % 2 else -3)
        wait(lambda: view.picture and view.picture.camera == view.camera)

    wait(lambda: not document.busy)
    before = view.grab().toImage()
    dragging = per_frame(drag)
    changed = view.grab().toImage() != before
    wait(lambda: not document.busy)
    panning = per_frame(pan, 0.7)
    view.close()
    document.jobs.close()
    return dragging, panning, changed


def stock(web: Network, positions: Floats, with_links: bool) -> float:
    """A frame with new sizes in `GraphItem`, or in `ScatterPlotItem` without links."""
    import pyqtgraph as pg

    widget = pg.PlotWidget()
    widget.resize(*SIZE)
    widget.addItem(item := pg.GraphItem() if with_links else pg.ScatterPlotItem())
    links = {"adj": np.column_stack([web.sources, web.targets])} if with_links else {}
    widget.show()
    sizes = [np.ceil(2 * np.sqrt(web.size * pagerank(web, alpha).scores)) for alpha in (0.5, 0.85)]

    def frame(k: int) -> None:
        item.setData(pos=positions, size=sizes[k % 2], **links)
        widget.grab()

    seconds = per_frame(frame, 0.5)
    widget.close()
    return seconds


def run(bench: Bench) -> None:
    from PySide6.QtWidgets import QApplication

    app = QApplication.instance() or QApplication(["drawing", "-platform", "offscreen"])

    def measure(name: str, web: Network, wanted: int, peer: str = "", target: Any = None) -> None:
        positions = layout(web)
        dragging, panning, changed = ours(app, web, positions)
        bench.check(name, changed, "the picture did not follow α")
        peers = {peer: stock(web, positions, peer == "GraphItem")} if peer else None
        note = f"{1 / dragging:.0f} frames a second, {wanted} wanted"
        bench.compare(f"drag α, {name}", dragging, peers, target, note)
        if dragging > 1.15 / wanted:
            bench.missed.append(f"frames a second, {name}")
        bench.compare(f"pan, {name}", panning)

    measure("60 pages", webs.web(60), 60)
    if folder := bench.real_data("wisconsin"):
        web = load(folder / "wisconsin_edges.csv", pages=folder / "wisconsin_nodes.csv")
        measure("Wisconsin", web, 60, "GraphItem", 12)
    if not bench.quick:
        measure("100,000 pages", webs.web(100_000), 30, "ScatterPlotItem")
        measure("1,000,000 pages", webs.web(1_000_000), 10)
