import io
import json
import subprocess
import sys
import zipfile

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigensurf.engine import Network, Rules, load
from eigensurf.engine.errors import Cancelled, FileError
from eigensurf.engine.files.project import Project, read_project, write_project
from eigensurf.engine.text import TermOptions
from support import CASES, course_web, small_webs

VERSION_1 = CASES / "projects" / "version-1.eigensurf"


def whole(project):
    web = project.web
    arrays = (web.sources, web.targets, web.weights, project.positions)
    settings = (project.rules, project.alpha, project.solver, project.query, project.queries)
    lists = [None if array is None else array.tolist() for array in arrays]
    return (
        web.name,
        web.pages.schema,
        web.pages.rows(),
        lists,
        settings,
        project.notes,
        project.terms,
    )


def lesson():
    """What version-1.eigensurf holds."""
    links = [("A", "007", 1.5), ("A", "007", 0.5), ("007", "A", 1), ("A", "A", 0)]
    titles, keywords = {"A": "=1+1", "007": "<b>Zürich</b>"}, {"A": ["Alfa Romeo", "oak"]}
    web = Network.from_links(links, ["alone"], titles=titles, keywords=keywords, name="Week 3")
    web = web.with_pages(
        web.pages.with_columns(text=pl.lit("two\nlines"), year=pl.Series([1, None, 3]))
    )
    rules = Rules("others", ("007",), None, "count", "drop")
    positions = np.array([[0, 1], [2.5, 3], [-4, 5]])
    return Project(
        web,
        positions,
        rules,
        0.6,
        "power",
        "oak AND",
        ("oak", "NOT oak"),
        "Try α = 1.",
        TermOptions(2, frozenset({"the", "of"}), stem=True),
    )


def altered(tmp_path, name, data):
    path = tmp_path / "altered.eigensurf"
    with zipfile.ZipFile(VERSION_1) as old, zipfile.ZipFile(path, "w") as new:
        for entry in old.namelist():
            new.writestr(entry, data if entry == name else old.read(entry))
    return path


def test_a_file_of_version_1_opens_whole():
    assert whole(read_project(VERSION_1)) == whole(lesson())
    assert load(VERSION_1).ids == ("alone", "A", "007")


@given(
    st.one_of(small_webs(), small_webs(weighted=True), st.just(Network.from_links([]))), st.text()
)
def test_what_is_saved_comes_back(tmp_path, web, notes):
    project = Project(web, np.ones((web.size, 2)), Rules(smoothing=0.01), notes=notes)
    write_project(project, tmp_path / "a.eigensurf")
    assert whole(read_project(tmp_path / "a.eigensurf")) == whole(project)


def test_a_newer_format_is_refused_by_name(tmp_path):
    newer = json.dumps({"format": "eigensurf project", "version": 2})
    with pytest.raises(FileError, match=r"altered\.eigensurf: it has project format 2.*newer"):
        read_project(altered(tmp_path, "project.json", newer))


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("links", {"source": [0], "target": [3]}),
        ("links", {"source": [0], "target": [1], "weight": [-1.0]}),
        ("pages", {"id": ["A", "A", "007"]}),
        ("positions", {"x": [0.0], "y": [0.0]}),
    ],
)
def test_tables_that_do_not_fit_together_are_refused(tmp_path, name, table):
    buffer = io.BytesIO()
    pl.DataFrame(table).write_parquet(buffer)
    with pytest.raises(FileError, match="damaged"):
        read_project(altered(tmp_path, f"{name}.parquet", buffer.getvalue()))


@given(st.randoms())
def test_a_damaged_file_is_refused_or_unharmed(tmp_path, random):
    data = bytearray(VERSION_1.read_bytes())
    data[random.randrange(len(data))] ^= 1 << random.randrange(8)
    path = tmp_path / "damaged.eigensurf"
    path.write_bytes(data if random.random() < 0.8 else data[: random.randrange(len(data))])
    try:
        project = read_project(path)
    except FileError as refusal:
        assert refusal.path == path
    else:
        assert whole(project) == whole(lesson())


def test_a_cancelled_save_leaves_the_old_file(tmp_path):
    def cancel(share, label):
        if share:
            raise Cancelled

    path = tmp_path / "a.eigensurf"
    write_project(lesson(), path)
    with pytest.raises(Cancelled):
        write_project(Project(course_web()), path, cancel)
    assert whole(read_project(path)) == whole(lesson())
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.skipif(sys.platform == "win32", reason="limits a file's size through `resource`")
@pytest.mark.parametrize(
    "mishap",
    [
        "write_project(project, path, lambda share, _: share and os._exit(9))",
        "resource.setrlimit(resource.RLIMIT_FSIZE, (600, 600)); write_project(project, path)",
    ],
    ids=["killed", "full disk"],
)
def test_a_save_that_breaks_off_leaves_the_old_file(tmp_path, mishap):
    path = tmp_path / "a.eigensurf"
    write_project(Project(course_web()), path)
    before = path.read_bytes()
    script = (
        "import os, resource, sys; from eigensurf.engine.files.project import *;"
        f"project, path = read_project(sys.argv[1]), sys.argv[2]; {mishap}"
    )
    result = subprocess.run([sys.executable, "-c", script, VERSION_1, path], capture_output=True)
    assert result.returncode == 9 or b"FileError" in result.stderr
    assert path.read_bytes() == before
