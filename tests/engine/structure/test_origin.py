import sys

import networkx as nx
import numpy as np
import pytest

from eigensurf.engine import Network
from eigensurf.engine.structure import MODELS, generate, origin, stability, training
from eigensurf.engine.structure.classifier import Classifier, shipped
from eigensurf.engine.structure.origin import NONE_FITS, comparison, judge
from eigensurf.engine.structure.signature import figures
from eigensurf.engine.structure.stability import sample_sizes
from eigensurf.engine.structure.training import simulated_traits
from eigensurf.engine.structure.traits import TRAITS, as_inputs
from support import ROOT, course_web


@pytest.fixture
def foreign(monkeypatch):
    pytest.importorskip("igraph")
    monkeypatch.setattr(sys, "path", [*sys.path, str(ROOT)])
    from benchmarks import foreign_webs

    return foreign_webs


def test_webs_from_other_libraries_are_recognised(foreign):
    right = [
        origin(foreign.draw(maker, f"test {name} {k}", most=5000)).model == model
        for model, makers in foreign.MODELLED.items()
        for name, maker in makers.items()
        for k in range(2)
    ]
    assert np.mean(right) >= 0.95


def test_none_fits_lattices_stars_chains_and_the_like(foreign):
    verdicts = {
        name: origin(foreign.draw(maker, f"test {name}", most=2000)).verdict
        for name, maker in foreign.UNMODELLED.items()
    }
    assert verdicts == dict.fromkeys(foreign.UNMODELLED, NONE_FITS)


@pytest.mark.parametrize("model", MODELS)
def test_numbering_and_storage_change_nothing(model):
    web = generate(model, 2500, seed=3)
    found, rng = origin(web), np.random.default_rng(0)
    assert found.model == model
    assert sum(found.probabilities.values()) == pytest.approx(1)

    ends = rng.permutation(np.column_stack([web.sources, web.targets]))
    both_ways = [*ends.tolist(), *ends[:, ::-1].tolist(), [5, 5]]
    for links, pages in (
        (rng.permuted(ends, axis=1).tolist(), ()),
        (both_ways, rng.permutation(4000)),
    ):
        other = origin(Network.from_links(links, pages))
        assert other.model == model
        assert other.traits == pytest.approx(found.traits, rel=0.02, abs=0.005)


def test_traits_agree_with_networkx():
    graph = nx.powerlaw_cluster_graph(300, 3, 0.5, seed=0)
    found = dict(zip(TRAITS, origin(Network.from_links(graph.edges)).traits, strict=True))
    assert found["clustering"] == pytest.approx(nx.average_clustering(graph))
    a = nx.to_numpy_array(graph)
    degree = a.sum(axis=1)
    kappa = degree @ (degree - 1) / degree.sum()
    values = np.linalg.eigvalsh(a / np.sqrt(np.outer(degree + kappa - 1, degree + kappa - 1)))
    assert found["second eigenvalue"] == pytest.approx(values[-2] * np.sqrt(kappa), rel=0.01)
    assert found["last eigenvalue"] == pytest.approx(values[0] / values[-1], rel=0.01)


def test_a_small_web_gets_no_verdict():
    found = origin(course_web())
    assert (found.model, found.verdict, found.probabilities) == (None, "Too small to tell", {})


def test_a_web_stands_beside_simulations_of_its_own_size():
    table = comparison(origin(generate("small-world", 3000, 4)).traits)
    assert {*table["trait"], "linked pages"} == set(TRAITS)
    assert table.row(0)[0] == "mean degree"
    assert table.row(0)[1:] == pytest.approx([8] * 7, rel=0.15)


@pytest.mark.parametrize("model", MODELS)
def test_the_shipped_arrays_come_from_todays_simulations(model):
    classifier = shipped()
    for number in (1, 2, 3):
        again = classifier.standardised(as_inputs(simulated_traits(model, number)))
        stored = classifier.examples[list(MODELS).index(model), number - 1]
        assert again == pytest.approx(stored, abs=0.1)


def test_the_shipped_confusion_matrix_meets_the_goal():
    confusion = shipped().confusion
    assert confusion.sum() > 800
    assert (confusion.diagonal() / confusion.sum(axis=1)).min() >= 0.95


def test_the_training_command_writes_plain_arrays_that_work(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "WEBS_EACH", 14)
    monkeypatch.setattr(sys, "argv", ["training", str(tmp_path / "classifier.npz")])
    training.main()
    with np.load(tmp_path / "classifier.npz", allow_pickle=False) as arrays:
        classifier = Classifier(**arrays)
    right = [judge(origin(generate(name)).traits, classifier).nearest == name for name in MODELS]
    assert sum(right) >= 5


def test_sample_sizes():
    assert sample_sizes(10_000).tolist() == list(range(1000, 10_001, 1000))
    assert sample_sizes(1_000_000, steps=4).tolist() == [1000, 10_000, 100_000, 1_000_000]
    assert sample_sizes(500)[[0, -1]].tolist() == [100, 500]
    assert sample_sizes(1).tolist() == [1]


def test_a_sample_of_a_random_web_is_a_sparser_random_web():
    web, early, shares = generate("random", 4000, 8), [], []
    found = stability(
        web, steps=4, progress=lambda share, _: shares.append(share), show=early.append
    )
    assert found.series("pages").tolist() == [1000, 2000, 3000, 4000]
    assert found.series("mean_degree") == pytest.approx([4, 8, 12, 16], rel=0.06)
    assert found.figures[-1] == figures(web)
    assert found.summary == "The verdict is “Uniform random” at every step."
    assert [len(step.figures) for step in early] == [1, 2, 3, 4]
    assert np.diff(shares).min() > -1e-9
    assert found.table().equals(stability(web, steps=4).table())
    assert found.figures[0] != stability(web, seed=1, steps=2).figures[0]
