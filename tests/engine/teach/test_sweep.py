import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eigensurf.engine import Network, load, pagerank, rank_curve
from eigensurf.engine.rank import Rules
from eigensurf.engine.teach.sweep import Sweep, find_root, parameter_at, rounded
from support import course_web, dense_pagerank, random_web, real_data, small_webs

RULES = [
    {},
    {"dangling": "others"},
    {"dangling": "self"},
    {"teleport_to": ("0",)},
    {"smoothing": 0.01},
]


def sweep_of(web, **rules):
    return Sweep(rank_curve(web, Rules(**rules))).completed()


def dense(web, x, rules):
    if "smoothing" in rules:
        return dense_pagerank(web, smoothing=x)
    return dense_pagerank(web, x, **rules)


def trapped_web():
    """Too large for the curve to reach α = 1, where a trap of two pages takes everything."""
    ends = np.random.default_rng(1).integers(150, size=(900, 2)).tolist()
    return Network.from_links([*ends, (0, "T", 0.1), ("T", "U"), ("U", "T")])


@settings(max_examples=40)
@given(small_webs(weighted=True), st.sampled_from(RULES))
def test_curves_and_swaps_agree_with_a_dense_solve(web, rules):
    sweep = sweep_of(web, **rules)
    curves = sweep.scores(sweep.leaders())
    assert sorted(curves.rows) == list(range(web.size))
    for i in (60, 120, 190):
        exact = dense(web, curves.xs[i], rules)[curves.rows]
        assert curves.values[i] == pytest.approx(exact, abs=1e-7)
    for swap in curves.swaps:
        scores = dense(web, swap.at, rules)
        assert scores[[swap.rising, swap.falling]] == pytest.approx(swap.score, abs=1e-6)


def test_the_swaps_turn_one_published_order_into_the_other():
    web = course_web()
    order = list("DHJAFIBLGKEC")
    for swap in sweep_of(web).scores(np.arange(12)).swaps:
        if 0.5 < swap.at < 0.85:
            place = order.index(web.ids[swap.falling])
            assert order[place + 1] == web.ids[swap.rising]
            order[place : place + 2] = order[place + 1], order[place]
    assert order == list("DJHFABIGLKEC")


def test_a_swap_with_a_closed_form():
    # Teleports go to A, which scores 1 − α; B keeps the rest.
    web = Network.from_links(["AB", "BB"])
    (swap,) = sweep_of(web, teleport_to=("A",)).scores(np.arange(2)).swaps
    assert (swap.rising, swap.falling, swap.at) == (1, 0, pytest.approx(0.5, abs=1e-9))


def test_pages_that_tie_never_swap():
    web = Network.from_links([(k, (k + 1) % 120) for k in range(120)] + [("in", 0), ("in", 60)])
    assert sweep_of(web).scores(web.find(["3", "63"])).swaps == ()


def test_the_curves_reach_one_and_show_who_wins_there():
    web = trapped_web()
    sweep = sweep_of(web)
    curves = sweep.scores(sweep.leaders())
    assert curves.xs[-1] == 1 and curves.values[-1].max() == pytest.approx(0.5)
    late = [swap for swap in curves.swaps if swap.at > 0.99 and not swap.between]
    assert late
    for swap in late:
        before, after = (dense_pagerank(web, swap.at + side) for side in (-1e-6, 1e-6))
        assert before[swap.rising] < before[swap.falling]
        assert after[swap.rising] > after[swap.falling]


def test_each_swap_on_wisconsin_lies_where_it_is_said_to():
    web = load(real_data("wisconsin/wisconsin_edges.csv"))
    sweep = Sweep(rank_curve(web))
    swaps = sweep.scores(sweep.leaders()).swaps
    assert len(swaps) > 10
    for swap in swaps:
        before, after = (pagerank(web, swap.at + side).scores for side in (-2e-5, 2e-5))
        assert before[swap.rising] < before[swap.falling]
        assert after[swap.rising] > after[swap.falling]


def test_smoothing_spans_the_whole_slider():
    web = random_web(130, 500)
    curves = sweep_of(web, smoothing=0.001).scores(np.arange(3))
    assert curves.xs[[0, -1]] == pytest.approx([1e-9, 10])
    assert curves.values[0] == pytest.approx(dense_pagerank(web, smoothing=1e-9)[:3], abs=1e-7)


def test_ranks_are_those_of_the_table():
    web = random_web(60, 90)
    sweep = sweep_of(web)
    curves = sweep.ranks(sweep.leaders(among=np.arange(30, 60)))
    assert curves.rows.min() >= 30 and len(curves.rows) == 12
    for x in (0.25, 0.85):
        at = np.flatnonzero(curves.xs == x)[0]
        assert curves.values[at].tolist() == pagerank(web, x).ranks[curves.rows].tolist()


def test_root_finding_copes_with_a_lopsided_function():
    assert find_root(lambda x: x**20 - 0.001, 0, 1, -0.001, 0.999, 1e-12) == pytest.approx(
        0.001**0.05, abs=1e-10
    )


def test_positions_of_the_slider():
    assert [parameter_at(share, True) for share in (0, 0.5, 1)] == [1e-9, 1e-4, 10]
    assert [rounded(x, False) for x in (0.686594, 0.9998767)] == [0.6866, 0.999877]
