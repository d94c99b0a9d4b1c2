import networkx as nx
import numpy as np
import polars as pl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QTableView

from eigensurf.engine import Network
from eigensurf.engine.structure import MEASURES, generate
from eigensurf.gui.structure.workspace import VIEWS
from eigensurf.gui.widgets import table as tables
from support import course_web


@pytest.fixture
def visit(window, show, settle):
    """Open a view of the workspace, and first a web if one is given."""

    def go(view, web=None):
        if web is not None:
            show(web, positions=np.random.default_rng(0).random((web.size, 2)))
        workspace = window.show_workspace("Structure")
        workspace.open_view(view)
        settle()
        return workspace

    return go


def pick(choice, text):
    assert choice.findText(text) >= 0
    choice.setCurrentIndex(choice.findText(text))


def test_the_signature_and_its_bow_tie(visit, document, qtbot):
    view = visit("Signature", course_web()).signature
    assert (view.figures["links"].text(), view.figures["reciprocity"].text()) == ("25", "0.2400")
    qtbot.mouseClick(view.bow_tie.parts["out"], Qt.MouseButton.LeftButton)
    assert [document.web.ids[row] for row in document.emphasis.pages] == ["E"]
    visit("Top pages")
    assert document.emphasis is None
    assert not view.bow_tie.parts["out"].isChecked()


def test_measures_size_and_colour_the_graph(visit, document, window):
    workspace = visit("Signature", course_web())
    assert set(MEASURES) < set(document.columns.columns)
    pick(workspace.tools.colour, "bow-tie")
    pick(workspace.tools.area, "in-links")
    window.show_workspace("Explore")
    assert document.encoding.colour.to_list().count("core") == 11
    assert document.encoding.size.sum() == 25
    for view, colour in (
        ("Top pages", "degree"),
        ("Groups", "group by centre"),
        ("Origin", "bow-tie"),
    ):
        visit(view)
        assert document.encoding.colour.name == colour


def test_top_pages_follow_the_measure_and_alpha(visit, document, settle, tmp_path, monkeypatch):
    view = visit("Top pages", course_web()).measures
    pick(view.measure, "out-links")
    document.set_parameter(0.3)
    settle()
    assert view.table.frame["Out-links"].is_sorted(descending=True)
    assert view.against.plot.marks[0].y == pytest.approx(document.frame.scores)
    view.table.selectRow(0)
    assert document.web.label(document.current) == view.table.frame["Page"][0]

    monkeypatch.setattr(tables, "ask_save_path", lambda *_: tmp_path / "measures.csv")
    view.export()
    settle()
    written = pl.read_csv(tmp_path / "measures.csv")
    assert written["PageRank"].to_list() == pytest.approx(document.frame.scores)
    assert written["out-links"].sum() == 25


def test_similar_pages_follow_the_selection(visit, document, settle):
    view = visit("Similar pages", course_web()).similar
    document.select([0])
    settle()
    assert view.like.frame.row(0) == ("E", 2, 0.5)
    assert document.encoding.colour[4] == 0.5
    points = view.against.plot.marks[0]
    assert (len(points.x), points.x[3]) == (11, 0.5)
    assert points.y == pytest.approx(document.frame.scores[1:])
    visit("Signature")
    assert document.encoding.colour is None
    visit("Similar pages")
    assert document.encoding.colour[4] == 0.5


def test_groups_colour_the_graph_while_in_sight(visit, document, settle):
    view = visit("Groups", generate("communities", 240, 6, mixing=0.03)).groups
    assert view.table.frame["Pages by centre"].to_list() == [40] * 6
    assert document.encoding.colour.name == "group by centre"
    view.table.selectRow(2)
    assert document.web.pages["community"][document.emphasis.pages].n_unique() == 1
    pick(view.method, "Fuzzy groups")
    view.count.setValue(3)
    settle()
    assert (document.encoding.colour.name, document.encoding.colour.n_unique()) == (
        "fuzzy group",
        3,
    )
    shares = document.columns.select(pl.col("^membership .*$")).sum_horizontal()
    assert shares.to_list() == pytest.approx([1] * 240, abs=1e-5)
    visit("Signature")
    assert document.encoding.colour is None


def test_a_grown_web_opens_and_is_recognised(visit, document, settle):
    view = visit("Growth models", course_web()).growth
    assert len(view.plot.marks) == 7
    pick(view.model, "Planted communities")
    view.pages.setValue(8)
    view.grow.click()
    settle()
    assert "6 communities need 12 pages" in view.problem.text()
    view.pages.setValue(600)
    view.grow.click()
    settle()
    assert (document.web.name, document.web.size) == ("Planted communities, seed 0", 600)

    verdict = visit("Origin").origin
    assert verdict.verdict.text() == "Most likely: planted communities"
    pick(verdict.subject, "group 2")
    settle()
    assert verdict.verdict.text() == "Most likely: uniform random"
    assert len(document.emphasis.pages) == pytest.approx(100, abs=5)


def test_none_fits_a_lattice(visit):
    view = visit("Origin", Network.from_links(nx.grid_2d_graph(12, 12).edges)).origin
    assert view.verdict.text() == "None of these fits"
    assert view.chances_title.text() == "If it had to be one of them"


def test_stability_can_be_cancelled_and_started_again(visit, document, settle, qtbot):
    view = visit("Stability", generate("random", 400, 8)).stability
    view.refresh()
    document.jobs.stop_visible()
    settle()
    assert view.message.text() == "Stopped."
    view.again.click()
    settle()
    assert "Uniform random" in view.summary.text()
    qtbot.waitUntil(lambda: all(plot.marks[0].x[-1] == 400 for _, plot in view.figures))


@pytest.mark.parametrize(("links", "pages"), [([], ""), ([], "AB"), (["AA"], ""), (["AB"], "C")])
def test_every_view_copes_with_next_to_nothing(visit, document, window, links, pages):
    visit("Groups", course_web())
    document.select([11])
    visit("Signature", Network.from_links(links, pages))
    for name in VIEWS:
        visit(name)
        assert not window.grab().isNull()
        assert not document.notices


def test_controls_have_names_and_fit_a_small_screen(visit, window):
    workspace = visit("Signature", course_web())
    for kind in (QAbstractSpinBox, QComboBox, QTableView):
        assert all(control.accessibleName() for control in workspace.findChildren(kind))
    assert all(part.accessibleName() for part in workspace.signature.bow_tie.parts.values())
    assert window.minimumSizeHint().width() <= 1366
    assert window.minimumSizeHint().height() <= 730
