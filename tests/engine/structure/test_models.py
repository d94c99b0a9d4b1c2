import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigensurf.engine import EigensurfError, Rules
from eigensurf.engine.structure import MODELS, clustering, generate, growth, page_measures
from eigensurf.engine.structure.scores import model_profiles


def links_of(web):
    return list(zip(web.sources.tolist(), web.targets.tolist(), strict=True))


@given(st.sampled_from(list(MODELS)), st.integers(12, 40), st.integers(1, 11), st.integers(0, 9))
def test_webs_are_seeded_and_simple(model, pages, each, seed):
    web = generate(model, pages, each, seed)
    links = links_of(web)
    assert web.ids == tuple(str(k + 1) for k in range(pages))
    assert links == links_of(generate(model, pages, each, seed))
    assert len(set(links)) == len(links)
    assert all(a != b for a, b in links)


@pytest.mark.parametrize("model", MODELS)
def test_size_and_seed(model):
    web = generate(model, 2000, 5)
    assert web.link_count == pytest.approx(10_000, rel=0.06)
    assert links_of(web) != links_of(generate(model, 2000, 5, seed=1))


@pytest.mark.parametrize(
    ("loop", "settings"), [(growth._attach, (2.0,)), (growth._copy, (0.6, 0.3))]
)
def test_compiled_growth_gives_the_same_web(loop, settings):
    starts = np.append(0, np.cumsum(np.minimum(3, np.arange(200))))
    found = np.zeros((2, starts[-1]), np.int32)
    for run, targets in zip((loop, loop.py_func), found, strict=True):
        run(np.random.default_rng(0), starts, targets, np.zeros(200, np.int32), 0, 200, *settings)
    assert (found[0] == found[1]).all()


def test_preferential_degrees_follow_barabasi_and_albert():
    degree = page_measures(generate("preferential", 30_000, 4, appeal=4))["degree"].to_numpy()
    for k in (4, 5, 8):
        assert np.mean(degree == k) == pytest.approx(2 * 4 * 5 / (k * (k + 1) * (k + 2)), rel=0.06)


def test_copying_leaves_as_many_pages_unlinked_as_kumar_predicts():
    in_links = page_measures(generate("copying", 30_000, 1, copy=0.4))["in-links"].to_numpy()
    assert np.mean(in_links == 0) == pytest.approx(1 / (2 - 0.4), rel=0.02)


def test_small_world_clustering_follows_barrat_and_weigt():
    mean = clustering(generate("small-world", 5000, 4, rewire=0.1)).mean()
    assert mean == pytest.approx(3 * 3 / (2 * 7) * 0.9**3, rel=0.04)


def test_geometric_pages_link_to_all_that_are_near():
    web = generate("geometric", 300, 4)
    places = web.pages.select("x", "y").to_numpy()
    near = np.linalg.norm(places[:, None] - places, axis=2) <= np.sqrt(8 / (300 * np.pi))
    assert ((web.adjacency() + web.adjacency().T).toarray() + np.eye(300) == near).all()


def test_mixing_is_the_share_of_links_between_communities():
    web = generate("communities", 6000, 5, communities=4, mixing=0.2)
    community = web.pages["community"].to_numpy()
    assert np.bincount(community).tolist() == [0, 1500, 1500, 1500, 1500]
    assert np.mean(community[web.sources] != community[web.targets]) == pytest.approx(0.2, abs=0.01)


def test_growth_concentrates_pagerank():
    found = model_profiles(600, 3, 0, {"copy": 0.7, "communities": 900}, 0.85, Rules())
    top = {name: one.top_share for name, one in found.items()}
    assert min(top.pop("preferential"), top.pop("copying")) > 4 * max(top.values())


@pytest.mark.parametrize(
    ("arguments", "settings", "message"),
    [
        (["lattice"], {}, "The models are random"),
        (["random", 1], {}, "number of pages"),
        (["random", 10**9], {}, "number of pages"),
        (["random", 10, 10], {}, "from 1 to 9"),
        (["random", 5_000_000, 500], {}, "from 1 to 10"),
        (["random", 10, 2, -1], {}, "seed"),
        (["random"], {"copy": 0.5}, "no setting “copy”"),
        (["copying"], {"copy": float("nan")}, "from 0 to 1"),
        (["geometric"], {"dimensions": 2.5}, "whole number"),
        (["communities", 10], {}, "6 communities need 12 pages"),
    ],
)
def test_refusals(arguments, settings, message):
    with pytest.raises(EigensurfError, match=message):
        generate(*arguments, **settings)
