import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFrame

from eigensurf.engine import Network
from eigensurf.engine.edits import Edit, RemovePages
from eigensurf.engine.examples import examples
from eigensurf.engine.rank import Rules
from eigensurf.engine.rank.compare import Baseline
from eigensurf.gui.teach import sweeping
from eigensurf.gui.teach.panel import TABS, TeachingPanel
from eigensurf.gui.teach.tab import HIDDEN
from eigensurf.gui.theme import colour
from eigensurf.gui.widgets.marks import Bars, Guide, Line, Points
from eigensurf.gui.widgets.picture_export import picture_writer
from eigensurf.gui.widgets.plot import Axis, Plot
from support import course_web, dense_google, dense_pagerank, random_web

TRAP = ["AB", "BA", "BC", "CD", "DC"]


@pytest.fixture
def panel(window):
    return window.findChild(TeachingPanel)


@pytest.fixture
def tab(panel, settle):
    def bring_up(name):
        view = panel.show_tab(name)
        settle()
        return view

    return bring_up


def pixels_of(widget, token):
    image = widget.grab().toImage()
    pixels = np.frombuffer(image.constBits(), np.uint32)
    return int((pixels == colour(token).rgb()).sum())


def labelled(plot):
    return {mark.end_label for mark in plot.marks if isinstance(mark, Line) and mark.end_label}


@pytest.mark.parametrize(
    ("web", "fields"),
    [
        (Network.from_links([]), {}),
        (Network.from_links([], "A"), {"alpha": 0.0}),
        (Network.from_links([], "ABC"), {"alpha": 1.0}),
        (Network.from_links(TRAP), {"alpha": 1.0, "rules": Rules(teleport_to=("C",))}),
        (random_web(120, 300), {"rules": Rules(smoothing=0.001)}),
    ],
)
def test_every_tab_copes(show, tab, settle, web, fields):
    show(web, **fields)
    for name in TABS:
        view = tab(name)
        if name in ("Iterate", "Surfer"):
            view.step.click()
            settle()
        view.grab()
        assert bool(view.message.text()) == (web.size == 0), name


def test_the_curves_follow_the_query_the_selection_and_the_pin(show, tab, document, settle):
    show(course_web(), query="Redwood BUT NOT Eucalyptus")
    view = tab("Score against α")
    assert labelled(view.plot) == set("FBGK") and pixels_of(view.plot, "hit") > 200
    view.pages.setCurrentIndex(1)
    settle()
    assert view.message.text().startswith("Select pages")
    document.select([0, 3])
    document.set_baseline(Baseline("", document.web, document.frame.scores, Rules(), 0.5))
    settle()
    assert labelled(view.plot) == set("AD")
    assert [mark.x for mark in view.plot.marks if isinstance(mark, Guide)] == [0.5]


def test_only_pages_that_lead_somewhere_stand_out(show, tab):
    show(examples()["cars"].open().web)
    view = tab("Score against α")
    *lines, rings = view.plot.marks
    assert {line.end_label for line in lines if line.colour != "link"} == {"D", "K"}
    assert "K overtakes D" in " ".join(rings.names) and len(rings.names) < len(view.curves.swaps)


def test_hits_far_below_the_top_get_the_plot(show, tab, document, settle):
    spokes = [f"p{k}" for k in range(120)]
    show(Network.from_links([(page, "hub") for page in spokes] + [("hub", "p0"), ("hub", "p1")]))
    view = tab("Score against α")
    assert (view.pages.value, view.scale.value) == ("top", "log")
    document.set_query("p7 OR p8")
    settle()
    assert (labelled(view.plot), view.scale.value) == ({"p7", "p8"}, "scores")
    document.set_query("")
    settle()
    assert "hub" in labelled(view.plot)


def test_a_saved_plot_has_lines_as_wide_as_on_screen(qtbot, tmp_path):
    plot = Plot("Line")
    qtbot.addWidget(plot)
    plot.resize(300, 200)
    plot.show()
    marks = [Line([0, 1], [0.013, 0.013], width=4), Points([0.1], [0.002], hollow=True)]
    plot.draw(marks, Axis(limits=(0, 1)), Axis(limits=(0, 0.02)))
    for suffix in (".png", ".svg"):
        picture_writer(plot, tmp_path / f"line{suffix}")()
    image = QImage(tmp_path / "line.png")
    inked = sum(image.pixel(300, y) == colour("accent").rgb() for y in range(image.height()))
    assert inked in (7, 8)
    # Word, Typst and others ignore this effect, and would fill the plot with the line.
    groups = (tmp_path / "line.svg").read_text().split("<g ")
    assert not [g for g in groups if "non-scaling-stroke" in g and colour("accent").name() in g]


@pytest.mark.parametrize(
    ("limits", "texts"), [((0.13, 1.1), ["0.2", "0.5", "1"]), ((105, 135), ["110", "120", "130"])]
)
def test_a_short_log_axis_has_round_ticks(qtbot, limits, texts):
    plot = Plot("Log")
    qtbot.addWidget(plot)
    plot.draw([], y=Axis(log=True, limits=limits))
    axis = plot.centralWidget.getAxis("left")
    ((step, places),) = axis.tickValues(*np.log10(limits), 120)
    assert axis.tickStrings(places, 1, step) == texts


def test_a_drag_moves_alpha_and_a_swap_goes_there(show, tab, document, settle, qtbot):
    show(course_web())
    view = tab("Score against α")

    def click(x, y):
        at = QPoint(*(round(float(part)) for part in view.plot.to_screen(x, y)))
        qtbot.mouseClick(view.plot.viewport(), Qt.MouseButton.LeftButton, pos=at)
        settle()

    click(0.25, 0.04)
    assert document.alpha == pytest.approx(0.25, abs=0.003)
    view.swaps.click()
    settle()
    first = view.curves.swaps[0]
    click(first.at, first.score)
    assert document.alpha == 0.1615
    view.list.setCurrentRow(6)
    assert view.list.currentItem().text() == "F overtakes A at α = 0.7231"
    scores = dense_pagerank(document.web, document.alpha)[document.selection]
    assert scores[0] == pytest.approx(scores[1], abs=1e-6)


def test_a_sweep_runs_from_end_to_end(show, tab, document, qtbot, monkeypatch):
    monkeypatch.setattr(sweeping, "SWEEP_MS", 400)
    show(course_web())
    view, seen = tab("Eigenvalues"), []
    document.parameter_changed.connect(lambda: seen.append(document.alpha))
    view.play.click()
    qtbot.waitUntil(lambda: not view.play.isChecked())
    assert seen == sorted(seen) and seen[0] < 0.85 and seen[-1] == 1
    view.play.click()
    document.set_parameter(0.3333)
    assert not view.play.isChecked()


def test_the_spectrum_shrinks_with_alpha(show, tab, document, settle):
    show(course_web())
    view = tab("Eigenvalues")
    document.set_parameter(0.4)
    settle()
    exact = np.sort(np.abs(np.linalg.eigvals(dense_google(document.web, 0.4))))[::-1]
    assert np.abs(view.spectrum.values) == pytest.approx(exact, abs=1e-9)
    assert f"{exact[1]:.4f}" in view.heading.text()


def test_convergence_names_every_solver(show, tab):
    show(course_web())
    plot = tab("Convergence").plot
    labels = [mark.label for mark in plot.marks if mark.label]
    assert labels[0] == "Power method: 38 iterations" and len(labels) == 7


def test_iterates_show_on_the_graph_until_the_tab_is_left(show, tab, window, document, settle):
    show(course_web())
    view = tab("Iterate")
    document.select([5])
    view.start.setCurrentIndex(1)
    settle()
    for button in (view.step, view.step, view.step, view.back):
        button.click()
    settle()
    for alpha in (0.85, 0.5):
        document.set_parameter(alpha)
        settle()
        expected = np.linalg.matrix_power(dense_google(document.web, alpha), 2)[5]
        assert document.shown_scores.scores == pytest.approx(expected)
    bars = next(mark for mark in view.shares.bars.marks if isinstance(mark, Bars))
    assert bars.y == pytest.approx(expected)
    assert "final scores" in window.explore.comparing.figures.text()
    show(Network.from_links(TRAP))
    assert document.shown_scores is None and not window.explore.comparing.figures.text()


def test_a_teleport_looks_different_from_a_link(show, tab, window, document, settle, qtbot):
    show(Network.from_links(["AB", "BC", "CA"]), alpha=1.0)
    view = tab("Surfer")
    view.speed.set_value("Fast")
    for alpha in (1.0, 0.0):
        document.set_parameter(alpha)
        settle()
        assert view.walk.clicks == 0
        view.step.click()
        qtbot.waitUntil(lambda: view.heading.text() == "1 click")
        assert (pixels_of(window.explore.graph, "lit") > 50) == (alpha == 0)


def test_surfing_converges_and_stops_when_left(show, panel, tab, document, qtbot):
    show(course_web())
    view = tab("Surfer")
    view.crowd.setCurrentIndex(3)
    view.speed.set_value("Flat out")
    view.sized.click()
    panel.surf()
    qtbot.waitUntil(lambda: view.walk.clicks >= 200_000, timeout=30_000)
    assert np.abs(document.shown_scores.scores - dense_pagerank(document.web)).sum() < 0.03
    tab("Eigenvalues")
    assert not view.play.isChecked() and document.shown_scores is None


def test_surfers_and_iterates_outlive_an_edit(show, panel, tab, document, settle, qtbot):
    show(Network.from_links(TRAP))
    surfer = tab("Surfer")
    for _ in range(3):
        surfer.step.click()
    qtbot.waitUntil(lambda: surfer.walk.clicks == 3)
    panel.surf()
    document.edit(Edit("Delete", [RemovePages(["D"])]))
    qtbot.waitUntil(lambda: document.web.size == 3 and bool(surfer.walk and surfer.walk.clicks))
    assert surfer.walk.chain.exact == pytest.approx(dense_pagerank(document.web))
    tab("Iterate").step.click()
    document.history.undo()
    settle()
    assert document.shown_scores.scores == pytest.approx(dense_google(document.web).mean(axis=0))


def test_the_diagnosis_lights_the_trap(show, tab, document, settle):
    show(Network.from_links(TRAP), alpha=0.6)
    view = tab("Diagnosis")
    assert document.emphasis.pages.tolist() == [2, 3] and "100%" in view.at_one.text()
    view.to_one.click()
    assert document.alpha == 1
    view.to_one.click()
    assert document.alpha == 0.6
    tab("Iterate")
    assert document.emphasis is None


def test_hidden_scores_stay_hidden(show, tab, document, settle):
    show(Network.from_links(TRAP))
    curves = tab("Score against α")
    document.hide_scores(True)
    settle()
    assert curves.message.text() == HIDDEN and not curves.list.isVisible()
    assert "%" not in tab("Diagnosis").at_one.text()
    assert not tab("Iterate").shares.bars.marks and not tab("Surfer").shares.bars.marks
    document.hide_scores(False)
    assert not tab("Score against α").message.text()


def test_lessons_are_presented_with_nothing_given_away(show, window, document, settle, qtbot):
    def notices():
        cards = window.presentation.findChildren(QFrame)
        return [card for card in cards if card.isVisible() and "trap" in card.accessibleName()]

    show(examples()["dangling"].open().web)
    window.menus.actions["Present with the scores hidden"].trigger()
    qtbot.waitUntil(window.presentation.isActiveWindow)
    for key in (Qt.Key.Key_L, Qt.Key.Key_1):
        qtbot.keyClick(window.presentation, key)
        settle()
    assert (document.web.name, document.alpha, document.scores_hidden) == ("Spider trap", 1, True)
    assert not notices()
    qtbot.keyClick(window.presentation, Qt.Key.Key_H)
    assert notices()
    window.activateWindow()
    qtbot.wait(20)
    qtbot.waitUntil(window.presentation.isActiveWindow)
