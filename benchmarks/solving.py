"""Ranking, and the α curve, beside igraph, NetworKit and networkx at the same accuracy."""

from collections.abc import Callable
from typing import Any

import numpy as np

from eigensurf.engine import Network, load, pagerank, rank_curve
from eigensurf.engine.arrays import Floats
from eigensurf.engine.rank import warm_up

from . import webs
from .frame import Bench, timed

TOLERANCE = 1e-10

REAL_WEBS = (
    "wisconsin/wisconsin_edges.csv",
    "california/gr0.California",
    "hollins/hollins.dat",
    "snap/Wiki-Vote.txt",
)

type Peer = Callable[[float], Floats]


def proven_error(web: Network, x: Floats, alpha: float, teleport: Floats | None = None) -> float:
    """The L1 error that the residual proves, by scipy alone and in extended precision."""
    from scipy import sparse

    weights = np.ones(len(web.sources)) if web.weights is None else web.weights
    a = sparse.csr_array((weights, (web.targets, web.sources)), (web.size, web.size))
    if web.weights is None:
        a.data[:] = 1
    a, x = a.astype(np.longdouble), x.astype(np.longdouble)
    out = a.sum(axis=0)
    followed = a @ (alpha * x / np.where(out > 0, out, 1))
    jumped = (x.sum() - followed.sum()) * (1 / web.size if teleport is None else teleport)
    return float(np.abs(followed + jumped - x).sum() / ((1 - alpha) or 1) + abs(x.sum() - 1))


def _peers(bench: Bench, web: Network, teleport: Floats | None, others: bool) -> dict[str, Peer]:
    """Each peer's solver, with its graph already built. igraph is the fastest on most shapes."""
    links = web.adjacency().tocoo()
    weights = None if web.weights is None else links.data.tolist()
    peers: dict[str, Peer] = {}
    if igraph := bench.peer("igraph"):
        graph = igraph.Graph(web.size, np.column_stack([links.row, links.col]), directed=True)
        reset = None if teleport is None else teleport.tolist()
        peers["igraph"] = lambda alpha: graph.personalized_pagerank(
            damping=alpha, reset=reset, weights=weights
        )
    if others and (networkit := bench.peer("networkit")):
        peers["NetworKit"] = _networkit(networkit, links)
    if others and web.size <= 20_000 and (networkx := bench.peer("networkx")):
        digraph = networkx.from_scipy_sparse_array(links, create_using=networkx.DiGraph)
        peers["networkx"] = lambda alpha: np.fromiter(
            networkx.pagerank(
                digraph, alpha, tol=TOLERANCE * (1 - alpha) / web.size, max_iter=10**5
            ).values(),
            float,
        )
    return peers


def _networkit(networkit: Any, links: Any) -> Peer:
    graph = networkit.Graph(links.shape[0], directed=True)
    graph.addEdges((links.row.astype(np.uint64), links.col.astype(np.uint64)))
    centrality = networkit.centrality

    def solve(alpha: float) -> Floats:
        sinks = centrality.SinkHandling.DistributeSinks
        ranking = centrality.PageRank(graph, alpha, TOLERANCE * (1 - alpha), distributeSinks=sinks)
        ranking.norm = centrality.Norm.L1_NORM
        return ranking.run().scores()

    return solve


def _time_peers(
    bench: Bench, work: str, peers: dict[str, Peer], alpha: float, scores: Floats
) -> dict[str, float]:
    times = {}
    for name, peer in peers.items():
        times[name], theirs = timed(lambda peer=peer: peer(alpha), budget=1)
        apart = np.abs(np.asarray(theirs) - scores).sum()
        bench.check(work, apart < 1e-7, f"differs from {name} by {apart:.1e}")
    return times


def _solve(
    bench: Bench, web: Network, name: str, teleport_to: list[int] | None = None, full: bool = False
) -> dict[str, float]:
    """Time one web at several α. Returns the peers' times at 0.85.

    Only `full` runs have targets, and peers at 0.99, where they take minutes on other shapes.
    """
    teleport = None
    if teleport_to:
        teleport = np.bincount(teleport_to, minlength=web.size) / len(teleport_to)
    peers = _peers(bench, web, teleport, others=full or web.size <= 20_000)
    name = f"{name}, {web.size:,} pages"
    usual: dict[str, float] = {}
    for alpha in (0.85, 0.99, 0.999, 1):
        work = f"{name}: again at α {alpha}"
        seconds, ranking = timed(lambda alpha=alpha: pagerank(web, alpha, teleport_to=teleport_to))
        error = proven_error(web, ranking.scores, alpha, teleport)
        bench.check(work, ranking.converged and error <= TOLERANCE, f"error {error:.1e}")
        if alpha == 0.99 and web.name == "web":
            peers.pop("NetworKit", None)  # Its power method needs some 2,000 steps here.
        rivals = peers if alpha == 0.85 or (full and alpha == 0.99) else {}
        times = _time_peers(bench, work, rivals, alpha, ranking.scores)
        bench.compare(work, seconds, times, 4 if full else None, f"error {error:.0e}")
        if alpha == 0.85:
            usual = times
            seconds, first = timed(lambda: pagerank(webs.fresh(web), teleport_to=teleport_to))
            work = f"{name}: first solve"
            bench.check(work, np.array_equal(first.scores, ranking.scores), "has other digits")
            bench.compare(work, seconds, times, 2 if full else None)
    return usual


def _slider(bench: Bench, web: Network, peers: dict[str, float]) -> None:
    name = f"{web.name}, {web.size:,} pages"
    seconds, curve = timed(lambda: rank_curve(web), repeats=1)
    bench.compare(f"{name}: building the curve", seconds)
    error = max(np.abs(curve.at(x) - pagerank(web, x).scores).sum() for x in (0.3, 0.85, 0.977))
    bench.check(f"{name}: curve", error <= 1e-6, f"error {error:.1e}")
    seconds, _ = timed(lambda: curve.at(0.85), repeats=20)
    target = 300 if web.size >= 1_000_000 else None
    bench.compare(f"{name}: slider position", seconds, peers, target, f"error {error:.0e}")


def _smoothed(bench: Bench, web: Network) -> None:
    """No peer has this rule. It is checked against its definition."""
    a = web.adjacency()
    for smoothing in (1e-3, 1e-6):
        work = f"smoothed, {web.size:,} pages: again at ε {smoothing:g}"
        seconds, ranking = timed(lambda smoothing=smoothing: pagerank(web, smoothing=smoothing))
        sent = ranking.scores / (a.sum(axis=1) + smoothing * web.size)
        residual = np.abs(a.T @ sent + smoothing * sent.sum() - ranking.scores).sum()
        bench.check(work, ranking.converged and residual <= TOLERANCE, f"residual {residual:.1e}")
        bench.compare(work, seconds)


def run(bench: Bench) -> None:
    sizes = [100_000] if bench.quick else [100_000, 1_000_000]
    for weighted in (False, True):
        warm_up(weighted=weighted)  # Compiling is not timed.

    for n in sizes:
        for shape in (webs.web, webs.social):
            web = shape(n)
            _slider(bench, web, _solve(bench, web, web.name, full=True))
    for name, shape in webs.SHAPES.items():
        if shape not in (webs.web, webs.social):
            _solve(bench, shape(sizes[-1]), name)
    _solve(bench, webs.lattice(sizes[0]), "lattice")
    web = webs.web(sizes[-1])
    _solve(bench, web, "personalised", teleport_to=list(range(0, web.size, web.size // 10)))
    _smoothed(bench, web)

    for name in REAL_WEBS:
        if path := bench.real_data(name):
            web = load(path)
            _slider(bench, web, _solve(bench, web, path.stem))
