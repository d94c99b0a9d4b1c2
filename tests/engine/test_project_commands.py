"""A command that reads a project works under the project's rules, unless told otherwise."""

import json

import pytest

from eigensurf.engine import Rules
from eigensurf.engine.cli.main import run_command
from eigensurf.engine.files.project import Project, write_project
from support import course_web, dense_pagerank

OTHERS, SMOOTHED = Rules(dangling="others", teleport_to=("A",)), Rules(smoothing=0.01)


@pytest.fixture
def saved(tmp_path):
    def save(rules):
        write_project(
            Project(course_web(), None, rules, 0.6, queries=("Cherry",)), tmp_path / "a.eigensurf"
        )
        return str(tmp_path / "a.eigensurf")

    return save


@pytest.mark.parametrize(
    ("rules", "options", "expected"),
    [
        (OTHERS, "", {"alpha": 0.6, "dangling": "others", "teleport_to": "A"}),
        (OTHERS, "--alpha 0 --dangling self", {"alpha": 0, "teleport_to": "A"}),
        (OTHERS, "--preset standard", {"alpha": 0.6}),
        (OTHERS, "--preset smoothed", {"smoothing": 0.001}),
        (OTHERS, "--smoothing 0.1", {"smoothing": 0.1}),
        (SMOOTHED, "", {"smoothing": 0.01}),
        (SMOOTHED, "--alpha 0.9", {"alpha": 0.9}),
    ],
)
def test_rank(saved, capsys, rules, options, expected):
    assert run_command(["rank", saved(rules), "--json", *options.split()]) == 0
    scores = {page["id"]: page["score"] for page in json.loads(capsys.readouterr().out)["pages"]}
    web = course_web()
    assert [scores[page] for page in web.ids] == pytest.approx(
        dense_pagerank(web, **expected), abs=1e-9
    )


def test_the_report_works_the_kept_queries(saved, tmp_path):
    assert run_command(["report", saved(Rules()), "--out", str(tmp_path / "a.tex")]) == 0
    assert (tmp_path / "a.tex").read_text("utf-8").count("Cherry") > 2
