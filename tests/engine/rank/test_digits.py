"""Bounds, ties and the smallest scores, against exact fractions on awkward webs."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eigensurf.engine import Network, pagerank
from eigensurf.engine.rank import google_matrix
from eigensurf.engine.rank.finishing import finish
from eigensurf.engine.rank.solver import Effort, Solution

ITERATIVE = ["power", "eigen", "gauss-seidel"]


@st.composite
def far_apart(draw, digits):
    n = draw(st.integers(1, 6))
    page, weight = st.integers(0, n - 1), st.integers(-digits, digits).map(lambda k: 10.0**k)
    return Network.from_links(draw(st.lists(st.tuples(page, page, weight), max_size=12)), range(n))


def exact(web, alpha):
    """Gauss–Jordan elimination on fractions, under the default rules."""
    n = web.size
    a = np.full((n, n), Fraction(0))
    for k, (i, j) in enumerate(zip(web.sources, web.targets, strict=True)):
        a[i, j] += Fraction(web.weights[k])
    system = np.full((n, n + 1), Fraction(1))
    for i in range(n):
        system[:, i] = (np.arange(n) == i) - Fraction(alpha) * a[i] / (a[i].sum() or 1)
    for k in range(n):
        row = system[k] / system[k, k]
        system -= np.outer(system[:, k], row)
        system[k] = row
    return (system[:, n] / system[:, n].sum()).astype(float)


def twins(links, n):
    """Two copies of a web. Page k's twin is 2n − 1 − k, so that sweeps meet them in reverse."""
    mirrored = [(2 * n - 1 - i, 2 * n - 1 - j, *rest) for i, j, *rest in links]
    return Network.from_links([*links, *mirrored], range(2 * n))


def path(n, back=1.0):
    return [link for k in range(n - 1) for link in ((k, k + 1, 1.0), (k + 1, k, back))]


@pytest.mark.parametrize(
    ("solver", "route"),
    [
        *((name, "dense") for name in ["direct", *ITERATIVE]),
        ("direct", "sparse"),
        ("auto", "lanes"),
    ],
    indirect=["route"],
)
@settings(max_examples=40)
@given(far_apart(300), st.sampled_from([0, 0.85, 0.999999, 1 - 1e-15]))
def test_no_bound_is_below_the_true_error(solver, route, web, alpha):
    ranking = pagerank(web, alpha, solver=solver, max_iterations=200)
    assert np.abs(ranking.scores - exact(web, alpha)).sum() <= ranking.error


@pytest.mark.parametrize("route", ["dense", "sparse"], indirect=True)
@given(far_apart(15))
def test_elimination_keeps_each_scores_digits(route, web):
    alpha = 1 - 1e-15
    scores = pagerank(web, alpha, solver="direct").scores
    assert scores == pytest.approx(exact(web, alpha), rel=1e-13, abs=0)
    limit = exact(web, 1 - Fraction(1, 10**400))
    assert pagerank(web, 1, solver="direct").scores == pytest.approx(limit, rel=1e-13, abs=1e-200)


@pytest.mark.parametrize("solver", ["auto", "direct", *ITERATIVE])
@pytest.mark.parametrize("n", [40, 260])
def test_the_smallest_scores_tie_and_fall_with_distance(solver, n):
    ranking = pagerank(twins(path(n), n), solver=solver, teleport_to=[0, 2 * n - 1])
    assert ranking.scores.min() < 1e-9
    assert np.array_equal(ranking.ranks, ranking.ranks[::-1])
    assert (np.diff(ranking.ranks[1:n]) > 0).all()


@pytest.mark.parametrize("solver", ["auto", "direct", "eigen"])
def test_twin_traps_tie_at_the_least_smoothing(solver):
    web = twins([(0, 1), (1, 2), (2, 0), (0, 2), (3, 0)], 4)
    ranking = pagerank(web, solver=solver, smoothing=1e-9)
    assert ranking.scores == pytest.approx(ranking.scores[::-1], rel=1e-9, abs=0)


@pytest.mark.parametrize("solver", ["auto", "direct", *ITERATIVE])
@pytest.mark.parametrize("n", [999, 4_000, 40_000])
def test_the_bound_allows_for_a_hubs_long_sums(solver, n):
    web = Network.from_links([link for k in range(1, n) for link in ((0, k, 0.1), (k, 0, 1))])
    hub = (Fraction(0.1) + (1 - Fraction(0.1)) / n) / (1 + Fraction(0.1))
    expected = [float(hub), *[float((1 - hub) / (n - 1))] * (n - 1)]
    ranking = pagerank(web, 0.1, solver=solver, tolerance=1e-15)
    assert np.abs(ranking.scores - expected).sum() <= ranking.error < 1e-14


def test_finishing_balances_traps():
    google = google_matrix(Network.from_links(["AB", "BA", "CC", "DC"]), 1 - 1e-9)
    right = np.array([1, 1, 2 - 1e-9, 1e-9]) / 4
    off = right + np.array([1, 1, -2, 0]) * 1e-7
    finished = finish(google, Effort(), Solution(off, 9, 1e-6, True))
    assert finished.scores == pytest.approx(right, abs=1e-14)


def test_the_power_method_leaves_nothing_outside_the_traps():
    ranking = pagerank(Network.from_links(["AA", "AB", "BA", "BC", "CC"]), 1, solver="power")
    assert ranking.converged and ranking.ranks.tolist() == [2, 2, 1]
    slow = Network.from_links([("A", "A", 1), ("A", "B", 1e-20), ("B", "B", 1)])
    assert not pagerank(slow, 1, solver="power").converged


@pytest.mark.parametrize("n", [50, 3_000])
def test_a_drift_that_spans_more_than_a_float_can_hold(n):
    scores = pagerank(Network.from_links(path(n, back=0.5), range(n)), 1).scores
    assert scores[-21:-2] / scores[-20:-1] == pytest.approx(0.5, rel=1e-12)
    assert scores.sum() == pytest.approx(1)


@pytest.mark.parametrize("n", [3, 200])
def test_faint_links_decide_at_alpha_1(n):
    """Two rings. Three times as much crosses one way, so the other ring holds three quarters."""
    rings = [(first + k, first + (k + 1) % n) for first in (0, n) for k in range(n)]
    web = Network.from_links([*rings, (0, n, 3e-30), (n, 0, 1e-30)], range(2 * n))
    assert pagerank(web, 1).scores[n:].sum() == pytest.approx(0.75)
    assert "may miss" in pagerank(web, 1, solver="gauss-seidel").notes[0]


def test_weights_beyond_all_arithmetic_are_owned_up_to():
    links = [("A", "A", 1e300), ("A", "B", 3e-300), ("B", "B", 1e300), ("B", "A", 1e-300)]
    ranking = pagerank(Network.from_links(links), 1)
    assert not ranking.converged and "too unlikely" in ranking.notes[0]
