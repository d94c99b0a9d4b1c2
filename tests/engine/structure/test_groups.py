import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from eigensurf.engine import EigensurfError, Network
from eigensurf.engine.progress import quiet
from eigensurf.engine.structure import generate, group_origins, groups
from eigensurf.engine.structure.fuzzy import c_means, memberships
from eigensurf.engine.structure.skeleton import skeleton_of
from eigensurf.engine.structure.spectrum import damped, leading_vectors
from support import course_web, small_webs


@pytest.mark.parametrize(
    ("sizes", "inside", "outside"),
    [
        ([30] * 4, 0.4, 0.02),
        ([200] * 6, 0.06, 0.002),
        ([100, 200, 400], 0.08, 0.003),
        ([150] * 6, 0.08, 0),
        ([60] * 15, 0.2, 0.002),
    ],
)
def test_planted_groups_are_recovered(sizes, inside, outside):
    graph = nx.random_partition_graph(sizes, inside, outside, seed=1)
    web = Network.from_links(graph.edges, np.random.default_rng(0).permutation(len(graph)))
    truth = [graph.nodes[int(page)]["block"] for page in web.ids]
    found = groups(web, len(sizes))
    for grouping in (found.by_centre, found.fuzzy):
        assert adjusted_rand_score(truth, grouping.labels) > 0.95
        planted = nx.community.modularity(graph, graph.graph["partition"])
        assert grouping.modularity == pytest.approx(planted, abs=0.01)
    assert len({truth[row] for row in found.centres}) == len(sizes)
    assert found.agreement > 0.97


@given(small_webs(14), st.integers(1, 7))
def test_groups_are_well_formed(web, count):
    if not skeleton_of(web).ends:
        with pytest.raises(EigensurfError, match="no link joins two pages"):
            groups(web, count)
        return
    found = groups(web, count)
    grouped = found.by_centre.labels >= 0
    assert not grouped[skeleton_of(web).degree == 0].any()
    assert found.by_centre.labels[found.centres].tolist() == list(range(found.count))
    assert found.memberships.sum(axis=1) == pytest.approx(grouped.astype(float), abs=1e-5)
    one, other = found.by_centre.labels[grouped], found.fuzzy.labels[grouped]
    assert (found.memberships[grouped].argmax(axis=1) == other).all()
    assert found.agreement == pytest.approx(np.mean(one == other))
    assert found.adjusted_rand == pytest.approx(adjusted_rand_score(one, other))
    assert found.columns()[0].null_count() == np.count_nonzero(~grouped)


@pytest.mark.parametrize(
    "graph",
    [
        nx.star_graph(500),
        nx.complete_graph(320),
        nx.path_graph(500),
        nx.complete_bipartite_graph(3, 400),
        nx.Graph((2 * k, 2 * k + 1) for k in range(300)),
    ],
)
def test_webs_without_groups_still_get_an_answer(graph):
    found = groups(Network.from_links(graph.edges))
    assert np.isfinite(found.memberships).all()
    assert found.by_centre.sizes.min() > 0


def test_the_summary_says_when_k_suits_the_web_badly():
    knots = nx.disjoint_union_all([nx.gnm_random_graph(600, 2400, 0), *[nx.complete_graph(15)] * 2])
    assert "holds most pages" in groups(Network.from_links(knots.edges), 3).summary
    assert "try fewer" in groups(course_web()).summary
    assert groups(generate("communities", 300, 6)).summary.endswith("fuzzy.")


def test_a_page_between_two_groups_belongs_to_both():
    found = groups(Network.from_links(nx.barbell_graph(8, 1).edges, range(17)), 2)
    assert found.memberships[8] == pytest.approx([0.5, 0.5], abs=0.01)
    assert found.memberships[[0, 16]].max(axis=1) == pytest.approx(1, abs=0.01)


def test_stray_pages_are_in_no_group():
    graph = nx.random_partition_graph([200, 200], 0.06, 0.003, seed=0)
    web = Network.from_links([*graph.edges, "AB", "BC"], "Z")
    assert groups(web, 2).by_centre.labels[web.find(list("ABCZ"))].tolist() == [-1] * 4


def test_each_group_has_its_own_origin():
    parts = nx.barabasi_albert_graph(700, 4, seed=0), nx.gnm_random_graph(700, 3500, seed=0)
    web = Network.from_links([*nx.disjoint_union(*parts).edges, (699, 700)], range(1400))
    found = groups(web, 2).by_centre
    origins = group_origins(web, found)
    assert [origins[found.labels[row]].model for row in (0, 1399)] == ["preferential", "random"]


def test_leading_vectors_span_what_a_dense_solver_finds():
    matrix = damped(skeleton_of(generate("communities", 500, 6, communities=5)), 12)
    exact = np.linalg.eigh(matrix.toarray())[1][:, -5:]
    cosines = np.linalg.svd(exact.T @ leading_vectors(matrix, 5, quiet), compute_uv=False)
    assert cosines == pytest.approx(1, abs=1e-3)


def test_c_means_ends_at_bezdeks_fixed_point():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(300, 2)) + np.repeat([[0, 0], [6, 0], [0, 6]], 100, axis=0)
    centres = c_means(points, 3, 2)
    away = np.linalg.norm(points[:, None] - centres, axis=2)
    shares = 1 / ((away[:, :, None] / away[:, None, :]) ** 2).sum(axis=2)
    assert memberships(points, centres, 2) == pytest.approx(shares)
    assert centres == pytest.approx((shares**2).T @ points / (shares**2).sum(0)[:, None], abs=1e-3)


@pytest.mark.parametrize("settings", [(0, 2), (41, 2), (3, 1), (3, float("nan"))])
def test_bad_settings_are_refused(settings):
    with pytest.raises(EigensurfError, match="must be"):
        groups(Network.from_links(["AB"]), *settings)
