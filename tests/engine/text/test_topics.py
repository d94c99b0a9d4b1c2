import numpy as np
import polars as pl
import pytest

from eigensurf.engine import EigensurfError, Network
from eigensurf.engine.errors import Cancelled
from eigensurf.engine.text import TermOptions, Weighting, match, pca, rows_with, topics, vectors
from eigensurf.engine.text.columns import groups_of
from eigensurf.engine.text.topic_map import scatter, topic_layout

COUNTS = Weighting("counts")


def written(*texts, **columns):
    ids = [str(k) for k in range(len(texts))]
    return Network(pl.DataFrame({"id": ids, "text": texts, **columns}))


def random_texts(pages=120, words=40):
    rng = np.random.default_rng(1)
    return [" ".join(f"word{k}" for k in rng.zipf(1.3, 15) % words) for _ in range(pages)]


def test_by_hand():
    # The points (2, 0), (0, 2) and (1, 1) lie on a line through their mean (1, 1).
    result = topics(written("ash ash", "oak oak", "ash oak"), weighting=COUNTS)
    assert result.eigenvalues == pytest.approx([2])
    assert result.total_variance == pytest.approx(2)
    assert np.abs(result.plane()) == pytest.approx(np.array([[2**0.5, 0], [2**0.5, 0], [0, 0]]))
    assert sorted(dict(result.words(0)).values()) == pytest.approx([-(0.5**0.5), 0.5**0.5])
    assert result.summary == "1 component explains 50% of the variance."


@pytest.mark.parametrize("dense_up_to", [1500, 10])
@pytest.mark.parametrize("scheme", ["counts", "tf-idf"])
def test_agrees_with_scikit_learn(scheme, dense_up_to, monkeypatch):
    from sklearn.decomposition import PCA

    monkeypatch.setattr(pca, "_DENSE_COLUMNS", dense_up_to)
    monkeypatch.setattr(pca, "_BATCH_PRODUCTS", 3000)
    web, weighting = written(*random_texts()), Weighting(scheme)
    result, space = topics(web, 8, 25, weighting=weighting), vectors(web, weighting=weighting)
    kept = np.argsort(-space.counts.sum(axis=1), kind="stable")[:25]
    points = space.matrix.toarray()[:, kept]
    oracle = PCA(8, svd_solver="full").fit(points)
    assert result.terms.to_list() == space.terms.gather(kept).to_list()
    assert result.eigenvalues == pytest.approx(oracle.explained_variance_)
    assert result.shares == pytest.approx(oracle.explained_variance_ratio_)
    assert result.components == pytest.approx(oracle.components_.T, abs=1e-8)
    assert result.coordinates() == pytest.approx(oracle.transform(points), abs=1e-7)
    assert result.needed_for(0.5) == PCA(0.5, svd_solver="full").fit(points).n_components_
    strong = {result.terms[int(k)] for k in np.flatnonzero(abs(oracle.components_[1]) > 0.2)}
    assert set(dict(result.words(1))) == strong


def test_says_when_half_is_not_reached():
    result = topics(written(*random_texts()), 2)
    assert result.needed_for(0.5) is None
    assert result.summary.startswith("2 components do not reach 50% of the variance: only")


def test_chosen_pages_are_analysed_as_a_web_of_their_own():
    texts = random_texts()
    web = written(*texts, venue=[k % 3 for k in range(len(texts))])
    some = topics(web, 5, rows=rows_with(web, "venue", [0, 2]))
    alone = topics(written(*(text for k, text in enumerate(texts) if k % 3 != 1)), 5)
    assert some.coordinates() == pytest.approx(alone.coordinates())


def test_stop_words_and_unit_length():
    web = written("the the the oak", "elm ash", "the ash")
    assert "the" not in topics(web).terms
    kept = topics(web, terms=TermOptions(stop_words=frozenset()), weighting=COUNTS)
    assert kept.words(0)[0][0] == "the"
    lengths = np.linalg.norm(topics(web, unit_length=True).matrix.toarray(), axis=1)
    assert lengths == pytest.approx(1)


def test_the_reduced_space_finds_pages_without_the_word():
    web = written("car engine", "automobile engine", "car automobile", "bee honey", "bee hive", "")
    result = topics(web, 1, weighting=COUNTS)
    assert result.search(match(web, "car").wanted).ids == ["0", "1", "2"]
    assert len(result.search(match(web, "zebra").wanted)) == 0


@pytest.mark.parametrize(
    ("texts", "cause"),
    [(["oak"], "two pages"), (["the", "of"], "no terms"), (["oak elm"] * 3, "same terms")],
)
def test_refusals(texts, cause):
    with pytest.raises(EigensurfError, match=cause):
        topics(written(*texts), weighting=COUNTS)


def test_can_be_cancelled_among_the_components():
    def cancel(share, label):
        if label == "Finding the components":
            raise Cancelled

    with pytest.raises(Cancelled):
        topics(written(*random_texts()), progress=cancel)


def test_groups_of_a_column():
    def sizes(values):
        return {name: len(places) for name, places in groups_of(pl.Series(values)).items()}

    assert sizes(["b", None, "a", "b"]) == {"b": 2, "(none)": 1, "a": 1}
    assert sizes(list("aabcdefghijkl")) == {"a": 2, **dict.fromkeys("bcdefghi", 1), "(other)": 3}
    years = sizes([None, *range(2000, 2010)])
    assert years == {f"{y} to {y + 1}": 2 for y in range(2000, 2010, 2)} | {"(none)": 1}


def test_a_large_plot_is_sampled_and_still_locates_every_page(monkeypatch):
    monkeypatch.setattr("eigensurf.engine.text.topic_map.MOST_POINTS", 30)
    web = written(*random_texts(), odd=[k % 2 == 1 for k in range(120)])
    result = topics(web, 4, rows=np.arange(20, 120))
    shown = scatter(result, (3, 1), web.pages["odd"])
    assert shown.drawn == 30
    assert (shown.groups["odd true"] % 2 == 1).all()
    rows, points = shown.locate(np.array([5, 119, 20]))
    assert rows.tolist() == [119, 20]
    assert points == pytest.approx(result.coordinates([3, 1])[[99, 0]])


def test_the_layout_keeps_topics_together_and_discs_apart():
    from scipy.spatial.distance import pdist

    positions = topic_layout(topics(written(*["oak elm"] * 6, *["bee hive"] * 6)), (0, 1), None)
    assert pdist(positions).min() > 2
    assert set(np.sign(positions[:6, 0])) == set(-np.sign(positions[6:, 0])) != {-1, 1}
