"""The main job through the real widgets: drag α, pick a solver, search."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QComboBox, QLineEdit, QSlider, QTableView, QWidget

from eigensurf.engine import Network, Rules, load, pagerank
from eigensurf.engine.rank import SOLVERS
from eigensurf.gui import solving
from eigensurf.gui.explore.ranking_model import RankingModel
from eigensurf.gui.rules_dialog import RulesDialog
from eigensurf.gui.theme import colour, theme
from support import course_web, dense_pagerank, random_web, real_data

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture(autouse=True)
def trees(show):
    show(course_web())


@pytest.fixture
def order(lines, settle):
    def read():
        settle()
        return "".join(line[1] for line in lines())

    return read


def test_the_public_object_names(window):
    names = {
        "alpha-slider": QSlider,
        "solver-choice": QComboBox,
        "query-box": QLineEdit,
        "ranking-table": QTableView,
        "graph-view": QWidget,
    }
    assert [len(window.findChildren(kind, name)) for name, kind in names.items()] == [1] * 5


def test_the_published_orders_as_the_slider_is_dragged(window, qtbot, order, lines):
    slider = window.strip.slider
    assert order() == "DJHFABIGLKEC"
    qtbot.mousePress(slider, LEFT, pos=slider.point(500).toPoint())
    assert abs(slider.value() - 500) <= 1
    assert order() == "DHJAFIBLGKEC"
    qtbot.mouseMove(slider, QPoint(slider.width() - 1, 10))
    qtbot.mouseRelease(slider, LEFT)
    assert order() == "DJHFBAIGLKEC"
    assert (window.strip.number.text(), lines()[0][:3]) == ("1.000", ["1", "D", "0.1195"])


def test_a_drag_shows_the_curve_and_rest_shows_the_solver(window, document, qtbot, settle):
    document.set_solver("power")
    settle()
    with qtbot.waitSignal(document.frame_changed):
        window.strip.slider.setValue(600)
    assert document.ranking is None
    assert document.frame.scores == pytest.approx(dense_pagerank(document.web, 0.6), abs=1e-6)
    settle()
    assert (document.ranking.solver, document.ranking.alpha) == ("power", 0.6)
    assert "Power method" in window.status.result.text()
    assert "iterations · error below 1e-10" in window.status.result.text()


@pytest.mark.parametrize(
    ("typed", "alpha"), [("0,5", 0.5), ("90%", 0.9), ("1/4", 0.25), ("0.9999", 0.9999), ("7", 0.85)]
)
def test_the_number_box(window, document, qtbot, typed, alpha):
    window.strip.number.selectAll()
    qtbot.keyClicks(window.strip.number, typed + "\r")
    assert (document.alpha, window.strip.slider.value()) == (alpha, round(1000 * alpha))


def test_each_solver_in_the_list_computes(window, document, settle):
    for index, name in enumerate(SOLVERS):
        window.strip.solver.setCurrentIndex(index)
        settle()
        assert document.ranking.solver == name
        tolerance = 5e-3 if name == "surfer" else 1e-9
        assert document.ranking.scores == pytest.approx(dense_pagerank(document.web), abs=tolerance)


def test_a_slow_old_solve_never_shows(document, qtbot, monkeypatch, order):
    gate, shown = threading.Event(), []

    def slow_at_half(web, alpha, progress, **options):
        gate.wait(10 * (alpha == 0.5))
        return pagerank(web, alpha, **options)

    monkeypatch.setattr(solving, "pagerank", slow_at_half)
    document.frame_changed.connect(lambda: shown.append(document.frame.parameter))
    document.set_parameter(0.5)
    document.set_parameter(1.0)
    assert order() == "DJHFBAIGLKEC"
    gate.set()
    qtbot.waitUntil(lambda: not document.jobs.threads_left)
    assert (order(), shown) == ("DJHFBAIGLKEC", [1.0])


def test_a_cancelled_solve_leaves_no_old_scores(
    window, document, qtbot, monkeypatch, lines, settle
):
    def endless(web, alpha, progress, **options):
        while True:
            progress(0.5, "Solving")

    monkeypatch.setattr(solving, "pagerank", endless)
    document.set_rules(Rules(dangling="self"))
    qtbot.waitUntil(window.status.cancel.isVisible)
    window.status.cancel.click()
    settle()
    assert lines() == []
    monkeypatch.undo()
    document.notices["rank"].action()
    settle()
    assert lines()[0][1] == "E"


def test_an_oscillating_power_method_offers_auto(document, show, settle, lines):
    show(Network.from_links(["AB", "AC", "BA", "CA"]), alpha=1.0, solver="power")
    notice = document.notices["rank"]
    assert notice.problem
    assert "oscillat" in notice.text
    notice.action()
    settle()
    assert [line[:3] for line in lines()] == [
        ["1", "A", "0.5000"],
        ["2", "B", "0.2500"],
        ["2", "C", "0.2500"],
    ]
    assert "rank" not in document.notices


def test_smoothing_turns_the_strip_to_epsilon(window, document, settle):
    window.strip.rules.set_value("smoothed")
    window.strip.rules.activated.emit(window.strip.rules.currentIndex())
    assert window.strip.number.text() == "0.001"
    window.strip.slider.setValue(800)
    settle()
    assert document.ranking.scores == pytest.approx(dense_pagerank(document.web, smoothing=0.1))
    assert "ε = 0.1" in window.status.result.text()


def test_rules_one_by_one_and_teleporting_to_the_hits(window, document, settle):
    document.set_query("Hickory AND Oak")
    settle()
    dialog = RulesDialog(document, window)
    dialog.choices["dangling"].setCurrentIndex(1)
    dialog.teleport.setCurrentIndex(1)
    settle()
    expected = dense_pagerank(document.web, dangling="others", teleport_to="CE")
    assert document.ranking.scores == pytest.approx(expected)
    assert window.strip.rules.value == "custom"


@pytest.mark.parametrize(
    ("query", "hits"),
    [
        ("Cherry", "DHAKE"),
        ("Hickory AND Oak", "EC"),
        ("Pine OR Willow", "JHBILE"),
        ("Redwood BUT NOT Eucalyptus", "FBGK"),
    ],
)
def test_the_published_queries_as_they_are_typed(window, document, qtbot, order, query, hits):
    document.set_parameter(1.0)
    qtbot.keyClicks(window.explore.query.edit, query)
    assert order().startswith(hits)
    assert window.explore.query.summary.text().startswith(f"{len(hits)} of 12 pages match")


def test_hints_and_suggestions(window, document, settle):
    box = window.explore.query
    box.edit.setText("(oak AND")
    settle()
    assert box.hint.isVisible()
    box.edit.setText("chery")
    settle()
    box.hint.linkActivated.emit("0")
    settle()
    assert (box.edit.text().lower(), box.hint.isVisible(), document.hits.sum()) == (
        "cherry",
        False,
        5,
    )


def test_queries_are_kept_and_run_again(window, document):
    box = window.explore.query

    def choose(text):
        box.menu.aboutToShow.emit()
        next(action for action in box.menu.actions() if action.text() == text).trigger()

    box.edit.setText("oak")
    choose("Keep this query")
    box.edit.clear()
    choose("oak")
    assert (document.queries, box.edit.text()) == (("oak",), "oak")


def click_header(qtbot, table, section):
    header = table.horizontalHeader()
    qtbot.mouseClick(
        header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(section) + 15, 8)
    )


def test_sorting_and_copying(window, qtbot, order, settle):
    table = window.explore.table
    click_header(qtbot, table, 4)
    assert order().startswith("BGHF")
    click_header(qtbot, table, 1)
    assert order() == "ABCDEFGHIJKL"
    table.copy()
    settle()
    cells = [line.split("\t") for line in QGuiApplication.clipboard().text().splitlines()]
    assert cells[0] == ["rank", "id", "score", "in-links", "out-links"]
    assert (len(cells), cells[4][:2], float(cells[4][2])) == (
        13,
        ["1", "D"],
        pytest.approx(0.1140, abs=1e-4),
    )


def test_the_selection_is_shared_and_follows_its_page(window, document, qtbot, settle):
    table, graph = window.explore.table, window.explore.graph
    qtbot.mouseClick(
        table.viewport(), LEFT, pos=table.visualRect(table.model().index(3, 1)).center()
    )
    assert document.web.label(document.current) == "F"
    document.set_parameter(0.5)
    settle()
    assert (document.web.label(document.current), table.selected_lines().tolist()) == ("F", [4])
    qtbot.mouseClick(graph.viewport(), LEFT, pos=graph.page_centre(2).toPoint())
    settle()
    assert table.selected_lines().tolist() == [11]
    assert window.explore.why.heading.startswith("Why C scores")
    assert sum(part.amount for part in window.explore.why.parts) == pytest.approx(
        document.frame.scores[2]
    )


def test_pin_and_compare(window, document, settle, lines):
    document.set_parameter(0.5)
    settle()
    window.explore.comparing.pin.click()
    document.set_parameter(0.85)
    settle()
    assert [line[5] for line in lines()[:3]] == ["–", "▲ 1", "▼ 1"]
    assert "vs pinned α 0.5: τ 0.879" in window.explore.comparing.figures.text()
    for action, name in zip(
        window.explore.comparing.menu.actions(), ("in-degree", "HITS"), strict=True
    ):
        action.trigger()
        settle()
        assert window.explore.comparing.figures.text().startswith(f"vs {name}: τ")


@pytest.mark.parametrize("name", ["light", "dark"])
def test_bars_are_painted_in_the_theme(window, settle, name):
    theme().choose(name)
    settle()
    table = window.explore.table
    image = table.viewport().grab().toImage()
    y = table.rowHeight(0) // 2
    assert sum(image.pixelColor(x, y) == colour("page") for x in range(image.width())) > 30


def test_scrolling_far_down_in_a_drag_ends_with_whole_lines(window, document, show, settle, lines):
    show(random_web(400, 1500))
    window.explore.table.scrollToBottom()
    window.strip.slider.setValue(300)
    settle()
    expected = np.sort(dense_pagerank(document.web, 0.3))[::-1]
    assert [float(line[2]) for line in lines()] == pytest.approx(expected, rel=1e-3)


def test_present_by_keyboard(window, document, qtbot, settle):
    window.present()
    shown = window.presentation
    qtbot.waitUntil(lambda: QGuiApplication.focusWindow() is shown.windowHandle())
    qtbot.keyClick(shown, Qt.Key.Key_H)
    settle()
    assert shown.table.lines.texts(0)[:3] == ["?", "A", "?"]
    for key in (Qt.Key.Key_Left, Qt.Key.Key_H, Qt.Key.Key_Down):
        qtbot.keyClick(shown, key)
        settle()
    assert (document.alpha, document.web.label(document.current)) == (0.8, "D")
    qtbot.keyClick(shown, Qt.Key.Key_H)
    qtbot.keyClick(shown, Qt.Key.Key_Escape)
    assert (shown.isVisible(), document.scores_hidden, window.explore.isVisible()) == (
        False,
        False,
        True,
    )


def test_wisconsin(window, document, show, settle, lines):
    folder = real_data("wisconsin")
    show(load(folder / "wisconsin_edges.csv", folder / "wisconsin_nodes.csv"))
    table = window.explore.table.lines
    assert table.texts(0)[1:3] == ["Wisconsin", "0.09070"]
    document.set_parameter(1.0)
    settle()
    assert [table.texts(line)[2] for line in range(3)] == ["0.5000", "0.5000", "0"]
    document.set_parameter(0.85)
    window.explore.query.edit.setText("county AND NOT list")
    settle()
    hits = [table.texts(line)[1].lower() for line in range(table.listing.hit_count)]
    assert len(hits) > 70
    assert all("county" in title and "list of" not in title for title in hits)


def test_enter_keeps_only_a_complete_query(window, document, show, settle, qtbot):
    show(course_web())
    box = window.explore.query.edit
    for text in ("Oak AND", "Oak AND Ash", "Oak AND Ash"):
        box.setText(text)
        qtbot.keyClick(box, Qt.Key.Key_Return)
        settle()
    assert (document.queries, document.modified) == (("Oak AND Ash",), False)


def test_select_all_does_not_visit_every_line(window, document, show):
    class Counting(RankingModel):
        asked = 0

        def flags(self, index):
            self.asked += 1
            return super().flags(index)

    show(random_web(250, 500))
    table, model = window.explore.table, Counting(window)
    model.show(table.lines.listing, False)
    table.setModel(model)
    table.selectAll()
    table.grab()
    assert len(document.selection) == 250
    assert model.asked < 250
