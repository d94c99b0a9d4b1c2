import pytest
from lesson_support import COURSE_QUERIES, PUBLISHED, text_of
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox

from eigensurf.engine import Network, Rules
from eigensurf.engine.lesson.blocks import Matrix
from eigensurf.gui.steps import actions, assigning
from eigensurf.gui.steps.page import Display, Text
from support import course_web, random_web


@pytest.fixture
def steps(window, show, settle):
    show(course_web(), queries=COURSE_QUERIES)
    workspace = window.show_workspace("Steps")
    settle()
    return workspace


@pytest.fixture
def turn(steps, settle):
    """Turn to a step and give its text."""

    def to(number):
        steps.working.tabs.setCurrentIndex(number - 1)
        settle()
        assert steps.working.title.text().startswith(f"Step {number}.")
        assert not steps.working.page.sheet.grab().isNull()  # Faults in painting fail the test.
        return text_of(steps.working.page.blocks)

    return to


def display(steps, name):
    parts = (part for part in steps.working.page.parts if isinstance(part, Display))
    return next(
        part for part in parts if isinstance(part.block, Matrix) and part.block.name == name
    )


def pick(choice, text):
    choice.setCurrentIndex(choice.findText(text))


def test_every_published_figure_appears(steps, turn):
    text = "\n".join(turn(number) for number in range(1, 9))
    assert [figure for figure in PUBLISHED if figure not in text] == []
    assert "“standard”" in steps.working.rules.text()


def test_the_working_follows_alpha_without_losing_its_place(steps, turn, document, settle):
    turn(7)
    page = steps.working.page
    page.verticalScrollBar().setValue(200)
    parts = list(page.parts)
    for alpha in (0.7, 0.6, 0.5):
        document.set_parameter(alpha, moving=True)
    settle()
    assert "The order is D H J A F I B L G K E C" in text_of(page.blocks)
    assert page.parts == parts and page.verticalScrollBar().value() == 200


def test_a_cell_lights_its_link_by_mouse_and_keys(steps, document, qtbot, settle):
    grid = display(steps, "A").grid
    qtbot.mouseClick(grid, Qt.MouseButton.LeftButton, pos=grid.cell_rect(1, 2).center())
    grid.window().activateWindow()
    grid.setFocus()
    qtbot.waitUntil(grid.hasFocus)
    qtbot.keyClick(grid, Qt.Key.Key_Space)
    assert document.selection.tolist() == [1]
    qtbot.keyClick(grid, Qt.Key.Key_Right)
    assert "no link from B to D" in document.emphasis.label and not len(document.emphasis.links)
    qtbot.keyClick(grid, Qt.Key.Key_Left)
    assert document.emphasis.links.tolist() == [[1, 2]]
    pick(steps.working.sources, "Columns link out")
    settle()
    assert grid.emphasis_at((2, 1)).links.tolist() == [[1, 2]]


def test_a_matrix_copies_as_it_is_shown(steps, settle):
    for entries, line in (("Fractions", "1/4 0 1/4"), ("Decimals", "0.25 0 0.25")):
        pick(steps.working.numbers, entries)
        settle()
        display(steps, "G").copy_menu.actions()[1].trigger()
        settle()
        assert QGuiApplication.clipboard().text().startswith("G = [\n")
        assert line in QGuiApplication.clipboard().text()


def test_the_power_method_takes_its_controls(steps, turn, show):
    turn(5)
    pick(steps.working.power.start, "All on C")
    pick(steps.working.power.norm, "max norm")
    pick(steps.working.power.tolerance, "1e-2")
    text = turn(5)
    assert "all score on page C" in text and "_∞ ≤ 0.01" in text
    show(Network.from_links(["XY"]))
    assert "the uniform vector" in turn(5)


def test_the_power_method_starts_from_a_typed_vector(steps, turn, show):
    power = steps.working.power
    turn(5)
    pick(power.start, "Typed vector")
    power.vector.setText("3 1")
    assert "2 numbers" in power.problem.text() and "the uniform vector" in turn(5)
    power.vector.setText("[3; 1" + "; 0" * 10 + "]")
    assert "\n0.7500 0.2500 0 0" in turn(5) and not power.problem.isVisible()
    show(Network.from_links(["XY"]))
    assert "the uniform vector" in turn(5) and "12 numbers" in power.problem.text()


def test_enter_keeps_a_typed_query(steps, turn, document, qtbot):
    document.set_query("Oak AND Ash")
    assert "Query 5: Oak AND Ash" in turn(8) and "Press Enter" in turn(8)
    qtbot.keyClick(steps.working.query.edit, Qt.Key.Key_Return)
    assert document.queries == (*COURSE_QUERIES, "Oak AND Ash")


@pytest.mark.parametrize(
    ("web", "rules"),
    [
        (Network.from_links([], ["A"]), Rules()),
        (Network.from_links([], "ABC"), Rules(dangling="others")),
        (random_web(80, 200), Rules()),
        (course_web(), Rules(smoothing=0.001)),
    ],
)
def test_every_step_shows_on_any_web(steps, turn, show, document, web, rules):
    show(web, rules=rules)
    total = 7 if rules.smoothing else 8
    assert steps.working.tabs.count() == total
    assert all(turn(number) for number in range(1, total + 1))
    assert not any(notice.problem for notice in document.notices.values())


def test_an_empty_web_says_what_is_needed(steps, show):
    show(Network.from_links([]))
    assert not steps.working.isVisible() and not steps.report.isEnabled()
    assert steps.assignments.isEnabled()


def test_titles_stay_text(steps, show, turn):
    show(Network.from_links(["AB"], titles={"B": "<b>$x$</b>"}))
    turn(3)
    shown = [part.text() for part in steps.working.page.parts if isinstance(part, Text)]
    assert any("&lt;b&gt;$x$&lt;/b&gt;" in text for text in shown)


def test_what_a_step_lights_stays_in_the_workspace(window, turn, document, settle):
    turn(3)
    assert document.emphasis.pages.tolist() == [4]
    window.show_workspace("Explore")
    settle()
    assert document.emphasis is None
    window.show_workspace("Steps")
    settle()
    assert document.emphasis.pages.tolist() == [4]


def test_the_checker_answers_as_you_type_and_follows_alpha(steps, document, qtbot, settle):
    checker = actions.check_answer(document, steps).checker
    checker.edit.setPlainText("D 0.1195")
    qtbot.waitUntil(lambda: checker.verdict is not None)
    assert "No teleportation" in text_of(checker.page.blocks)
    document.set_parameter(1)
    settle()
    assert checker.verdict.right
    pick(checker.question, "Query: Cherry")
    checker.edit.setPlainText("D H A K")
    qtbot.waitUntil(lambda: "Missing: E" in text_of(checker.page.blocks))
    checker.edit.setPlainText("D Z")
    qtbot.waitUntil(lambda: "“Z” is neither" in text_of(checker.page.blocks))
    assert actions.check_answer(document, steps).checker is checker


def test_the_report_follows_the_window(steps, document, settle, monkeypatch, tmp_path):
    monkeypatch.setattr(actions, "ask_save_path", lambda *asked: tmp_path / f"{asked[2]}.tex")
    document.set_parameter(0.6)
    pick(steps.working.sources, "Columns link out")
    steps.report.click()
    settle()
    text = (tmp_path / "report_Trees.tex").read_text("utf-8")
    assert "M = 0.6G + 0.4E" in text and "Divide each column" in text and "Cherry" in text


def test_assignments_ask_before_replacing(steps, document, settle, monkeypatch, tmp_path):
    monkeypatch.setattr(assigning, "ask_folder", lambda *_: tmp_path)
    (key := tmp_path / "keys" / "answers.csv").parent.mkdir()
    key.write_text("mine")
    dialog = actions.make_assignments(document, steps)
    dialog.groups.lineEdit().setText("1")  # typed, but not entered
    dialog.pages.setValue(5)
    dialog.traps.setValue(2)
    assert "at least 8 pages" in dialog.problem.text() and not dialog.make.isEnabled()
    dialog.traps.setValue(0)
    dialog.make.click()
    settle()
    question = dialog.findChild(QMessageBox)
    assert "keys/answers.csv" in question.text() and key.read_text() == "mine"
    assert question.defaultButton().text() == "Cancel"
    next(button for button in question.buttons() if "Replace" in button.text()).click()
    settle()
    assert [line[:2] for line in key.read_text().splitlines()] == ["gr", "1,"]
    assert (tmp_path / "handouts" / "group-01" / "handout.pdf").read_bytes().startswith(b"%PDF")
