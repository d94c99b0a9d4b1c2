import json

import pytest

from eigensurf.engine.cli.main import run_command
from eigensurf.engine.examples import DATA
from support import CASES

TREES = [str(CASES / "course-web/links.csv"), "--keywords", str(CASES / "course-web/keywords.txt")]


def answer(capsys, command, *arguments):
    assert run_command([command, *TREES, *arguments, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_search_lists_the_published_hits(capsys):
    result = answer(capsys, "search", "cherry", "--alpha", "1")
    assert [page["id"] for page in result["pages"]] == list("DHAKE")
    assert result["pages"][0]["score"] == pytest.approx(0.1195, abs=5e-5)
    assert (result["understood"], result["hits"], result["converged"]) == ("Cherry", 5, True)


def test_search_by_relevance(capsys):
    options = ["--order", "relevance", "--weights", "binary", "--top", "1"]
    (page,) = answer(capsys, "search", "hickory oak", *options)["pages"]
    assert (page["id"], page["score"]) == ("E", pytest.approx(2 / (2 * 7) ** 0.5))


def test_a_query_needs_no_quotes_from_the_shell(capsys):
    assert answer(capsys, "search", "hickory", "AND", "oak")["understood"] == "Hickory AND Oak"


def test_part_of_a_title_is_offered_in_full(capsys):
    assert run_command(["related", str(DATA / "papers/papers.txt"), "spider builds"]) == 2
    assert "Did you mean “Where a spider builds its web” (id 34)?" in capsys.readouterr().err


def test_an_unknown_term_is_no_refusal(capsys):
    assert run_command(["search", *TREES, "chery"]) == 0
    assert "Did you mean “Cherry”?" in capsys.readouterr().err


def test_related(capsys):
    options = ["--measure", "jaccard", "--weights", "binary", "--top", "1"]
    (page,) = answer(capsys, "related", "a", *options)["pages"]
    assert (page["id"], page["score"]) == ("C", pytest.approx(5 / 12))
    assert page["shared_terms"] == "Ash, ELM, Eucalyptus, Ginkgo, Katsura"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["search", "oak AND"], "AND needs a term after it"),
        (["search", "oak", "--blend", "3"], "from 0 to 1"),
        (["search", "oak", "--log-base", "1"], "above 1"),
        (["related", "Z"], "no page “Z”"),
        (["related", "A", "--stop-words", "absent.txt"], "absent.txt"),
    ],
)
def test_refusals(capsys, arguments, cause):
    assert run_command([arguments[0], *TREES, *arguments[1:]]) == 2
    printed = capsys.readouterr()
    assert not printed.out
    assert cause in printed.err
