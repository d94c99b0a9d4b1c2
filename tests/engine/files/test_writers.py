"""What is written opens again unchanged, here and in other programs."""

import errno

import networkx as nx
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import io

from eigensurf.engine import EigensurfError, Network, load
from eigensurf.engine.cli.main import run_command
from eigensurf.engine.errors import Cancelled
from eigensurf.engine.files import (
    WEB_WRITERS,
    open_web,
    replacing,
    table_text,
    write_table,
    write_web,
)

ODD = ["=1+1", "'=x", "<b>", "#tag", "%", "007", "7", "-1", "1.0", "2.0", 'a"b', "a,b", "a;b",
       "a b", "NA", "Žižkov", "A -> B", "A: B", "source", "target", "a\nb",
       "// x", "[1", "*Vertices", "id"]  # fmt: skip
ids = st.sampled_from(ODD)


@pytest.mark.parametrize("suffix", WEB_WRITERS)
@given(
    st.lists(st.tuples(ids, ids), max_size=6)
    | st.lists(st.tuples(ids, ids, st.sampled_from([0.1, 2, 1 / 3])), max_size=6),
    st.lists(ids, min_size=1, max_size=3),
)
def test_round_trip(suffix, tmp_path, links_of, links, pages):
    web, path = Network.from_links(links, pages), tmp_path / f"web{suffix}"
    write_web(web, path)
    opened = open_web(path)
    assert sorted(opened.web.ids) == sorted(web.ids)
    assert (links_of(opened.web), opened.questions) == (links_of(web), ())


def test_page_columns_survive_and_other_programs_agree(tmp_path):
    titles, keywords = {"A": "=1+1", "B": "<b> & “x”"}, {"A": ["oak, red", "ash"]}
    web = Network.from_links([("A", "B", 2)], "ABC", titles=titles, keywords=keywords)
    web = web.with_pages(web.pages.with_columns(year=pl.Series([1999, None, 2001])))
    for suffix in (".graphml", ".gexf", ".mtx", ".csv"):
        write_web(web, tmp_path / f"web{suffix}")
    for suffix, read in ((".graphml", nx.read_graphml), (".gexf", nx.read_gexf)):
        assert load(tmp_path / f"web{suffix}").pages.to_dicts() == web.pages.to_dicts()
        assert read(tmp_path / f"web{suffix}")["A"]["B"]["weight"] == 2
    assert io.mmread(tmp_path / "web.mtx", spmatrix=False).toarray()[0, 1] == 2
    for name in ("pages.csv", "pages.json"):
        write_table(web.pages, tmp_path / name)
        assert load(tmp_path / "web.csv", tmp_path / name).pages.to_dicts() == web.pages.to_dicts()


def test_formulas_stay_text():
    frame = pl.DataFrame({"=a": ["=1+1", "-2", "@x"], "score": [-0.5, 1, 2]}, strict=False)
    assert table_text(frame) == "'=a\tscore\n'=1+1\t-0.5\n-2\t1.0\n'@x\t2.0\n"


def test_a_full_disk_leaves_the_old_file(saved, tmp_path):
    path = saved("old")
    with pytest.raises(EigensurfError, match="No space"), replacing(path) as temporary:
        temporary.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_convert(saved, tmp_path, capsys, links_of):
    source, out = str(saved("0 1\n0 0")), str(tmp_path / "web.gexf")
    assert run_command(["convert", source, "--out", out]) == 0
    assert "Assumed: The matrix" in capsys.readouterr().err
    assert run_command(["convert", source, "--out", out, "--direction", "columns"]) == 0
    assert links_of(load(out)) == "2>1"
    assert run_command(["convert", out, "--out", out]) == 2


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".json"])
def test_a_table_opens_again_as_a_page_file(suffix, tmp_path, monkeypatch):
    monkeypatch.setattr("eigensurf.engine.files.writers._BATCH", 2)
    ids = ["% y", "007", "a\nb", "=1+1", "# x", "Total"]
    web = Network.from_links([], ids, titles=dict(zip(ids, ["é", *ids[:-1]], strict=True)))
    write_table(web.pages, path := tmp_path / f"pages{suffix}")
    assert load(Network.from_links([], ids), pages=path).pages.equals(web.pages)


@pytest.mark.parametrize("suffix", [".csv", ".graphml", ".gexf", ".mtx", ".json"])
def test_a_cancelled_export_leaves_the_old_file(suffix, saved):
    web, path = Network.from_links([("A", "B")]), saved("old", f"out{suffix}")

    def cancel(share, label):
        raise Cancelled

    write, subject = (write_table, web.pages) if suffix == ".json" else (write_web, web)
    with pytest.raises(Cancelled):
        write(subject, path, cancel)
    assert [x.read_text() for x in path.parent.iterdir()] == ["old"]
