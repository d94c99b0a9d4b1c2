"""Iterates, surfers and the race of the solvers."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigensurf.engine import Network, pagerank
from eigensurf.engine.rank import Rules
from eigensurf.engine.teach.chain import Chain
from eigensurf.engine.teach.iterating import Iterate
from eigensurf.engine.teach.race import promised, race
from eigensurf.engine.teach.surfing import Move, Walk
from support import course_web, dense_google, dense_pagerank, random_web, small_webs

RULES = [
    {},
    {"dangling": "others"},
    {"dangling": "self"},
    {"teleport_to": ("0",)},
    {"smoothing": 0.05},
]


def chain_of(web, alpha=0.85, **rules):
    return Chain.of(web, Rules(**rules), rules.get("smoothing", alpha))


@given(small_webs(weighted=True), st.sampled_from(RULES), st.sampled_from([None, 0]))
def test_iterates_are_powers_of_the_dense_matrix(web, rules, page):
    iterate = Iterate.first(chain_of(web, **rules), page).advanced(2).advanced(3)
    start = np.full(web.size, 1 / web.size) if page is None else np.eye(web.size)[page]
    expected = start @ np.linalg.matrix_power(dense_google(web, **rules), 5)
    assert iterate.step == 5 and iterate.scores == pytest.approx(expected, abs=1e-12)
    error = np.abs(expected - dense_pagerank(web, **rules)).sum()
    assert iterate.errors[-1] == pytest.approx(error, abs=1e-9)


@pytest.mark.parametrize("length", [2, 3, 4, 7])
def test_a_cycle_is_seen_to_repeat_only_without_teleporting(length):
    web = Network.from_links([(k, (k + 1) % length) for k in range(length)])
    assert Iterate.first(chain_of(web, 1), 0).advanced(20).period == length
    damped = Iterate.first(chain_of(web), 0).advanced(200)
    assert damped.period is None and damped.settled and not damped.elsewhere


def test_on_islands_the_start_decides():
    assert Iterate.first(chain_of(Network.from_links(["AA", "BB"]), 1), 0).advanced().elsewhere


@pytest.mark.parametrize("rules", RULES)
def test_visits_tend_to_the_dense_solution(rules):
    links = [(0, 1, 3), (0, 2, 1), (1, 2, 1), (2, 0, 1), (2, 3, 0.5), (4, 0, 1)]
    web = Network.from_links(links)
    walk = Walk.first(chain_of(web, **rules), 200).advanced(1).advanced(999)
    error = np.abs(walk.shares() - dense_pagerank(web, **rules)).sum()
    assert error < 0.02
    assert walk.history[-1] == (200_000, pytest.approx(error))


def test_each_move_is_what_it_is_called():
    web = course_web()
    walk = Walk.first(chain_of(web), 20_000).advanced(3)
    links = set(zip(web.sources, web.targets, strict=True))
    followed = walk.moves == Move.LINK
    assert set(zip(walk.before[followed], walk.pages[followed], strict=True)) == links
    assert set(walk.before[walk.moves == Move.STUCK]) == {web.ids.index("E")}
    assert walk.tally[Move.TELEPORT] / walk.clicks == pytest.approx(0.15, abs=0.01)


@pytest.mark.parametrize("rules", RULES)
def test_the_power_methods_true_errors_lie_under_its_curve_and_that_under_the_promise(rules):
    web, x = random_web(40, 90), rules.get("smoothing", 0.85)
    (run,) = race(web, Rules(**rules), x, ("power",))
    g, exact = dense_google(web, **rules), dense_pagerank(web, **rules)
    start = np.eye(40)[0] if "teleport_to" in rules else np.full(40, 1 / 40)
    errors = [np.abs(start @ np.linalg.matrix_power(g, int(k)) - exact).sum() for k in run.steps]
    assert (errors <= run.errors + 1e-14).all()
    assert (run.errors <= promised(web, Rules(**rules), x, run) + 1e-13).all()


def test_the_race_counts_as_the_solvers_do():
    web = random_web(350, 900)
    for run in race(web, Rules(), 0.85, ("power", "gauss-seidel", "eigen", "auto", "direct")):
        ranking = pagerank(web, solver=run.solver)
        assert (run.steps[-1], run.errors[-1]) == (ranking.iterations, ranking.error)
        assert len(run.steps) > 5 or run.solver == "direct"


def test_the_race_names_an_oscillation():
    (run,) = race(Network.from_links(["AB", "BA", "CA"]), Rules(), 1, ("power",))
    assert run.outcome == "oscillates"
