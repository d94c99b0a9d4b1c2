"""Writing the worked solution to a file, in the form that its suffix names."""

from os import PathLike
from pathlib import Path

from ..arrays import Floats
from ..errors import FileError
from ..files import replacing
from ..progress import Progress, part, quiet
from ..rank import Ranking
from .latex import latex_of
from .pdf import pdf_of
from .problem import Problem
from .scripts import MATLAB, PYTHON, script_of
from .solution import worked_solution

REPORT_KINDS = {
    ".pdf": "Typeset PDF",
    ".tex": "LaTeX source",
    ".py": "Python script",
    ".m": "MATLAB script",
}


def report_kind(path: str | PathLike[str]) -> str:
    if (suffix := Path(path).suffix.lower()) not in REPORT_KINDS:
        raise FileError(path, f"a report's name must end in one of {', '.join(REPORT_KINDS)}.")
    return suffix


def write_report(
    problem: Problem,
    path: str | PathLike[str],
    positions: Floats | None = None,
    ranking: Ranking | None = None,
    progress: Progress = quiet,
) -> None:
    """`positions` place the drawn web. A chosen solver's `ranking` is compared with the working."""
    suffix = report_kind(path)
    with replacing(path) as temporary:
        if language := {".py": PYTHON, ".m": MATLAB}.get(suffix):
            content = script_of(problem, language, progress).encode()
        else:
            paper = worked_solution(problem, positions, ranking, part(progress, 0, 0.9))
            progress(0.9, "Typesetting")
            content = pdf_of(paper) if suffix == ".pdf" else latex_of(paper).encode()
        progress(1, "Writing")
        temporary.write_bytes(content)
