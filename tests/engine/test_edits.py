import networkx as nx
import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigensurf.engine import EigensurfError, Network
from eigensurf.engine.drawing_edits import (
    add_page,
    describe_page,
    free_names,
    link_farm,
    set_weight,
)
from eigensurf.engine.edits import (
    AddLinks,
    AddPages,
    Edit,
    RemoveLinks,
    RemovePages,
    RenamePage,
    SetValues,
    adoption,
    apply_edit,
)
from eigensurf.engine.notation import read_notation, typed_edit, write_notation
from support import course_web, small_webs


def whole(web):
    weights = None if web.weights is None else web.weights.tolist()
    return web.pages.to_dicts(), web.sources.tolist(), web.targets.tolist(), weights


def weights_of(web):
    matrix = web.adjacency().tocoo()
    return {
        (web.ids[i], web.ids[j]): w for i, j, w in zip(*matrix.coords, matrix.data, strict=True)
    }


@given(st.one_of(small_webs(), small_webs(weighted=True)), st.data())
def test_edits_agree_with_networkx_and_undo_exactly(web, data):
    model = nx.DiGraph()
    model.add_nodes_from(web.ids)
    model.add_weighted_edges_from((*pair, w) for pair, w in weights_of(web).items())
    positions = np.random.default_rng(0).random((web.size, 2))
    trail = []
    for number in range(data.draw(st.integers(1, 6))):
        kind = data.draw(st.integers(0, 5)) if web.size else 0
        a, b = (data.draw(st.sampled_from(web.ids or ("",))) for _ in "ab")
        new = f"new {number}"
        if kind == 0:
            edit = Edit("", [AddPages(pl.DataFrame({"id": [new]}))])
            model.add_node(new)
        elif kind == 1:
            edit = Edit("", [RemovePages([a])])
            model.remove_node(a)
        elif kind == 2:
            edit = Edit("", [RenamePage(a, new)])
            model = nx.relabel_nodes(model, {a: new})
        elif kind == 3:
            weight = data.draw(st.sampled_from([1, 2.5]))
            edit = set_weight(a, b, weight)
            model.add_edge(a, b, weight=weight)
        elif kind == 4:
            edit = Edit("", [RemoveLinks([a], [b])])
            model.remove_edges_from([(a, b)])
        else:
            edit = Edit("", [SetValues("keywords", [a], [[new]])])
        edited = apply_edit(web, edit, positions)
        stayed = edited.moved >= 0
        assert np.array_equal(edited.positions[edited.moved[stayed]], positions[stayed])
        trail.append((web, positions, edited.inverse))
        web, positions = edited.web, edited.positions
        assert set(web.ids) == set(model)
        assert weights_of(web) == {(u, v): w for u, v, w in model.edges(data="weight")}
    for before, places, inverse in reversed(trail):
        undone = apply_edit(web, inverse, positions)
        assert whole(undone.web) == whole(before)
        assert np.array_equal(undone.positions, places)
        assert whole(apply_edit(undone.web, undone.inverse).web) == whole(web)
        web, positions = undone.web, undone.positions


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (RenamePage("A", "B"), "“B” already"),
        (RenamePage("A", " "), "needs a name"),
        (RemovePages(["Z"]), "no page “Z”"),
        (AddLinks(["A"], ["B"], [-1]), "zero or more"),
    ],
)
def test_impossible_edits_are_refused(step, message):
    with pytest.raises(EigensurfError, match=message):
        apply_edit(course_web(), Edit("", [step]))


def test_new_pages_are_named_like_the_old():
    assert free_names(course_web(), 2) == ["M", "N"]
    assert free_names(Network.from_links([(1, 7)]), 1) == ["8"]
    assert free_names(Network.from_links([]), 27)[-2:] == ["Z", "AA"]


def test_a_page_is_added_where_it_was_asked_for():
    web = Network.from_links([("A", "B")])
    edited = apply_edit(web, add_page((3, 4), "B"), np.eye(2))
    assert edited.positions[2].tolist() == [3, 4]
    assert set(weights_of(edited.web)) == {("A", "B"), ("B", "C")}


def test_describing_a_page_adds_only_the_columns_it_needs():
    web = apply_edit(Network.from_links([("A", "B")]), describe_page("A", "Z", "", ["oak"])).web
    assert web.pages.to_dicts() == [{"id": "Z", "keywords": ["oak"]}, {"id": "B", "keywords": None}]


def test_a_second_link_farm_gets_fresh_pages():
    web = course_web()
    for _ in range(2):
        web = apply_edit(web, link_farm(web, 0)).web
    assert web.ids[-1] == "Farm 10"
    assert web.link_count == 25 + 20


def test_adopting_a_page_file_can_be_undone():
    web = Network.from_links([("A", "B")])
    web = web.with_pages(web.pages.with_columns(year=pl.Series([1, 2])))
    joined = Network(pl.DataFrame({"id": ["B", "A", "C"], "year": ["b", "a", "c"]}))
    edited = apply_edit(web, adoption("", web, joined))
    assert edited.web.pages.rows() == [("A", "a"), ("B", "b"), ("C", "c")]
    assert whole(apply_edit(edited.web, edited.inverse).web) == whole(web)


names = st.text(min_size=1, max_size=6).filter(str.strip) | st.sampled_from(
    ["A B", "A", "B", "x (2)"]
)


@given(st.lists(names, min_size=1, max_size=5, unique=True), st.data())
def test_any_web_reads_back_from_its_notation(ids, data):
    page = st.sampled_from(ids)
    links = data.draw(st.lists(st.tuples(page, page, st.sampled_from([1, 0, 0.1, 1e-7, 30]))))
    keywords = data.draw(st.dictionaries(page, st.lists(names, min_size=1, unique=True)))
    web = Network.from_links(links, ids, keywords=keywords)
    typed = read_notation(*write_notation(web))
    assert (typed.pages, sorted(typed.links), typed.keywords) == (ids, sorted(links), keywords)
    assert typed_edit(web, typed) is None


@pytest.mark.parametrize(
    "text",
    [
        "A -> B, C\nB → C",
        "A: B C\n\nB: C",
        "A B C\n# note\nB,C",
        "A->B\nA->C\nB=>C;",
        "A\tB\tC\nB\tC",
    ],
)
def test_ways_of_typing(text):
    typed = read_notation(text, "")
    assert [link[:2] for link in typed.links] == [("A", "B"), ("A", "C"), ("B", "C")]
    assert typed.out_links[0] == 2


def test_names_may_have_spaces():
    assert read_notation("Home page -> About us (2)", "").links == [("Home page", "About us", 2)]


@pytest.mark.parametrize(
    ("links", "keywords", "message"),
    [
        ("A\n-> B", "", "Links, line 2: a page must"),
        ("A -> B -> C", "", "one arrow"),
        ("A -> B (-1)", "", "zero or more"),
        ("A -> B (2", "", "not closed"),
        ('A -> "B', "", "not closed"),
        ("A", "A oak", "page: term"),
    ],
)
def test_a_line_that_cannot_be_read_is_named(links, keywords, message):
    with pytest.raises(EigensurfError, match=message):
        read_notation(links, keywords)


@given(st.text('AB1 ,:->()"\\.e#\n', max_size=30))
def test_typing_never_crashes(text):
    try:
        typed = read_notation(text, "")
    except EigensurfError as refusal:
        assert "line" in str(refusal)
    else:
        assert {end for link in typed.links for end in link[:2]} <= set(typed.pages)


def test_keywords_of_a_page_that_is_not_there_add_no_page():
    typed = read_notation("A", "B: oak")
    assert typed.pages == ["A"]
    assert "no page “B”" in typed.note


def test_typing_changes_only_what_differs():
    web = Network.from_links([("A", "B"), ("B", "C")], titles={"A": "Ash"})
    edited = apply_edit(web, typed_edit(web, read_notation("A -> B (2), D", "D: oak")))
    assert weights_of(edited.web) == {("A", "B"): 2, ("A", "D"): 1}
    assert edited.web.pages.rows() == [("A", "Ash", None), ("B", None, None), ("D", None, ["oak"])]
    assert whole(apply_edit(edited.web, edited.inverse).web) == whole(web)
