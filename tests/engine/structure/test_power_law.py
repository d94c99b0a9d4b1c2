import numpy as np
import pytest
from scipy import optimize, special

from eigensurf.engine.structure.power_law import distribution


@pytest.mark.parametrize("exponent", [1.7, 2.1, 3.0])
def test_the_exponent_is_the_likeliest_and_near_the_truth(exponent):
    degrees = np.random.default_rng(1).zipf(exponent, 5000)
    law = distribution(degrees).law
    tail = degrees[degrees >= law.start]
    best = optimize.minimize_scalar(
        lambda a: a * np.log(tail).mean() + np.log(special.zeta(a, law.start)), bounds=(1.1, 6)
    )
    assert law.exponent == pytest.approx(best.x, abs=1e-3)
    assert abs(law.exponent - exponent) < 4 * law.error


def test_true_power_laws_mostly_pass():
    found = [distribution(np.random.default_rng(seed).zipf(2.4, 3000)) for seed in range(8)]
    assert sum(one.judgement == "plausible" for one in found) >= 6


def test_the_tail_is_found_behind_another_body():
    rng = np.random.default_rng(0)
    tail = rng.zipf(2.2, 400_000)
    law = distribution(np.append(rng.integers(1, 15, 20_000), tail[tail >= 15])).law
    assert 14 <= law.start <= 40
    assert law.exponent == pytest.approx(2.2, abs=0.06)


@pytest.mark.parametrize("seed", range(2))
def test_thin_tails_are_not_called_power_laws(seed):
    rng = np.random.default_rng(seed)
    for degrees in (rng.poisson(8, 9000), rng.geometric(0.1, 9000), rng.integers(1, 300, 9000)):
        assert distribution(degrees).judgement != "plausible"


@pytest.mark.parametrize("degrees", [[], [0, 0], [1, 2, 3, 50], [4] * 900, [1] * 900 + [900]])
def test_too_little_to_fit(degrees):
    found = distribution(np.array(degrees, int))
    assert found.law is None
    assert found.summary.startswith("No power law is fitted")
