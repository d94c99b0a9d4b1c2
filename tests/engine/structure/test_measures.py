import networkx as nx
import numpy as np
import polars as pl
import pytest
from hypothesis import given

from eigensurf.engine import Network, load
from eigensurf.engine.errors import Cancelled
from eigensurf.engine.structure import (
    MEASURES,
    clustering,
    generate,
    modularity,
    most_similar,
    page_measures,
    signature,
    similar_pairs,
    similarity_to,
)
from eigensurf.engine.structure.columns import beside, structure_columns
from eigensurf.engine.structure.components import bow_tie, bow_tie_column
from eigensurf.engine.structure.measures import top_pages
from eigensurf.engine.structure.scores import profile, scatter
from eigensurf.engine.structure.signature import figures
from support import random_web, real_data, small_webs


def directed(web):
    graph = nx.empty_graph(web.size, nx.DiGraph)
    weights = np.ones(len(web.sources)) if web.weights is None else web.weights
    links = zip(web.sources.tolist(), web.targets.tolist(), weights, strict=True)
    graph.add_edges_from((a, b) for a, b, weight in links if a != b and weight)
    return graph


def listed(by_page):
    return [value for _, value in sorted(dict(by_page).items())]


def check_against_networkx(web):
    arrows, found = directed(web), page_measures(web)
    graph = arrows.to_undirected()
    sizes = {page: len(piece) for piece in nx.connected_components(graph) for page in piece}
    expected = {
        "degree": graph.degree,
        "in-links": arrows.in_degree,
        "out-links": arrows.out_degree,
        "first edge score": arrows.degree,
        "clustering": nx.clustering(graph),
        "triangles": nx.triangles(graph),
        "neighbour degree": nx.average_neighbor_degree(graph),
        "reciprocity": {page: own or 0 for page, own in nx.reciprocity(arrows, arrows).items()},
        "component size": sizes,
    }
    for name, values in expected.items():
        assert found[name].to_list() == pytest.approx(listed(values)), name

    whole = figures(web)
    assert whole.links == arrows.number_of_edges()
    assert whole.isolated_pages == nx.number_of_isolates(graph)
    assert whole.components == nx.number_connected_components(graph)
    assert whole.mean_clustering == pytest.approx(nx.average_clustering(graph))
    assert whole.transitivity == pytest.approx(nx.transitivity(graph))
    assert whole.reciprocity == (pytest.approx(nx.reciprocity(arrows)) if whole.links else None)
    if len({degree for _, degree in graph.degree if degree}) > 1:
        assert whole.assortativity == pytest.approx(nx.degree_assortativity_coefficient(graph))
    else:
        assert whole.assortativity is None


@given(small_webs(12, weighted=True))
def test_measures_agree_with_networkx(web):
    check_against_networkx(web)


def test_compiled_measures_agree_with_networkx():
    check_against_networkx(generate("copying", 3000, 6, seed=1))


def test_clustering_of_a_large_web_agrees_with_sparse_algebra():
    web = generate("geometric", 60_000, 5)
    a = web.adjacency() + web.adjacency().T
    degree, closed = a.sum(axis=1), (a @ a * a).sum(axis=1)
    assert np.allclose(clustering(web), closed / np.maximum(degree * (degree - 1), 1))


@given(small_webs())
def test_edge_scores_count_walks(web):
    links = list(directed(web).edges)
    steps = links + [(b, a) for a, b in links]
    walks, score = [[page] for page in range(web.size)], np.zeros(web.size)
    for length, name in enumerate(("first", "second", "third"), 1):
        walks = [[*w, b] for w in walks for a, b in steps if a == w[-1] and [b] != w[-2:-1]]
        score += np.bincount([w[0] for w in walks], minlength=web.size) / length
        assert page_measures(web)[f"{name} edge score"].to_list() == pytest.approx(score)


def test_bow_tie_has_all_six_parts():
    web = Network.from_links(
        ["AB", "BC", "CA", "IA", "CO", "IT", "TO", "IX", "YO", "ZX", "PQ"], "L"
    )
    parts = dict(zip(web.ids, bow_tie_column(bow_tie(web)), strict=True))
    expected = {
        "core": "ABC",
        "in": "I",
        "out": "O",
        "tubes": "T",
        "tendrils": "XYZ",
        "apart": "LPQ",
    }
    assert parts == {page: name for name, pages in expected.items() for page in pages}


@given(small_webs(12))
def test_bow_tie_agrees_with_networkx(web):
    graph, labels = directed(web), bow_tie(web).labels
    core, into, out, *_, apart = (set(np.flatnonzero(labels == k).tolist()) for k in range(6))
    strong = list(nx.strongly_connected_components(graph))
    assert core in strong
    assert len(core) == max(map(len, strong))
    assert into == nx.ancestors(graph, min(core)) - core
    assert out == nx.descendants(graph, min(core)) - core
    assert apart == set(graph) - nx.node_connected_component(graph.to_undirected(), min(core))


@given(small_webs(10))
def test_similarity_and_modularity_agree_with_networkx(web):
    graph = directed(web).to_undirected()
    pairs = [(a, b) for a in graph for b in graph if a < b]
    expected = {(a, b): value for a, b, value in nx.jaccard_coefficient(graph, pairs)}
    to_first = [expected[0, other] for other in range(1, web.size)]
    assert similarity_to(web, 0)[1:] == pytest.approx(to_first)
    assert most_similar(web, 0).similarity == pytest.approx(sorted(filter(None, to_first))[::-1])
    best = similar_pairs(web, top=5)
    assert best.similarity == pytest.approx(sorted(filter(None, expected.values()))[::-1][:5])
    assert best.similarity == pytest.approx(
        [*map(expected.get, zip(best.first, best.second, strict=True))]
    )
    if graph.number_of_edges():
        labels = np.arange(web.size) % 3 - 1
        parts = [set(np.flatnonzero(labels == k).tolist()) for k in (-1, 0, 1)]
        assert modularity(web, labels) == pytest.approx(nx.community.modularity(graph, parts))


def test_california_as_published():
    web = load(real_data("california/gr0.California"))
    whole, measures = signature(web).figures, page_measures(web)
    assert (whole.isolated_pages, whole.sum_of_degrees) == (3489, 31938)
    assert (round(whole.mean_degree, 1), round(whole.mean_clustering, 4)) == (3.3, 0.0504)
    assert whole.largest_component == 5925

    def top(name):
        return [
            (web.ids[row], measures[name][int(row)]) for row in top_pages(web, measures[name])[0]
        ]

    assert top("degree")[:5] == [("1806", 199), ("1079", 172), ("235", 168), ("9", 155), ("0", 139)]
    rows = web.find(["1806", "0", "14", "4823", "7755"])
    assert measures["first edge score"][rows].to_list() == [199, 143, 132, 90, 89]
    second = top("second edge score")
    assert second[:3] == [("1079", 1217), ("235", 1212), ("5728", 903.5)]
    assert second[10:12] == [("2124", 705.5), ("833", 704.5)]


@pytest.mark.parametrize(("links", "pages"), [([], ""), ([], "A"), (["AA"], ""), ([], "ABC")])
def test_webs_without_edges(links, pages):
    web = Network.from_links(links, pages)
    assert page_measures(web).columns == list(MEASURES)
    assert {len(column) for column in structure_columns(web)} == {web.size}
    found = signature(web)
    assert (found.figures.isolated_pages, found.figures.reciprocity) == (web.size, None)
    assert sum(found.bow_tie.values()) == web.size


def test_measures_do_not_hide_a_users_column():
    web = Network.from_links(["AB"])
    web = web.with_pages(web.pages.with_columns(degree=pl.Series(["BSc", "PhD"])))
    table = web.pages.with_columns(beside(web, structure_columns(web)))
    assert table["degree"].to_list() == ["BSc", "PhD"]
    assert table["degree (measured)"].to_list() == [1, 1]


def test_a_cancelled_signature_leaves_nothing_wrong_behind():
    def stop_halfway(share, label):
        if share > 0.4:
            raise Cancelled

    web = random_web(200, 900)
    with pytest.raises(Cancelled):
        signature(web, stop_halfway)
    assert signature(web).facts() == signature(random_web(200, 900)).facts()


def test_scatter_thins_the_crowd_and_keeps_the_outlier():
    from scipy.stats import spearmanr

    rng = np.random.default_rng(0)
    x = rng.poisson(3, 50_000)
    scores = 1 + x + rng.random(len(x))
    x[7], scores[7] = 5000, 900
    found = scatter(pl.Series(x), scores)
    assert 7 in found.rows
    assert len(found.rows) < 2000
    assert found.off_scale == np.count_nonzero(x == 0)
    assert found.correlation == pytest.approx(spearmanr(x, scores).statistic)
    assert scatter(pl.Series([1, 2]), np.array([0.5, 0.5 + 1e-13])).correlation is None


def test_profile_of_equal_scores_is_flat():
    found = profile(np.full(400, 1 / 400))
    assert found.scores == pytest.approx(1)
    assert found.top_share == pytest.approx(0.01)


@pytest.mark.parametrize("pages", [12, 100, 250])
def test_one_percent_of_equal_pages_holds_one_percent(pages):
    assert profile(np.full(pages, 1 / pages)).top_share == pytest.approx(0.01)
