import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eigensurf.engine import EigensurfError, Network, pagerank, rank_curve
from eigensurf.engine.rank import curve as curves
from support import course_web, dense_pagerank, random_web, small_webs

ALPHAS = [0, 0.001, 0.13, 0.5, 0.85, 0.93, 0.99, 0.997, 0.999]


@settings(max_examples=25)
@given(small_webs(), st.sampled_from(["all", "others", "self"]), st.sampled_from([(), ("0",)]))
def test_a_small_web_is_covered_up_to_alpha_1(web, dangling, teleport_to):
    rules = {"dangling": dangling, "teleport_to": teleport_to}
    curve = rank_curve(web, **rules)
    assert curve.error <= 1e-10 and all(map(curve.covers, [*ALPHAS, 1]))
    for alpha in ALPHAS:
        error = np.abs(curve.at(alpha) - dense_pagerank(web, alpha, **rules)).sum()
        assert error <= curve.error + 1e-12
    assert curve.at(1) == pytest.approx(pagerank(web, 1, **rules).scores, abs=1e-12)


def test_smoothing_is_covered_over_the_whole_slider():
    web = course_web()
    curve = rank_curve(web, preset="smoothed")
    for smoothing in np.geomspace(1e-9, 10, 37):
        assert curve.covers(smoothing)
        exact = dense_pagerank(web, smoothing=smoothing)
        assert curve.at(smoothing) == pytest.approx(exact, abs=1e-10)


@pytest.mark.parametrize("compact", [False, True])
def test_a_larger_web_is_solved_beyond_099(compact, monkeypatch):
    if compact:
        monkeypatch.setattr(curves, "_LARGE", 0)
    web = random_web(300, 420)
    curve = rank_curve(web)
    for alpha in ALPHAS:
        assert curve.covers(alpha) == (alpha <= 0.99)
        assert np.abs(curve.at(alpha) - dense_pagerank(web, alpha)).sum() <= curve.error <= 1e-6
    samples = curve.sample([*ALPHAS, 1], [5, 0, 299])
    assert samples == pytest.approx(np.array([curve.at(x)[[5, 0, 299]] for x in [*ALPHAS, 1]]))


def test_it_does_not_solve_again(monkeypatch):
    curve = rank_curve(course_web())
    monkeypatch.setattr(curves, "solve", None)
    assert curve.at(0.6) == pytest.approx(dense_pagerank(course_web(), 0.6), abs=1e-10)


def test_tied_pages_stay_tied():
    curve = rank_curve(Network.from_links(["AB", "AC", "BA", "CA"]))
    for alpha in ALPHAS:
        assert curve.at(alpha)[1] == pytest.approx(curve.at(alpha)[2], rel=1e-12)


def test_an_empty_web_and_a_wrong_alpha():
    assert rank_curve(Network.from_links([])).at(0.5).shape == (0,)
    assert rank_curve(Network.from_links([]), smoothing=1).at(0.5).shape == (0,)
    with pytest.raises(EigensurfError, match="from 0 to 1"):
        rank_curve(course_web()).at(1.5)
