"""The ranked table's lines, comparisons and explanations."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigensurf.engine import Network, Rules, pagerank
from eigensurf.engine.rank.compare import Baseline, compare, hits_baseline, in_degree_baseline
from eigensurf.engine.rank.explain import explain
from eigensurf.engine.rank.listing import listing
from support import course_web, dense_google, dense_pagerank, random_web, small_webs


def names(lines):
    return "".join(lines.web.ids[row] for row in lines.rows)


def test_hits_come_first_with_their_ranks_among_all_pages():
    web = course_web()
    hits = np.isin(web.ids, list("FBGK"))
    lines = listing(web, dense_pagerank(web), Rules(), hits)
    assert names(lines) == "FBGKDJHAILEC"
    assert lines.ranks[:4].tolist() == [4, 6, 8, 10]
    assert lines.table().row(0) == (4, "F", pytest.approx(0.1002, abs=5e-5), 3, 3)


def test_other_orders_keep_equal_lines_in_rank_order():
    web = course_web()
    scores = dense_pagerank(web)
    assert names(listing(web, scores, Rules(), sort="page", descending=True)) == "LKJIHGFEDCBA"
    assert names(listing(web, scores, Rules(), sort="out-links", descending=True))[:4] == "BGHF"
    assert names(listing(web, scores, Rules(), sort="score"))[:2] == "CE"


@given(small_webs(12), st.integers(1, 6), st.randoms())
def test_the_top_alone_is_the_start_of_the_whole(web, top, random):
    scores = dense_pagerank(web)
    for hits in (None, np.array([random.random() < 0.4 for _ in web.ids])):
        whole, start = (listing(web, scores, Rules(), hits, top=k) for k in (None, top))
        assert start.rows[:top].tolist() == whole.rows[:top].tolist()
        assert start.ranks[:top].tolist() == whole.ranks[:top].tolist()


def test_rises_and_tau_between_the_published_orders():
    web = course_web()
    before, now = dense_pagerank(web, 0.5), dense_pagerank(web, 0.85)
    baseline = Baseline("", web, before)
    # D H J A F I B L G K E C becomes D J H F A B I G L K E C: four of 66 pairs swap.
    rises = listing(web, now, Rules(), baseline=baseline).rises
    assert rises.tolist() == [0, 1, -1, 1, -1, 1, -1, 1, -1, 0, 0, 0]
    result = compare(baseline, web, now)
    assert result.tau == pytest.approx((66 - 2 * 4) / 66)
    assert result.distance == pytest.approx(np.abs(before - now).sum())


def test_comparing_across_an_edit_goes_by_id():
    old, new = Network.from_links([], "ABC"), Network.from_links([], "CBD")
    baseline = Baseline("", old, np.array([0.5, 0.3, 0.2]))
    scores = np.array([0.6, 0.3, 0.1])
    assert np.array_equal(
        listing(new, scores, Rules(), baseline=baseline).rises, [2, 0, np.nan], True
    )
    result = compare(baseline, new, scores)
    assert (result.tau, result.distance) == (-1, pytest.approx(0.4 + 0.5 + 0.1))


def test_tau_is_undefined_where_all_pages_tie():
    web = course_web()
    assert compare(Baseline("", web, dense_pagerank(web, 0)), web, dense_pagerank(web)).tau is None


@pytest.mark.parametrize("seed", range(3))
def test_hits_and_in_degree_agree_with_networkx(seed):
    web = random_web(40, 200, seed)
    graph = nx.DiGraph()
    graph.add_nodes_from(range(40))
    graph.add_edges_from(zip(web.sources.tolist(), web.targets.tolist(), strict=True))
    authorities = nx.hits(graph, tol=1e-13)[1]
    assert hits_baseline(web, Rules()).scores == pytest.approx(list(authorities.values()), abs=1e-9)
    degrees = np.array([degree for _, degree in graph.in_degree])
    assert in_degree_baseline(web, Rules()).scores == pytest.approx(degrees / degrees.sum())


RULES = [
    {},
    {"dangling": "others"},
    {"dangling": "self"},
    {"teleport_to": ("0",)},
    {"smoothing": 0.05},
    {"repeats": "count", "self_links": "drop"},
]


@given(st.one_of(small_webs(), small_webs(weighted=True)), st.sampled_from(RULES))
def test_contributions_sum_to_the_score(web, rules):
    scores = dense_pagerank(web, 0.7, **rules)
    alpha = None if "smoothing" in rules else 0.7
    for page in range(web.size):
        parts = explain(web, scores, page, alpha, Rules(**rules), most=2)
        assert sum(part.amount for part in parts) == pytest.approx(scores[page], abs=1e-12)


def test_why_f_has_its_score():
    web = course_web()
    scores, page = pagerank(web).scores, web.ids.index("F")
    parts = explain(web, scores, page, 0.85, Rules())
    assert [(part.label, round(part.amount, 4)) for part in parts] == [
        ("link from D (1 of 2)", 0.0485),
        ("link from B (1 of 4)", 0.0198),
        ("link from G (1 of 4)", 0.0158),
        ("teleporting", 0.0125),
        ("dangling page E", 0.0036),
    ]
    assert parts[0].amount == pytest.approx(scores[3] * dense_google(web, 1)[3, page] * 0.85)
