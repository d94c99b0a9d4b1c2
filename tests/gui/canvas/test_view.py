import os
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QImage, QTextDocument, QWheelEvent
from PySide6.QtWidgets import QApplication, QMenu

from eigensurf.engine import Network
from eigensurf.engine.drawing_edits import add_link, link_farm
from eigensurf.engine.files.project import Project
from eigensurf.engine.picture.composer import Composer
from eigensurf.engine.picture.palette import DARK, LIGHT
from eigensurf.gui.canvas.tool import Tool
from eigensurf.gui.canvas.view import GraphView
from eigensurf.gui.document import Document
from eigensurf.gui.state import Emphasis, Encoding, ShownScores
from eigensurf.gui.theme import theme
from eigensurf.gui.widgets.picture_export import picture_writer
from support import ROOT, course_web, random_web

LEFT, Key, Modifier = Qt.MouseButton.LeftButton, Qt.Key, Qt.KeyboardModifier
PLAIN = Modifier.NoModifier


@pytest.fixture
def document(qapp):
    document = Document()
    yield document
    document.jobs.close(patience=120)


@pytest.fixture
def view(qtbot, document, show):
    view = GraphView(document)
    qtbot.addWidget(view)
    view.resize(940, 460)
    view.show()
    show(course_web())
    return view


def pixels(view):
    image = view.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1).copy()


def painted(view, colour):
    """Where the picture, without its legend, has just this colour."""
    y, x = np.nonzero(pixels(view)[:-36] == QColor(colour).rgb())
    return x + 1j * y


def disc_area(view, row):
    """By counting the pixels round a page that have the colour of its disc's edge."""
    centre, radius = view.page_centre(row), view.page_radius(row)
    fill = pixels(view)[round(centre.y()), round(centre.x() - 0.85 * radius)]
    away = np.abs(painted(view, QColor(int(fill))) - complex(centre.x(), centre.y()))
    return np.pi * away[away < radius + 15].max() ** 2


def at(view, row):
    return view.page_centre(row).toPoint()


def drag(qtbot, view, start, end, modifier=PLAIN):
    qtbot.mousePress(view.viewport(), LEFT, modifier, start)
    for point in ((start + end) / 2, end):
        qtbot.mouseMove(view.viewport(), point)
    qtbot.mouseRelease(view.viewport(), LEFT, modifier, end)


def wheel(view, point, notches):
    turn = QPoint(0, 120 * notches)
    rest = Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(view.viewport(), QWheelEvent(point, point, QPoint(), turn, *rest))


def test_painted_areas_follow_the_scores(view, document, settle):
    assert view.objectName() == "graph-view"
    scores = document.frame.scores
    assert disc_area(view, 3) / disc_area(view, 2) == pytest.approx(scores[3] / scores[2], rel=0.15)
    document.set_parameter(0)
    settle()
    assert disc_area(view, 3) == pytest.approx(disc_area(view, 2), rel=0.05)


def test_the_strip_for_buttons_stays_free(view):
    assert (pixels(view)[:44] == QColor(LIGHT.card).rgb()).all()


def test_hits_and_only_hits_are_ringed(view, document, settle):
    assert len(painted(view, LIGHT.hit)) == 0
    document.set_query("Redwood BUT NOT Eucalyptus")
    settle()
    ringed = {view.page_at(QPointF(z.real, z.imag)) for z in painted(view, LIGHT.hit)}
    assert {document.web.ids[row] for row in ringed - {None}} == set("BFGK")
    assert "matches the query" in view.picture.legend.texts


def test_emphasis_teleports_and_encodings_show_with_a_legend(view, document, settle):
    document.emphasise(Emphasis("a trap", np.array([0]), np.array([[0, 3]])))
    document.teleport_to(np.array([4]))
    document.encode(Encoding(pl.Series("half", ["first"] * 6 + ["second"] * 6)))
    settle()
    for colour in (LIGHT.lit, LIGHT.rise, *LIGHT.series[:2]):
        assert len(painted(view, colour)) > 30
    assert {"a trap", "teleports land here", "first", "second"} <= set(view.picture.legend.texts)
    assert view.to_screen(document.positions)[:, 1].max() < view.picture.legend.top - 15


def test_shown_scores_replace_the_ranking_and_hidden_ones_leave_no_trace(view, document, settle):
    document.show_scores(ShownScores("step 0", np.eye(12)[2]))
    assert view.picture.radii.argmax() == 2
    assert "area = step 0" in view.picture.legend.texts
    document.hide_scores(True)
    before = pixels(view)
    document.show_scores(None)
    document.set_parameter(0.2)
    settle()
    assert np.array_equal(pixels(view), before)
    assert "score" not in view.tooltip_at(at(view, 0))


def test_clicks_select_and_light_links(view, document, qtbot):
    qtbot.mouseClick(view.viewport(), LEFT, PLAIN, at(view, 3))
    assert document.selection.tolist() == [3]
    assert len(painted(view, LIGHT.accent)) > 100
    for row, expected in ((5, [3, 5]), (3, [5])):
        qtbot.mouseClick(view.viewport(), LEFT, Modifier.ControlModifier, at(view, row))
        assert document.selection.tolist() == expected
    qtbot.mouseClick(view.viewport(), LEFT, PLAIN, QPoint(3, 3))
    assert len(document.selection) == 0
    drag(qtbot, view, QPoint(3, 3), QPoint(470, 450), Modifier.ShiftModifier)
    left = np.flatnonzero(view.to_screen(document.positions)[:, 0] < 470)
    assert 0 < len(left) < 12
    assert document.selection.tolist() == left.tolist()


def test_dragging_a_page_moves_it_alone(view, document, qtbot):
    before = view.to_screen(document.positions)
    drag(qtbot, view, at(view, 4), at(view, 4) + QPoint(-40, 90))
    before[4] += -40, 90
    assert view.to_screen(document.positions) == pytest.approx(before)


def test_pan_zoom_and_fit(view, document, qtbot):
    whole, positions = pixels(view), document.positions
    start = view.page_centre(0)
    drag(qtbot, view, QPoint(5, 5), QPoint(55, 35))
    assert view.page_centre(0) == start + QPointF(50, 30)
    point, radius = view.page_centre(0), view.page_radius(0)
    wheel(view, point, 2)
    assert (view.page_centre(0) - point).manhattanLength() < 1e-6
    assert view.page_radius(0) > 1.3 * radius
    view.fit()
    assert document.positions is positions
    assert np.array_equal(pixels(view), whole)


def test_the_keyboard_walks_moves_and_zooms(view, document, qtbot):
    qtbot.keyClick(view, Key.Key_Right)
    assert document.current == document.frame.scores.argmax()
    first = view.page_centre(document.current)
    qtbot.keyClick(view, Key.Key_Right)
    second = view.page_centre(document.current)
    assert second.x() > first.x()
    qtbot.keyClick(view, Key.Key_Down, Modifier.ShiftModifier)
    assert view.page_centre(document.current).y() == pytest.approx(second.y() + 10)
    zoom = view.camera.zoom
    qtbot.keyClick(view, Key.Key_Plus)
    assert view.camera.zoom == pytest.approx(1.5 * zoom)
    qtbot.keyClick(view, Key.Key_Escape)
    assert document.current is None


def test_a_page_selected_elsewhere_is_brought_into_view(view, document, qtbot):
    view.pan(3000)
    document.select([7])
    qtbot.waitUntil(lambda: view.page_at(view.rect().center()) == 7)


def test_tooltips_keep_titles_as_text(view, show):
    show(Network.from_links(["AB"], titles={"A": "<b>bold</b> & <img src=x>"}))
    text = QTextDocument()
    text.setHtml(view.tooltip_at(at(view, 0)))
    assert text.toPlainText().splitlines() == [
        "<b>bold</b> & <img src=x>",
        "id A",
        "score 0.3509",
        "0 in-links · 1 out-link",
    ]
    assert "passes on 0.2982" in view.tooltip_at(view.link_point(0, 1, 0.5))


def test_a_tool_gets_events_first(view, document, qtbot):
    seen = []

    class Spy(Tool):
        def press(self, pointer):
            seen.append(pointer)
            return True

    view.set_tool(Spy())
    qtbot.mouseClick(view.viewport(), LEFT, PLAIN, at(view, 6))
    qtbot.mouseClick(view.viewport(), LEFT, PLAIN, view.link_point(0, 3, 0.5).toPoint())
    assert [(pointer.page, pointer.link) for pointer in seen] == [(6, None), (None, (0, 3))]
    assert (seen[0].x, seen[0].y) == pytest.approx(document.positions[6], abs=0.05)
    assert document.current is None
    view.set_tool(None)
    qtbot.mouseClick(view.viewport(), LEFT, PLAIN, at(view, 6))
    assert document.current == 6


def test_overlays_repaint_without_a_new_scene(view):
    def overlay(painter):
        painter.fillRect(10, 10, 5, 4, QColor("#ff00ff"))

    scene = view.picture
    view.add_overlay(overlay)
    assert len(painted(view, "#ff00ff")) == 20
    view.remove_overlay(overlay)
    assert len(painted(view, "#ff00ff")) == 0
    assert view.picture is scene


def test_the_context_menu_lays_out_again(view, document, settle):
    before = document.positions
    document.move_page(0, 50, 50)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, QPoint(5, 5), QPoint(5, 5))
    QApplication.sendEvent(view.viewport(), event)
    menu = view.findChild(QMenu)
    next(action for action in menu.actions() if action.text() == "Lay out again").trigger()
    menu.close()
    settle()
    assert np.array_equal(document.positions, before)


def test_the_theme_and_large_type(view):
    theme().choose("dark")
    assert pixels(view)[2, 2] == QColor(DARK.card).rgb()
    top = view.picture.legend.top
    view.large_type = True
    assert view.picture.legend.top < top


def test_an_empty_web_and_a_missing_layout_say_so(view, document, show):
    show(Network.from_links([]))
    assert view.message == "This web has no pages yet."
    assert len(np.unique(pixels(view))) > 10
    document.open(Project(course_web()))
    assert view.message == "Laying out the pages…"
    assert view.page_at(QPoint(400, 200)) is None
    document.jobs.stop_visible()
    assert view.message == "The pages have not been laid out."


@pytest.mark.parametrize("web", [course_web(), random_web(1500, 5000)], ids=["small", "large"])
def test_a_hidden_view_does_no_work_and_catches_up(view, document, show, settle, monkeypatch, web):
    show(web)
    view.hide()
    with monkeypatch.context() as patch:
        patch.delattr(Composer, "compose")
        document.set_parameter(0.3)
        document.select([1])
        settle()
    view.show()
    settle()
    assert view.picture.subject.scores is document.frame.scores


def test_a_large_web_is_drawn_picked_and_searched(view, document, show, settle, qtbot):
    show(random_web(3000, 9000))
    before = pixels(view)
    assert ((before & 0xFF).astype(int) - (before >> 16 & 0xFF) > 60).sum() > 10_000
    top = int(document.frame.scores.argmax())
    qtbot.mouseClick(view.viewport(), LEFT, PLAIN, at(view, top))
    assert document.current == top
    document.set_query("77")
    settle()
    ring = painted(view, LIGHT.hit) - complex(*view.to_screen(document.positions[77]))
    assert np.abs(ring).max(initial=0) < 12
    for _ in range(12):
        wheel(view, view.page_centre(77), 1)
    settle()
    assert view.picture.camera == view.camera
    assert len(painted(view, LIGHT.hit)) > 10
    assert view.picture.arrows


def test_exports_are_the_picture_on_screen(view, tmp_path):
    picture_writer(view, tmp_path / "web.svg")()
    root = ElementTree.parse(tmp_path / "web.svg").getroot()
    assert {"D", "11.4%", "area = score"} <= {text.strip() for text in root.itertext()}
    assert not list(root.iter("{http://www.w3.org/2000/svg}image"))
    picture_writer(view, tmp_path / "web.png")()
    point = at(view, 3) - QPoint(round(0.85 * view.page_radius(3)), 0)
    assert QImage(tmp_path / "web.png").pixel(2 * point) == pixels(view)[point.y(), point.x()]


SCALED = """
from PySide6.QtWidgets import QApplication
app = QApplication([])
import numpy as np
from eigensurf.engine.drawing_edits import add_link, link_farm
from eigensurf.engine.files.project import Project
from eigensurf.gui.canvas.view import GraphView
from eigensurf.gui.document import Document
from support import random_web
document = Document()
view = GraphView(document)
view.resize(601, 401)
view.show()
document.open(Project(random_web(1500, 5000)))
while document.busy:
    app.processEvents()
image = view.grab().toImage()
shown = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1)[100:500, :900]
drawn = view.picture.shapes[0].pixels[100:500, :900]
print(np.mean((shown == drawn)[drawn != drawn[0, 0]]))
"""


def test_the_image_is_shown_pixel_for_pixel_at_a_fractional_scale():
    env = {**os.environ, "QT_SCALE_FACTOR": "1.5", "PYTHONPATH": str(ROOT / "tests")}
    assert float(subprocess.check_output([sys.executable, "-c", SCALED], env=env)) > 0.8


def test_an_edit_leaves_the_view_still_unless_new_pages_fall_outside(view, document, settle):
    before = view.to_screen(document.positions)
    document.edit(add_link("E", "A"))
    settle()
    assert np.array_equal(view.to_screen(document.positions), before)
    document.edit(link_farm(document.web, 4))
    settle()
    after = view.to_screen(document.positions)
    assert len(after) > len(before)
    assert (after > 0).all()
    assert (after < (view.width(), view.picture.legend.top)).all()
