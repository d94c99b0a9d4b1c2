import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import loadmat
from scipy.optimize import minimize

from eigensurf.engine import EigensurfError, Network, load
from eigensurf.engine.examples import examples
from eigensurf.engine.learn import classify, classify_pages
from eigensurf.engine.learn.columns import label_columns, selection_labels
from eigensurf.engine.learn.features import neighbour_votes
from support import random_web, real_data

REFERENCE = [
    ("logistic", False, (-7.6296, 6.4364), 0.1145),
    ("squared", False, (-1.9844, 1.6920), 0.1145),
    ("logistic", True, (-7.6296, 6.4364), 0.0763),
    ("squared", True, (-0.1056, 0.3153), 0.3000),
]


def clouds(n=80, d=2, seed=0):
    random = np.random.default_rng(seed)
    y = np.resize([-1, 1], n)
    return random.normal(size=(n, d)) + 0.7 * y[:, None], y


def table(**columns):
    frame = pl.DataFrame(columns)
    return Network(frame.with_columns(id=pl.format("p{}", pl.int_range(frame.height))))


@pytest.mark.parametrize(("loss", "easy", "weights", "error"), REFERENCE)
def test_the_reference_figures(loss, easy, weights, error):
    data = loadmat(real_data("classifier/classifier_data.mat"))
    x, y = data["x_train"], data["y_train"]
    if easy:
        x, y = np.vstack([x, [[10, 0]] * 1000]), np.append(y, [-1] * 1000)
    found = classify(x, y, loss=loss, penalty=1)
    assert found.weights == pytest.approx(weights, abs=5e-5)
    assert found.error(x, y) == pytest.approx(error, abs=5e-5)


@pytest.mark.parametrize(("loss", "easy", "weights", "error"), REFERENCE)
def test_the_lab_gives_the_reference_figures(loss, easy, weights, error):
    data = loadmat(real_data("classifier/classifier_data.mat"))
    x, y = (np.vstack([data[f"{name}_train"], data[f"{name}_eval"]]) for name in "xy")
    web = table(a=x[:, 0], b=x[:, 1], y=y.ravel(), part=["train"] * 2000 + ["eval"] * 10_000)
    as_given = {"intercept": False, "standardise": False, "held_out": "part"}
    found = classify_pages(web, "y", ["a", "b"], easy_points=easy, **as_given)
    assert found.models[loss].weights == pytest.approx(weights, abs=5e-5)
    assert found.errors[loss][-1, 0] == pytest.approx(error, abs=5e-5)
    assert found.held_out.sum() == 10_000


@pytest.mark.parametrize("seed", range(5))
def test_the_side_of_a_political_blog_follows_from_its_neighbours(seed):
    web = load(real_data("polblogs/polblogs.gml"))
    found = classify_pages(web, "value", ["neighbours"], seed=seed)
    assert len(found.rows) == 1224
    assert found.accuracy() >= 0.9


@given(st.integers(0, 99), st.booleans(), st.sampled_from([0.01, 1, 50]), st.integers(1, 5))
def test_the_descent_ends_at_the_minimum(seed, intercept, penalty, d):
    x, y = clouds(d=d, seed=seed)
    x = x * 10.0 ** np.arange(-1, d - 1) + 3
    design = np.column_stack([x, np.full(len(x), float(intercept))])
    penalties = np.append(np.full(d, penalty), 0)

    squared = classify(x, y, "squared", penalty, intercept=intercept)
    exact = np.linalg.pinv(design.T @ design + np.diag(penalties), 1e-15) @ design.T @ y
    assert design @ squared.path[-1] == pytest.approx(design @ exact, abs=1e-5)

    def objective(w):
        return np.logaddexp(0, -y * (design @ w)).sum() + penalties @ w**2

    logistic = classify(x, y, "logistic", penalty, intercept=intercept)
    assert logistic.converged
    assert logistic.objective[-1] == pytest.approx(objective(logistic.path[-1]))
    assert logistic.objective[-1] <= minimize(objective, np.zeros(d + 1)).fun + 1e-8
    assert (np.diff(logistic.objective) < 1e-10).all()
    assert intercept or logistic.intercept == 0


def test_huge_margins_do_not_overflow():
    found = classify([[1e9], [-1e9], [-1e-3], [1e-3]], [1, -1, 1, -1])
    assert found.converged
    assert found.predict([[1e9], [-1e9]]).tolist() == [1, -1]


def test_any_two_labels_serve_and_a_column_of_ones_is_taken_as_given():
    x, y = clouds()
    x = np.column_stack([x, np.ones(len(x))])
    weights = classify(x, y).weights
    assert classify(x, y > 0).weights == pytest.approx(weights)
    assert classify(x, np.where(y > 0, "yes", "no")[:, None]).weights == pytest.approx(weights)


def test_a_descent_that_is_cut_short_says_so():
    assert not classify(*clouds(), max_steps=2).converged


@pytest.mark.parametrize(
    ("x", "y", "options", "message"),
    [
        ([[1], [2]], [1, 1], {}, "only one class"),
        ([[1], [2], [3]], [1, 2, 3], {}, "3 classes"),
        ([[1, 2], [3, np.nan]], [1, -1], {}, "missing value in row 2, column 2"),
        ([[1], [2]], [1, np.nan], {}, "y has a missing value in row 2"),
        ([[1], [2]], ["a", None], {}, "y has a missing value in row 2"),
        ([[1], [np.inf]], [1, -1], {}, "too large"),
        ([[1], [2]], [1, -1, 1], {}, "2 rows, but y has 3"),
        ([["a"], ["b"]], [1, -1], {}, "numbers only"),
        ([], [], {}, "a row for each point"),
        ([[1], [2]], [1, -1], {"penalty": -1}, "0 or more"),
        ([[1], [2]], [1, -1], {"loss": "hinge"}, "logistic and squared"),
    ],
)
def test_refusals(x, y, options, message):
    with pytest.raises(EigensurfError, match=message):
        classify(x, y, **options)


def test_no_held_out_label_reaches_a_feature_or_a_weight():
    web, (x, y) = random_web(80, 600), clouds()
    parts = pl.Series("part", np.where(np.arange(80) < 50, "train", "test"))
    web = web.with_pages(web.pages.with_columns(parts, a=x[:, 0]))
    runs = [
        classify_pages(
            web, pl.Series("y", labels), ["a", "neighbours"], held_out="part", easy_points=True
        )
        for labels in (y, np.where(np.arange(80) < 50, y, -y))
    ]
    assert np.array_equal(runs[0].x, runs[1].x)
    assert np.array_equal(runs[0].models["logistic"].path, runs[1].models["logistic"].path)
    assert runs[0].accuracy() == pytest.approx(1 - runs[1].accuracy())
    assert runs[0].x[:50].mean(axis=0) == pytest.approx(0, abs=1e-12)
    assert runs[0].x[:50].std(axis=0) == pytest.approx(1)


def test_votes_count_each_known_neighbour_once_and_never_the_page_itself():
    web = Network.from_links(["AA", "BA", "BA", "CA", "DA", "EA", "AC"])
    votes = neighbour_votes(web, np.array([1.0, 1, -1, 0, -1]))
    assert votes[0].tolist() == pytest.approx([-1 / 3, -1])
    assert votes[2].tolist() == [1, 1]


@pytest.mark.parametrize("d", [1, 2, 5])
def test_the_drawn_boundaries_part_the_drawn_points_as_the_classifiers_do(d):
    x, y = clouds(d=d)
    names = [f"f{j}" for j in range(d)]
    found = classify_pages(table(y=y, **dict(zip(names, 3 * x.T + 5, strict=True))), "y", names)
    for model in found.models.values():
        start, end = found.plane.boundary(model, *found.view)
        (u, v), (du, dv) = (found.points - start).T, end - start
        assert np.array_equal(np.sign(u * dv - v * du), np.sign(model.scores(found.x)))


def test_easy_points_drag_only_the_squared_loss_on_the_example():
    web, features = examples()["lab-spam"].open().web, ["share of adverts", "share of own text"]
    plain, easy = (classify_pages(web, "kind", features, easy_points=e) for e in (False, True))
    assert easy.models["logistic"].weights == pytest.approx(plain.models["logistic"].weights)
    assert easy.accuracy("squared") < plain.accuracy("squared") - 0.05


def test_the_lab_names_what_it_leaves_out():
    x, y = clouds(20)
    a, labels = [None, *x[1:, 0].tolist()], [*map(str, y[:-1]), None]
    found = classify_pages(table(a=a, same=[7] * 20, y=labels), "y", ["a", "same"])
    notes = " ".join(found.notes)
    assert "(p0) with a missing value in “a”" in notes
    assert "“same” is constant" in notes
    assert "1 page with a missing label" in notes
    columns = found.columns()
    assert columns["predicted y"].is_null().to_list() == [True] + [False] * 19
    assert columns["part"][19] == "unlabelled"


@pytest.mark.parametrize(
    ("labels", "features", "message"),
    [
        ("same", ["a"], "only one class, “7”"),
        ("y", ["same"], "“same” is constant"),
        ("y", ["a", "y"], "cannot be a feature"),
        ("y", ["gap"], "Every page has a missing value"),
        ("y", [], "at least one feature"),
        ("y", ["b"], "no feature “b”"),
        ("z", ["a"], "no page column “z”"),
    ],
)
def test_the_lab_refuses(labels, features, message):
    web = table(a=[1, 2, 3, 4], y=[0, 0, 1, 1], same=[7.0] * 4, gap=[np.nan] * 4)
    with pytest.raises(EigensurfError, match=message):
        classify_pages(web, labels, features)


def test_labels_come_from_a_selection_or_one_class_of_many():
    web = table(a=[1, 2, 3, 8, 9], kind=list("xxyzz"))
    for labels, positive in ((selection_labels(web, np.array([3, 4])), None), ("kind", "z")):
        found = classify_pages(web, labels, ["a"], positive=positive, held_out=0)
        assert found.y.tolist() == [-1, -1, -1, 1, 1]
    assert found.classes == ("not z", "z")
    assert next(iter(label_columns(web.pages).items())) == ("kind", ["x", "y", "z"])


def test_like_features_in_large_units_settle_on_the_ridge_solution():
    random = np.random.default_rng(0)
    x = 300 * random.normal(size=(500, 1)) + random.normal(size=(500, 12)) * np.logspace(-2, 2, 12)
    y = np.sign(x[:, 3] - x[:, 4] + 0.1 * random.normal(size=500))
    ridge = np.linalg.solve(x.T @ x + np.eye(12), x.T @ y)
    assert classify(x, y, "squared").weights == pytest.approx(ridge, rel=1e-5)
    assert classify(x, y).steps < 300


def test_measurements_are_not_offered_as_labels():
    columns = pl.DataFrame({"height": [1.6, 1.7, 1.8], "stars": [1.0, 2.0, 3.0]})
    assert label_columns(columns) == {"stars": ["1", "2", "3"]}
