"""The shared cases and the public data sets open with no option and give the stated figures."""

import gzip
import json

import numpy as np
import pytest

from eigensurf.engine import load, pagerank
from eigensurf.engine.files import guess_roles, open_web
from support import CASES, ROOT, dense_pagerank, real_data

EXPECTED = json.loads((CASES / "files" / "expected.json").read_text("utf-8"))


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["file"])
def test_cases_plain_packed_and_with_their_own_choices(case, saved):
    path = CASES / "files" / case["file"]
    opened = open_web(path)
    again = open_web(path, choices=opened.choices)
    assert not again.questions
    assert bool(opened.questions) == (case["file"] == "pattern.mtx")
    packed = load(saved(gzip.compress(path.read_bytes()), f"{path.name}.gz"))
    for web in (opened.web, again.web, packed):
        assert web.link_count == case["links"]
        assert dict(zip(web.ids, dense_pagerank(web), strict=True)) == pytest.approx(case["scores"])


@pytest.mark.parametrize(
    ("name", "pages", "size", "links", "first", "score"),
    [
        ("wisconsin/wisconsin_edges.csv", "wisconsin/wisconsin_nodes.csv",
         5482, 41306, "Wisconsin", 0.090695),
        ("california/gr0.California", None, 9664, 16150, "1488", 0.006231),
        ("hollins/hollins.dat", None, 6012, 23875, "2", 0.019879),
        ("harvard500/harvard500.mat", None, 500, 2636, "http://www.harvard.edu", 0.082343),
        ("polblogs/polblogs.gml", None, 1490, 19025, "dailykos.com", 0.017898),
        ("wikispeedia/links.tsv", None, 4592, 119882, "United_States", 0.009565),
        ("snap/Wiki-Vote.txt", None, 7115, 103689, "4037", 0.004607),
        ("formats/California.net", None, 9664, 16150, "1488", 0.006231),
        ("formats/divided-they-blog.gexf", None, 1224, 19025, "155", 0.018836),
        ("formats/quakers-network.graphml", None, 96, 324, "George Fox", 0.057116),
        ("formats/bfs_adjacency_matrix.csv", None, 13, 30, "8", 0.125775),
        ("formats/bfs_adjacency_matrix.xlsx", None, 13, 30, "8", 0.125775),
        ("formats/mckelvy_adjacency_matrix.csv", None, 24, 77, "ID08", 0.115083),
    ],
)  # fmt: skip
def test_public_networks(name, pages, size, links, first, score):
    opened = open_web(real_data(name), pages and real_data(pages))
    web, scores = opened.web, pagerank(opened.web).scores
    assert (web.size, web.link_count, opened.questions) == (size, links, ())
    assert first in (web.ids[scores.argmax()], web.label(scores.argmax()))
    assert scores.max() == pytest.approx(score, abs=1e-6)


@pytest.mark.parametrize("name", ["dir", "undir"])
def test_graphalytics(name):
    web = load(real_data(f"graphalytics/{name}-input"))
    wanted = np.loadtxt(real_data(f"graphalytics/{name}-output"))[:, 1]
    assert pagerank(web).scores == pytest.approx(wanted, rel=1e-4)


def test_public_collections():
    site = load(real_data("smallweb-html"))
    assert (site.size, site.link_count) == (6, 8)
    assert load(real_data("cacm/cacm.all")).size == 3204
    points = load(real_data("classifier/classifier_data.mat")).pages
    assert points.columns == ["id", "x1", "x2", "y", "set"]
    assert (points["set"] == "train").sum() == 2000
    roles = guess_roles(sorted(real_data("citeseer-m10").iterdir()))
    papers = load(roles.links, [roles.pages, *roles.more_pages], listed_only=True).pages
    assert (len(papers), papers["labels"].n_unique(), papers["title"].null_count()) == (
        10310,
        10,
        0,
    )


def test_python_documentation():
    folder = ROOT / "data" / "python-docs"
    web = load(*(folder / name for name in ("links.csv.gz", "pages.csv.gz", "keywords.txt.gz")))
    page = web.pages.row(web.rows(["library/json"])[0], named=True)
    assert web.size > 500
    assert page["title"].startswith("json")
    assert "json" in page["keywords"]
