import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigensurf.engine import EigensurfError, Network
from eigensurf.engine.examples import examples
from eigensurf.engine.learn import kohonen, map_pages, read_digits
from eigensurf.engine.learn.digits import digits_web, is_digits, pixel_names
from eigensurf.engine.learn.self_organising import _show, _show_compiled, organising
from support import course_web

PIXELS = pixel_names(5, 4)
BITMAPS = {
    "0": ["1111", "1001", "1001", "1001", "1111"],
    "1": ["0001", "0001", "0001", "0001", "0001"],
    "7": ["1111", "0001", "0010", "0100", "0100"],
}


def written(top="3\n", head="{}\n", on="1", off="0", gap=" ", rows="\n", end="\n", trim=False):
    def line(row):
        text = gap.join(on if pixel == "1" else off for pixel in row)
        return text.rstrip() if trim else text

    return top + "".join(head.format(d) + rows.join(map(line, b)) + end for d, b in BITMAPS.items())


@pytest.mark.parametrize("seed", range(3))
def test_all_ten_digits_are_recognised_and_only_ambiguous_flips_are_missed(seed):
    web = examples()["lab-digits"].open().web
    found = map_pages(web, PIXELS, "digit", seed=seed)
    assert (found.recognised, len(found.map.labels), found.map.passes) == (10, 10, 1000)
    x = web.pages.select(PIXELS).to_numpy()
    apart = np.abs((x[:, None] ^ np.eye(20, dtype=int))[:, :, None] - x).sum(axis=3)
    assert found.flips.ambiguous.tolist() == ((apart <= 1).sum(axis=2) > 1).sum(axis=1).tolist()
    assert (found.flips.right >= 20 - found.flips.ambiguous).all()
    assert found.flips.right.sum() >= 177


def test_one_step_follows_kohonens_rule():
    x = np.array([[0.2, 0.9]])
    (_, before), (_, after) = organising(x, side=3, radius=2, passes=1)
    assert 0 <= before.min() < before.max() < 1
    winner = np.linalg.norm(before - x, axis=1).argmin()
    for cell in range(9):
        away = np.hypot(*np.subtract(divmod(cell, 3), divmod(winner, 3)))
        moved = before[cell] + 0.5 * np.exp(-(away**2) / 8) * (x[0] - before[cell])
        assert after[cell] == pytest.approx(moved, abs=1e-6)


def test_the_compiled_rule_is_the_same_rule():
    random = np.random.default_rng(0)
    x, weights = random.random((50, 7), np.float32), random.random((9, 7), np.float32)
    pulls, apart = np.array([0.5, 0.2, 0], np.float32), random.integers(3, size=(9, 9))
    compiled = weights.copy()
    _show(x, weights, pulls, apart)
    _show_compiled(x, compiled, pulls, apart)
    assert compiled == pytest.approx(weights, abs=1e-5)


def test_near_inputs_win_near_cells():
    x = np.random.default_rng(0).random((300, 2))
    found = kohonen(x, passes=60)
    cells = np.column_stack(np.divmod(found.winners, 10))
    apart = [np.linalg.norm(points[:, None] - points, axis=2).ravel() for points in (x, cells)]
    assert np.corrcoef(apart)[0, 1] > 0.9
    assert found.error < 0.06


def test_a_map_of_terms_places_typed_words():
    terms = {"oak": ["tree", "leaf"], "ash": ["tree", "leaf"], "cod": ["fish", "North Sea"]}
    found = map_pages(Network.from_links([], keywords=terms), ["terms"], passes=50)
    assert found.map.winners[0] == found.map.winners[1] != found.map.winners[2]
    oak, ash, cod = found.columns()["map quarter"]
    assert oak == ash != cod
    assert found.map.predict(found.read("the north SEA")) == ["cod"]
    with pytest.raises(EigensurfError, match="map's terms"):
        found.read("zebra")


def test_columns_are_scaled_and_gaps_are_named():
    columns = {"a": [0, 10, 990, 1000, None], "same": [5] * 5, "kind": list("llhhh")}
    web = Network(pl.DataFrame({"id": list("vwxyz"), **columns}))
    found = map_pages(web, ["a", "same"], "kind", passes=50)
    assert found.map.predict(found.read("900, 5")) == ["h"]
    assert found.columns()["map label"].to_list() == ["l", "l", "h", "h", None]
    assert "(z) with a missing value in “a”" in found.notes[0]
    assert "“same” is constant" in found.notes[1]
    with pytest.raises(EigensurfError, match="nothing tells the pages apart"):
        map_pages(web, ["same"])
    with pytest.raises(EigensurfError, match="cannot be mixed"):
        map_pages(course_web(), ["terms", "degree"])


@pytest.mark.parametrize(
    "layout",
    [
        {},
        {"gap": ""},
        {"gap": "\t", "end": "\n\n"},
        {"gap": ",", "top": "3,,,\n", "head": "{},,,\n"},
        {"gap": ";", "head": '"{}";', "rows": ";"},
        {"head": "{} ", "rows": " "},
        {"head": "{}: ", "gap": "", "rows": ""},
        {"head": "{} ", "gap": "", "rows": " "},
        {"head": "{} ", "rows": "\n  "},
        {"rows": " "},
        {"gap": "\n"},
        {"top": "3 ", "head": "{} ", "rows": " ", "end": " "},
        {"head": "{} ", "rows": " ", "end": " "},
        {"on": "#", "off": ".", "gap": ""},
        {"on": "X", "off": "-"},
        {"on": "*", "off": " ", "gap": "", "trim": True},
        {"on": "#", "off": " ", "trim": True},
        {"on": "+1", "off": "-1"},
        {"on": "1.0", "off": "0.0", "head": "{}.0\n"},
        {"on": "1.000e+00", "off": "0.000e+00"},
        {"head": "Digit {}:\n", "top": "LED digits, exercise 4\n\nCount: 3\n"},
        {"top": "# the digits\n3 // how many\n", "head": "{}  % next\n"},
        {"top": "Number of digits: 3\n"},
        {"top": "3 digits\n"},
        {"top": "3 4 5\n"},
        {"head": "{} = [", "gap": ", ", "rows": ",\n", "end": "]\n"},
    ],
)
def test_the_layouts_that_people_type(layout):
    pages = digits_web(written(**layout)).pages
    assert pages["digit"].to_list() == list(BITMAPS)
    assert ["".join(map(str, row)) for row in pages.select(PIXELS).rows()] == [
        "".join(rows) for rows in BITMAPS.values()
    ]


def test_a_windows_file_with_repeats_and_wide_bitmaps(tmp_path):
    path = tmp_path / "led.txt"
    path.write_text("2\n" + ("8\n" + "10101\n" * 4) * 2, "utf-16", newline="\r\n")
    web = read_digits(path)
    assert web.ids == ("8", "8 (2)")
    assert web.pages.columns[-1] == "r4c5"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "starts with their count"),
        (written(top="4\n"), "count at the top is 4, but the file has 3 bitmaps"),
        (written().replace("1 0 0 1\n", "1 0 0\n", 1), "line 4: this row of 0 has 3 pixels"),
        (written().replace("1 0 0 1\n", "1 0 2 1\n", 1), "line 4: “2” is no pixel"),
        (written().replace("0 0 0 1\n", "", 1), "line 8: the bitmap of 1 has 16 pixels"),
        (written()[:-8], "the bitmap of 7 has 16 pixels"),
        (written(head=""), "line"),
        ("0" * 3_000_000, "characters at most"),
    ],
    ids=range(8),
)
def test_a_faulty_file_is_refused_at_its_line(text, message):
    with pytest.raises(EigensurfError, match=message):
        digits_web(text)


def test_other_files_are_not_taken_for_digits():
    assert is_digits(written())
    assert not is_digits("3\n1 2\n2 3\n3 1\n")
    assert not is_digits("21\n" + ("1" + " 0" * 20 + "\n") * 21)


@given(st.text("0123 \n#*.,x²", max_size=80))
def test_any_text_is_read_or_refused(text):
    assert is_digits("3\n" + text) in (True, False)
