"""The reader of long link lists gives exactly what the ordinary one gives."""

import pytest

from eigensurf.engine.errors import FileError
from eigensurf.engine.files import content, links, open_web, streaming

LATE_ROWS = [
    '"a,b",7', '"7","8"', '"say ""hi""",7', '"two\nlines",7', '5" disk,7', '"open,7', '"",7',
    "# a,b", "#a,b", "% a,b", "%Ein,Kommentar", "// a,b", "%C3%A9,/a", "7,#top", "7,8 # why",
    "007,7", "0,00", "+7,-7", "7.0,8", "4294967303,7", f"{2**64 + 7},7", "16777216,7",
    "7,", "7", ",7", "", ",", "7,8,9,10", " 7 , 8 ", "7,#N/A", "source,target",
    "'=1,7", "café,Zürich", "\ufeff7,8", "\ufeffsource,target",
]  # fmt: skip


@pytest.fixture
def both(saved, monkeypatch):
    """What each reader makes of some bytes, with blocks of a few lines."""
    monkeypatch.setattr(content, "START", 128)
    monkeypatch.setattr(streaming, "BLOCK", 96)
    monkeypatch.setattr(streaming, "_DECODED", 64)

    def read(path, streamed_from):
        monkeypatch.setattr(links, "STREAMED", streamed_from)
        try:
            web = open_web(path).web
        except FileError as refusal:
            return str(refusal)
        weights = None if web.weights is None else web.weights.tolist()
        return list(web.ids), web.sources.tolist(), web.targets.tolist(), weights

    return lambda data: [read(saved(data), size) for size in (0, 2**30)]


def rows(n, name="", weight=""):
    return "".join(f"{name}{k % 13},{name}{k * k % 11}{weight}\n" for k in range(n))


@pytest.mark.parametrize("mark", [",", " "])
@pytest.mark.parametrize("late", LATE_ROWS)
def test_a_late_row(late, mark, both):
    for name in ("", "p"):
        text = f"source,target\n{rows(60, name)}{late}\n{rows(30, name)}".replace(",", mark)
        streamed, ordinary = both(text)
        assert streamed == ordinary


@pytest.mark.parametrize("weight", ["x", "-1", "nan", "inf", "", "1/2", "1e3", '"0,5"', "0", "+2"])
def test_a_late_weight(weight, both):
    streamed, ordinary = both(f"{rows(60, weight=',2.5')}7,8,{weight}\n1,2,3\n")
    assert streamed == ordinary


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("top", ["", "# Made by a crawler\n\nsource,target\n"])
def test_encodings_and_line_endings(encoding, ending, top, both):
    text = f"{top}{rows(60)}café,Café René\n{rows(30)}# The last\nZürich,café"
    streamed, ordinary = both(text.replace("\n", ending).encode(encoding))
    assert streamed == ordinary
    assert {"café", "Café René", "Zürich"} < set(streamed[0])


@pytest.mark.parametrize("late", ["35", "1.200", "1.234", "2.5", "0.125"])
@pytest.mark.parametrize("early", ["35", "1.200", "1.234", "2.5"])
def test_a_point_is_judged_by_the_whole_file(early, late, both):
    streamed, ordinary = both(rows(60, weight=f",{early}") + rows(60, weight=f",{late}"))
    if {early, late} == {"35", "1.200"}:
        assert all("“1.200” may have a decimal mark" in said for said in (streamed, ordinary))
    else:
        assert streamed == ordinary
        assert streamed[3] == [float(early)] * 60 + [float(late)] * 60


def test_a_late_decimal_comma_does_not_leave_thousands_as_decimals(both):
    streamed, ordinary = both(rows(60, weight=",1.234") + '7,8,"0,5"\n')
    assert ordinary[3][0] == 1234
    assert "“1.234” may have a decimal mark" in streamed
