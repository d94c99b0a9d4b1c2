import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigensurf.engine import Network
from eigensurf.engine.rank import Rules
from eigensurf.engine.teach import spectrum as module
from eigensurf.engine.teach.spectrum import eigenvalue_text, link_spectrum, spectrum
from support import course_web, dense_google, random_web, small_webs

RULES = [
    {},
    {"dangling": "others"},
    {"dangling": "self"},
    {"teleport_to": ("0",)},
    {"smoothing": 0.01},
    {"repeats": "count", "self_links": "drop"},
]


@given(small_webs(weighted=True), st.sampled_from(RULES), st.sampled_from([0, 0.4, 0.85, 1]))
def test_sums_of_powers_are_the_traces_of_the_dense_matrix(web, rules, alpha):
    values = spectrum(web, None if "smoothing" in rules else alpha, Rules(**rules)).values
    g = dense_google(web, alpha, **rules)
    assert len(values) == web.size and values[0] == 1
    for k in range(1, web.size + 1):
        assert (values**k).sum() == pytest.approx(np.linalg.matrix_power(g, k).trace(), abs=1e-7)


@pytest.mark.parametrize("rules", RULES)
def test_the_leading_few_are_the_largest_of_all(monkeypatch, rules):
    monkeypatch.setattr(module, "DENSE", 60)
    web = random_web(250, 400)
    found = spectrum(web, None if "smoothing" in rules else 0.9, Rules(**rules))
    exact = np.linalg.eigvals(dense_google(web, 0.9, **rules))
    assert not found.complete and len(found.values) >= 10
    assert np.abs(found.values[:, None] - exact).min(axis=1).max() < 1e-8
    larger = exact[np.abs(exact) > abs(found.values[-1]) + 1e-6]
    assert np.abs(larger[:, None] - found.values).min(axis=1).max() < 1e-8


def test_traps_are_counted_on_a_web_too_large_for_arnoldi(monkeypatch):
    monkeypatch.setattr(module, "DENSE", 1)
    monkeypatch.setattr(module, "MOST_PAGES", 1)
    found = spectrum(Network.from_links(["AB", "BA", "CD", "DC", "EE", "FA"]), 0.5)
    values, counts = found.distinct
    assert values == pytest.approx([0.5, -0.5]) and counts.tolist() == [2, 2]
    assert found.second == pytest.approx(0.5)


def test_a_repeated_zero_is_not_scattered():
    tree = [(page, page // 2) for page in range(1, 32)]
    web = Network.from_links([(page, (2 * page + k) % 32) for page in range(32) for k in (0, 1)])
    assert spectrum(web).second == 0
    assert not link_spectrum(Network.from_links(tree)).values.any()


def test_the_course_webs_published_raw_eigenvalue():
    assert link_spectrum(course_web()).values[0] == pytest.approx(0.9601, abs=5e-5)


def test_the_raw_leading_eigenvalues_of_a_large_web(monkeypatch):
    web = random_web(250, 500)
    exact = np.unique(np.abs(link_spectrum(web).values).round(7))[-4:]
    monkeypatch.setattr(module, "DENSE", 60)
    found = link_spectrum(web)
    assert not found.complete
    assert np.unique(np.abs(found.values).round(7))[-4:] == pytest.approx(exact)


def test_webs_of_no_page_and_of_one():
    assert len(spectrum(Network.from_links([])).values) == 0
    assert spectrum(Network.from_links([], "A")).second is None


def test_eigenvalues_in_words():
    texts = [eigenvalue_text(value) for value in (1 + 0j, -0.425 - 0.73612j, 0.5j, -1e-17 + 0j)]
    assert texts == ["1", "−0.425 − 0.7361i", "0.5i", "0"]
