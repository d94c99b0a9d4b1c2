"""Drawing on the canvas and typing beside it."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from eigensurf.engine import Network
from eigensurf.engine.drawing_edits import add_page
from eigensurf.gui.editing.dialogs import EditForm
from support import course_web, dense_pagerank

LEFT = Qt.MouseButton.LeftButton


def pairs(web):
    return sorted(web.ids[i] + web.ids[j] for i, j in zip(web.sources, web.targets, strict=True))


@pytest.fixture
def graph(window):
    return window.explore.graph


@pytest.fixture
def drag(graph, qtbot, settle):
    def through(*points):
        qtbot.mousePress(graph.viewport(), LEFT, pos=points[0])
        for point in points[1:]:
            qtbot.mouseMove(graph.viewport(), point)
        qtbot.mouseRelease(graph.viewport(), LEFT, pos=points[-1])
        settle()

    return through


@pytest.fixture
def type_in(qtbot, settle, window):
    def replace(editor, text):
        editor.setPlainText(text)
        window.explore.typing.apply()
        settle()

    return replace


def test_a_web_drawn_from_nothing(window, document, graph, drag, settle):
    window.menus.actions["New web"].trigger()
    settle()
    drag(QPoint(120, 200))
    assert graph.page_centre(0).toPoint() == QPoint(120, 200)
    drag(QPoint(120, 200), QPoint(300, 200), QPoint(420, 200))
    a, b = (graph.page_centre(row).toPoint() for row in (0, 1))
    drag(b, (a + b) / 2, a)
    drag(b, (a + b) / 2, b)
    assert pairs(document.web) == ["AB", "BA", "BB"]
    assert document.ranking.scores == pytest.approx(dense_pagerank(document.web))
    assert window.explore.typing.links.toPlainText() == "A -> B\nB -> A, B"


def test_deleting_undoing_and_redoing_keep_the_layout(
    window, document, graph, show, drag, qtbot, settle
):
    show(course_web())
    window.explore.edit_button.click()
    settle()
    positions = document.positions
    drag(graph.link_point(0, 3, 0.5).toPoint())
    qtbot.keyClick(graph, Qt.Key.Key_Delete)
    settle()
    assert (document.web.link_count, "AD" in pairs(document.web)) == (24, False)
    drag(graph.page_centre(1).toPoint())
    qtbot.keyClick(graph, Qt.Key.Key_Delete)
    settle()
    assert np.array_equal(document.positions, np.delete(positions, 1, axis=0))
    for command in ("Undo", "Undo", "Undo"):
        window.menus.actions[command].trigger()
    settle()
    assert pairs(document.web) == pairs(course_web())
    assert np.array_equal(document.positions, positions)
    window.menus.actions["Redo"].trigger()
    settle()
    assert document.web.link_count == 24


def test_edits_in_a_burst_all_arrive_and_all_undo(document, show, settle):
    show(Network.from_links(["AB"]))
    for k in range(30):
        document.edit(add_page((k, 9), "A"))
    settle()
    assert (document.web.size, document.web.link_count) == (32, 31)
    for _ in range(30):
        document.history.undo()
    settle()
    assert document.web.ids == ("A", "B")


def test_renaming_carries_selection_teleport_and_hits(window, document, show, settle):
    show(course_web(), query="larch")
    document.select([3])
    document.teleport_to(document.selection)
    window.menus.actions["Name and keywords of the page…"].trigger()
    form = window.findChild(EditForm)
    form.fields["Name"].setText("A")
    form.accept()
    assert "already" in form.problem.text()
    form.fields["Name"].setText("Home")
    form.fields["Keywords"].setText("Larch, Douglas Fir")
    form.accept()
    settle()
    assert (document.rules.teleport_to, document.current) == (("Home",), 3)
    assert np.flatnonzero(document.hits).tolist() == [3]
    assert document.ranking.scores == pytest.approx(
        dense_pagerank(document.web, teleport_to=["Home"])
    )


def test_typing_a_web_with_counts_and_keywords(window, document, settle, type_in):
    window.menus.actions["New web"].trigger()
    settle()
    pane = window.explore.typing
    type_in(pane.links, "A: B C\n\nB -> C (2)\nC")
    type_in(pane.keywords, "A: Alfa Romeo, oak")
    assert (pairs(document.web), pane.links.counts) == (["AB", "AC", "BC"], {0: 2, 2: 1, 3: 0})
    assert document.web.pages["keywords"][0].to_list() == ["Alfa Romeo", "oak"]
    assert pane.links.toPlainText() == "A: B C\n\nB -> C (2)\nC"
    type_in(pane.links, "A -> B (")
    assert pane.problem.text().startswith("Links, line 1")
    assert document.web.link_count == 3


def test_what_was_just_typed_is_saved(window, document, settle, save_to, qtbot, tmp_path):
    from eigensurf.engine import load

    window.menus.actions["New web"].trigger()
    settle()
    qtbot.keyClicks(window.explore.typing.links, "A -> B")
    path = save_to(tmp_path / "typed.eigensurf")
    window.menus.actions["Save project"].trigger()
    qtbot.waitUntil(lambda: not document.modified)
    assert (pairs(load(path)), load(path).name) == (["AB"], "typed")


def test_undo_in_the_text_is_the_windows_undo(window, document, show, settle, qtbot):
    show(course_web())
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    window.menus.actions["Draw or type"].trigger()
    positions, text = document.positions, window.explore.typing.links
    document.select([2])
    window.explore.tool.remove_selection()
    settle()
    assert text.hasFocus()
    qtbot.keyClick(text, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    settle()
    assert np.array_equal(document.positions, positions) and not document.history.undos


def test_a_drag_of_a_page_is_one_step_to_undo(document, graph, show, drag, settle):
    show(course_web())
    before, start = document.positions, graph.page_centre(3).toPoint()
    drag(start, start + QPoint(20, 10), start + QPoint(40, 30))
    after = document.positions
    assert not np.array_equal(after, before)
    for step, expected in ((document.history.undo, before), (document.history.redo, after)):
        step()
        settle()
        assert np.array_equal(document.positions, expected)
