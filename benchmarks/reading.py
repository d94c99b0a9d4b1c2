"""From a file of links to a ranking, with integer ids and with URLs, beside igraph.

Also the standard graph formats, beside the readers of networkx.
"""

import json
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import polars as pl

from eigensurf.engine import Network, load, pagerank

from . import webs
from .frame import Bench, duration, timed


def write_links(web: Network, ids: pl.Series, path: Path) -> None:
    links = pl.DataFrame({"from": ids.gather(web.sources), "to": ids.gather(web.targets)})
    links.write_csv(path, separator=" ", include_header=False)


def urls(n: int) -> pl.Series:
    parts = pl.DataFrame({"site": webs.sites(n), "page": np.arange(n)})
    return parts.select(pl.format("https://site{}.example/page/{}", "site", "page")).to_series()


def ours(path: Path) -> tuple[Network, np.ndarray]:
    web = load(path)
    return web, pagerank(web).scores


def theirs(igraph: Any, path: Path, named: bool) -> tuple[Any, list[float]]:
    if named:
        graph = igraph.Graph.Read_Ncol(str(path), weights=False, directed=True)
    else:
        graph = igraph.Graph.Read_Edgelist(str(path), directed=True)
    return graph, graph.pagerank(damping=0.85)


def write_json(graph: Any, path: Path) -> None:
    path.write_text(json.dumps(nx.node_link_data(graph)))


def read_json(path: Path) -> Any:
    return nx.node_link_graph(json.loads(path.read_text()))


def graph_formats(bench: Bench) -> None:
    web = webs.web(2_000 if bench.quick else 10_000)
    graph = nx.from_scipy_sparse_array(web.adjacency(), create_using=nx.DiGraph)
    formats = {
        "GML": (nx.write_gml, nx.read_gml),
        "Pajek": (nx.write_pajek, nx.read_pajek),
        "GraphML": (nx.write_graphml, nx.read_graphml),
        "GEXF": (nx.write_gexf, nx.read_gexf),
        "JSON": (write_json, read_json),
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, (write, read) in formats.items():
            work, path = f"read {name}, {web.link_count:,} links", Path(folder, name)
            write(graph, path)
            seconds, found = timed(partial(load, path), repeats=2)
            peer, wanted = timed(partial(read, path), repeats=2)
            bench.check(work, (found.size, found.link_count) == (len(wanted), len(wanted.edges)))
            bench.compare(work, seconds, {"networkx": peer}, None if bench.quick else 2)


def run(bench: Bench) -> None:
    graph_formats(bench)
    n = 100_000 if bench.quick else 1_000_000
    web, igraph = webs.web(n), bench.peer("igraph")
    # A link list cannot name a page without links, so number the others without gaps.
    linked = np.bincount(np.concatenate([web.sources, web.targets]), minlength=n) > 0
    numbers = pl.Series(np.cumsum(linked) - 1)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "links.txt")
        for kind, ids, target in (("integer ids", numbers, 4), ("URLs", urls(n), 3)):
            work, named = f"file to ranking, {len(web.sources):,} links, {kind}", kind == "URLs"
            write_links(web, ids, path)
            reading = timed(partial(load, path), repeats=2, budget=20)[0]
            seconds, (read, scores) = timed(partial(ours, path), repeats=2, budget=20)
            peers = {}
            if igraph:
                peers["igraph"], (graph, wanted) = timed(partial(theirs, igraph, path, named), 1)
                names = graph.vs["name"] if named else [str(k) for k in range(graph.vcount())]
                error = np.abs(scores[read.find(names)] - wanted).sum()
                bench.check(work, error < 1e-8, f"L1 distance {error:.1e}")
            note = f"reading {duration(reading)}"
            bench.compare(work, seconds, peers, None if bench.quick else target, note)
