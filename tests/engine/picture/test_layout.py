import subprocess
import sys
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist, squareform

from eigensurf.engine import Network, load, pagerank
from eigensurf.engine.errors import Cancelled
from eigensurf.engine.picture import carry_positions, layout
from eigensurf.engine.picture.pack import components, packed
from eigensurf.engine.progress import quiet
from support import course_web, random_web, real_data, small_webs


def from_graph(graph):
    graph = nx.convert_node_labels_to_integers(graph)
    return Network.from_links(graph.edges(), graph.nodes)


def pairs(web):
    return {(min(i, j), max(i, j)) for i, j in zip(web.sources, web.targets, strict=True) if i != j}


def crossings(web, positions):
    def turn(a, b, c):
        return np.linalg.det([positions[b] - positions[a], positions[c] - positions[a]])

    return sum(
        turn(a, b, c) * turn(a, b, d) < 0 and turn(c, d, a) * turn(c, d, b) < 0
        for (a, b), (c, d) in combinations(pairs(web), 2)
        if len({a, b, c, d}) == 4
    )


def quality(web, positions):
    """The chance that a random link is shorter than a random pair of pages."""
    a, b = np.random.default_rng(0).integers(web.size, size=(2, 200_000))
    any_pair = np.sort(np.linalg.norm(positions[a] - positions[b], axis=1))
    links = np.linalg.norm(positions[web.sources] - positions[web.targets], axis=1)
    return 1 - any_pair.searchsorted(links, "right").mean() / len(any_pair)


def radii(web):
    return np.sqrt(web.size * pagerank(web).scores)


def rim_gaps(web, positions):
    r = radii(web)
    return squareform(pdist(positions)) - r - r[:, None] + np.diag(np.full(web.size, np.inf))


def test_the_course_web_is_wide_and_has_no_crossing():
    web = course_web()
    positions = layout(web)
    width, height = np.ptp(positions, axis=0)
    assert 1.6 < width / height < 3
    assert crossings(web, positions) == 0
    assert rim_gaps(web, positions).min() > 1


@pytest.mark.parametrize(
    "graph",
    [nx.cycle_graph(9), nx.wheel_graph(7), nx.balanced_tree(2, 3), nx.grid_2d_graph(3, 4)],
    ids=["cycle", "wheel", "tree", "grid"],
)
def test_plain_planar_webs_have_no_crossing(graph):
    web = from_graph(graph)
    assert crossings(web, layout(web)) == 0


def test_a_crossing_that_stress_prefers_is_repaired():
    links = "AB AD BD BE CA CD CF DG ED EH FD FI GF GH GJ HD HK JK KJ KL LG LJ"
    web = Network.from_links(links.split())
    assert crossings(web, layout(web)) == 0


@given(small_webs(most=12))
def test_discs_of_any_small_web_are_apart(web):
    positions = layout(web)
    assert positions.shape == (web.size, 2)
    assert rim_gaps(web, positions).min() > 0.3


def test_a_web_without_pages_has_no_positions():
    assert layout(Network.from_links([])).shape == (0, 2)


@pytest.mark.parametrize("size", [(12, 25), (120, 300), (900, 2500)])
def test_layouts_are_repeatable_whether_watched_or_not(size):
    watched = layout(random_web(*size), show=lambda early: None)
    assert np.array_equal(watched, layout(random_web(*size)))


def test_a_class_size_web_needs_no_compiler():
    script = (
        "import sys; from eigensurf.engine import Network, pagerank;"
        "from eigensurf.engine.picture import graph_svg;"
        "web = Network.from_links([(i, i * k % 151) for i in range(1, 151) for k in (2, 3, 7)]);"
        "graph_svg(web, pagerank(web).scores); sys.exit('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_planted_groups_come_apart_without_collapsing():
    web = from_graph(nx.planted_partition_graph(12, 150, 0.06, 0.0008, seed=1))
    early = []
    positions = layout(web, show=early.append)
    gaps, nearest = KDTree(positions).query(positions, [2])
    assert np.mean(nearest[:, 0] // 150 == np.arange(web.size) // 150) > 0.97
    assert np.quantile(gaps, 0.01) > 1.5
    assert early[0].shape == positions.shape
    assert quality(web, early[0]) > 0.8


def test_a_large_grid_is_unfolded():
    web = from_graph(nx.grid_2d_graph(30, 40))
    assert quality(web, layout(web)) > 0.99


def test_wisconsin_has_the_quality_of_sfdp():
    folder = real_data("wisconsin")
    web = load(folder / "wisconsin_edges.csv", pages=folder / "wisconsin_nodes.csv")
    assert quality(web, layout(web)) >= 0.868


def test_components_do_not_intrude_on_each_other():
    parts = [nx.barabasi_albert_graph(n, 2, seed=n) for n in (700, 400, 40, 9, 9)]
    graph = nx.disjoint_union_all([*parts, *[nx.path_graph(3)] * 30, nx.empty_graph(200)])
    positions = layout(from_graph(graph))
    for part in nx.connected_components(graph):
        own = positions[list(part)]
        inside = ((positions >= own.min(axis=0) - 1) & (positions <= own.max(axis=0) + 1)).all(1)
        assert inside.sum() == len(part)


def test_progress_rises_and_can_cancel():
    web, shares = random_web(800, 3000), []
    layout(web, lambda share, label: shares.append(share))
    assert shares == sorted(shares)
    assert 0.8 < shares[-1] <= 1

    def cancel(share, label):
        if share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        layout(web, cancel)


@given(small_webs(most=12))
def test_components_agree_with_networkx(web):
    graph = nx.empty_graph(web.size)
    graph.add_edges_from(pairs(web))
    expected = [min(nx.node_connected_component(graph, row)) for row in range(web.size)]
    assert components(web.size, web.sources, web.targets, quiet).tolist() == expected


@pytest.mark.parametrize("seed", range(5))
def test_packed_boxes_do_not_overlap(seed):
    widths, heights = np.random.default_rng(seed).choice([2.0, 3, 11], (2, 40))
    centres = packed(widths, heights)
    apart = centres[:, None] - centres
    overlap = np.abs(apart.real) < (widths[:, None] + widths) / 2 - 1e-9
    overlap &= np.abs(apart.imag) < (heights[:, None] + heights) / 2 - 1e-9
    assert overlap.sum() == len(centres)


def links_by_id(web):
    return [(web.ids[i], web.ids[j]) for i, j in zip(web.sources, web.targets, strict=True)]


@given(small_webs(most=6), small_webs(most=10))
def test_known_pages_stay_put_and_new_ones_keep_clear(old, new):
    before = layout(old)
    after = carry_positions(old, before, new)
    shared = min(old.size, new.size)
    assert np.array_equal(after[:shared], before[:shared])
    assert pdist(after).min(initial=np.inf) > 2


@pytest.mark.parametrize("count", [10, 60])
def test_a_link_farm_fans_out_by_its_page(count):
    old = course_web()
    before = layout(old)
    farm = [(f"farm {k}", "C") for k in range(count)]
    after = carry_positions(old, before, Network.from_links(links_by_id(old) + farm, old.ids))
    assert np.array_equal(after[:12], before)
    assert pdist(after).min() > 2.2
    assert np.linalg.norm(after[12:] - before[2], axis=1).max() < 8 + 2 * np.sqrt(count)


def test_pages_are_followed_by_id_and_through_a_renaming():
    old = Network.from_links(["AB", "BC"])
    before = layout(old)
    assert np.array_equal(carry_positions(old, before, Network.from_links(["CA"])), before[[2, 0]])
    assert np.array_equal(carry_positions(old, before, Network.from_links(["AX", "XC"])), before)
