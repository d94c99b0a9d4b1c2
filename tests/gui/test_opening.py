"""Opening, saving, recovering and exporting, through the window."""

import subprocess
import sys
import xml.etree.ElementTree as ET

import numpy as np
import polars as pl
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication, QImage

from eigensurf.engine import Network, Rules, load
from eigensurf.engine.drawing_edits import add_link
from eigensurf.engine.files.project import read_project
from eigensurf.gui.faults import FaultReporter
from eigensurf.gui.gallery import Gallery
from eigensurf.gui.opening.dialog import OpenDialog
from eigensurf.gui.opening.recent import recent
from eigensurf.gui.opening.recovery import Recovery
from eigensurf.gui.opening.request import Request
from eigensurf.gui.theme import colour
from eigensurf.gui.widgets.marks import Line, Points
from eigensurf.gui.widgets.picture_export import export_picture, picture_writer
from eigensurf.gui.widgets.plot import Axis, Plot
from support import CASES, course_web, dense_pagerank

LINKS, KEYWORDS = CASES / "course-web" / "links.csv", CASES / "course-web" / "keywords.txt"


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(300, 300), Qt.DropAction.CopyAction, data, *buttons))


def pairs(web):
    return {web.ids[i] + web.ids[j] for i, j in zip(web.sources, web.targets, strict=True)}


@pytest.fixture
def edited(document, show, settle):
    show(course_web())
    document.edit(add_link("E", "A"))
    settle()


def test_the_dialog_opens_what_is_in_its_slots(window, document, settle):
    window.menus.actions["Open…"].trigger()
    dialog = window.findChild(OpenDialog)
    dialog.slots["links"].setText(str(LINKS))
    dialog.slots["keywords"].setText(str(KEYWORDS))
    settle()
    assert dialog.preview.toPlainText().startswith("from,to")
    dialog.open_button.click()
    settle()
    assert window.top_bar.figures.text() == "12 pages · 25 links · 1 dangling · 18 keywords"
    assert [request.paths for request in recent()] == [[LINKS, KEYWORDS]]


def test_dropped_files_find_their_roles(window, document, settle):
    drop(window, KEYWORDS, LINKS)
    settle()
    assert window.top_bar.figures.text() == "12 pages · 25 links · 1 dangling · 18 keywords"
    assert document.notices["open"].text.startswith("12 pages, 25 links")


def test_keywords_dropped_later_join_the_open_web(window, document, settle):
    drop(window, LINKS)
    settle()
    positions = document.positions
    drop(window, KEYWORDS)
    settle()
    assert window.top_bar.figures.text().endswith("25 links · 1 dangling · 18 keywords")
    assert np.array_equal(document.positions, positions)


def test_titles_that_do_not_fit_do_not_replace_the_web(window, document, show, settle, tmp_path):
    show(Network.from_links(["AB", "BC"]))
    (tmp_path / "names.csv").write_text("id,title\nx,One\ny,Two\nz,Three\n")
    drop(window, tmp_path / "names.csv")
    settle()
    notice = document.notices["open"]
    assert document.web.ids == ("A", "B", "C") and notice.problem and "names.csv" in notice.text
    notice.action()
    settle()
    assert document.web.ids == ("x", "y", "z")


@pytest.mark.parametrize("text", ["See the homework, due Friday.", "https://example.org/a.csv"])
def test_a_stray_paste_keeps_the_web(window, document, show, settle, text):
    show(course_web())
    QGuiApplication.clipboard().setText(text)
    window.menus.actions["Paste a web"].trigger()
    settle()
    assert document.web.size == 12
    assert window.findChild(OpenDialog) or "Download" in document.notices["open"].text


def test_a_pasted_matrix_asks_for_its_direction(window, document, settle):
    QGuiApplication.clipboard().setText("0 1 1\n0 0 1\n0 0 0")
    window.menus.actions["Paste a web"].trigger()
    settle()
    dialog = window.findChild(OpenDialog)
    assert (document.web.size, dialog.form.fields["direction"].isVisible()) == (0, True)
    dialog.form.fields["direction"].setCurrentIndex(1)
    settle()
    dialog.open_button.click()
    settle()
    assert pairs(document.web) == {"21", "31", "32"}


def test_a_clear_file_can_be_read_another_way(window, document, settle):
    window.opener.open(Request(text="from,to\nA,B\nB,C"))
    settle()
    document.notices["open"].action()
    settle()
    dialog = window.findChild(OpenDialog)
    dialog.form.fields["source"].setCurrentIndex(1)
    settle()
    dialog.open_button.click()
    settle()
    assert pairs(document.web) == {"BA", "CB"}


def test_a_failed_load_keeps_the_web_and_names_file_line_and_cause(
    window, document, show, settle, tmp_path
):
    show(course_web())
    (tmp_path / "bad.csv").write_text("from,to,weight\nA,B,1\nB,A,-2\n")
    drop(window, tmp_path / "bad.csv")
    settle()
    assert document.notices["open"].text.startswith("bad.csv, line 3:")
    assert document.web.name == "Trees"


def test_a_cancelled_load_keeps_the_web(window, document, show, settle):
    show(course_web())
    window.opener.open(Request(CASES / "files" / "arrows.txt"))
    document.jobs.stop_visible()
    settle()
    assert document.web.name == "Trees"


def test_a_saved_lesson_opens_as_it_was(window, document, edited, settle, save_to, show, tmp_path):
    document.set_rules(Rules(dangling="others"))
    document.set_parameter(0.6)
    document.set_queries(["oak"])
    window.explore.notes.text.setPlainText("Try <b>this</b>.")
    positions, path = document.positions, save_to(tmp_path / "week 3.eigensurf")
    window.menus.actions["Save project"].trigger()
    settle()
    assert not window.isWindowModified()
    show(Network.from_links(["AB"]))
    drop(window, path)
    settle()
    assert document.frame.scores == pytest.approx(
        dense_pagerank(document.web, 0.6, dangling="others")
    )
    assert (document.web.link_count, document.queries, document.path) == (26, ("oak",), path)
    assert window.explore.notes.text.toPlainText() == "Try <b>this</b>."
    assert np.array_equal(document.positions, positions)


def test_unsaved_work_is_asked_about(
    window, document, edited, answer, settle, save_to, qtbot, tmp_path
):
    drop(window, LINKS)
    assert "Save your changes to “Trees”?" in answer("Cancel")
    assert (document.web.link_count, window.close()) == (26, False)
    save_to(tmp_path / "missing" / "a.eigensurf")
    answer("Save")
    settle()
    assert (window.isVisible(), document.notices["save"].problem) == (True, True)
    path = save_to(tmp_path / "a.eigensurf")
    window.close()
    answer("Save")
    qtbot.waitUntil(lambda: not window.isVisible())
    assert read_project(path).web.link_count == 26
    assert not window.recovery.copy.exists()


def test_work_is_offered_again_after_a_crash(window, document, answer, settle, tmp_path):
    script = """
import os, sys
from PySide6.QtCore import QSettings, QTimer
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, sys.argv[1])
from eigensurf.gui.app import application, open_window
window = open_window()
window.document.opened.connect(lambda: window.document.set_notes("Not saved."))
timer = QTimer(interval=20, timeout=lambda: window.recovery.copy.exists() and os._exit(9))
timer.start()
application().exec()
"""
    assert (
        subprocess.run(
            [sys.executable, "-c", script, tmp_path / "settings"], timeout=120
        ).returncode
        == 9
    )
    window.recovery.offer()
    assert "unsaved work" in answer("Restore")
    settle()
    assert (document.web.name, document.notes, document.modified) == (
        "Car club",
        "Not saved.",
        True,
    )


def test_the_copy_of_a_living_window_is_not_offered(window, document, edited, qtbot):
    qtbot.waitUntil(window.recovery.copy.exists)
    Recovery(document, window.saver, window).offer()
    assert QGuiApplication.modalWindow() is None


def test_closing_in_mid_job_exits_cleanly(tmp_path):
    script = """
import sys, time
from PySide6.QtCore import QSettings, QTimer
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, sys.argv[1])
from eigensurf.gui.app import application
from eigensurf.gui.launch import main
def close():
    (window,) = (w for w in application().topLevelWidgets() if hasattr(w, "opener"))
    window.document.jobs.start("stuck", lambda job: time.sleep(600), print)
    window.close()
application()
QTimer.singleShot(0, close)
sys.exit(main([]))
"""
    result = subprocess.run(
        [sys.executable, "-c", script, tmp_path], capture_output=True, timeout=120
    )
    assert (result.returncode, b"Traceback" in result.stderr) == (0, False)


def test_an_unexpected_error_shows_details_and_keeps_the_work(window, edited, answer, settle):
    FaultReporter(window).report(KeyError, KeyError("<b>lost</b>"), None)
    assert "still here" in answer("Copy the details")
    settle()
    assert "KeyError: '<b>lost</b>'" in QGuiApplication.clipboard().text()
    assert read_project(window.recovery.copy).web.link_count == 26


def test_exporting_hits_and_the_web(window, document, show, settle, save_to, tmp_path):
    show(course_web(), query="Hickory AND Oak")
    for command, name in (("Hits…", "hits.csv"), ("Web…", "web.graphml")):
        save_to(tmp_path / name)
        window.menus.actions[command].trigger()
        settle()
    assert pl.read_csv(tmp_path / "hits.csv").select("rank", "id").rows() == [(11, "E"), (12, "C")]
    assert pairs(load(tmp_path / "web.graphml")) == pairs(document.web)


def test_a_picture_is_written_behind_the_window(window, document, settle, save_to, tmp_path):
    settle()
    plot = window.explore.teaching.show_tab("Score against α").plot
    path = save_to(tmp_path / "plot.png")
    export_picture(plot, "plot")
    assert document.jobs.active(f"write {path}")
    settle()
    assert QImage(path).size() == plot.size() * 2
    assert document.notices[f"write {path}"].text == "Wrote plot.png."

    path = save_to(tmp_path / "gone" / "web.png")
    export_picture(window.explore.graph, "web")
    settle()
    assert "cannot be written" in document.notices[f"write {path}"].text


def test_pictures_of_the_graph_and_of_a_plot(window, show, qtbot, tmp_path):
    show(Network.from_links(["AB"], titles={"A": "<b>=1+1"}))
    plot = Plot("A plot")
    qtbot.addWidget(plot)
    plot.draw(
        [Line([1, 2], [1, 100], label="<b>=1+1", width=6), Points([1], [5])],
        y=Axis("<i>y", log=True),
    )
    plot.show()
    for view, legend in ((window.explore.graph, "area = score"), (plot, "<i>y")):
        for suffix in ("png", "svg", "pdf"):
            picture_writer(view, tmp_path / f"picture.{suffix}")()
        words = "".join(ET.parse(tmp_path / "picture.svg").getroot().itertext())
        assert "<b>=1+1" in words
        assert legend in words
        assert (tmp_path / "picture.pdf").read_bytes().startswith(b"%PDF")
    image = QImage(tmp_path / "picture.png")
    x, y = plot.to_screen(1.5, 10)
    assert image.pixelColor(int(2 * x), int(2 * y)) == colour("accent")


def test_the_gallery_opens_a_lesson_with_its_notes(window, document, settle):
    window.menus.actions["Gallery…"].trigger()
    gallery = window.findChild(Gallery)
    gallery.list.setCurrentRow(1)
    gallery.list.itemDoubleClicked.emit(gallery.list.currentItem())
    settle()
    assert document.web.name == "Spider trap"
    assert window.explore.notes.isVisible()
