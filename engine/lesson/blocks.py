"""What a worked solution is made of. The window, the PDF and the LaTeX source all show these."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints, Sparse
from .notation import Rich, rich
from .problem import Problem


def no_pages() -> Ints:
    return np.empty(0, np.int64)


@dataclass(frozen=True)
class Paragraph:
    text: Rich
    role: Literal["body", "answer", "fault", "heading", "formula"] = "body"


@dataclass(frozen=True, eq=False)
class Side:
    """The rows or the columns of a matrix: their labels, and their pages where they are pages."""

    labels: Sequence[str]
    pages: Ints | None = None
    marked: frozenset[int] = frozenset()
    sums: Sequence[str] | None = None
    sums_label: str = "sum"


@dataclass(frozen=True, eq=False)
class Matrix:
    """`cells` are `values` as shown. `name` is the variable that a copy assigns."""

    name: str
    caption: Rich
    values: NDArray[Any]
    cells: Sequence[Sequence[str]]
    rows: Side
    columns: Side
    sources: Literal["rows", "columns"] | None = None
    """Where an entry stands for a link: the side that it leads from."""

    def link(self, i: int, j: int) -> tuple[int, int] | None:
        """The pages that entry (i, j) leads from and to."""
        if self.sources is None or self.rows.pages is None or self.columns.pages is None:
            return None
        ends = int(self.rows.pages[i]), int(self.columns.pages[j])
        return ends if self.sources == "rows" else (ends[1], ends[0])


@dataclass(frozen=True, eq=False)
class Sparsity:
    """A matrix too large to print. `shades` (0 to 1) says how full each block of it is."""

    name: str
    caption: Rich
    shades: Floats
    shape: tuple[int, int]
    sides: tuple[str, str]
    """What the rows and the columns are."""
    entries: Callable[[], Sparse]


@dataclass(frozen=True, eq=False)
class Table:
    """`align` has a letter for each column: l, r, or w for text that may wrap."""

    caption: Rich
    header: Sequence[Rich]
    cells: Sequence[Sequence[str]]
    align: str
    pages: Sequence[Ints] | None = None
    """The pages that each line is about."""
    marked: frozenset[int] = frozenset()


@dataclass(frozen=True, eq=False)
class Eigenvalues:
    """Distinct eigenvalues in the complex plane, and the table of them to stand beside it."""

    values: NDArray[np.complexfloating[Any, Any]]
    table: Table


@dataclass(frozen=True, eq=False)
class Convergence:
    """For each labelled run of the power method, its change at steps 1, 2, …"""

    caption: Rich
    runs: dict[str, Floats]
    tolerance: float


@dataclass(frozen=True, eq=False)
class WebFigure:
    """The drawn web. Without `scores`, the picture gives nothing away."""

    caption: Rich
    problem: Problem
    positions: Floats
    scores: Floats | None


type Block = Paragraph | Matrix | Sparsity | Table | Eigenvalues | Convergence | WebFigure


@dataclass(frozen=True, eq=False)
class Section:
    """One step. The graph lights the pages `lit`, and `lit_label` says why."""

    title: str
    blocks: Sequence[Block]
    lit_label: str = ""
    lit: Ints = field(default_factory=no_pages)
    scores: tuple[str, Floats] | None = None
    """Where the step is about other scores than those at the present α: a name, and those."""
    new_page: bool = False


@dataclass(frozen=True, eq=False)
class Paper:
    """A report, a handout or an answer key."""

    title: str
    subtitle: str
    sections: Sequence[Section]


def say(template: str, *values: object) -> Paragraph:
    return Paragraph(rich(template, *values))


def answer(template: str, *values: object) -> Paragraph:
    """A finding, which stands out from the explanation."""
    return Paragraph(rich(template, *values), "answer")


def fault(template: str, *values: object) -> Paragraph:
    """A finding that something is wrong, which must not look like good news."""
    return Paragraph(rich(template, *values), "fault")


def heading(template: str, *values: object) -> Paragraph:
    return Paragraph(rich(template, *values), "heading")


def formula(source: str, *values: object) -> Paragraph:
    return Paragraph(rich(f"${source}$", *values), "formula")


def header(*templates: str) -> list[Rich]:
    return [rich(template) for template in templates]
