"""Layout, beside Graphviz's sfdp and igraph's Fruchterman–Reingold."""

import shutil
import subprocess

import numpy as np

from eigensurf.engine import Network, load
from eigensurf.engine.arrays import Floats
from eigensurf.engine.picture import layout

from . import webs
from .frame import Bench, timed

SFDP_AT_100K = 0.892
"""sfdp's quality on a web of 100,000 pages, which takes it over a minute."""


def quality(web: Network, positions: Floats) -> float:
    """The chance that a random link is drawn shorter than a random pair of pages."""
    rng = np.random.default_rng(0)
    links = rng.choice(np.flatnonzero(web.sources != web.targets), 400_000)
    pairs = rng.integers(web.size, size=(2, len(links)))

    def lengths(first: np.ndarray, second: np.ndarray) -> Floats:
        return np.linalg.norm(positions[first] - positions[second], axis=1)

    return float(np.mean(lengths(web.sources[links], web.targets[links]) < lengths(*pairs)))


def sfdp(web: Network) -> tuple[float, Floats]:
    pages = "".join(f"{row};" for row in range(web.size))
    links = "".join(f"{i}--{j};" for i, j in zip(web.sources, web.targets, strict=True))
    graph = f"graph{{overlap=true;node[shape=point];{pages}{links}}}"
    command = ["sfdp", "-Tplain"]
    seconds, plain = timed(lambda: subprocess.check_output(command, input=graph, text=True), 1)
    positions = np.zeros((web.size, 2))
    for line in plain.splitlines():
        if line.startswith("node"):
            _, row, x, y, *_ = line.split()
            positions[int(row)] = float(x), float(y)
    return seconds, positions


def ours(web: Network) -> tuple[float, float]:
    seconds, positions = timed(lambda: layout(webs.fresh(web)))
    return seconds, quality(web, positions)


def run(bench: Bench) -> None:
    layout(webs.web(2000))  # compiles
    if folder := bench.real_data("wisconsin"):
        web = load(folder / "wisconsin_edges.csv", pages=folder / "wisconsin_nodes.csv")
        seconds, mine = ours(web)
        peers, note = {}, f"quality {mine:.3f}"
        if shutil.which("sfdp"):
            peers["sfdp"], positions = sfdp(web)
            theirs = quality(web, positions)
            note += f", sfdp {theirs:.3f}"
            bench.check("Wisconsin", mine >= theirs, note)
        else:
            bench.skip("sfdp")
        bench.compare("Wisconsin", seconds, peers, 3, note)

    n = 10_000 if bench.quick else 100_000
    web = webs.web(n)
    seconds, mine = ours(web)
    peers, note = {}, f"quality {mine:.3f}"
    if igraph := bench.peer("igraph"):
        graph = igraph.Graph(n, np.column_stack([web.sources, web.targets]))
        peers["igraph"], drawn = timed(graph.layout_fruchterman_reingold, 1)
        note += f", igraph {quality(web, np.array(drawn.coords)):.3f}"
    bench.check(f"web of {n:,}", bench.quick or mine >= SFDP_AT_100K, note)
    bench.compare(f"web, {n:,} pages", seconds, peers, None if bench.quick else 2, note)

    shapes = [(name, n) for name in ("social", "shuffled", "acyclic", "chain", "hub", "islands")]
    for name, size in shapes + [("web", 1_000_000)] * (not bench.quick):
        seconds, mine = ours(webs.SHAPES[name](size))
        bench.compare(f"{name}, {size:,} pages", seconds, note=f"quality {mine:.3f}")
