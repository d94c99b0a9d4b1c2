import math
from dataclasses import replace
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lesson_support import PUBLISHED, text_of

from eigensurf.engine import EigensurfError, Network, Rules
from eigensurf.engine.lesson.blocks import Matrix, Sparsity
from eigensurf.engine.lesson.iterating import run_power
from eigensurf.engine.lesson.notation import html, math_latex, math_typst, rich
from eigensurf.engine.lesson.problem import Power, Problem, Style
from eigensurf.engine.lesson.querying import incidence, reading
from eigensurf.engine.lesson.solution import steps_of, work_step, worked_solution
from eigensurf.engine.progress import quiet
from support import course_web, dense_google, random_web, small_webs

RULES = [
    Rules(),
    Rules(dangling="others"),
    Rules(dangling="self", repeats="count", self_links="drop"),
    Rules(teleport_to=("0",)),
    Rules(smoothing=0.001),
]


def step(links, number, **fields):
    return text_of(work_step(Problem(Network.from_links(links), **fields), number).blocks)


def matrix(problem, number, name):
    blocks = work_step(problem, number).blocks
    return next(block for block in blocks if isinstance(block, Matrix) and block.name == name)


def test_every_published_figure_is_in_the_steps(course):
    text = "\n".join(text_of(section.blocks) for section in worked_solution(course).sections)
    assert [figure for figure in PUBLISHED if figure not in text] == []
    assert "Preset “standard”" in text


def test_matrices_list_pages_by_id_whatever_the_order_of_the_file():
    problem = Problem(Network.from_links([("10", "2"), ("10", "1"), ("2", "10")]))
    raw = matrix(problem, 1, "G")
    assert raw.rows.labels == ["1", "2", "10"]
    assert raw.cells == [["0", "0", "0"], ["0", "0", "1"], ["1/2", "1/2", "0"]]
    assert raw.rows.sums == ["0", "1", "1"]
    assert matrix(problem, 3, "G").rows.marked == {0}


def test_by_columns_is_the_transpose_and_a_cell_keeps_its_link(course):
    rows = matrix(course, 3, "G")
    columns = matrix(replace(course, style=Style(False, "columns")), 3, "G")
    assert np.array_equal(columns.values, rows.values.T)
    assert (rows.cells[1][2], columns.cells[2][1]) == ("1/4", "0.2500")
    assert rows.link(1, 2) == columns.link(2, 1) == (1, 2)
    assert columns.columns.marked == {4} and set(columns.columns.sums) == {"1"}


def test_fractions_are_exact_or_not_used(course):
    cells = matrix(course, 7, "M").cells
    assert Fraction(cells[1][0]) == Fraction(85, 400) + Fraction(15, 1200)
    assert all(sum(map(Fraction, line)) == 1 for line in cells)
    assert "/" not in str(matrix(replace(course, alpha=math.pi / 4), 7, "M").cells)


@settings(max_examples=40)
@given(
    small_webs(weighted=True) | small_webs(), st.sampled_from(RULES), st.sampled_from([0, 0.6, 1])
)
def test_any_small_web_is_worked_with_true_matrices_and_eigenvectors(web, rules, alpha):
    problem = Problem(web, None if rules.smoothing else alpha, rules, ["0 OR NOT 1", "(("])
    last = None
    for number in range(1, len(steps_of(rules)) + 1):
        for block in work_step(problem, number).blocks:
            if isinstance(block, Matrix) and block.name in ("G", "M"):
                last = block.values if block.sources == "rows" else block.values.T
            elif isinstance(block, Matrix) and block.name == "V":
                moved = last.T @ block.values
                values = (block.values.conj() * moved).sum(axis=0)
                assert np.allclose(moved, block.values * values, atol=1e-5)
                assert (block.values[:, 0].real >= 0).all()
                assert np.linalg.matrix_rank(block.values, 1e-9) == block.values.shape[1]
    assert np.allclose(last, dense_google(web, alpha, **vars(rules)))


@settings(max_examples=40)
@given(small_webs(), st.sampled_from(RULES[:4]))
def test_strong_connection_agrees_with_networkx(web, rules):
    before, after = text_of(work_step(Problem(web, rules=rules), 6).blocks).split("After the")
    raw = web.adjacency(rules.repeats, rules.self_links).toarray()
    for text, links in ((before, raw), (after, dense_google(web, 1, **vars(rules)))):
        graph = nx.DiGraph(links)
        assert ("\nYes." in text) == nx.is_strongly_connected(graph)
        if "no path leads from " in text:
            ends = text.split("no path leads from ")[1].split(".")[0].split(" to ")
            assert not nx.has_path(graph, *map(int, ends))


@settings(max_examples=40)
@given(small_webs(), st.sampled_from(RULES[:4]))
def test_whether_the_raw_matrix_has_the_eigenvalue_1(web, rules):
    links = web.adjacency(rules.repeats, rules.self_links).toarray()
    raw = links / np.maximum(links.sum(axis=1, keepdims=True), 1)
    has_one = np.abs(np.linalg.eigvals(raw) - 1).min() < 1e-9
    assert ("Yes, 1 is" in text_of(work_step(Problem(web, rules=rules), 2).blocks)) == has_one


def test_special_eigenvalues_are_shown_and_explained():
    chain = step(["AB", "BC", "CD", "AC"], 2)
    assert "every eigenvalue is 0" in chain and "\n0 0 4" in chain
    cycle = step(["AB", "BC", "CA"], 2)
    assert "−0.5000 + 0.8660i" in cycle and "conjugates" in cycle and "periodic" in cycle
    two = step(["AB", "BA", "CD", "DC"], 3)
    assert "1.0000 1.0000 2" in two and "repeated (2 times)" in two


def test_the_least_smoothing_still_leaves_one_largest_eigenvalue():
    text = step(["AB", "BA", "CD", "DC"], 4, rules=Rules(smoothing=1e-9))
    assert "1.0000 1.0000 1\n1.0000 1.0000 1" in text and "once it is rounded" in text
    assert "largest is repeated" not in text and "diagonalised" not in text


def test_the_whole_decomposition_is_shown(course):
    ours = matrix(course, 3, "V").values
    theirs = np.linalg.eig(dense_google(course.web, 1).T).eigenvectors
    assert ours.shape == (12, 12)
    assert np.allclose(np.abs(ours.conj().T @ theirs).max(axis=0), 1)
    islands = Problem(Network.from_links(["AB", "BA", "CD", "DC"]))
    assert matrix(islands, 3, "V").columns.labels == ["1.0000"] * 2 + ["−1.0000"] * 2
    assert "0 occurs 3 times but has only 1 independent" in step(["AB", "BC"], 2)


@pytest.mark.parametrize(
    ("start", "cause"),
    [((1.0, 2.0), "2 numbers"), ((0.0,) * 12, "positive"), ((2, -1), "negative")],
)
def test_a_start_vector_must_fit(course, start, cause):
    with pytest.raises(EigensurfError, match=cause):
        replace(course, power=Power(start))


def test_both_orders_are_shown_where_the_dangling_rules_differ():
    links = ["AB", "AC", "BA"]
    text = step(links, 4)
    assert "The order is A > B = C" in text and "another order. It is A B C" in text
    assert "every other page, the order at α = 0.85 is B C." in step(links, 8, queries=["B C"])
    assert "same order" in text_of(work_step(Problem(course_web()), 4).blocks)


@pytest.mark.parametrize(
    ("power", "x"),
    [
        (Power(None, 1, 1e-8), np.full(12, 1 / 12)),
        (Power("E", math.inf, 1e-3), np.eye(12)[4]),
        (Power(tuple(range(12))), np.arange(12) / 66),
    ],
)
def test_the_power_method_counts_as_a_dense_loop_does(course, power, x):
    google = dense_google(course.web)
    steps = 1
    while np.linalg.norm(x @ google - x, power.norm) > power.tolerance:
        x, steps = x @ google, steps + 1
    run = run_power(replace(course, power=power), 0.85, quiet)
    assert run.steps == steps
    assert np.allclose(run.iterates[steps], x @ google)


def test_the_power_method_says_when_it_does_not_find_the_vector():
    assert "repeat every 2 steps" in step(["AB", "AC", "BA", "CA"], 5)
    text = step(["AA", "BB"], 5, power=Power("A"))
    assert "at another vector" in text and "depends on where it starts" in text


@pytest.mark.parametrize(
    ("query", "by_sums"),
    [
        ("Oak", True),
        ("Oak Ash Fir", True),
        ("Oak AND Oak AND Ash", True),
        ("(Oak OR Ash) NOT (Fir OR Pine)", True),
        ("NOT Oak", True),
        ("Oak AND NOT Oak", True),
        ("Oak AND (Ash OR Fir)", False),
        ("Oak OR NOT Ash", False),
        ("Oak NOT (Ash AND Fir)", False),
    ],
)
def test_hits_are_read_from_d_only_where_that_is_right(course, query, by_sums):
    (vector,) = incidence(replace(course, queries=[query])).queries
    read = reading(vector)
    assert (read is not None) == by_sums
    if read:
        assert np.array_equal((vector.d >= read.least) & (vector.d_not == 0), vector.match.hits)


def test_smoothing_has_its_own_steps_with_columns_as_sources():
    problem = Problem(Network.from_links(["AB", "AC", "BC"]), rules=Rules(smoothing=0.001))
    assert [line[0] for line in matrix(problem, 2, "B").cells] == ["0.0010", "1.0010", "1.0010"]
    assert "1 C 0.5450" in text_of(work_step(problem, 5).blocks)


@pytest.mark.parametrize("rules", [RULES[0], RULES[-1]])
def test_a_large_web_has_pictures_and_no_dense_matrix(rules):
    web = random_web(700, 2500)
    paper = worked_solution(Problem(web, rules=rules, queries=["7 OR 8"]), np.zeros((700, 2)))
    blocks = [block for section in paper.sections for block in section.blocks]
    assert not any(isinstance(block, Matrix) for block in blocks)
    assert [block.name for block in blocks if isinstance(block, Sparsity)] == ["A", "T"]
    assert "The leading eigenvalues" in text_of(blocks)


def test_an_empty_web_is_refused():
    with pytest.raises(EigensurfError, match="no pages"):
        Problem(Network.from_links([]))


def test_a_formula_is_set_three_ways_and_values_stay_text():
    assert math_latex("𝟏𝟏^T ≤ 1e-05") == r"\mathbf{1} \mathbf{1} ^{\mathsf{T}} \le 10^{- 5}"
    assert math_typst("αG_(k+1)/n") == r"α G_(k + 1) \/ n"
    assert (
        html(rich("*{}* $x_k$", "<i>$a$*{}"))
        == "<b>&lt;i&gt;$a$*{}</b> <i>x</i><sub><i>k</i></sub>"
    )
