"""A web's matrices and vectors as blocks: written out when small, pictured when large."""

import math
from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats, Ints, Sparse
from ..picture.shapes import shortened
from ..rank.order import id_places
from ..wording import count, score_text
from .blocks import Block, Matrix, Side, Sparsity, Table, header
from .notation import Rich, rich
from .numbers import cells_of
from .problem import Problem, Solved

_BLOCKS = 72
_WIDEST_HEADING = 5
_WIDEST_LABEL = 26
_PAPER_WIDTH = 136
"""How many characters fit across a page in the smallest type that is still easy to read."""


def clipped(label: str) -> str:
    return shortened(label, _WIDEST_LABEL)


def page_sides(problem: Problem) -> tuple[Side, Side]:
    """The pages as rows, and as columns. Long names give way to numbers above the columns."""
    names = problem.names(problem.pages)
    if max(map(len, names)) <= _WIDEST_HEADING:
        return Side(names, problem.pages), Side(names, problem.pages)
    numbers = [str(k + 1) for k in range(len(names))]
    beside = [f"{clipped(name)} ({number})" for name, number in zip(names, numbers, strict=True)]
    return Side(beside, problem.pages), Side(numbers, problem.pages)


def adjacency(problem: Problem) -> Sparse:
    return problem.web.adjacency(problem.rules.repeats, problem.rules.self_links)


def square(
    problem: Problem, name: str, caption: Rich, values: Floats, marked: Ints | None = None
) -> Matrix:
    """`values` (the web's rows, linking out) in the order of the ids and the chosen direction."""
    values = values[np.ix_(problem.pages, problem.pages)]
    by_rows = problem.sources == "rows"
    fractions = problem.style.fractions_under(problem.rules)
    out = {
        "sums": cells_of(values.sum(axis=1)[None], fractions)[0],
        "marked": frozenset(() if marked is None else id_places(problem.web)[marked].tolist()),
    }
    rows, columns = page_sides(problem)
    sides = (replace(rows, **out), columns) if by_rows else (rows, replace(columns, **out))
    values = values if by_rows else values.T
    return Matrix(name, caption, values, cells_of(values, fractions), *sides, problem.sources)


def in_bands(block: Block) -> list[Block]:
    """For paper: a matrix too wide to stay legible, cut into bands of columns."""
    if not isinstance(block, Matrix):
        return [block]
    parts = (part for line in block.cells for cell in line for part in cell.split("/"))
    total, room = len(block.columns.labels), _PAPER_WIDTH - max(map(len, block.rows.labels))
    bands = math.ceil(total / (room // (max(map(len, parts)) + 2)))
    if bands == 1:
        return [block]

    def band(first: int, end: int) -> Matrix:
        side = block.columns
        marked = frozenset(k - first for k in side.marked if first <= k < end)
        sums = side.sums and side.sums[first:end]
        return replace(
            block,
            caption=block.caption + rich(" Columns {} to {}.", first + 1, end),
            values=block.values[:, first:end],
            cells=[line[first:end] for line in block.cells],
            rows=block.rows if end == total else replace(block.rows, sums=None),
            columns=Side(side.labels[first:end], None, marked, sums),
        )

    return [band(total * k // bands, total * (k + 1) // bands) for k in range(bands)]


def shades(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Floats:
    """How many entries fall in each block of a matrix, on a logarithmic scale from 0 to 1."""
    height, width = (max(min(size, _BLOCKS), 1) for size in shape)
    down = rows.astype(np.int64) * height // max(shape[0], 1)
    across = columns.astype(np.int64) * width // max(shape[1], 1)
    counts = np.bincount(down * width + across, minlength=height * width).reshape(height, width)
    scaled = np.log(np.maximum(counts, 1)) / np.log(max(counts.max(), 2))
    return np.where(counts > 0, 0.2 + 0.8 * scaled if counts.max() > 1 else 1, 0)


def link_picture(problem: Problem) -> Sparsity:
    """Where the adjacency matrix is not zero."""
    links, places, n = problem.links, id_places(problem.web), problem.web.size
    blocks = problem.web.cached(
        ("sparsity", problem.rules.repeats, problem.rules.self_links),
        lambda: shades(places[links.sources], places[links.targets()], (n, n)),
    )
    by_rows = problem.sources == "rows"

    def entries() -> Sparse:
        ordered = adjacency(problem)[problem.pages][:, problem.pages]
        return ordered if by_rows else ordered.T

    caption = rich(
        "Where $A$ is not zero: {} among {} entries. Stronger colour means more links.",
        count(links.count, "link"),
        f"{n * n:,}",
    )
    sides = ("from page", "to page") if by_rows else ("to page", "from page")
    return Sparsity("A", caption, blocks if by_rows else blocks.T, (n, n), sides, entries)


def unit_length(scores: Floats) -> Floats:
    return scores / np.linalg.norm(scores)


def ranked_table(
    problem: Problem,
    caption: str,
    solved: Solved,
    columns: dict[str, Floats],
    among: Bools | None = None,
) -> Table:
    """The pages (all, or those `among`) best first, with their entries of each of `columns`."""
    rows, ranks = solved.best(problem.listed_pages, among)
    cells = [
        [f"{rank:,}", name, *(score_text(float(vector[row])) for vector in columns.values())]
        for row, rank, name in zip(rows, ranks, problem.names(rows), strict=True)
    ]
    total = problem.web.size if among is None else int(among.sum())
    titles, align = header("Rank", "Page", *columns), "rw" + "r" * len(columns)
    return Table(first_of(caption, len(rows), total), titles, cells, align, list(rows[:, None]))


def first_of(caption: str, shown: int, total: int) -> Rich:
    """A table's caption, which says so where it holds only the leading pages."""
    return rich(f"{caption}: the first {shown} of {total:,}." if shown < total else f"{caption}.")
