"""Whatever the bytes, a reader gives a sound web or a refusal; and both link readers agree."""

import io
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.io import savemat

from eigensurf.engine import EigensurfError, load
from eigensurf.engine.errors import Cancelled
from eigensurf.engine.files import FORMATS, Choices, open_text
from support import CASES

SEEDS = [
    *(
        path.read_text("utf-8", "ignore")
        for path in sorted((CASES / "files").iterdir())
        if path.stem != "expected"
    ),
    "#*One\n#@Desk\n#index1\n\n#*Two\n#index2\n#%1\n#!Text\n",
    ".I 1\n.T\nOld\n.X\n2 5 1\n.I 2\n.B\nMay 1970\n",
    "From desk Mon\nSubject: Hours\n\nOpen.\n",
    "n 0 a\nn 1 b\nn 2 c\ne 0 1\n",
    "2 1\n1 http://a\n2 http://b\n1 2\n",
    '<gexf><graph><node id="a" label="A"/><edge source="a" target="b"/></graph></gexf>',
    '{"nodes": [{"id": "a", "n": 1}], "links": [{"source": "a", "target": "b", "weight": 1}]}',
    "id,title,keywords\nA,One,ash; oak\nB,Two,elm\n",
    ",A,B,C\nash,1,1,0\nelm,0,0,1\n",
    "A: ash, oak\nB: elm\n",
    "A =\n\n Columns 1 through 2\n\n 0 1\n 1 0\n",
    "A =\n\n (1,2) 1\n (2,1) 0.5\n",
    "# type: sparse matrix\n# nnz: 1\n# rows: 2\n# columns: 2\n1 2 1\n",
    "i = [1 2];\nj = [2 1];\n",
    ",A,B,Total\nA,0,1,1\nB,1,0,1\nTotal,1,1,2\n",
    "Pages: A, B\nLinks:\n1. A links to B (2).\n",
]
PIECES = [*'\n\t ,;:"#%[]{}<>/-019Aé', "", "->", "1e999", "null", "\n\n", "9" * 30]


@st.composite
def damaged(draw):
    text = draw(st.sampled_from(SEEDS))
    for _ in range(draw(st.integers(0, 4))):
        at, cut = draw(st.integers(0, len(text))), draw(st.sampled_from([0, 1, 5, 1000]))
        text = text[:at] + draw(st.sampled_from(PIECES)) + text[at + cut :]
    return text


def assert_sound(web):
    ids = web.pages["id"]
    assert ids.n_unique() == ids.count() == web.size > 0
    assert all(0 <= row < web.size for row in (*web.sources, *web.targets))
    assert web.weights is None or (web.weights >= 0).all()


@settings(max_examples=300)
@given(damaged(), st.none() | st.sampled_from(list(FORMATS)))
def test_damaged_networks(text, name):
    try:
        assert_sound(open_text(text, Choices(format=name)).web)
    except EigensurfError as refusal:
        assert str(refusal).startswith("Pasted text")


@settings(max_examples=100)
@given(damaged(), st.sampled_from(["pages", "keywords"]))
def test_damaged_page_and_keyword_files(saved, text, role):
    try:
        assert_sound(load(saved("A,B\nB,C"), **{role: saved(text, "side.txt")}))
    except EigensurfError as refusal:
        assert str(refusal).startswith("side.txt")


def overwritten(content, changes, start=0):
    content = bytearray(content)
    for at, byte in changes:
        content[start + at % (len(content) - start)] = byte
    return bytes(content)


changes = st.lists(st.tuples(st.integers(0, 2000), st.integers(0, 255)), min_size=1, max_size=2)


@settings(max_examples=150)
@given(changes, st.booleans())
def test_damaged_matlab_files(saved, changes, packed):
    stream = io.BytesIO()
    variables = {"G": sparse.csc_array(np.eye(3)), "U": np.array(["a", "b", "c"], object)}
    savemat(stream, variables, do_compression=packed)
    with suppress(EigensurfError):
        assert_sound(load(saved(overwritten(stream.getvalue(), changes, 116), "web.mat")))


def test_a_matlab_element_of_unknown_type_never_reaches_scipy(saved):
    stream = io.BytesIO()
    savemat(stream, {"A": np.eye(2)})
    with pytest.raises(EigensurfError, match="damaged"):
        load(saved(overwritten(stream.getvalue(), [(176, 127)]), "web.mat"))


@settings(max_examples=60)
@given(changes)
def test_damaged_workbooks(saved, write_workbook, changes):
    stream = io.BytesIO()
    write_workbook(stream, {"Links": [["from", "to"], [1, 2], [2, 3]]})
    with suppress(EigensurfError):
        assert_sound(load(saved(overwritten(stream.getvalue(), changes), "web.xlsx")))


@pytest.fixture
def streamed(monkeypatch):
    """`load`, with even a short file streamed, in tiny blocks."""

    def read(path, **options):
        with monkeypatch.context() as patch:
            patch.setattr("eigensurf.engine.files.links._is_worth_streaming", lambda content: True)
            patch.setattr("eigensurf.engine.files.streaming.BLOCK", 48)
            return load(path, **options)

    return read


NAMES = ["0", "1", "12", "007", "99999999999", "a", "https://example.org/a/b", "https://example.org/a/c",
         '"x y"', '"a,b"', '"12"', '"a""b"', "%C3%A9", "'=1", "/path"]  # fmt: skip
rows = st.tuples(*[st.sampled_from(NAMES)] * 2, st.sampled_from(["1", "0.25", "1e-3", "1/2"]))


@given(
    st.lists(rows | st.sampled_from([(), ("# note",)]), max_size=30),
    st.sampled_from([",", ", ", "\t", " ", ";"]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([2, 3]),
)
def test_streaming_agrees_with_the_general_reader(
    saved, streamed, links_of, rows, mark, end, width
):
    lines = [("target", "source", "weight"), ("1", "0", "1"), *rows]
    path = saved(end.join(mark.join(line[:width]) for line in lines))
    wanted, found = load(path), streamed(path)
    assert (found.ids, links_of(found)) == (wanted.ids, links_of(wanted))


def test_streaming_names_the_line_and_can_be_cancelled(saved, streamed):
    path = saved("from,to,weight\n" + "1,2,3\n" * 100 + "2,3,-1\n")
    with pytest.raises(EigensurfError, match="line 102: the weight “-1”"):
        streamed(path)

    def cancel(share, label):
        if share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        streamed(path, progress=cancel)
