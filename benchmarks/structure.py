"""Clustering coefficients, the whole analysis, and origin verdicts on other libraries' webs."""

from collections import Counter

import numpy as np

from eigensurf.engine import Network, load
from eigensurf.engine.structure import (
    clustering,
    group_origins,
    groups,
    origin,
    signature,
    stability,
)

from . import webs
from .frame import Bench, timed


def run(bench: Bench) -> None:
    if bench.peer("igraph"):
        time_clustering(bench)
        judge_foreign_webs(bench)
    if path := bench.real_data("california/gr0.California"):
        california = load(path)
        seconds, _ = timed(lambda: analyse(webs.fresh(california)))
        bench.compare("whole analysis, California", seconds)
    web = webs.web(20_000 if bench.quick else 1_000_000)
    for work in (signature, origin, groups, stability):
        seconds, _ = timed(lambda work=work: work(web), repeats=1)
        bench.compare(f"{work.__name__}, web of {web.size:,}", seconds)


def analyse(web: Network) -> None:
    signature(web)
    origin(web)
    group_origins(web, groups(web).by_centre)
    stability(web)


def time_clustering(bench: Bench) -> None:
    """We start from the links as given. igraph gets its simple undirected graph ready made."""
    igraph, n = bench.peer("igraph"), 100_000 if bench.quick else 1_000_000
    for shape in (webs.web, webs.social, webs.shuffled):
        web = shape(n)
        graph = igraph.Graph(n, np.column_stack([web.sources, web.targets])).simplify()
        seconds, ours = timed(lambda web=web: clustering(webs.fresh(web)))
        peer, theirs = timed(lambda graph=graph: graph.transitivity_local_undirected(mode="zero"))
        work = f"clustering, {web.name} of {n:,}"
        if bench.check(work, np.allclose(ours, theirs, rtol=1e-12, atol=0)):
            bench.compare(work, seconds, {"igraph": peer}, None if bench.quick else 2)


def judge_foreign_webs(bench: Bench) -> None:
    from .foreign_webs import MODELLED, UNMODELLED, draw

    for title, kinds, each in (
        ("webs of the six models", MODELLED, 2 if bench.quick else 20),
        ("webs of no model", {None: UNMODELLED}, 1 if bench.quick else 5),
    ):
        verdicts = [
            (name, model, origin(draw(maker, f"held out {name} {k}")).model)
            for model, makers in kinds.items()
            for name, maker in makers.items()
            for k in range(each)
        ]
        wrong = Counter((name, found) for name, model, found in verdicts if found != model)
        right = len(verdicts) - wrong.total()
        print(f"  origin, {title}: {right} of {len(verdicts)} right", flush=True)
        for (name, found), times in wrong.items():
            print(f"    {name} taken for {found or 'none'}: {times} of {each}")
        bench.check(f"origin, {title}", right >= 0.95 * len(verdicts))
