import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigensurf.engine import Network
from eigensurf.engine.rank import Rules
from eigensurf.engine.teach.diagnosis import diagnose
from support import course_web, dense_google, dense_pagerank, small_webs


def titles(links, **rules):
    return [finding.title for finding in diagnose(Network.from_links(links), Rules(**rules))]


@given(small_webs(weighted=True), st.sampled_from(["all", "others", "self"]))
def test_findings_agree_with_networkx(web, rule):
    dangling, traps, components, period = diagnose(web, Rules(dangling=rule))
    links = nx.DiGraph(web.adjacency().toarray())
    assert set(dangling.pages) == {page for page, out in links.out_degree if out == 0}
    number = nx.number_strongly_connected_components(links)
    assert components.title.startswith(str(number) if number > 1 else "Strongly connected")

    chain = nx.DiGraph(dense_google(web, 1, dangling=rule))
    closed = list(nx.attracting_components(chain))
    trapped = set().union(*(group for group in closed if len(group) < web.size))
    assert set(traps.pages) == trapped
    cycling = (group for group in closed if not nx.is_aperiodic(chain.subgraph(group)))
    assert set(period.pages) == set().union(*cycling)
    for finding in (dangling, traps, components, period):
        assert all(links.has_edge(*link) for link in finding.links)
        if finding.share is not None:
            nearly = dense_pagerank(web, 1 - 1e-8, dangling=rule)[finding.pages].sum()
            assert finding.share == pytest.approx(nearly, abs=1e-4)


def test_the_course_web():
    dangling, traps, _, period = diagnose(course_web(), Rules())
    assert dangling.meaning.startswith("E links to no page")
    assert (traps.title, period.title) == ("No traps", "Not periodic")


def test_a_spider_trap():
    web = Network.from_links(["AB", "BA", "BC", "CD", "DC"])
    _, trap, _, period = diagnose(web, Rules())
    assert trap.title == "1 trap, of 2 pages" and "C and D" in trap.meaning
    assert sorted(trap.links.tolist()) == [[2, 3], [3, 2]] and trap.share == pytest.approx(1)
    assert period.title == "Periodic, with period 2"


def test_islands_are_named_one_by_one():
    traps = diagnose(Network.from_links(["AB", "BA", "CD", "DE", "EC"]), Rules())[1]
    assert "not unique" in traps.at_one
    assert [part.title for part in traps.parts] == ["Trap: C, D and E", "Trap: A and B"]
    assert [part.share for part in traps.parts] == pytest.approx([0.6, 0.4])


def test_a_trap_that_the_teleport_set_cannot_reach():
    trap = diagnose(Network.from_links(["AB", "CC"]), Rules(teleport_to=("A",)))[1]
    assert "No surfer gets there" in trap.at_one and trap.share == 0
    assert np.array_equal(trap.pages, [2])


def test_smoothing_is_left_out():
    assert titles(["AB", "BB", "AC"], smoothing=0.1) == titles(["AB", "BB", "AC"])
