"""Problems and ways of reading the output that the tests of the lessons share."""

import shutil
import subprocess

import pytest
from lesson_support import COURSE_QUERIES

from eigensurf.engine import Network
from eigensurf.engine.lesson.problem import Problem
from support import course_web


@pytest.fixture
def course():
    return Problem(course_web(), queries=COURSE_QUERIES)


@pytest.fixture
def awkward():
    """Titles and keywords full of what typst, LaTeX, MATLAB, Python and HTML take for markup."""
    titles = {
        "1": r"$x$ #let _a_ 50% \end{a} it's",
        "2": '<b>*b*</b> & {c} ~^ "q" `t`',
        "3": "[x] -- <<pages>> // Škoda 中",
        "4": "=1+1\n@end",
    }
    keywords = {"1": ["c#_50%", "it's"], "2": ["it's", "$\\"], "4": ["c#_50%"]}
    links = ["12", "13", "23", "31", "34"]
    web = Network.from_links(links, titles=titles, keywords=keywords, name="$ # _ % \\ ' {web}")
    return Problem(web, queries=['"it\'s" BUT NOT "c#_50%"'])


@pytest.fixture
def tool(tmp_path):
    """Run a program in `tmp_path` and give its output. Skips where it is not installed."""

    def run(program, *arguments, check=True):
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")
        command = [program, *map(str, arguments)]
        done = subprocess.run(
            command, cwd=tmp_path, capture_output=True, encoding="utf-8", errors="replace"
        )
        assert done.returncode == 0 or not check, done.stdout[-2000:] + done.stderr[-2000:]
        return done.stdout

    return run


@pytest.fixture
def pdf_text(tool):
    return lambda path: " ".join(
        tool("pdftotext", "-layout", path, "-").replace("\u200b", "").split()
    )
