import numpy as np
import polars as pl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox, QFileDialog

from eigensurf.engine import Network, load
from eigensurf.engine.examples import examples
from eigensurf.gui.learn.workspace import LABS
from support import course_web, random_web, real_data


def labs(learn):
    return [learn.open_lab(lab.title) for lab in LABS]


@pytest.fixture
def learn(window):
    return window.show_workspace("Learn")


@pytest.fixture
def example(show):
    return lambda key: show(examples()[key].open().web)


@pytest.fixture
def run(learn, settle):
    def press_run(lab):
        learn.open_lab(lab.title)
        settle()
        lab.run_button.click()
        settle()
        return lab.result

    return press_run


@pytest.fixture
def save_as(monkeypatch, tmp_path):
    def choose(name):
        path = tmp_path / name
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
        return path

    return choose


@pytest.mark.parametrize("name", ["classify", "regress", "map", "evolve"])
def test_each_example_opens_its_lab_runs_steps_and_reaches_the_graph(
    name, learn, example, document, settle, save_as
):
    lab = learn.open_lab(name.title())
    example(lab.examples[0])
    assert lab.isVisible()
    assert lab.result is not None
    lab.player.load(lab.summary.steps)
    last = lab.pictures()[0].grab().toImage()
    lab.player.step.click()
    assert lab.player.slider.value() == 0
    assert lab.pictures()[0].grab().toImage() != last

    lab.send_button.click()
    settle()
    assert document.encoding.colour.name == lab.summary.sent[0]
    assert set(lab.summary.sent) <= set(document.columns.columns)
    assert lab.result is not None
    lab.send_button.click()
    assert document.encoding.colour is None

    menu = lab.export_button.menu()
    menu.aboutToShow.emit()
    table = save_as("pages.csv")
    menu.actions()[0].trigger()
    picture = save_as("plot.svg")
    menu.actions()[3].trigger()
    settle()
    assert pl.read_csv(table).height == document.web.size
    assert "<svg" in picture.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "web",
    [
        Network.from_links([]),
        Network.from_links([], ["A"]),
        Network.from_links(["AA"]),
        Network.from_links([], "ABC"),
        Network.from_links(["AB", "BA"]),
        course_web(),
    ],
)
def test_every_lab_gives_a_result_or_a_reason(web, learn, show, run, document):
    show(web)
    document.select(np.arange(web.size // 2))
    for lab in labs(learn):
        assert run(lab) is not None or "press Run" not in lab.needs.message.text()
        assert lab.needs.isVisible() == (lab.result is None)


def test_a_lab_without_labels_offers_its_example_and_takes_a_selection(learn, show, run, document):
    show(random_web(40, 200))
    lab = learn.open_lab("Classify")
    assert not lab.run_button.isEnabled()
    assert "Spam or useful" in lab.needs.findChildren(QAbstractButton)[0].text()
    document.select(np.arange(15))
    assert (run(lab).y > 0).sum() == 15


def test_a_click_on_a_point_does_not_change_the_labels(learn, show, run, document, settle):
    show(random_web(40, 200))
    lab = learn.open_lab("Classify")
    document.select(np.arange(15))
    run(lab)
    lab.points.picked.emit(np.array([30]), 0)
    assert document.selection.tolist() == [30]
    lab.easy.click()
    settle()
    assert lab.result.easy is not None
    assert (lab.result.y > 0).sum() == 15


def test_the_course_file_gives_its_figures_in_two_clicks(learn, show, run, settle):
    show(load(real_data("classifier/classifier_data.mat")))
    lab = learn.open_lab("Classify")
    run(lab)
    assert lab.table.frame["Logistic"].to_list() == pytest.approx([-7.6296, 6.4364], abs=5e-5)
    lab.easy.click()
    settle()
    assert lab.table.frame["Squared"].to_list() == pytest.approx([-0.1056, 0.3153], abs=5e-5)
    assert "logistic 7.63%, squared 30.00%" in lab.detail.text()


def test_faults_in_a_table_are_named(learn, show, run):
    columns = {"a": [1, None, 3, 4], "same": [1] * 4, "y": [2, 1, 4, 9], "kind": ["k"] * 4}
    show(Network(pl.DataFrame({"id": list("pqrs"), **columns})))
    run(learn.open_lab("Regress"))
    assert "(q) with a missing value in “a”" in learn.open_lab("Regress").notes.text()
    assert "“same” is constant" in learn.open_lab("Regress").notes.text()
    run(learn.open_lab("Classify"))
    learn.open_lab("Classify").labels.setCurrentText("kind")
    assert run(learn.open_lab("Classify")) is None
    assert "only one class" in learn.open_lab("Classify").needs.message.text()


def test_regress_does_not_start_on_a_constant_column(learn, show, run):
    show(Network(pl.DataFrame({"id": list("pqr"), "a": [1, 2, 4], "b": [2, 4, 9], "c": [1] * 3})))
    assert run(learn.open_lab("Regress")).name == "b"


def test_regress_lights_outliers_maximises_and_follows_alpha(learn, example, run, document, settle):
    example("lab-town")
    lab = learn.open_lab("Regress")
    first = run(lab)
    assert set(document.emphasis.pages) == set(first.rows[first.outside])
    lab.maximise.click()
    settle()
    assert lab.result.posterior.log_evidence > first.posterior.log_evidence
    assert (lab.noise.value(), lab.prior.value()) == (lab.result.noise_sd, lab.result.prior_sd)
    document.set_parameter(0.3)
    settle()
    assert lab.result.posterior.mean[0] < first.posterior.mean[0] / 2


def test_a_drawn_digit_is_read_and_a_cell_selects_its_page(learn, example, run, document, qtbot):
    example("lab-digits")
    lab = learn.open_lab("Map")
    run(lab)
    assert lab.player.playing
    assert "10 of 10" in lab.headline.text()
    cell = int(lab.result.map.winners[4])
    left = Qt.MouseButton.LeftButton
    qtbot.mouseClick(lab.view, left, pos=lab.view.cell_rect(cell).center().toPoint())
    assert document.selection.tolist() == [4]
    lab.clear.click()
    for pixel in (0, 1, 2, 3, 7, 11, 15, 19):
        qtbot.mouseClick(lab.grid, left, pos=lab.grid.cell_rect(pixel).center().toPoint())
    assert lab.answer.text() == "Read as “7”"
    qtbot.keyClick(lab.grid, Qt.Key.Key_Space)
    assert lab.grid.pixels[0] == 0


def test_the_exercise_file_opens_as_pages(learn, document, run, settle, monkeypatch, tmp_path):
    path = tmp_path / "led.txt"
    path.write_text("2\n1\n" + "0001\n" * 5 + "8\n" + "1111\n" * 5)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    learn.open_lab("Map").open_button.click()
    settle()
    assert document.web.ids == ("1", "8")
    assert run(learn.open_lab("Map")).recognised == 2


def test_evolve_applies_its_answer_as_one_edit(learn, example, run, document, settle):
    example("lab-island")
    lab, links = learn.open_lab("Evolve"), document.web.link_count
    document.select([3])
    found = run(lab)
    assert found.page == 3
    assert np.array_equal(document.emphasis.links, found.best.links)
    lab.apply_button.click()
    settle()
    assert document.web.link_count == links + 3
    assert document.frame.scores[3] == pytest.approx(found.best.score)
    assert not lab.apply_button.isEnabled()
    document.history.undo()
    settle()
    assert document.web.link_count == links


def test_parity_needs_no_web(learn, run):
    learn.open_lab("Evolve").problem.setCurrentIndex(1)
    assert run(learn.open_lab("Evolve")).correct == 256
    assert not learn.open_lab("Evolve").apply_button.isEnabled()


def test_the_map_is_drawn_as_it_organises_until_cancelled(learn, example, document, settle, qtbot):
    example("lab-digits")
    learn.open_lab("Map").passes.setValue(100_000)
    learn.open_lab("Map").run_button.click()
    assert [job.label for job in document.jobs.active()] == ["Map"]
    qtbot.waitUntil(
        lambda: (
            not learn.open_lab("Map").result.finished and learn.open_lab("Map").view.map.passes > 0
        )
    )
    assert not learn.open_lab("Map").send_button.isEnabled()
    document.jobs.stop_visible()
    settle()
    assert "stopped" in learn.open_lab("Map").needs.message.text()


def test_every_lab_copes_with_wisconsin(learn, show, run, document):
    folder = real_data("wisconsin")
    show(load(folder / "wisconsin_edges.csv", pages=folder / "wisconsin_nodes.csv"))
    document.select(np.flatnonzero(document.web.labels.str.contains("County").to_numpy()))
    learn.open_lab("Map").passes.setValue(100)
    classes, regression, found, lifted = map(run, labs(learn))
    assert classes.accuracy() > 0.7
    assert regression.explained > 0.6
    assert len(found.map.labels) > 40
    assert lifted.best.rank < lifted.before.rank


def test_every_control_has_a_name(learn):
    labs(learn)
    for kind in (QAbstractSpinBox, QComboBox):
        assert all(box.accessibleName() and box.toolTip() for box in learn.findChildren(kind))
