"""Webs of known origin from igraph's and networkx's generators, which training never uses.

Each maker takes a `random.Random` and a number of pages, and gives a graph of either library.
"""

import math
import random
from collections.abc import Callable
from typing import Any

import igraph as ig
import networkx as nx
import numpy as np

from eigensurf.engine import Network

from .webs import network

type Maker = Callable[[random.Random, int], Any]


def _blocks(r: random.Random, n: int, even: bool = True) -> tuple[list[int], list[list[float]]]:
    """Sizes and link chances for 2 to 20 communities."""
    count, degree, mixing = r.randint(2, 20), r.uniform(6, 24), r.uniform(0.03, 0.3)
    shares = [1 if even else r.uniform(1, 3) for _ in range(count)]
    sizes = [int(n * share / sum(shares)) for share in shares]
    mixing *= 1 - 1 / count
    inside, outside = min(degree * (1 - mixing) * count / n, 1), degree * mixing / (n - n / count)
    return sizes, [[inside if a == b else outside for a in range(count)] for b in range(count)]


def _block_model(r: random.Random, n: int) -> Any:
    sizes, chances = _blocks(r, n, even=r.random() < 0.5)
    return ig.Graph.SBM(chances, sizes, directed=r.random() < 0.3)


def _planted_partition(r: random.Random, n: int) -> Any:
    sizes, chances = _blocks(r, min(n, 3000))
    return nx.planted_partition_graph(len(sizes), sizes[0], chances[0][0], chances[0][1], seed=r)


def _preference(r: random.Random, n: int) -> Any:
    sizes, chances = _blocks(r, n, even=False)
    return ig.Graph.Preference(n, sizes, chances)


def _gaussian_partition(r: random.Random, n: int) -> Any:
    n, size = min(n, 3000), r.randint(40, 150)
    inside, outside = r.uniform(6, 16) / size, r.uniform(0.3, 2) / n
    return nx.gaussian_random_partition_graph(n, size, 10, inside, outside, seed=r)


def _radius(r: random.Random, n: int, dimensions: int = 2) -> float:
    return (r.uniform(5, 25) / (n * (math.pi if dimensions == 2 else 4.19))) ** (1 / dimensions)


def _linear_copying(r: random.Random, n: int) -> Any:
    """Kumar's model from a clique, repeats and all, since neither library has it."""
    links, copy = r.randint(2, 8), r.uniform(0.4, 0.9)
    out = [[page for page in range(links + 1) if page != own] for own in range(links + 1)]
    for page in range(links + 1, n):
        out.append([old if r.random() < copy else r.randrange(page) for old in r.choice(out)])
    return ig.Graph([(page, to) for page, links in enumerate(out) for to in links])


def _rewiring(r: random.Random) -> float:
    return math.exp(r.uniform(math.log(0.01), math.log(0.3)))


MODELLED: dict[str, dict[str, Maker]] = {
    "random": {
        "igraph G(n, m)": lambda r, n: ig.Graph.Erdos_Renyi(n, m=int(n * r.uniform(1, 10))),
        "igraph directed G(n, p)": lambda r, n: ig.Graph.Erdos_Renyi(
            n, r.uniform(1.5, 10) / n, directed=True
        ),
        "networkx G(n, p)": lambda r, n: nx.fast_gnp_random_graph(n, r.uniform(3, 14) / n, r),
    },
    "preferential": {
        "igraph Barabási": lambda r, n: ig.Graph.Barabasi(n, r.randint(1, 10)),
        "igraph directed Barabási": lambda r, n: ig.Graph.Barabasi(
            n, r.randint(1, 8), directed=True, zero_appeal=r.choice([1, r.uniform(0.5, 5)])
        ),
        "igraph Barabási, bag": lambda r, n: ig.Graph.Barabasi(
            n, r.randint(1, 8), outpref=r.random() < 0.5, directed=True, implementation="bag"
        ),
        "networkx Barabási–Albert": lambda r, n: nx.barabasi_albert_graph(n, r.randint(1, 8), r),
        "networkx dual Barabási–Albert": lambda r, n: nx.dual_barabasi_albert_graph(
            n, r.randint(1, 3), r.randint(3, 7), r.random(), r
        ),
    },
    "copying": {
        "linear copying": _linear_copying,
        "networkx duplication–divergence": lambda r, n: nx.duplication_divergence_graph(
            min(n, 4000), r.uniform(0.3, 0.55), r
        ),
        "networkx growth with copying": lambda r, n: nx.gnc_graph(n, seed=r),
    },
    "small-world": {
        "igraph Watts–Strogatz": lambda r, n: ig.Graph.Watts_Strogatz(
            1, n, r.randint(2, 8), _rewiring(r)
        ),
        "networkx Watts–Strogatz": lambda r, n: nx.watts_strogatz_graph(
            n, 2 * r.randint(2, 6), _rewiring(r), r
        ),
        "networkx Newman–Watts": lambda r, n: nx.newman_watts_strogatz_graph(
            min(n, 5000), 2 * r.randint(2, 6), _rewiring(r), r
        ),
    },
    "geometric": {
        "igraph geometric": lambda r, n: ig.Graph.GRG(n, _radius(r, n), torus=r.random() < 0.5),
        "networkx geometric": lambda r, n: nx.random_geometric_graph(n, _radius(r, n), seed=r),
        "networkx geometric, 3-D": lambda r, n: nx.random_geometric_graph(
            n, _radius(r, n, 3), dim=3, seed=r
        ),
    },
    "communities": {
        "igraph block model": _block_model,
        "igraph preference": _preference,
        "networkx planted partition": _planted_partition,
        "networkx Gaussian partition": _gaussian_partition,
    },
}


def _worn(graph: Any, r: random.Random) -> Any:
    graph.delete_edges(r.sample(range(graph.ecount()), graph.ecount() // 20))
    return graph


def _square(n: int, circular: bool = False) -> Any:
    return ig.Graph.Lattice([math.isqrt(n), math.isqrt(n) + 1], circular=circular)


UNMODELLED: dict[str, Maker] = {
    "square lattice": lambda r, n: _square(n, r.random() < 0.5),
    "worn square lattice": lambda r, n: _worn(_square(n), r),
    "cubic lattice": lambda r, n: ig.Graph.Lattice([round(n ** (1 / 3))] * 3, circular=False),
    "triangular lattice": lambda r, n: ig.Graph.Triangular_Lattice([math.isqrt(n)] * 2),
    "honeycomb": lambda r, n: ig.Graph.Hexagonal_Lattice([math.isqrt(n // 2)] * 2),
    "ring lattice": lambda r, n: ig.Graph.Watts_Strogatz(1, n, r.randint(1, 5), 0),
    "chain": lambda r, n: ig.Graph.Ring(n, circular=False),
    "star": lambda r, n: ig.Graph.Star(n),
    "wheel": lambda r, n: nx.wheel_graph(n),
    "ladder": lambda r, n: nx.ladder_graph(n // 2),
    "balanced tree": lambda r, n: ig.Graph.Tree(n, r.randint(2, 6)),
    "uniform tree": lambda r, n: ig.Graph.Tree_Game(n),
    "caterpillar": lambda r, n: ig.Graph(
        [(k, k - 1 if k < n // 4 else r.randrange(n // 4)) for k in range(1, n)]
    ),
    "clique": lambda r, n: ig.Graph.Full(r.randint(100, 500)),
    "barbell": lambda r, n: nx.barbell_graph(r.randint(30, 150), r.randint(0, 400)),
    "lollipop": lambda r, n: nx.lollipop_graph(r.randint(50, 150), r.randint(50, 400)),
    "complete bipartite": lambda r, n: ig.Graph.Full_Bipartite(r.randint(2, 20), n // 2),
    "random bipartite": lambda r, n: ig.Graph.Random_Bipartite(n // 3, n - n // 3, m=4 * n),
    "hypercube": lambda r, n: ig.Graph.Hypercube(int(math.log2(n))),
    "growth without preference": lambda r, n: ig.Graph.Growing_Random(
        n, r.randint(2, 6), citation=True
    ),
    "static power law": lambda r, n: ig.Graph.Static_Power_Law(n, 4 * n, r.uniform(2.2, 3)),
    "random regular": lambda r, n: ig.Graph.K_Regular(n - n % 2, r.randint(3, 6)),
}


def draw(maker: Maker, seed: str, most: int = 20_000) -> Network:
    """A web of 500 to `most` pages, renumbered, its links stored one way, any way or both ways."""
    r = random.Random(seed)
    ig.set_random_number_generator(r)
    graph = maker(r, round(500 * (most / 500) ** r.random()))
    ig.set_random_number_generator(random)
    if isinstance(graph, ig.Graph):
        n, ends = graph.vcount(), np.array(graph.get_edgelist())
    else:
        n, ends = len(graph), np.array(list(graph.edges()))
    rng = np.random.default_rng(r.getrandbits(32))
    ends = rng.permutation(n)[ends]
    ends = r.choice([ends, rng.permuted(ends, axis=1), np.vstack([ends, ends[:, ::-1]])])
    return network(seed, n, ends[:, 0], ends[:, 1])
