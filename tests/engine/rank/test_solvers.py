"""Every solver against published values and a dense solve."""

import json
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigensurf.engine import EigensurfError, Network, load, pagerank
from eigensurf.engine.rank import SOLVERS, Rules, google_matrix, power_iterates
from support import (
    CASES,
    course_web,
    dense_google,
    dense_pagerank,
    random_web,
    real_data,
    small_webs,
)

EXACT = ["auto", "power", "eigen", "direct", "gauss-seidel"]
KNOWN = json.loads((CASES / "ranking.json").read_text("utf-8"))
ROUTES = [
    *((solver, "dense") for solver in EXACT),
    *((solver, "sparse") for solver in ("auto", "eigen", "direct")),
    ("auto", "compiled"),
    ("power", "compiled"),
    ("auto", "lanes"),
]
RULES = st.fixed_dictionaries(
    {
        "dangling": st.sampled_from(["all", "others", "self"]),
        "repeats": st.sampled_from(["merge", "count"]),
        "self_links": st.sampled_from(["keep", "drop"]),
        "teleport_to": st.sampled_from([(), ("0",)]),
    }
)
WEBS = small_webs() | small_webs(weighted=True)


def limit_from_below(web, **rules):
    """The teleport vector times a huge power of the lazy chain."""
    lazy = (dense_google(web, 1, **rules) + np.eye(web.size)) / 2
    for _ in range(40):
        lazy = lazy @ lazy
        lazy /= lazy.sum(axis=1, keepdims=True)
    return dense_google(web, 0, **rules)[0] @ lazy


@pytest.mark.parametrize(("solver", "route"), ROUTES, indirect=["route"])
def test_known_cases(solver, route):
    for case in KNOWN:
        web = Network.from_links(case["links"], case["pages"])
        ranking = pagerank(web, solver=solver, **case["options"])
        if solver == "power" and case["shows"].startswith("alpha 1, "):
            assert not ranking.converged
            assert "oscillates" in ranking.notes[0] and "every 2 steps" in ranking.notes[0]
            continue
        expected = [case["scores"][page] for page in web.ids]
        assert ranking.scores == pytest.approx(expected, abs=1e-9), case["shows"]
        assert ranking.converged and ranking.error <= 1e-10, case["shows"]
        assert any("not unique" in note for note in ranking.notes) == (
            "not unique" in case["shows"]
        )


@pytest.mark.parametrize(("solver", "route"), ROUTES, indirect=["route"])
@given(WEBS, st.sampled_from([0, 1e-300, 0.3, 0.85, 0.95]), RULES)
def test_the_error_is_within_its_bound(solver, route, web, alpha, rules):
    ranking = pagerank(web, alpha, solver=solver, **rules)
    assert ranking.converged and ranking.error <= 1e-10
    assert ranking.scores.min() >= 0 and ranking.scores.sum() == pytest.approx(1, abs=1e-14)
    error = np.abs(ranking.scores - dense_pagerank(web, alpha, **rules)).sum()
    assert error <= ranking.error + 1e-13


@pytest.mark.parametrize(("solver", "route"), ROUTES, indirect=["route"])
@given(WEBS, st.sampled_from([0.05, 10]))
def test_smoothing(solver, route, web, smoothing):
    ranking = pagerank(web, solver=solver, smoothing=smoothing, dangling="self")
    assert ranking.alpha is None
    assert ranking.scores == pytest.approx(dense_pagerank(web, smoothing=smoothing), abs=1e-10)


@pytest.mark.parametrize(
    ("solver", "route"), [pair for pair in ROUTES if pair[0] != "power"], indirect=["route"]
)
@given(WEBS, RULES)
def test_alpha_1_is_the_limit_from_below(solver, route, web, rules):
    ranking = pagerank(web, 1, solver=solver, **rules)
    assert ranking.converged
    assert ranking.scores == pytest.approx(limit_from_below(web, **rules), abs=1e-9)


@pytest.mark.parametrize("solver", EXACT)
@pytest.mark.parametrize("dangling", ["all", "others"])
def test_a_web_of_middle_size(solver, dangling):
    web, rules = random_web(700, 1800), {"dangling": dangling, "teleport_to": ("3", "40", "500")}
    ranking = pagerank(web, 0.97, solver=solver, **rules)
    assert np.abs(ranking.scores - dense_pagerank(web, 0.97, **rules)).sum() <= 1e-10


def test_a_web_of_middle_size_with_few_inner_pages():
    ends = np.random.default_rng(0).integers(200, size=(900, 2)) + np.array([0, 150])
    web = Network.from_links(ends.tolist(), range(350))
    for rules in ({}, {"smoothing": 0.01}, {"dangling": "others", "teleport_to": ("3", "349")}):
        ranking = pagerank(web, **rules)
        error = np.abs(ranking.scores - dense_pagerank(web, **rules)).sum()
        assert error - 1e-12 <= ranking.error <= 1e-10


@pytest.mark.parametrize("solver", EXACT)
def test_the_course_web_as_published(solver):
    web = course_web()
    for alpha, order in ((1, "DJHFBAIGLKEC"), (0.85, "DJHFABIGLKEC"), (0.5, "DHJAFIBLGKEC")):
        assert "".join(web.ids[row] for row in pagerank(web, alpha, solver=solver).order) == order
    assert pagerank(web, 1, solver=solver).scores[3] == pytest.approx(0.1195, abs=5e-5)
    others = pagerank(web, 1, solver=solver, preset="other-pages")
    assert others.scores[3] == pytest.approx(0.1199, abs=5e-5)


@pytest.mark.parametrize(("alpha", "steps"), [(1, 19), (0.9, 15), (0.85, 14), (0.5, 8)])
def test_power_steps_as_published(alpha, steps):
    iterates = pairwise(power_iterates(google_matrix(course_web(), alpha)))
    changes = (np.linalg.norm(new - old) for old, new in iterates)
    assert next(k for k, change in enumerate(changes, 1) if change <= 1e-5) == steps


@given(WEBS, st.sampled_from([0, 0.6, 1]), RULES)
def test_the_google_matrix_in_its_three_forms(web, alpha, rules):
    google, expected = google_matrix(web, alpha, Rules(**rules)), dense_google(web, alpha, **rules)
    x = np.arange(1.0, web.size + 1)
    assert google.dense() == pytest.approx(expected)
    assert google.step(x) == pytest.approx(x @ expected)
    assert google.operator() @ x == pytest.approx(x @ expected)


@pytest.mark.parametrize("solver", EXACT)
def test_pages_out_of_reach_tie_at_zero(solver):
    web = Network.from_links(["XY", "YZ", "ZX", "ZY", "XA", "AB", "BC", "CA", "CB", "ZC"])
    assert pagerank(web, solver=solver, teleport_to="A").ranks[:3].tolist() == [4, 4, 4]


def test_two_traps_keep_their_digits_next_to_alpha_1():
    web = Network.from_links(["AB", "BA", "CD", "DC", "EA"])
    for ranking in (pagerank(web, 1 - 1e-13), pagerank(web, smoothing=1e-14)):
        assert ranking.error <= 1e-10
        assert ranking.scores == pytest.approx([0.3, 0.3, 0.2, 0.2, 0], abs=1e-10)


def test_a_bound_that_rounding_spoils_is_not_claimed():
    ranking = pagerank(course_web(), 1 - 1e-9, solver="eigen")
    assert ranking.converged and ranking.error > 1e-7
    assert "Rounding" in ranking.notes[0] and "1e-10" not in ranking.summary


@pytest.mark.parametrize("solver", ["auto", "power", "eigen", "gauss-seidel"])
def test_the_cap_gives_the_last_iterate_and_an_honest_bound(solver):
    web = random_web(400, 900)
    ranking = pagerank(web, solver=solver, max_iterations=5)
    assert (ranking.converged, ranking.iterations) == (False, 5)
    assert "cap of 5" in ranking.notes[0] and "not converged" in ranking.summary
    assert 1e-6 < np.abs(ranking.scores - dense_pagerank(web)).sum() <= ranking.error


@pytest.mark.parametrize("solver", ["power", "gauss-seidel"])
def test_errors_can_be_recorded(solver):
    errors = []
    ranking = pagerank(course_web(), solver=solver, record=errors.append)
    assert len(errors) == ranking.iterations and errors[-1] == ranking.error
    assert errors[0] > 0.01


def test_the_direct_solver_refuses_a_web_that_would_fill_in():
    with pytest.raises(EigensurfError, match=r"too large for the direct solver.*auto"):
        pagerank(random_web(10_000, 140_000), solver="direct")


def test_the_surfer_estimates_every_known_case():
    for case in KNOWN:
        web = Network.from_links(case["links"], case["pages"])
        ranking = pagerank(web, solver="surfer", **case["options"])
        error = np.abs(ranking.scores - [case["scores"][page] for page in web.ids]).sum()
        assert ranking.converged and ranking.error < 0.005, case["shows"]
        assert error <= 4 * ranking.error + 1e-9, case["shows"]


def test_the_surfer_is_seeded_and_knows_its_error():
    web = random_web(300, 900)
    one, again, other = (pagerank(web, solver="surfer", seed=seed) for seed in (1, 1, 2))
    assert np.array_equal(one.scores, again.scores)
    assert not np.array_equal(one.scores, other.scores)
    assert 0.6 < np.abs(one.scores - dense_pagerank(web)).sum() / one.error < 1.1


def test_the_surfer_says_when_its_tours_were_cut_short():
    ranking = pagerank(course_web(), 0.999, solver="surfer", max_iterations=100)
    assert not ranking.converged and "biased" in ranking.notes[0]


@pytest.mark.parametrize("solver", SOLVERS)
def test_an_empty_web(solver):
    for options in ({}, {"alpha": 1}, {"smoothing": 0.1}):
        ranking = pagerank(Network.from_links([]), solver=solver, **options)
        assert ranking.scores.shape == (0,) and ranking.converged


@pytest.mark.parametrize("weight", [1e-320, 1e300])
def test_the_scale_of_the_weights_does_not_matter(weight):
    links = [("A", "B", 3), ("A", "C", 1), ("B", "A", 1), ("C", "B", 2)]
    scaled = Network.from_links([(*link[:2], link[2] * weight) for link in links])
    assert pagerank(scaled).scores == pytest.approx(dense_pagerank(Network.from_links(links)))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"alpha": 1.01}, "from 0 to 1"),
        ({"alpha": float("nan")}, "from 0 to 1"),
        ({"alpha": 0.5, "smoothing": 0.1}, "replaces α"),
        ({"alpha": 0.5, "preset": "smoothed"}, "replaces α"),
        ({"smoothing": 0.1, "teleport_to": "A"}, "teleport set"),
        ({"smoothing": 0}, "above 0"),
        ({"teleport_to": ["nowhere"]}, "no page “nowhere”"),
        ({"teleport_to": {"A": 0.9, "B": 0.1}}, "no weights"),
        ({"smoothing": 1e-310}, "too small"),
        ({"rules": "smoothed"}, "Rules object"),
        ({"solver": "magic"}, "gauss-seidel"),
        ({"preset": "mine"}, "other-pages"),
        ({"preset": "standard", "rules": Rules()}, "not both"),
        ({"tolerance": 0}, "above 0"),
        ({"max_iterations": 0}, "1 or more"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(EigensurfError, match=cause):
        pagerank(course_web(), **options)


def test_a_file_can_stand_for_a_web():
    ranking = pagerank(CASES / "course-web" / "links.csv")
    assert ranking.web.ids[ranking.order[0]] == "D"


@pytest.mark.parametrize("solver", EXACT)
def test_wisconsin(solver):
    folder = real_data("wisconsin")
    web = load(folder / "wisconsin_edges.csv", pages=folder / "wisconsin_nodes.csv")
    assert pagerank(web, solver=solver).scores.max() == pytest.approx(0.090695, abs=5e-7)
    smoothed = pagerank(web, solver=solver, preset="smoothed")
    first, _, third = smoothed.order[:3]
    assert (web.label(first), web.label(third)) == ("Wisconsin", "Madison, Wisconsin")
    assert smoothed.scores[[first, third]] == pytest.approx([0.060676, 0.008666], abs=5e-7)
    if solver != "power":
        trapped = pagerank(web, 1, solver=solver)
        assert np.sort(trapped.scores)[-2:] == pytest.approx([0.5, 0.5])
        assert "one trap of 2 pages" in trapped.notes[0]
