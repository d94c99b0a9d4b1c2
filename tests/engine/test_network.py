import subprocess
import sys

import pytest

from eigensurf.engine import EigensurfError, Network
from eigensurf.engine.drawing_edits import add_link, add_page
from eigensurf.engine.edits import apply_edit
from eigensurf.engine.memory import require_memory
from eigensurf.engine.overview import overview
from eigensurf.engine.rank import Rules
from eigensurf.engine.wording import count, listed, score_text
from support import ROOT, course_web


def test_ids_are_text_in_order_of_first_mention():
    web = Network.from_links([(7, "007")], ["x"], keywords={"only here": ["oak"]})
    assert web.ids == ("x", "7", "007", "only here")


def test_links_cannot_be_changed():
    with pytest.raises(ValueError, match="read-only"):
        course_web().sources[0] = 3


def test_pages_are_named_by_id_then_title_then_any_case():
    web = Network.from_links([("a", "b"), ("b", "c")], titles={"a": "b", "b": "Oak", "c": "Ash"})
    assert web.rows(["b", "Oak", "ASH", "A"]).tolist() == [1, 1, 2, 0]
    with pytest.raises(EigensurfError, match="no page “elm”"):
        web.rows(["elm"])


def test_an_ambiguous_title_is_refused():
    web = Network.from_links([("a", "b")], titles={"a": "Oak", "b": "Oak"})
    with pytest.raises(EigensurfError, match="2 pages are called"):
        web.rows(["Oak"])


def test_overview_of_the_course_web():
    assert overview(course_web(), Rules()) == "12 pages · 25 links · 1 dangling · 18 keywords"


@pytest.mark.parametrize(
    ("score", "text"),
    [(0, "0"), (1, "1.000"), (0.090696, "0.09070"), (2.7361e-5, "2.736e-05"), (1234.56, "1235")],
)
def test_scores_show_four_significant_digits(score, text):
    assert score_text(score) == text


def test_wording():
    assert (count(1, "page"), count(5482, "page")) == ("1 page", "5,482 pages")
    assert (listed(["A"]), listed("ABC"), listed("ABCD", 2)) == (
        "A",
        "A, B and C",
        "A, B and 2 more",
    )


def test_what_cannot_fit_is_refused():
    with pytest.raises(EigensurfError, match="This web needs about 1,000,000"):
        require_memory(1e15, "This web")


def test_the_engine_knows_neither_qt_nor_the_window():
    for path in (ROOT / "engine").rglob("*.py"):
        imports = [line for line in path.read_text("utf-8").splitlines() if "import " in line]
        assert not [s for s in imports if "PySide" in s or "pyqtgraph" in s or ".gui" in s], path


def test_a_class_size_command_loads_nothing_heavy():
    script = (
        "import sys; from eigensurf.gui.launch import main;"
        f"main(['rank', {str(ROOT / 'data' / 'cars' / 'links.csv')!r}]);"
        "print({'PySide6', 'numba', 'sklearn', 'networkx'} & set(sys.modules))"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert result.stdout.splitlines()[-1] == b"set()"


def test_what_is_cached_by_pages_outlives_a_change_of_links_only():
    web = Network.from_links(["AB", "BC"])
    kept = web.cached_by_pages("thing", object)
    relinked = apply_edit(web, add_link("C", "A")).web
    assert relinked.cached_by_pages("thing", object) is kept
    grown = apply_edit(web, add_page((0, 0))).web
    assert grown.cached_by_pages("thing", object) is not kept
