from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from eigensurf.engine import EigensurfError, Network, Rules, pagerank
from eigensurf.engine.edits import apply_edit
from eigensurf.engine.errors import Cancelled
from eigensurf.engine.examples import examples
from eigensurf.engine.learn import Breeding, learn_parity, lift
from eigensurf.engine.learn.lifting import middling_page
from support import course_web, dense_pagerank, random_web, small_webs

RULES = [
    {},
    {"dangling": "others"},
    {"dangling": "self", "self_links": "drop"},
    {"teleport_to": ("0",), "repeats": "count"},
    {"smoothing": 0.01},
]
GATES = {
    "AND": lambda a, b: a and b,
    "OR": lambda a, b: a or b,
    "XOR": lambda a, b: a != b,
    "NAND": lambda a, b: not (a and b),
    "NOR": lambda a, b: not (a or b),
    "XNOR": lambda a, b: a == b,
}


def with_links(web, links):
    sources, targets = np.array(links).T
    weights = None if web.weights is None else np.append(web.weights, np.ones(len(links)))
    ends = np.append(web.sources, sources), np.append(web.targets, targets)
    return Network(web.pages, *ends, weights)


@given(st.booleans().flatmap(lambda w: small_webs(6, w)), st.sampled_from(RULES), st.integers(1, 3))
def test_fitness_is_the_score_on_the_web_with_the_links(web, rules, k):
    absent = (web.adjacency().toarray() == 0) & ~np.eye(web.size, dtype=bool)
    assume(absent.sum() >= k)
    problem = lift(web, 1, k, Breeding(2, 1, 0, 0), rules=Rules(**rules)).problem
    assert len(problem.sources) == absent.sum()
    genomes = problem.draw(np.random.default_rng(0), 4)
    scores = [dense_pagerank(with_links(web, problem.links(g)), **rules)[1] for g in genomes]
    assert problem.fitness(genomes) == pytest.approx(scores, abs=1e-10)


@pytest.mark.parametrize("seed", range(6))
def test_evolution_finds_the_optimum_of_an_independent_brute_force(seed):
    web = random_web(6, 11, seed)
    absent = [(i, j) for i, j in permutations(range(6), 2) if not web.adjacency()[i, j]]
    best = max(dense_pagerank(with_links(web, links))[0] for links in combinations(absent, 2))
    found = lift(web, 0, 2, seed=seed)
    assert (found.evolved.score, found.optimum.score) == pytest.approx((best, best))
    first = max(absent, key=lambda link: dense_pagerank(with_links(web, [link]))[0])
    second = (with_links(web, [first, link]) for link in absent if link != first)
    assert found.greedy.score == pytest.approx(max(dense_pagerank(w)[0] for w in second))


@pytest.mark.parametrize("page", "ACFK")
def test_evolution_finds_the_best_three_links_on_the_course_web(page):
    found = lift(course_web(), page, 3)
    assert found.evolved.score == pytest.approx(found.optimum.score)
    assert (np.diff(found.evolution.best) >= 0).all()


@given(st.lists(st.integers(0, 4), min_size=1, max_size=30))
def test_the_middling_page_is_the_middle_of_the_ranking(scores):
    ranking = sorted(range(len(scores)), key=lambda page: -scores[page])
    assert middling_page(np.array(scores, dtype=float)) == ranking[len(scores) // 2]


def test_the_example_defeats_greed_and_its_edit_can_be_undone():
    web = examples()["lab-island"].open().web
    found = lift(web, middling_page(pagerank(web).scores))
    assert found.evolved.score == pytest.approx(found.optimum.score)
    assert found.best.score > 1.3 * found.greedy.score
    edited = apply_edit(web, found.edit)
    assert edited.web.link_count == web.link_count + 3
    assert dense_pagerank(edited.web)[found.page] == pytest.approx(found.best.score)
    assert apply_edit(edited.web, edited.inverse).web.link_count == web.link_count


def test_an_answer_that_another_method_beats_is_not_applied():
    web = course_web()
    found = lift(web, "C", 3, Breeding(2, 1, 0, 0))
    assert found.evolved.score < found.greedy.score
    assert "genetic algorithm reached only" in found.verdict
    lifted = dense_pagerank(apply_edit(web, found.edit).web)[found.page]
    assert lifted == pytest.approx(found.optimum.score)


def test_links_keep_to_the_allowed_pages():
    web = random_web(20, 40)
    assert set(lift(web, 0, 3, allowed=[4, 5, 6]).best.links.ravel()) <= {0, 4, 5, 6}
    assert set(lift(web, 0, 3, inward=True).best.links[:, 1]) == {0}


def test_a_large_web_is_searched_among_its_promising_pages():
    web = random_web(700, 2500)
    found = lift(web, 5, 1)
    assert "100 most promising of the 700 pages" in found.notes[0]
    assert found.evolution.best[-1] == pytest.approx(found.evolved.score, rel=1e-7)
    assert found.evolved.score == pytest.approx(found.optimum.score)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"alpha": 0}, "Raise α"),
        ({"alpha": 1}, "Lower α"),
        ({"k": 0}, "from 1 to 20"),
        ({"k": 3, "allowed": [1]}, "room for 1 new link, not 3"),
        ({"allowed": [99]}, "row"),
        ({"page": "Z"}, "no page “Z”"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(EigensurfError, match=message):
        lift(Network.from_links(["AB", "BC"]), **{"page": "A", "k": 1} | options)


def cases_right(gates):
    right = 0
    for case in range(256):
        wires = {bit: bool(case >> bit & 1) for bit in range(8)}
        for wire, kind, (a, b) in gates:
            wires[wire] = GATES[kind](wires[a], wires[b])
        right += wires[gates[-1].wire] == (case.bit_count() % 2 == 0)
    return right


def test_parity_is_learned_on_nine_seeds_of_ten():
    runs = [learn_parity(8, seed=seed) for seed in range(10)]
    assert sum(cases_right(run.gates()) == 256 for run in runs) >= 9
    for run in runs:
        assert cases_right(run.gates(3)) == run.evolution.best[3] == run.right(3).sum()


def test_without_crossover_and_mutation_nothing_new_appears():
    run = learn_parity(8, Breeding(30, 20, crossover=0, mutation=0))
    assert len(set(run.evolution.best)) == 1
    assert run.correct < 256


def test_a_seed_repeats_its_run_and_a_run_can_be_cancelled():
    first, again = (learn_parity(4, seed=3).evolution.champions for _ in range(2))
    assert np.array_equal(first, again)

    def cancel(share, label):
        raise Cancelled

    with pytest.raises(Cancelled):
        learn_parity(progress=cancel)
