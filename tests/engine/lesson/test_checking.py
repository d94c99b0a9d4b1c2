import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lesson_support import text_of

from eigensurf.engine import EigensurfError, Network, Rules
from eigensurf.engine.cli.main import run_command
from eigensurf.engine.lesson.checking import check
from eigensurf.engine.lesson.problem import Problem
from support import CASES, course_web, dense_google, dense_pagerank, random_web, small_webs

WEB = course_web()
X = dense_pagerank(WEB)
FOUR = [f"{score:.4f}" for score in X]
PAIRS = list(zip(WEB.ids, FOUR, strict=True))
BEST = sorted(PAIRS, key=lambda pair: pair[1], reverse=True)


def typed(x):
    return " ".join(f"{score:.4f}" for score in x)


def slips(problem, text):
    verdict = check(problem, text)
    assert not verdict.right
    return [{slip.name for slip in explanation} for explanation in verdict.explanations]


@pytest.mark.parametrize(
    "text",
    [
        " ".join(FOUR),
        ",".join(FOUR),
        "x = [" + "; ".join(FOUR) + "]'",
        "ans =\n\n" + "\n".join(f"   {score} + 0.0000i" for score in FOUR),
        f"x =\nColumns 1 through 7\n{typed(X[:7])}\n Columns 8 through 12\n{typed(X[7:])}",
        "1.0e-02 *\n" + typed(100 * X),
        repr(X),
        repr(X.astype(complex)),
        str(list(X)),
        "\r\n".join(FOUR).replace(".", ","),
        "score\n" + "\n".join(FOUR),
        " ".join(f"{100 * score:.1f} %" for score in X),
        " ".join(f"{100 * score:.2f}" for score in X),
        " ".join(f"{score:.2e}" for score in X),
        " ".join(str(score)[:5] for score in X),
        " ".join(score for _, score in BEST),
        r"\begin{bmatrix}" + r" \\ ".join(FOUR) + r"\end{bmatrix}^T",
        ", ".join(f"{page} = {score}" for page, score in PAIRS),
        str({page: float(score) for page, score in BEST}),
        "Rank\tPage\tScore\n" + "\n".join(f"{k}\t{p}\t{s}" for k, (p, s) in enumerate(BEST, 1)),
        " ".join(WEB.ids) + "\n" + " ".join(FOUR),
        "d: 0.114",
        "D J H F A B I G L K E C",
        "Order: d > j > h > f",
        "DJHFABIGLKEC",
        "1. D\n2. J\n3. H",
        "1) D 2) J 3) H",
        "D, J and H.",
        "4 10 8 6 1 2 9 7 12 11 5 3",
        "[3 9 7 5 0 1 8 6 11 10 4 2]",
        "F B G K",
        ">> v = V(:,1)/sum(V(:,1))\n\nv =\n\n" + "\n".join(FOUR) + "\n\n>> ",
        "v = 12×1\n" + "\n".join(FOUR),
        "Out[3]: " + repr(X + 1e-17j),
        f"PageRank after 14 iterations:\n{X}",
        f" [1] {typed(X[:7])}\n [8] {typed(X[7:])}",
        rf"$({', '.join(FOUR)})^\top$",
        typed(np.sort(X)),
        "\n".join(f"PR({page}) ≈ {score}" for page, score in BEST),
        ", ".join(f"x_{page} = {score}" for page, score in BEST),
        "\n".join(f"Rank {k}: Page {p} with score {s}" for k, (p, s) in enumerate(BEST, 1)),
        "\n".join(f"{k + 1}.0000 {FOUR[k]}" for k in np.argsort(-X)),
        "\n".join(f"{k} {score}" for k, score in enumerate(FOUR)),
        "\n".join(f"{k}. {score}" for k, (_, score) in enumerate(BEST, 1)),
        "Page Sum Length\n____ ___ ___\n" + "\n".join(f"7 {{'{p}'}} {s} 0.3" for p, s in BEST),
        "The ranking is D, J, H and F.",
        "I got D-J-H",
        "1st: D, 2nd: J, 3rd: H",
        "H < J < D",
    ],
)
def test_a_right_answer_is_right_however_it_is_written(course, text):
    assert check(course, text).right


def test_it_is_right_only_to_the_digits_given(course):
    assert check(course, "D 0.11").right
    assert not check(course, "D 0.1100").right
    assert not check(course, "D 0.1142").right
    assert not check(course, "D 0 J 0.1069").right


def leaky_eigenvector(alpha):
    links = dense_google(WEB, 1)
    links[4] = 0
    values, vectors = np.linalg.eig((alpha * links + (1 - alpha) / 12).T)
    x = vectors[:, values.real.argmax()].real
    return x / x.sum()


def leaky_solve():
    links = dense_google(WEB, 1)
    links[4] = 0
    return np.linalg.solve(np.eye(12) - 0.85 * links.T, np.full(12, 0.15 / 12))


@pytest.mark.parametrize(
    ("x", "names"),
    [
        (dense_pagerank(Network(WEB.pages, WEB.targets, WEB.sources)), ["Transposed matrix"]),
        (np.full(12, 1 / 12), ["Transposed matrix"]),
        (dense_pagerank(WEB, 0.15), ["α swapped with 1 − α"]),
        (leaky_solve(), ["Leaked dangling score"]),
        (leaky_eigenvector(0.85), ["Leaked dangling score"]),
        (dense_pagerank(WEB, dangling="others"), ["Another dangling rule"]),
        (dense_pagerank(WEB, dangling="self"), ["Another dangling rule"]),
        (dense_pagerank(WEB, 1), ["No teleportation"]),
        (X / np.linalg.norm(X), ["Unit length instead of sum 1"]),
        (-X / np.linalg.norm(X), ["Unit length instead of sum 1"]),
        (12 * X, ["Sum n instead of sum 1"]),
        (X / X.max(), ["Largest 1 instead of sum 1"]),
        (-X, ["Signs reversed"]),
        (dense_pagerank(WEB, 0.9), ["Another α"]),
        (np.linalg.matrix_power(dense_google(WEB), 4).mean(axis=0), ["Too few iterations"]),
        (np.linalg.matrix_power(dense_google(WEB), 9)[0], ["Too few iterations"]),
        (leaky_eigenvector(1), ["No teleportation", "Leaked dangling score"]),
        (
            dense_pagerank(WEB, 0.15, dangling="self"),
            ["α swapped with 1 − α", "Another dangling rule"],
        ),
    ],
)
def test_each_slip_is_named(course, x, names):
    assert slips(course, typed(x)) == [set(names)]


def test_repeats_counted():
    web = Network.from_links(["AB", "AB", "AC", "BA", "CA"])
    assert slips(Problem(web), "0.4865 0.3257 0.1878") == [{"Repeats counted"}]


def test_a_wrong_order_is_explained(course):
    assert slips(course, "D J H F B A I G L K E C") == [{"No teleportation"}]
    assert slips(course, "C E K L G I B A F H J D") == [{"Sorted the wrong way"}]
    assert slips(course, "A D E H K") == [{"Not sorted"}]
    assert "among themselves" in text_of(check(course, "D H C").blocks)


def test_the_answer_to_a_query_must_be_whole(course):
    assert check(course, "D H A K E", query="Cherry").right
    assert not check(course, "D J H", query="Cherry").right
    text = text_of(check(course, "D H A B", query="Cherry").blocks)
    assert "Missing: E and K." in text and "Not responsive: B." in text


def test_where_no_slip_fits_it_says_so(course):
    for text in (typed(np.random.default_rng(0).dirichlet(np.ones(12))), "C K E L G I B A F H J D"):
        assert slips(course, text) == []
        assert "None of the common slips" in text_of(check(course, text).blocks)


def test_ties_fractions_and_zeros():
    problem = Problem(Network.from_links(["AB", "AC", "BA", "CA"]), 1)
    assert all(check(problem, text).right for text in ("A B C", "A C B", "1/2 1/4 1/4"))
    assert not check(problem, "B A C").right
    assert check(Problem(Network.from_links(["AB", "BC", "CC"]), 1), "0 0 1").right


def test_titles_with_commas_and_ids_that_are_numbers():
    titles = {"1": "Wisconsin", "2": "Madison, Wisconsin", "3": "Python 3.11 (language)"}
    problem = Problem(Network.from_links(["21", "31", "32", "12", "13"], titles=titles))
    for text in (
        "Wisconsin, Madison, Wisconsin, Python 3.11 (language)",
        "1 2 3",
        "1 1\n2 2\n3 3",
        "1 0.4327\n2 0.3333\n3 0.2339",
        "3 0.2339",
        "Python 3.11 (language): 0.2339",
    ):
        assert check(problem, text).right, text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Paste"),
        ("0.1 0.2 0.3", "3 numbers, and the web has 12 pages"),
        ("D J Z", "“Z” is neither"),
        ("Z\nD\nJ", "“Z” is neither"),
        ("Z: 0.1, D: 0.114", "“Z” is neither"),
        ("D J Z\nH F", "“Z” is neither"),
        ("D J D", "“D” is there twice"),
        ("D 0.1 0.3 J", "each page one score"),
        ("nan " * 12, "neither"),
    ],
)
def test_an_unreadable_answer_names_its_cause(course, text, cause):
    with pytest.raises(EigensurfError, match=cause):
        check(course, text)


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from([*"ABD01.,-/%e=:\n []", "0.5", "12", "9" * 400, "1e99"]), max_size=12)
)
def test_any_text_gets_a_verdict_or_a_refusal(pieces):
    try:
        assert check(Problem(Network.from_links(["AB", "BD"])), "".join(pieces)).blocks
    except EigensurfError as refusal:
        assert str(refusal)


@settings(max_examples=30)
@given(small_webs(), st.integers(2, 9), st.booleans())
def test_the_rounded_oracle_is_always_right(web, places, smoothed):
    rules = Rules(smoothing=0.01) if smoothed else Rules()
    text = " ".join(f"{score:.{places}f}" for score in dense_pagerank(web, **vars(rules)))
    assert check(Problem(web, rules=rules), text).right


def test_a_few_scores_of_a_large_web():
    web = random_web(300, 900)
    text = "\n".join(f"{k} {x:.6f}" for k, x in list(enumerate(dense_pagerank(web, 0.15)))[5:9])
    assert slips(Problem(web), text) == [{"α swapped with 1 − α"}]
    assert check(replace(Problem(web), alpha=0.15), text).right


def test_the_command(capsys):
    links = str(CASES / "course-web" / "links.csv")
    assert run_command(["check", links, " ".join(FOUR)]) == 0
    assert capsys.readouterr().out.startswith("Right")
    assert run_command(["check", links, " ".join(FOUR), "--alpha", "0.15", "--json"]) == 1
    (slip,), *_ = json.loads(capsys.readouterr().out)["explanations"]
    assert slip["name"] == "α swapped with 1 − α"
    assert run_command(["check", links]) == 2
