import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.stats import multivariate_normal

from eigensurf.engine import EigensurfError, Network, pagerank
from eigensurf.engine.learn import log_scores, maximise_evidence, regress, regress_pages, ridge
from eigensurf.engine.learn.features import LOG_LINKS
from support import random_web


def table(**columns):
    frame = pl.DataFrame(columns)
    return Network(frame.with_columns(id=pl.format("p{}", pl.int_range(frame.height))))


@given(st.integers(1, 12), st.integers(1, 5), st.sampled_from([0.1, 1, 7]), st.integers(0, 99))
def test_the_closed_forms(n, d, noise, seed):
    random = np.random.default_rng(seed)
    x, y, m0, a = (random.normal(size=shape) for shape in ((n, d), n, d, (d, d)))
    s0 = a @ a.T + np.eye(d)
    found = regress(x, y, noise_sd=noise, prior_mean=m0, prior_covariance=s0)
    covariance = np.linalg.inv(np.linalg.inv(s0) + x.T @ x / noise**2)
    assert found.covariance == pytest.approx(covariance, abs=1e-9)
    assert found.mean == pytest.approx(covariance @ (np.linalg.solve(s0, m0) + x.T @ y / noise**2))
    marginal = multivariate_normal(x @ m0, noise**2 * np.eye(n) + x @ s0 @ x.T)
    assert found.log_evidence == pytest.approx(marginal.logpdf(y))
    mean, sd = found.predict(a)
    assert mean == pytest.approx(a @ found.mean)
    assert sd**2 == pytest.approx(noise**2 + np.diag(a @ covariance @ a.T))


@given(st.sampled_from([0.1, 1, 7]), st.sampled_from([0.05, 1, 30]), st.booleans())
def test_the_map_estimate_is_ridge_regression(noise, width, intercept):
    x, y = np.random.default_rng(1).normal(size=(30, 3)), np.arange(30.0)
    design, penalty = np.column_stack([x, np.ones(30)]) if intercept else x, (noise / width) ** 2
    exact = np.linalg.solve(design.T @ design + penalty * np.eye(3 + intercept), design.T @ y)
    assert regress(x, y, noise, width, intercept=intercept).mean == pytest.approx(exact)
    assert ridge(x, y, penalty, intercept=intercept) == pytest.approx(exact)


def test_intervals_and_bands_cover_as_often_as_they_say():
    random, inside, in_band = np.random.default_rng(0), [], []
    for _ in range(1500):
        w, x = 1 + 2 * random.normal(size=3), random.normal(size=(8, 3))
        y = x @ w + 0.5 * random.normal(size=8)
        found = regress(x[:5], y[:5], noise_sd=0.5, prior_sd=2, prior_mean=1)
        (low, high), (floor, ceiling) = found.interval(), found.band(x[5:], 0.8)
        inside.append((low < w) & (w < high))
        in_band.append((floor < y[5:]) & (y[5:] < ceiling))
    assert np.mean(inside) == pytest.approx(0.95, abs=0.012)
    assert np.mean(in_band) == pytest.approx(0.8, abs=0.02)


@pytest.mark.parametrize("scale", [1e-4, 1, 1e5])
def test_the_evidence_is_maximised(scale):
    random = np.random.default_rng(2)
    x = random.normal(size=(40, 4))
    y = x @ random.normal(size=4) + 0.3 * random.normal(size=40)

    def loss(logs):
        noise, width = np.exp(logs)
        return -multivariate_normal(cov=noise**2 * np.eye(40) + width**2 * x @ x.T).logpdf(y)

    noise, width = np.exp(minimize(loss, [0, 0], method="Nelder-Mead").x)
    assert maximise_evidence(x * scale, y) == pytest.approx((noise, width / scale), rel=1e-3)


def test_twin_columns_share_their_weight_even_under_a_flat_prior():
    x = np.arange(1.0, 6)
    found = regress(np.column_stack([x, x]), 2 * x, noise_sd=0.01, prior_sd=1e4)
    assert found.mean == pytest.approx([1, 1], abs=1e-3)


@pytest.mark.parametrize(
    ("y", "options", "message"),
    [
        ([1, np.nan], {}, "y has a missing value in row 2"),
        ([1, 2], {"noise_sd": 0}, "noise σ"),
        ([1, 2], {"prior_sd": -1}, "width s"),
        ([1, 2], {"prior_mean": [1, 2]}, "prior mean"),
        ([1, 2], {"prior_covariance": [[-1]]}, "positive definite"),
    ],
)
def test_refusals(y, options, message):
    with pytest.raises(EigensurfError, match=message):
        regress([[1], [2]], y, **options)


def test_the_lab_finds_the_line_and_the_page_that_is_off_it():
    x = np.linspace(100, 110, 60)
    y = 3 * x - 5 + np.random.default_rng(0).uniform(-0.2, 0.2, 60)
    y[17] += 3
    found = regress_pages(table(x=x, y=y), "y", ["x"])
    assert found.weights()["mean"].to_list() == pytest.approx([3, y.mean()], abs=0.05)
    assert found.weights()["ridge"].to_list() == pytest.approx(found.weights()["mean"].to_list())
    assert found.rows[found.outside].tolist() == [17]
    assert found.columns()["outside the band"].arg_true().to_list() == [17]
    widths = [glimpse.posterior.sd[0] for glimpse in found.glimpses]
    assert (np.diff(widths) <= 0).all()


def test_maximising_raises_the_evidence_of_log_pagerank():
    web = random_web(200, 900)
    target = log_scores(pagerank(web).scores)
    plain, best = (regress_pages(web, target, LOG_LINKS, maximise=m) for m in (False, True))
    assert best.posterior.log_evidence > plain.posterior.log_evidence
    assert best.posterior.log_evidence >= best.evidence_curve[1].max() - 1e-6
    assert best.weights()["low"][0] > 0


def test_an_exact_fit_leaves_no_page_outside():
    found = regress_pages(table(x=[1, 2, 3, 4], y=[2, 4, 6, 8]), "y", ["x"], maximise=True)
    assert found.posterior.mean[0] == pytest.approx(2)
    assert not found.outside.any()


def test_the_lab_names_what_is_missing_or_constant():
    web = table(x=[1, 2, 3, 5], same=[1] * 4, y=[1, None, 2, 2], text=list("abcd"))
    notes = " ".join(regress_pages(web, "y", ["x", "same"]).notes)
    assert "(p1) with a missing value in “y”" in notes
    assert "“same” is constant" in notes
    for target, message in (("same", "nothing to explain"), ("text", "does not hold numbers")):
        with pytest.raises(EigensurfError, match=message):
            regress_pages(web, target, ["x"])
