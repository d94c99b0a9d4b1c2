"""Components, closed classes and periods against networkx."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eigensurf.engine import Network
from eigensurf.engine.rank import Rules, dangling_pages, google_matrix, link_counts
from eigensurf.engine.rank.classes import closed_classes, periods
from eigensurf.engine.rank.components import strong_components
from eigensurf.engine.rank.links import links_of
from support import dense_google, random_web, small_webs


def groups(labels):
    return {frozenset(np.flatnonzero(labels == label).tolist()) for label in set(labels) - {-1}}


def check_components(web):
    graph = nx.from_scipy_sparse_array(web.adjacency(), create_using=nx.DiGraph)
    found = strong_components(links_of(web, Rules()))
    assert groups(found.labels) == set(map(frozenset, nx.strongly_connected_components(graph)))
    assert (found.labels[web.sources] <= found.labels[web.targets]).all()
    assert np.array_equal(found.labels[found.order], np.repeat(range(found.count), found.sizes))
    assert sorted(found.order) == list(range(web.size))


@pytest.mark.parametrize("route", ["dense", "compiled"], indirect=True)
@given(small_webs(most=14))
def test_components_come_upstream_first(route, web):
    check_components(web)


@pytest.mark.parametrize("route", ["compiled"], indirect=True)
@pytest.mark.parametrize("seed", range(4))
def test_a_giant_component_with_long_loops_and_tails(route, seed):
    core = random_web(300, 1500, seed)
    links = list(zip(core.sources, core.targets, strict=True))
    fresh = iter(np.random.default_rng(seed).permutation(range(300, 420)))
    for start, end in (([1], [2]), ([], [3]), ([4], [])):
        path = [*start, *(next(fresh) for _ in range(40)), *end]
        links += nx.utils.pairwise(path)
    check_components(Network.from_links(links, range(420)))


@settings(max_examples=150)
@given(small_webs(most=5), st.sampled_from(["all", "others", "self"]), st.booleans())
def test_closed_classes_and_their_periods(web, dangling, personal):
    rules = {"dangling": dangling, "teleport_to": ("0",) * personal}
    chain = dense_google(web, 1, **rules) > 0
    graph = nx.from_numpy_array(chain, create_using=nx.DiGraph)
    google = google_matrix(web, 1, Rules(**rules))
    classes = closed_classes(google)
    assert groups(classes.labels) == set(map(frozenset, nx.attracting_components(graph)))
    for label, period in enumerate(periods(google, classes)):
        rows = np.flatnonzero(classes.labels == label).tolist()
        cycles = nx.simple_cycles(graph.subgraph(rows))
        assert period == np.gcd.reduce([len(cycle) for cycle in cycles])
        assert classes.reached[label] == (not personal or nx.has_path(graph, 0, rows[0]))


def test_counts_follow_the_rules():
    web = Network.from_links(["AB", "AB", "AC", "BB"])
    assert np.array_equal(link_counts(web, Rules()), [[0, 2, 1], [2, 1, 0]])
    assert dangling_pages(web, Rules()).tolist() == [False, False, True]
    assert dangling_pages(web, Rules(self_links="drop")).tolist() == [False, True, True]
