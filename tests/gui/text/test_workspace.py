import numpy as np
import polars as pl
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from eigensurf.engine import Network, load, search
from eigensurf.engine.examples import examples
from eigensurf.engine.text import Weighting, related
from support import course_web, real_data


@pytest.fixture
def text(window, settle):
    workspace = window.show_workspace("Text")
    settle()
    return workspace


@pytest.fixture
def papers(show, text):
    show(web := examples()["papers"].open().web)
    return web


def written(*texts, **columns):
    ids = [str(k) for k in range(len(texts))]
    return Network(pl.DataFrame({"id": ids, "text": texts, **columns}))


def listed(panel):
    return panel.hits.listing.hits.ids


def click_line(qtbot, table, line):
    at = table.visualRect(table.model().index(line, 0)).center()
    qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=at)


def test_each_order_lists_and_explains_what_the_engine_finds(qtbot, text, papers, settle):
    panel = text.search
    qtbot.keyClicks(panel.query.edit, "spider web ")
    panel.blend.set_share(0.3)
    for place, order in enumerate(("rank", "relevance", "blend")):
        panel.order.setCurrentIndex(place)
        settle()
        expected = search(papers, "spider web", order=order, blend=0.3)
        assert listed(panel) == expected.ids
        click_line(qtbot, panel.hits, 1)
        settle()
        assert panel.document.current == expected.rows[1]
        parts = panel.account.table.frame["Adds"].sum()
        assert parts == pytest.approx(expected.scores[1])
    marked = {words.lower() for words, is_match in panel.hits.details[expected[1].row] if is_match}
    assert marked
    assert marked <= {"spider", "web"}


def test_titles_carry_their_own_marks_and_the_first_hit_is_explained(show, text):
    web = Network.from_links(["ab"], titles={"a": "Elm", "b": "Of the very old Café oak"})
    show(web, query="oak -elm")
    assert text.search.hits.details == {1: [("Of the very old Café ", False), ("oak", True)]}
    assert text.search.account.heading.text() == "Score 0.6491: Of the very old Café oak"
    assert text.page.terms.isVisible()


def test_enter_takes_only_a_completion_that_was_chosen(qtbot, show, text, settle):
    show(written("dogma", "dogs"))
    box = text.search.query
    box.edit.setFocus()
    qtbot.waitUntil(box.edit.hasFocus)
    for keys, expected in (([], "dog"), ([Qt.Key.Key_Down], "dogma")):
        box.edit.clear()
        qtbot.keyClicks(box.edit, "dog")
        settle()
        popup = QApplication.activePopupWidget()
        for key in (*keys, Qt.Key.Key_Return):
            qtbot.keyClick(popup, key)
        assert box.edit.text() == expected


def test_the_hits_follow_alpha(show, text, document, settle):
    show(course_web(), query="Cherry", alpha=1)
    assert "".join(listed(text.search)) == "DHAKE"
    document.set_parameter(0)
    settle()
    assert "".join(listed(text.search)) == "ADEHK"
    assert not text.options.stem.isEnabled()


def test_the_term_controls_change_terms_and_hits(
    show, text, document, settle, monkeypatch, tmp_path
):
    show(written("The dog wags his tail. I love the dog.", "Dogs bark."), query="dog")
    document.select([0])

    def terms():
        settle()
        return dict(text.page.terms.frame.select("Term", "tf").iter_rows())

    assert terms() == {"dog": 2, "wags": 1, "tail": 1, "love": 1}
    assert listed(text.search) == ["0"]
    text.options.stem.setCurrentIndex(1)
    text.options.stop_words.setCurrentIndex(1)
    assert terms()["the"] == 2
    assert sorted(listed(text.search)) == ["0", "1"]
    (tmp_path / "stop.txt").write_text("tail\n")
    monkeypatch.setattr("eigensurf.gui.text.options.ask_file", lambda *_: tmp_path / "stop.txt")
    text.options.length.setValue(4)
    text.options.stop_words.setCurrentIndex(2)
    assert terms() == {"wags": 1, "love": 1}
    assert text.options.stop_words.value == "own"


def test_a_mailbox_is_read_and_compared(qtbot, show, text, document, settle):
    show(web := examples()["mailbox"].open().web)
    assert text.map.isChecked()
    assert not text.search.order.isVisible()
    assert text.page.title.text() == web.label(0)
    text.open_view("Related pages")
    settle()
    panel = text.related
    assert listed(panel) == list(web.ids)
    click_line(qtbot, panel.hits, 0)
    panel.measure.setCurrentIndex(2)
    settle()
    expected = related(web, web.ids[0], measure="dice")
    assert listed(panel) == expected.ids
    assert "overdue" in text.page.text.toPlainText()
    assert document.emphasis.pages.tolist() == expected.rows[:5].tolist()

    click_line(qtbot, panel.hits, 1)
    settle()
    assert listed(panel) == expected.ids
    assert panel.account.table.frame["Adds"].sum() == pytest.approx(expected.scores[1])
    panel.onward.click()
    settle()
    assert panel.found.origin == expected.rows[1]
    text.open_view("Search")
    assert document.emphasis is None


def test_judged_queries(text, papers, show, settle, monkeypatch, tmp_path):
    text.open_view("Judged queries")
    settle()
    panel = text.judging
    assert panel.queries.frame.height == 10
    assert panel.means.frame["nDCG"][0] == pytest.approx(panel.queries.frame["nDCG"].mean())

    show(written("oak oak", "oak elm"))
    assert panel.needs.isVisible()
    files = [tmp_path / "judgements", tmp_path / "queries"]
    files[0].write_text("1 0 1 1\n")
    files[1].write_text("1\toak\n")
    monkeypatch.setattr("eigensurf.gui.text.judging.ask_file", lambda *_: files.pop())
    panel.ask()
    settle()
    assert panel.queries.frame["nDCG"].to_list() == pytest.approx([1 / np.log2(3)])
    panel.open([tmp_path / "absent"])
    settle()
    assert "absent" in panel.needs.message.text()


def test_topics_are_restricted_compared_picked_and_searched(qtbot, text, papers, document, settle):
    text.open_view("Topics")
    settle()
    panel, plot = text.topics, text.topics.plots[0]
    fields = [set(np.sign(mark.x)) for mark in plot.marks]
    assert [mark.label for mark in plot.marks] == ["Field Ecology Notes", "Web Search Letters"]
    assert len(fields[1]) == 1

    panel.controls.values.item(1).setCheckState(Qt.CheckState.Checked)
    panel.controls.beside.click()
    panel.up.setCurrentIndex(2)
    settle()
    assert [shown.topics.weighting for shown in panel.scatters] == [
        Weighting(),
        Weighting("counts"),
    ]
    assert all((len(shown.points), shown.axes) == (24, (0, 2)) for shown in panel.scatters)
    assert abs(plot.width() - panel.plots[1].width()) <= 1
    mark = plot.marks[0]
    far = int(np.argmax(mark.x))
    x, y = plot.to_screen(mark.x[far], mark.y[far])
    qtbot.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(int(x), int(y)))
    assert document.current == mark.key[far]
    assert panel.plots[1].marks[-1].label == "selected"

    document.set_query("spam")
    settle()
    assert set(listed(panel.search)[:3]) == {"11", "13", "23"}


def test_the_topic_map_gives_the_old_layout_back(text, papers, document, settle):
    before = document.positions
    text.map.click()
    settle()
    assert not np.allclose(document.positions, before)
    text.map.click()
    assert document.positions is before


def test_cancelled_topics_can_be_found_again(text, papers, document, settle):
    text.open_view("Topics")
    settle()
    text.topics.refresh()
    document.jobs.stop_visible()
    assert not text.topics.scatters
    text.topics.again.click()
    settle()
    assert text.topics.scatters


def test_two_fields_of_citeseer(show, text, settle):
    folder = real_data("citeseer-m10")
    show(load(folder / "docs.txt", pages=folder / "labels.txt"))
    text.open_view("Topics")
    settle()
    values = text.topics.controls.values
    assert values.count() == len(text.topics.plots[0].marks) == 10
    for place in (0, 1):
        values.item(place).setCheckState(Qt.CheckState.Checked)
    settle()
    first, second = text.topics.plots[0].marks
    assert min(len(first.x), len(second.x)) > 1000


@pytest.mark.parametrize(
    ("web", "has_words"),
    [
        (Network.from_links([]), False),
        (Network.from_links([(1, 2), (2, 3)]), False),
        (written("<b>oak</b>"), True),
        (written("the", None, ""), True),
        (written("oak", "elm"), True),
        (Network.from_links([("oak_tree", "elm_tree")]), True),
    ],
)
def test_every_view_copes_with_odd_webs(show, text, papers, document, settle, web, has_words):
    document.select([40])
    show(web, query="oak")
    document.select(range(web.size)[:1])
    for view in range(text.tabs.count()):
        text.tabs.setCurrentIndex(view)
        settle()
        text.grab()
    text.map.click()
    settle()
    assert text.needs.isVisible() != has_words
