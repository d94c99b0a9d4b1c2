"""Each way of writing a network, and each fault, by example."""

import gzip
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest
from scipy import io, sparse

from eigensurf.engine import EigensurfError, load
from eigensurf.engine.files import Choices, open_text, open_web

TRIANGLE = "A>B A>C B>C C>A"


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("A B\nA C\nB C\nC A", TRIANGLE),
        ("sep=;\nfrom;to\nA;B\nA;C\nB;C\nC;A", TRIANGLE),
        ("Links of group 4\nA B\nA C\nB C\nC A", TRIANGLE),
        ("Links from A to C\nfrom to\nA B\nA C\nB C\nC A", TRIANGLE),
        ("Our web\nA,B\nA,C\n\n,\nB,C\nC,A,", TRIANGLE),
        ("Webpage,Reference\nA,B\nA,C\nB,C\nC,A", TRIANGLE),
        ("# target source\nB A\nC A\nC B  # back\nA C", TRIANGLE),
        (",,\n,from,to\n,A,B\n,A,C\n,B,C\n,C,A", TRIANGLE),
        ('"","from","to"\n"1","A","B"\n"2","A","C"\n"3","B","C"\n"4","C","A"', TRIANGLE),
        ("from,to\nA,B\nA,C\nfrom,to\nB,C\nC,A", TRIANGLE),
        ("A B C\nB C\nC A", TRIANGLE),
        ('page,links\nA,"B, C"\nB,C\nC,A', TRIANGLE),
        ("A -> B C\nB -> C -> A", TRIANGLE),
        ("A -> B; A <-> C; C <- B", TRIANGLE),
        ("A: B, C\nB: C\nC: A", TRIANGLE),
        ("A B {'weight': 2}\nB A {'weight': 3, 'kind': 'x'}", "A>B:2 B>A:3"),
        ("Origen;Destino;Peso\nA;B;0,5", "A>B:0.5"),
        ("Откуда;Куда\nA;B", "A>B"),
        ('Page,Links to\nA,"B, C"\nB,C\nC,A', TRIANGLE),
        ("Page,Link 1,Link 2\nA,B,C\nB,C,\nC,A,", TRIANGLE),
        ("Page,Linked from\nB,A\nC,A\nC,B\nA,C", TRIANGLE),
        ("Page\tIn-links\nA\tC\nB\tA\nC\tA, B", TRIANGLE),
        ("0,1\nA,B\nA,C\nB,C\nC,A", TRIANGLE),
        (",0,1\n0,A,B\n1,A,C\n2,B,C\n3,C,A", TRIANGLE),
        ("  source target\n0  A  B\n1  A  C\n2  B  C\n3  C  A", TRIANGLE),
        ("source,target\n1,2.0\n2,1.0\n3,", "1>2 2>1"),
        ("Home page   News\nNews        Our team", "Home page>News News>Our team"),
        ("A   B C\nB   C A", "A>B A>C B>A B>C"),
        ("% sym unweighted\n1 2", "1>2 2>1"),
        ("A B, A C, B C, C A", TRIANGLE),
        (",A,B,C,Total\nA,0,1,1,2\nB,0,0,1,1\nC,1,0,0,1\nTotal,1,1,2,4", TRIANGLE),
        (",A,B,Sum\nA,0,1,0\nB,0,0,1\nSum,1,0,0", "A>B B>Sum Sum>A"),
        (",A,B,C\nA,FALSE,TRUE,TRUE\nB,FALSE,FALSE,TRUE\nC,TRUE,FALSE,FALSE", TRIANGLE),
        ("    A B C\nA | 0 1 1\nB | 0 0 1\nC | 1 0 0", TRIANGLE),
        ("A B ½\nB A ２", "A>B:0.5 B>A:2"),
        ("1. A -> B and C.\n2. B -> C.  # once\n3. C -> A.", TRIANGLE),
        ("Homework 3\nPage A links to B and C.\nPage B links to C.\nC points to page A.", TRIANGLE),
        ("Name: Group 4\nDate: 3 May\n- A → B, C\n- B → C\n- C → A\n- D → (no links)", TRIANGLE),
        ("Nodes: A, B, C\nEdges:\nA B\nA C\nB C\nC A", TRIANGLE),
        ("V = {A, B, C}\nE = {(A,B), (A,C), (B,C), (C,A)}", TRIANGLE),
        (
            "Home: Links, Pages\nLinks: Home\nPages: Home",
            "Home>Links Home>Pages Links>Home Pages>Home",
        ),
        ("E = V\nV = E", "E>V V>E"),
        ("A -> B (2), C (3)\nB --4--> A", "A>B:2 A>C:3 B>A:4"),
        ("A -> B 2\nB -> A, 0.5", "A>B:2 B>A:0.5"),
        ("Home -> Part 1\nHome -> Part 2", "Home>Part 1 Home>Part 2"),
        ("A -> B, 404\nB -> A", "A>404 A>B B>A"),
        ("OutEdgeDataView([('A', 'B', {'weight': 2}), ('B', 'A', {})])", "A>B:2 B>A:1"),
        ("{1: {2, 3,}, 2: (3,), 3: set()}", "1>2 1>3 2>3"),
        ("digraph { A -> B [dir=back] }", "B>A"),
        ("[[1 2]\n [1 3]\n [3 1]]", "1>2 1>3 3>1"),
        ("s = [1 1 2];\nt = [2 3 3];\nG = digraph(s, t);", "1>2 1>3 2>3"),
        ("A B {}\nA C {}\nB C {}\nC A {}", TRIANGLE),
        (",A,B,C\nC,1,,\nA,,1,1\nB,,,1", TRIANGLE),
        ("A B C\nA 0 1 1\nB 0 0 1\nC 1 0 0", TRIANGLE),
        ("to\\from,A,B,C\nA,0,0,1\nB,1,0,0\nC,1,1,0", TRIANGLE),
        ("id,title\nA,Ash\nB,Box\nC,Cork\n\nsource,target\nA,B\nA,C\nB,C\nC,A", TRIANGLE),
        ('[["A","B"],["A","C"],["B","C"],["C","A"]]', TRIANGLE),
        ('{"nodes":[{"name":"A"},{"name":"B"}],"links":[{"source":0,"target":1}]}', "A>B"),
        ('{"A": {"B": 2}, "B": {}}', "A>B:2"),
        ('digraph { node [shape=box]; A -> {B C}; /* x */ "B" -> C:n -> A [color=red] }', TRIANGLE),
        ("graph { A -- B [weight=2] }", "A>B:2 B>A:2"),
        ("Source,Target,Type\nA,B,Undirected\nB,C,Directed", "A>B B>A B>C"),
        ("A -> B (2)\nB -> A", "A>B:2 B>A:1"),
        ("A B 1,5\nB A 1/2", "A>B:1.5 B>A:0.5"),
        ("```csv\nA,B\nCafe\u0301,Café\n```\n", "A>B Café>Café"),
        ("web = {'A': ['B'],  # one\n 'B': [],}", "A>B"),
        ("A;B;1.200\nB;A;0,5", "A>B:1200 B>A:0.5"),
        ("A;B;1,200\nB;A;0.5", "A>B:1200 B>A:0.5"),
        ("1E+00,2E+00\n2E+00,3E+00\n3E+00,1E+00", "1>2 2>3 3>1"),
        ("A links to B, C\nB > C\nC - A", TRIANGLE),
        ("A -- B", "A>B B>A"),
        ("links = [('A', 'B'), ('A', 'C'),\n ('B', 'C'), ('C', 'A')]", TRIANGLE),
        ("[[1,2],[2,3],[3,1]]", "1>2 2>3 3>1"),
        ("| from | to |\n|---|---|\n| A | B |", "A>B"),
        ("#a,#b\n#b,#a", "#a>#b #b>#a"),
        ("1.000e+00 2.000e+00\n2.000e+00 3.000e+00\n3.000e+00 1.000e+00", "1>2 2>3 3>1"),
        ("1 2 5\n2 3 1\n3 1 2", "1>2:5 2>3:1 3>1:2"),
        ("3\n2\n0 1\n1 2", "0>1 1>2"),
        ("np.array([[0, 1, 0],\n [0, 0, 1],\n [0, 0, 0]])", "1>2 2>3"),
        ("*Vertices 3\n*Arcslist\n1 2 3", "1>2 1>3"),
        ("*Vertices 2\n*Matrix\n0 2\n0 0", "1>2:2"),
        ("%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 3", "1>2:3 2>1:3"),
        ("#*One\n#index1\n#%\n\n#*Two\n#index2\n#%1\n#%9\n", "2>1"),
        (".I 1\n.T\nOld\n.X\n2 5 1\n1 5 1\n.I 2\n.T\nNew\n.X\n1 5 2\n1 6 2", "2>1"),
    ],
)
def test_forms(text, links, links_of):
    opened = open_text(text)
    assert links_of(opened.web) == links
    again = open_text(text, opened.choices)
    assert (links_of(again.web), again.questions) == (links, ())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "binary"),
        ("A,B,1\nB,C,-2", "line 2: the weight “-2” is negative"),
        ("from,to,weight\nA,B,1\nB,C,many", "line 3: the weight “many” is not a number"),
        ("from;to;weight\nA;B;1,500\nB;C;2", "line 2: .* thousands"),
        ("from,to,weight\nA,B,1\nC,,1", "line 3: this row has a weight and no target"),
        ("from,to\nA,B\n#N/A,C", "line 3: .* spreadsheet's error"),
        ("from,to\nA,B\n,C", "line 3: this link has no source"),
        ("from,to\nA,B\nOak, red,C", "line 3: this row has 3 cells"),
        ('from,to\nA,B\n"C,A', "line 3: a quotation mark"),
        ("0,1,0,1\n1,0,0\n0,0,0,1\n1,0,0,0", "line 2: the matrix is ragged"),
        ("0,1,0,1\n1,0,0,0\n0,0,0,1", "3 rows by 4 columns"),
        ("G = [0 1 0;\n 1 0 0;", "closing bracket"),
        ("[[1. 0. ... 0.]\n ...\n [0. 0. ... 1.]]", "leaves entries out"),
        ("from,to,weight\nA,B,1½", "line 2: the weight “1½” is not a number"),
        ("G.add_edge('A', 'B')", "program"),
        ("nodedef>name VARCHAR\nA", "GDF"),
        ("A:\n  - B\nB:\n  - A", "YAML"),
        ("A 1\nB {}\nB 0", "multiline"),
        ("graph [ node [ id 1 ] edge [ source", "cut short"),
        ("999999999999\n0 1", "limit"),
        ("*Vertices 999999999999\n*Arcs\n1 2", "limit"),
        ("*Vertices 2\n*Arcs\n1 3", "line 3: “3” is not a vertex"),
        ("%%MatrixMarket matrix coordinate pattern general\n3 3 3\n1 2", "cut short"),
        ('{"A": ["B",\n', "cut short"),
        ('{"A": ' + "[" * 100_000, "nested"),
        ("graph [ " + "a [ " * 200, "nested"),
        ("digraph " + "{" * 200, "nested"),
        ("<graphml>" + "<a>" * 200, "nested"),
        ('<graphml><graph><node id="a"/>', "cut short"),
        ('<!DOCTYPE x [<!ENTITY a "b">]><graphml>&a;</graphml>', "entities"),
        (gzip.compress(b"A B\n" * 1000)[:-12], "cut short"),
        (b"PK\x03\x04 no workbook", "not a workbook"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_faults_are_named(content, message, saved):
    with pytest.raises(EigensurfError, match=f"^web.txt.*{message}"):
        load(saved(content))


@pytest.mark.parametrize(
    "text",
    [
        ">> A\n\nA =\n\n   0   1   1\n   0   0   1\n   1   0   0\n\n>> ",
        "A =\n\n Columns 1 through 2\n\n 0 1\n 0 0\n 1 0\n\n Column 3\n\n 1\n 1\n 0",
        "A =\n\n   (3,1)   1\n   (1,2)   1\n   (1,3)   1\n   (2,3)   1",
        "v = [1 1 1];\nA = [0 1 1; ... first\n 0 0 1; % second\n 1 0 0];",
        "A = [0 0 1; 1 0 0; 1 1 0]';",
        "i = [1 1 2 3];\nj = [2 3 3 1];\nG = sparse(i, j, 1, 3, 3);",
        "# type: matrix\n# rows: 3\n# columns: 3\n 0 1 1\n 0 0 1\n 1 0 0\n\n# name: a\n1",
        "# type: bool matrix\n# ndims: 2\n 3 3\n 0\n 0\n 1\n 1\n 0\n 0\n 1\n 1\n 0",
        "# type: sparse matrix\n# nnz: 4\n# rows: 3\n# columns: 3\n3 1 1\n1 2 1\n1 3 1\n2 3 1",
        "     [,1] [,2] [,3]\n[1,]    0    1    1\n[2,]    0    0    1\n[3,]    1    0    0",
        "\\begin{bmatrix}0 & \\frac{1}{1} & 1 \\\\ 0 & 0 & 1 \\\\ 1 & 0 & 0\\end{bmatrix}",
        "{{0,1,1},{0,0,1},{1,0,0}}",
        "[0, 1, 1]\n[0, 0, 1]\n[1, 0, 0]",
        "0 1 1; 0 0 1; 1 0 0",
    ],
)
def test_printed_matrices(text, links_of):
    opened = open_text(text)
    assert (opened.web.size, links_of(opened.web)) == (3, "1>2 1>3 2>3 3>1")
    assert "does not show its direction" in opened.questions[0]
    assert links_of(open_text(text, Choices(direction="columns")).web) == "1>3 2>1 3>1 3>2"


def test_a_scipy_printout_keeps_its_size_and_counts_from_zero(links_of):
    web = open_text(str(sparse.coo_array(([2], ([1], [2])), shape=(4, 4)))).web
    assert (web.size, links_of(web)) == (4, "1>2:2")


def test_cytoscape_interactions(saved, links_of):
    web = load(saved("A pp B C\nB pp C\nC pd A\nD", "web.sif"))
    assert (web.size, links_of(web)) == (4, TRIANGLE)


def test_a_link_list_and_keywords_load_no_heavy_library(saved):
    links, keywords = saved("A,B\nB,A"), saved("A: ash", "keywords.txt")
    code = (
        "import sys; from eigensurf.engine.files import open_web;"
        "open_web(sys.argv[1], keywords=sys.argv[2]);"
        "print({'scipy', 'numba', 'networkx'} & set(sys.modules))"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", code, links, keywords]).strip() == b"set()"
    )


def test_a_file_that_unpacks_without_end_is_refused(saved, monkeypatch):
    monkeypatch.setattr("eigensurf.engine.files.limits.FREE_EXPANSION", 2**20)
    with pytest.raises(EigensurfError, match="unpacks to more than"):
        load(saved(gzip.compress(b"[" + b" " * 2**24), "web.json.gz"))


def test_what_is_assumed_is_asked(links_of):
    matrix = "0 1 1\n0 0 1\n0 0 0"
    assert "Rows were taken" in open_text(matrix).questions[0]
    assert not open_text("0 1 0\n1 0 0\n0 0 0").questions
    for choices in (Choices(direction="columns"), Choices(reverse=True)):
        turned = open_text(matrix, choices)
        assert (links_of(turned.web), turned.questions) == ("2>1 3>1 3>2", ())
    assert "not as a link" in open_text("from,to\nto,id\nid,from").questions[0]
    assert "cut short" in open_text("3 9\n1 2\n2 3").questions[0]
    assert "header" in open_text("Giver,Taker\nOak,Ash\nAsh,Elm\nElm,Oak").questions[0]


def test_likely_slips_are_noted():
    assert "letter case" in open_text("Home,About\nabout,Home").notes[0]
    assert "except “NaN”" in open_text("1,2\n2,3\n3,4\n4,NaN").notes[0]


def test_a_header_shorter_than_its_rows(links_of):
    assert links_of(open_text("links\nA B", Choices("links", " ", header=True)).web) == "A>B"


def test_choices(links_of):
    text = "a,b,c,d\nx,A,B,2\ny,B,C,3"
    chosen = Choices(header=True, source="C", target="2", weight="d")
    assert links_of(open_text(text, chosen).web) == "B>A:2 C>B:3"
    assert links_of(open_text("A B 2", Choices(unweighted=True, undirected=True)).web) == "A>B B>A"
    with pytest.raises(EigensurfError, match="no column “e”"):
        open_text(text, Choices(header=True, source="e"))


@pytest.mark.parametrize("write", ["gml", "graphml", "gexf", "pajek", "edgelist"])
def test_files_that_networkx_writes(write, tmp_path):
    graph = nx.gnp_random_graph(12, 0.3, seed=1, directed=True)
    nx.set_edge_attributes(graph, {edge: k + 0.5 for k, edge in enumerate(graph.edges)}, "weight")
    getattr(nx, f"write_{write}")(graph, tmp_path / "web")
    for web in (load(tmp_path / "web"), load(graph), load(nx.to_scipy_sparse_array(graph))):
        assert (web.adjacency().toarray() == nx.to_numpy_array(graph)).all()


def test_matlab(tmp_path, links_of):
    g, path = sparse.csc_array([[0, 0], [1, 0]]), tmp_path / "web.mat"
    io.savemat(path, {"G": g, "U": np.array(["a", "b"], object)})
    opened = open_web(path)
    assert (links_of(opened.web), opened.web.label(1), opened.questions) == ("1>2", "b", ())
    io.savemat(path, {"A": g})
    assert links_of(load(path)) == "2>1"
    path.write_bytes(path.read_bytes()[:150])
    with pytest.raises(EigensurfError, match="cut short"):
        load(path)


def test_a_workbook_gives_each_role_its_sheet(tmp_path, links_of, write_workbook):
    path = tmp_path / "web.xlsx"
    pages = [["id", "title"], [1, "Ash"], [2, "Box"]]
    write_workbook(path, {"Pages": pages, "Links": [["from", "to", "weight"], [1, 2, 0.5]]})
    opened = open_web(path, pages=path)
    assert (links_of(opened.web), opened.web.label(1)) == ("1>2:0.5", "Box")
    assert (opened.sheets, opened.questions) == (("Pages", "Links"), ())
    with pytest.raises(EigensurfError, match="no sheet “Other”"):
        load(path, sheet="Other")
