import json
import subprocess
import sys

import polars as pl
import pytest

from eigensurf.engine import load
from eigensurf.engine.cli.main import run_command
from eigensurf.engine.structure import generate
from support import CASES

COURSE = str(CASES / "course-web" / "links.csv")


def strict(text):
    return json.loads(text, parse_constant=pytest.fail)


def test_a_generated_web_is_recognised(tmp_path, capsys):
    path = str(tmp_path / "web.csv")
    assert run_command(["generate", "small-world", "--rewire", "0.2", "--out", path]) == 0
    assert load(path).link_count == generate("small-world", rewire=0.2).link_count
    assert run_command(["structure", path, "--json", "--stability", "--groups", "3"]) == 0
    found = strict(capsys.readouterr().out)
    assert found["origin"]["model"] == "small-world"
    assert len(found["pages"]) == found["signature"]["pages"] == found["stability"][-1]["pages"]
    assert len(found["groups"]["origins"]) == 3


def test_the_report_and_its_table(tmp_path, capsys):
    out = tmp_path / "pages.csv"
    assert (
        run_command(["structure", COURSE, "--by", "in-links", "--top", "3", "--out", str(out)]) == 0
    )
    text = " ".join(capsys.readouterr().out.split())
    for words in (
        "Reciprocity 0.2400",
        "core 11",
        "Origin: Too small to tell",
        "Pages by in-links",
    ):
        assert words in text
    table = pl.read_csv(out)
    assert table["in-links"].sum() == 25
    assert {"id", "bow-tie", "fuzzy group", "membership 6"} <= set(table.columns)


@pytest.mark.parametrize("links", ["A,A", "\n".join(f"hub,p{k}" for k in range(600))], ids=len)
def test_odd_webs_give_valid_json(links, tmp_path, capsys):
    (tmp_path / "web.csv").write_text(f"source,target\n{links}\n")
    assert run_command(["structure", str(tmp_path / "web.csv"), "--json", "--stability"]) == 0
    assert strict(capsys.readouterr().out)["origin"]["model"] is None


@pytest.mark.parametrize(
    "arguments",
    [
        ["structure", COURSE, "--groups", "0"],
        ["generate", "random", "--copy", "1", "--out", "x.csv"],
    ],
)
def test_refusals(arguments, capsys):
    assert run_command(arguments) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)


def test_the_table_never_replaces_the_web(tmp_path):
    path = tmp_path / "web.csv"
    path.write_text("source,target\nA,B\n")
    assert run_command(["structure", str(path), "--out", str(path)]) == 2
    (alias := tmp_path / "alias.csv").hardlink_to(path)
    assert run_command(["structure", str(path), "--out", str(alias)]) == 2
    assert path.read_text() == "source,target\nA,B\n"


def test_a_class_size_web_loads_no_heavy_library():
    script = (
        "import sys; from eigensurf.engine.cli.main import run_command;"
        f"run_command(['structure', {COURSE!r}, '--stability']);"
        "sys.exit(str({'numba', 'sklearn', 'networkx', 'PySide6'} & set(sys.modules) or '') or 0)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=False)
    assert done.returncode == 0, done.stderr
