import contextlib
import csv
import io
import math
import runpy
import sys
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
import scipy.sparse
from lesson_support import COURSE_QUERIES, PUBLISHED

from eigensurf.engine import Network, Rules, search
from eigensurf.engine.cli.main import run_command
from eigensurf.engine.lesson.blocks import Matrix, Sparsity
from eigensurf.engine.lesson.copying import matrix_text
from eigensurf.engine.lesson.iterating import run_power
from eigensurf.engine.lesson.notation import one_line
from eigensurf.engine.lesson.problem import Power, Problem, Style
from eigensurf.engine.lesson.report import write_report
from eigensurf.engine.lesson.solution import work_step
from eigensurf.engine.progress import quiet
from eigensurf.engine.wording import score_text
from support import CASES, course_web, random_web, real_data

COURSE = [CASES / "course-web" / "links.csv", "--keywords", CASES / "course-web" / "keywords.txt"]
TRAPS = Network.from_links(["AB", "BA", "CD", "DC", "EA", "EF"])
WEIGHTED = Network.from_links([("A", "B", 1.5), ("A", "C", 0.5), ("B", "A", 1), ("B", "B", 2)])
LARGE = random_web(510, 1500)
PROBLEMS = [
    Problem(course_web(), 0.7, Rules(dangling="others"), ["Oak OR NOT (Ash AND Fir)", "NOT Oak"]),
    Problem(course_web(), None, Rules(smoothing=0.001), COURSE_QUERIES, power=Power("C", math.inf)),
    Problem(TRAPS, 1),
    Problem(TRAPS, power=Power((3, 0, 1, 0, 0, 0.5))),
    Problem(WEIGHTED, 0.5, Rules(dangling="self", self_links="drop"), power=Power(None, 1, 1e-9)),
    Problem(WEIGHTED, rules=Rules(teleport_to=("B",))),
    Problem(Network.from_links([], ["only"]), queries=["only"]),
    Problem(LARGE, rules=Rules(dangling="others"), queries=["3 OR 5 OR 8", "NOT 4"]),
    Problem(LARGE, rules=Rules(smoothing=0.01)),
    Problem(LARGE, 0.9, Rules(teleport_to=("1", "2", "7"))),
    Problem(random_web(60, 130)),
]


def report(*arguments):
    return run_command(["report", *map(str, arguments)])


def assert_prints_the_working(output, problem):
    """The scores, the power method's count and the answers, as the report has them."""
    solved, names = problem.solved(problem.alpha), list(map(one_line, problem.web.labels))
    unit = solved.scores / np.linalg.norm(solved.scores)
    lines = [
        f"{names[row]}  {score_text(solved.scores[row])}  {score_text(unit[row])}"
        for row in solved.best(problem.listed_pages)[0]
    ]
    run = run_power(problem, problem.alpha, quiet)
    lines.append(f"Power steps: {run.steps if run.settled else 'does not settle'}")
    assert "\n".join(lines) + "\n" in output.replace("  0.000  0.000\n", "  0  0\n")
    parts = nx.number_strongly_connected_components(nx.DiGraph(problem.web.adjacency()))
    if problem.web is LARGE:
        assert f"Strong components: {parts}\n" in output
    elif not problem.rules.smoothing:
        assert f"before the fix: {'yes' if parts == 1 else 'no'}" in output
    for query in problem.queries:
        hits = search(problem.web, query, alpha=problem.alpha, rules=problem.rules).rows
        assert (
            f"{query}: {', '.join(names[row] for row in hits[: problem.listed_pages])}\n" in output
        )


def test_the_pdf_has_every_published_figure(tmp_path, pdf_text):
    queries = [part for query in COURSE_QUERIES for part in ("--query", query)]
    assert report(*COURSE, *queries, "--out", tmp_path / "r.pdf") == 0
    text = pdf_text("r.pdf").replace(" ", "")  # pdftotext joins a row of single letters
    assert [figure for figure in PUBLISHED if figure.replace(" ", "") not in text] == []


def test_the_wisconsin_report_names_its_first_and_third_page(tmp_path, pdf_text):
    folder = real_data("wisconsin")
    source = [folder / "wisconsin_edges.csv", "--pages", folder / "wisconsin_nodes.csv"]
    assert report(*source, "--preset", "smoothed", "--out", tmp_path / "r.pdf") == 0
    text = pdf_text("r.pdf")
    assert "first page is Wisconsin (0.06068)" in text
    assert "third Madison, Wisconsin (0.008666)" in text


def test_the_python_script_runs_without_eigensurf(course, tmp_path, tool):
    write_report(course, tmp_path / "r.py")
    assert "import eigensurf" not in (tmp_path / "r.py").read_text()
    output = tool(sys.executable, "-I", "r.py")
    assert "raw matrix: 0.9601" in output and "before the fix: no" in output
    assert [line[13:] for line in output.splitlines() if "Power" in line] == ["19", "15", "14", "8"]
    assert_prints_the_working(output, course)


def test_python_scripts_print_the_working_under_any_rules(awkward, tmp_path):
    for problem in [awkward, *PROBLEMS]:
        write_report(problem, tmp_path / "r.py")
        with contextlib.redirect_stdout(io.StringIO()) as output:
            runpy.run_path(str(tmp_path / "r.py"))
        assert_prints_the_working(output.getvalue(), problem)


def test_matlab_scripts_print_the_working_under_any_rules(course, awkward, tmp_path, tool):
    problems = [course, awkward, *PROBLEMS]
    for k, problem in enumerate(problems):
        write_report(problem, tmp_path / f"r{k}.m")
    commands = "".join(f"clear; r{k}; disp('NEXT');" for k in range(len(problems)))
    outputs = tool("octave", "--norc", "--quiet", "--eval", commands).split("NEXT")
    assert "raw matrix: 0.9601" in outputs[0] and "after the fix: yes" in outputs[0]
    for output, problem in zip(outputs[:-1], problems, strict=True):
        assert_prints_the_working(output, problem)


def test_titles_stay_text_in_the_pdf(awkward, tmp_path, pdf_text):
    write_report(awkward, tmp_path / "r.pdf")
    text = pdf_text("r.pdf")
    for words in (
        r"$x$ #let _a_ 50% \end{a} it's",
        "$ # _ % \\ ' {web}",
        "<b>*b*</b> & {c}",
        "c#_50%",
        "[x] -- <<pages>>",
    ):
        assert words in text


def test_the_latex_compiles_and_titles_stay_text(awkward, tmp_path, tool, pdf_text):
    write_report(replace(awkward, style=Style(sources="columns")), tmp_path / "r.tex")
    if len(tool("kpsewhich", "tikz.sty", "booktabs.sty", "lmodern.sty", check=False).split()) < 3:
        pytest.skip("TikZ, booktabs or Latin Modern is not installed")
    tool("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "r.tex")
    text = pdf_text("r.pdf")
    for words in (r"$x$ #let _a_ 50% \end{a} it's", "[x] -- <<pages>> // Škoda [U+4E2D]"):
        assert words in text


def test_the_command_refuses_what_it_cannot_write_and_loses_nothing(tmp_path, capsys):
    assert report(*COURSE, "--out", tmp_path / "r.docx") == 2
    assert ".pdf, .tex, .py, .m" in capsys.readouterr().err
    assert report(*COURSE, "--out", tmp_path / "absent" / "r.pdf") == 2
    assert report(*COURSE, "--out", tmp_path / "r.py", "--query", "Oak AND") == 2
    (source := tmp_path / "web.m").write_text("A B\nB A\n")
    assert report(source, "--out", source) == 2
    assert report(*COURSE, "--out", source, "--start", "nowhere") == 2
    assert report(*COURSE, "--out", source, "--start-vector", "[1 0 0]") == 2
    assert "3 numbers, and the web has 12 pages" in capsys.readouterr().err
    assert source.read_text() == "A B\nB A\n"
    assert list(tmp_path.iterdir()) == [source]


def test_a_chosen_solver_is_named(tmp_path):
    assert (
        report(*COURSE, "--out", tmp_path / "r.tex", "--solver=direct", "--entries=decimals") == 0
    )
    text = (tmp_path / "r.tex").read_text("utf-8")
    assert "Chosen solver: Direct solve" in text and "tfrac" not in text


def copyable(problem):
    blocks = (block for k in (1, 2, 7, 8) for block in work_step(problem, k).blocks)
    return [block for block in blocks if isinstance(block, Matrix | Sparsity)]


def values_of(block):
    return block.values if isinstance(block, Matrix) else block.entries().toarray()


def test_copies_hold_the_same_matrix_in_numpy(course):
    for block in copyable(course) + copyable(PROBLEMS[-1]):
        names = {"np": np, "scipy": scipy}
        exec(matrix_text(block, "NumPy"), names)
        copied = scipy.sparse.csr_array(names[block.name]).toarray()
        assert np.allclose(copied, values_of(block), rtol=1e-14, atol=0)


def test_copies_hold_the_same_matrix_in_matlab(course, tmp_path, tool):
    blocks = copyable(course) + copyable(PROBLEMS[-1])
    show = "fprintf('%.17g ', real(full({0}))', imag(full({0}))'); fprintf('\\n');\n"
    script = "".join(matrix_text(block, "MATLAB") + show.format(block.name) for block in blocks)
    (tmp_path / "copies.m").write_text(script)
    lines = tool("octave", "--norc", "--quiet", "copies.m").splitlines()
    for line, values in zip(lines, map(values_of, blocks), strict=True):
        assert np.allclose(np.array(line.split(), float), np.append(values.real, values.imag))


def test_copies_as_latex_and_csv(awkward):
    raw = copyable(awkward)[1]
    assert r"0 & \tfrac{1}{2} & \tfrac{1}{2} & 0 \\" in matrix_text(raw, "LaTeX")
    lines = list(csv.reader(io.StringIO(matrix_text(raw, "CSV"))))
    assert np.array_equal(np.array([line[1:] for line in lines[1:]], float), raw.values)
    assert lines[1][0].startswith("$x$ #let") and not lines[4][0].startswith("=")
