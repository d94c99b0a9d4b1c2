import json
import sys

import numpy as np
import pytest

from eigensurf.engine import Network
from eigensurf.engine.cli import output
from eigensurf.engine.cli.main import run_command
from support import CASES, course_web, dense_pagerank, real_data

LINKS = str(CASES / "course-web" / "links.csv")


def rank(capsys, *args):
    status = run_command(["rank", *map(str, args)])
    return status, *capsys.readouterr()


def test_the_table_goes_to_standard_output_and_the_rules_beside_it(capsys):
    status, out, err = rank(capsys, LINKS, "--alpha", 1, "--top", 2)
    assert status == 0
    heading, first, second = (line.split() for line in out.splitlines())
    assert heading == ["Rank", "Score", "Page"]
    assert (first[::2], second[::2]) == (["1", "D"], ["2", "J"])
    assert float(first[1]) == pytest.approx(0.1195, abs=5e-5)
    assert "α = 1 · dangling pages jump to all pages" in err and "Automatic" in err


@pytest.mark.parametrize(
    ("args", "options"),
    [
        ("", {}),
        ("--alpha 0.5 --solver direct --dangling self", {"alpha": 0.5, "dangling": "self"}),
        ("--preset other-pages", {"dangling": "others"}),
        ("--preset smoothed --smoothing 0.1", {"smoothing": 0.1}),
        ("--teleport-to A --teleport-to c", {"teleport_to": ("A", "C")}),
    ],
)
def test_json_holds_every_page(capsys, args, options):
    status, out, _ = rank(capsys, LINKS, "--json", *args.split())
    result, web = json.loads(out), course_web()
    assert (status, result["converged"], result["links"]) == (0, True, web.link_count)
    assert [page["rank"] for page in result["pages"]] == list(range(1, 13))
    scores = {page["id"]: page["score"] for page in result["pages"]}
    assert [scores[page] for page in web.ids] == pytest.approx(dense_pagerank(web, **options))


def test_an_unconverged_result_is_printed_with_status_1(capsys):
    status, out, err = rank(capsys, LINKS, "--solver", "power", "--max-iterations", 3, "--json")
    assert status == 1 and not json.loads(out)["converged"]
    assert "cap of 3 iterations" in err and "--solver auto" in err


@pytest.mark.parametrize("args", ["--alpha 85", "--alpha 0.5 --smoothing 0.1", "--smoothing -1"])
def test_a_refusal_is_one_message_before_any_file_is_read(capsys, args):
    status, out, err = rank(capsys, "absent.csv", *args.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "absent" not in err


def test_wisconsin_by_the_course_method(capsys):
    folder = real_data("wisconsin")
    files = (folder / "wisconsin_edges.csv", "--pages", folder / "wisconsin_nodes.csv")
    lines = rank(capsys, *files, "--smoothing", 0.001, "--solver", "eigen")[1].splitlines()
    assert len(lines) == 5483
    assert lines[1].split() == ["1", "0.060676", "5089", "Wisconsin"]
    assert "0.008666" in lines[3] and lines[3].endswith("Madison, Wisconsin")


def test_titles_stay_text(capsys, monkeypatch):
    monkeypatch.setattr(output, "_ROWS_AT_ONCE", 1)
    title = 'a\x1b[2J\nb\t"c"\\\u202e'
    web = Network.from_links(["AB"], titles={"A": title})
    listed = (web, np.array([0, 1]), np.array([1, 2]), {"score": np.array([0.5, 1.2345678e-7])})
    output.print_pages(*listed)
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == 3 and all(line.isprintable() for line in lines)
    assert "1.235e-7" in lines[2]
    output.print_pages(*listed, as_json=True)
    assert [page["title"] for page in json.loads(capsys.readouterr().out)["pages"]] == [title, "B"]


def test_the_bar_shows_only_for_long_work_and_clears_itself(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with output.progress_bar() as progress:
        progress(0.5, "Ranking")
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(output, "_PATIENCE", 0)
    with output.progress_bar() as progress:
        progress(0.5, "Ranking")
    out, err = capsys.readouterr()
    assert out == "" and "50% Ranking" in err and err.endswith(" \r")
