import csv
import re

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eigensurf.engine import EigensurfError, Rules, load, pagerank, search
from eigensurf.engine.cli.main import run_command
from eigensurf.engine.errors import Cancelled
from eigensurf.engine.files.project import read_project
from eigensurf.engine.lesson.assignments import handout, write_assignments
from eigensurf.engine.lesson.checking import check
from eigensurf.engine.lesson.exercises import Recipe, exercises, themes
from eigensurf.engine.lesson.pdf import web_svg
from eigensurf.engine.lesson.problem import Problem
from eigensurf.engine.picture import layout
from eigensurf.engine.rank import PRESETS
from support import dense_pagerank


def graph_of(problem):
    return nx.DiGraph(problem.web.adjacency().toarray())


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@settings(max_examples=15)
@given(
    st.integers(9, 26),
    st.integers(0, 2),
    st.integers(0, 2),
    st.sampled_from(list(themes())),
    st.integers(0, 1000),
    st.sampled_from(list(PRESETS.values())),
)
def test_a_web_follows_its_recipe_and_its_answers_are_clear(
    pages, dangling, traps, theme, seed, rules
):
    (problem,) = exercises(Recipe(1, pages, dangling, traps, theme, seed, rules=rules))
    graph = graph_of(problem)
    sinks = sorted(map(len, nx.attracting_components(graph)))
    assert len(graph) == pages and nx.is_weakly_connected(graph)
    assert sinks.count(1) == dangling
    assert len([size for size in sinks if 1 < size < pages]) == traps
    assert len(set(dense_pagerank(problem.web, **vars(rules)).round(4))) == pages

    def having(word):
        assert word in themes()[theme]
        return {page for page, words in problem.web.pages.iter_rows() if word in words}

    single, both, either, but = (re.split(" AND | OR | BUT NOT ", q) for q in problem.queries)
    answers = [
        having(*single),
        set.intersection(*map(having, both)),
        set.union(*map(having, either)),
        set.difference(*map(having, but)),
    ]
    for query, wanted in zip(problem.queries, answers, strict=True):
        assert set(search(problem.web, query).ids) == wanted and len(wanted) >= 2


def test_webs_differ_even_when_renamed_and_follow_from_the_seed():
    problems = list(exercises(Recipe(12, pages=6)))
    graphs = list(map(graph_of, problems))
    assert not any(nx.is_isomorphic(a, b) for k, a in enumerate(graphs) for b in graphs[:k])
    again, other = (list(exercises(Recipe(2, pages=6, seed=seed)))[1] for seed in (1, 2))
    assert np.array_equal(again.web.targets, problems[1].web.targets)
    assert again.queries == problems[1].queries != other.queries


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"groups": 0}, "1 to 500 groups"),
        ({"pages": 27}, "5 to 26 pages"),
        ({"pages": 6, "traps": 2}, "at least 8 pages"),
        ({"traps": 1, "alpha": 1}, "tie"),
        ({"theme": "cheese"}, "trees"),
        ({"rules": Rules(teleport_to=("A",))}, "chosen pages"),
    ],
)
def test_an_impossible_recipe_is_refused(fields, cause):
    with pytest.raises(EigensurfError, match=cause):
        Recipe(**fields)


def test_the_keys_answer_the_files_and_the_handouts_leak_nothing(tmp_path, pdf_text):
    options = ["--seed", "7531", "--preset", "other-pages"]
    assert run_command(["assignments", "2", "--out", str(tmp_path), *options]) == 0
    keys = list(csv.DictReader((tmp_path / "keys" / "answers.csv").read_text().splitlines()))
    for key in keys:
        folder = tmp_path / "handouts" / f"group-0{key['group']}"
        web = load(folder / "links.csv", keywords=folder / "keywords.txt")
        assert key["order"].split() == [
            web.ids[row] for row in pagerank(web, dangling="others").order
        ]
        queries = (folder / "queries.txt").read_text().splitlines()
        answers = [" ".join(search(web, query, dangling="others").ids) for query in queries]
        assert answers == [key[f"answer {k}"] for k in (1, 2, 3, 4)]
        project = read_project(folder / "web.eigensurf")
        assert project.queries == tuple(queries) and project.rules == PRESETS["other-pages"]
        assert check(Problem(project.web, project.alpha, project.rules), key["order"]).right
        assert len(list(folder.iterdir())) == 5
    assert keys[1]["order"] in pdf_text("keys/group-02-key.pdf")
    text = pdf_text("handouts/group-02/handout.pdf")
    assert keys[1]["query 4"] in text and "every other page" in text
    assert set(re.findall(r"\d\.\d+|%|7531", text)) == {"0.85"}


def test_the_drawn_web_of_a_handout_marks_no_page_out():
    (problem,) = exercises(Recipe(1))
    svg = web_svg(handout("", problem, layout(problem.web)).sections[0].blocks[0])
    assert len(set(re.findall(r'<circle [^>]* (r="[^>]*)>', svg))) == 1
    assert "dasharray" not in svg


def test_files_are_replaced_only_on_request(tmp_path, capsys):
    (links := tmp_path / "handouts" / "group-01" / "links.csv").parent.mkdir(parents=True)
    (tmp_path / "handouts" / "group-09").mkdir()
    links.write_text("mine")
    command = ["assignments", "1", "--size", "5", "--out", str(tmp_path)]
    assert run_command(command) == 2
    assert "handouts/group-01/links.csv" in capsys.readouterr().err
    with pytest.raises(EigensurfError, match="already holds"):
        write_assignments(Recipe(1), tmp_path)

    def cancel(share, label):
        if label == "Writing":
            raise Cancelled

    with pytest.raises(Cancelled):
        write_assignments(Recipe(1, pages=5), tmp_path, True, cancel)
    assert snapshot(tmp_path) == {links: b"mine"}

    assert run_command([*command, "--replace"]) == 0
    assert re.search("were replaced.*\n.*group-09", capsys.readouterr().err)
    assert links.read_text().startswith("from,to")
