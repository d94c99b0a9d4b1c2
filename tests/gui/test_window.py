"""The window as a whole: first run, help, access by keyboard, and a long random run."""

import random

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QDialog,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QScrollBar,
    QTabBar,
    QWidget,
)

from eigensurf.engine import Network, Rules, pagerank
from eigensurf.engine.drawing_edits import add_link, add_page, describe_page, link_farm, set_weight
from eigensurf.engine.edits import Edit, RemoveLinks, RemovePages
from eigensurf.engine.examples import examples
from eigensurf.engine.rank import PRESETS
from eigensurf.engine.wording import score_text
from eigensurf.gui.help import TOPICS, help_text
from eigensurf.gui.hints import Hints
from eigensurf.gui.settings import setting
from eigensurf.gui.theme import theme
from eigensurf.gui.window import Window
from eigensurf.gui.workspaces import WORKSPACES
from support import course_web, random_web


def test_hints_go_away_for_good(window, document, show, settle):
    Hints(document)
    show(course_web())
    assert "slider" in document.notices["hint"].text
    window.strip.slider.setValue(500)
    assert "search" in document.notices["hint"].text
    document.set_query("oak")
    assert "hint" not in document.notices
    settle()
    Hints(document)
    show(course_web())
    assert "hint" not in document.notices


def test_size_and_theme_are_remembered(window, qtbot):
    themes = window.menus.menus["Theme"]
    themes.aboutToShow.emit()
    themes.actions()[2].trigger()
    window.resize(window.width(), 640)
    window.close()
    again = Window()
    qtbot.addWidget(again)
    assert (setting("theme"), theme().name, again.height()) == ("dark", "dark", 640)


def test_help_lists_the_menus_shortcuts():
    assert "| `Ctrl+O` | Open |" in help_text("Shortcuts").replace("⌘", "Ctrl+")
    assert not [topic for topic in TOPICS if "$" in help_text(topic)]


def each_view(window, settle):
    """Bring up every workspace, and every tab within it."""

    def within(widget, seen):
        settle()
        yield widget
        for bar in widget.findChildren(QTabBar):
            if bar.isVisible() and bar not in seen:
                seen.add(bar)
                for index in range(bar.count()):
                    bar.setCurrentIndex(index)
                    yield from within(widget, seen)

    for name in WORKSPACES:
        yield from within(window.show_workspace(name), set())


CONTROLS = (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
)


def is_control(widget):
    inner = isinstance(widget, QScrollBar | QHeaderView) or isinstance(widget.parent(), CONTROLS)
    return isinstance(widget, CONTROLS) and widget.isVisible() and not inner


def test_every_control_has_a_name_and_takes_the_keyboard(window, show, settle):
    show(course_web(), queries=("oak",))
    faults = set()
    for view in each_view(window, settle):
        for widget in filter(is_control, window.findChildren(QWidget)):
            name = widget.accessibleName() or (
                isinstance(widget, QAbstractButton) and widget.text()
            )
            grouped = isinstance(widget, QAbstractButton) and (
                widget.group() or widget.autoExclusive()
            )
            if not name or not (widget.focusPolicy() & Qt.FocusPolicy.TabFocus or grouped):
                faults.add((type(view).__name__, type(widget).__name__, name))
    assert not faults


def test_tab_follows_what_is_seen(window, show, settle):
    def following(widget):
        widget = widget.nextInFocusChain()
        while not (widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus):
            widget = widget.nextInFocusChain()
        return widget

    show(course_web())
    page = window.show_workspace("Steps").working.page
    settle()
    assert page.isAncestorOf(following(page))
    learn = window.show_workspace("Learn")
    settle()
    assert following(learn.tabs) is learn.open_lab("Classify").labels


def test_measures_from_structure_are_offered_but_not_chosen(window, show, settle):
    show(course_web())
    window.show_workspace("Structure").open_view("Groups")
    settle()
    learn = window.show_workspace("Learn")
    for title, chosen in (("Classify", "Selection"), ("Map", "Names or terms")):
        lab = learn.open_lab(title)
        settle()
        assert lab.labels.currentText() == chosen
        assert lab.labels.findText("fuzzy group") >= 0
    text = window.show_workspace("Text")
    text.open_view("Topics")
    settle()
    assert text.topics.controls.colour.currentText() == "Nothing"


@pytest.mark.parametrize(
    "web",
    [
        Network.from_links([]),
        Network.from_links([], "A"),
        Network.from_links([], "ABC", titles={"A": "<b>oak"}),
        random_web(30, 80),
        course_web(),
    ],
    ids=["empty", "one page", "no links", "no text", "course"],
)
def test_every_view_fits_a_small_screen_on_any_web(window, show, settle, web):
    show(web)
    for view in each_view(window, settle):
        assert not view.grab().isNull()
        needed = window.minimumSizeHint()
        assert (needed.width() <= 1280, needed.height() <= 700) == (True, True), view


@pytest.mark.parametrize("seed", range(3))
def test_a_long_random_run_ends_with_the_table_of_a_fresh_solve(
    window, document, qtbot, settle, lines, seed
):
    dice = random.Random(seed)
    small = [example for example in examples().values() if example.group == "Lessons"]

    def page():
        return dice.choice(document.web.ids or ("none",))

    def open_web():
        document.modified = False
        source = dice.choice(
            [*small, course_web(), random_web(60, 150, seed), Network.from_links([])]
        )
        window.opener.open_source(source)

    def close_and_stay():
        if document.modified and not document.edits_pending():
            window.close()

    def switch_tab():
        bar = dice.choice([bar for bar in window.findChildren(QTabBar) if bar.isVisible()])
        bar.setCurrentIndex(dice.randrange(bar.count()))

    actions = [
        open_web,
        close_and_stay,
        switch_tab,
        switch_tab,
        document.history.undo,
        document.history.undo,
        document.history.redo,
        document.jobs.stop_visible,
        lambda: document.edit(add_page((dice.random() * 20, dice.random() * 9))),
        lambda: document.edit(add_link(page(), page())),
        lambda: document.edit(set_weight(page(), page(), 2.5)),
        lambda: document.edit(Edit("Delete", [RemoveLinks([page()], [page()])])),
        lambda: document.edit(Edit("Delete", [RemovePages([page()])])),
        lambda: document.edit(describe_page(page(), f"p{dice.randrange(99)}", "", ["oak"])),
        lambda: document.web.size and document.edit(link_farm(document.web, 0)),
        lambda: [window.strip.slider.setValue(dice.randrange(1001)) for _ in range(4)],
        lambda: window.strip.slider.setValue(dice.choice([0, 1000])),
        lambda: document.set_solver(
            dice.choice(["auto", "power", "eigen", "direct", "gauss-seidel"])
        ),
        lambda: document.set_rules(
            dice.choice([*PRESETS.values(), Rules("self", self_links="drop")])
        ),
        lambda: document.select(dice.sample(range(document.web.size), min(document.web.size, 2))),
        lambda: document.teleport_to(document.selection),
        lambda: document.set_query(dice.choice(["", "oak", "NOT a", "(", "home OR 3"])),
        window.explore.comparing.pin.click,
        window.explore.edit_button.click,
        window.explore.select_button.click,
    ]
    open_web()
    for step in range(1, 301):
        dice.choice(actions)()
        qtbot.wait(dice.choice([0, 0, 1, 8]))
        for dialog in window.findChildren(QDialog):
            dialog.reject()
        if step % 50 == 0:
            settle()
            window.show_workspace("Explore")
            if document.ranking is None:  # Cancel was the last word.
                document.solving.solve()
            settle()
            web = document.web
            copy = Network(web.pages, np.array(web.sources), np.array(web.targets), web.weights)
            alpha = None if document.rules.smoothing else document.alpha
            fresh = pagerank(copy, alpha, solver=document.solver, rules=document.rules)
            expected = [
                [str(fresh.ranks[row]), copy.label(row), score_text(fresh.scores[row])]
                for row in fresh.order
            ]
            assert sorted(line[:3] for line in lines()) == sorted(expected)
            if document.hits is None:
                assert [line[:3] for line in lines()] == expected
