"""Every example opens, and every claim in a lesson's notes is true."""

import numpy as np
import pytest

from eigensurf.engine import pagerank, search
from eigensurf.engine.drawing_edits import add_link, link_farm
from eigensurf.engine.edits import apply_edit
from eigensurf.engine.examples import examples
from eigensurf.engine.rank import Rules, link_counts
from support import dense_pagerank


def web_of(key):
    return examples()[key].open().web


def scores(web, alpha=0.85, **rules):
    """By id, best first, from the dense oracle."""
    pairs = zip(web.ids, dense_pagerank(web, alpha, **rules), strict=True)
    return dict(sorted(pairs, key=lambda pair: -pair[1]))


def in_links(web):
    return dict(zip(web.ids, link_counts(web, Rules())[0], strict=True))


@pytest.mark.parametrize("example", examples().values(), ids=list(examples()))
def test_each_example_opens_and_its_queries_have_hits(example):
    project = example.open()
    assert project.web.size > 1
    assert example.origin
    assert all(len(search(project.web, query)) for query in project.queries)


def test_the_first_example_is_a_keyword_web_whose_winner_changes():
    web = next(iter(examples().values())).open().web
    assert (web.size, web.pages["keywords"].list.len().min()) == (12, 4)
    assert [next(iter(scores(web, alpha))) for alpha in (0.5, 0.85)] == ["D", "K"]


def test_dangling():
    web = web_of("dangling")
    assert list(scores(web))[2] == "Leaflet"
    assert scores(web, dangling="self")["Leaflet"] == pytest.approx(2 / 3, abs=0.005)


def test_trap():
    web = web_of("trap")
    assert sum(scores(web, 1)[page] for page in ("Spider", "Web", "Fly")) == pytest.approx(1)
    assert min(scores(apply_edit(web, add_link("Fly", "Home")).web, 1).values()) > 0.05


def test_islands():
    web = web_of("islands")
    for alpha in (0, 0.3, 0.85, 0.999):
        assert sum(scores(web, alpha)[page] for page in "XYZ") == pytest.approx(3 / 8)
    assert "unique" in " ".join(pagerank(web, 1).notes)


def test_cycle():
    project = examples()["cycle"].open()
    at_one = pagerank(project.web, project.alpha, solver=project.solver)
    assert not at_one.converged
    assert "oscillat" in " ".join(at_one.notes)
    assert pagerank(project.web, 0.8, solver="power").converged


def test_quality():
    web = web_of("quality")
    assert (in_links(web)["Loud"], in_links(web)["Expert"]) == (4, 1)
    assert round(scores(web)["Expert"] / scores(web)["Loud"]) == 3


def test_winner():
    web = web_of("winner")
    assert [next(iter(scores(web, alpha))) for alpha in (0.5, 0.9)] == ["Star", "Club"]


def test_farm():
    web = web_of("farm")
    assert list(scores(web))[-2] == "Spam"
    farmed = apply_edit(web, link_farm(web, web.ids.index("Spam"))).web
    assert farmed.size == web.size + 5
    assert next(iter(scores(farmed))) == "Spam"
    assert list(scores(farmed, teleport_to=["Portal"])).index("Spam") >= 3


def test_topics():
    web = web_of("topics")
    assert list(search(web, "jaguar").ids) == ["Jaguar car", "Jaguar cat"]
    animals = list(search(web, "animals").ids)
    assert list(search(web, "jaguar", teleport_to=animals).ids) == ["Jaguar cat", "Jaguar car"]


def test_league():
    web = web_of("league")
    assert (in_links(web)["Owls"], in_links(web)["Bears"]) == (4, 2)
    beat_the_owls = np.array(web.ids)[web.targets[web.sources == web.ids.index("Owls")]]
    assert beat_the_owls.tolist() == ["Bears"]
    assert [next(iter(scores(web, alpha))) for alpha in (0.85, 0.1)] == ["Bears", "Owls"]
