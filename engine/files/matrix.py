"""Adjacency and stochastic matrices, as a table or a MATLAB or Python literal."""

import re

import numpy as np
import polars as pl
from scipy import sparse

from ..arrays import Sparse
from ..network import Network
from .assemble import numbered_pages
from .cells import is_number, is_whole, numbers, quoted, unguarded
from .header import title_rows
from .limits import require_room
from .reading import Reading
from .table import Table

_LITERAL = re.compile(r"\[[\s\[]*[-+.\d]")


def read_matrix(file: Reading) -> Network:
    literal = None if file.content.is_workbook else _LITERAL.search(file.content.head[:5000])
    table = _literal_rows(file) if literal else file.table
    table = table[title_rows(table) :]
    if len(table) > 2 and table.head[0] == [str(len(table) - 1)]:
        table = table[1:]
    if not len(table):
        raise file.refusal("it is empty.")
    across, down, rows = _labels(file, table)
    n = len(across) if across else len(rows)
    widths = rows.cells.list.len().to_numpy().astype(np.int64)
    cells = rows.cells.explode(empty_as_null=False)
    # A spreadsheet's empty cell is a zero; with no empty cell in sight, a short row is a slip.
    gaps = rows.separator != " " and ((cells == "").any() or (across and down and "0" not in cells))
    usual = n if across or gaps else int(np.bincount(widths).argmax())
    if (faulty := widths > usual if gaps else widths != usual).any():
        row = np.argmax(faulty)
        cause = f"the matrix is ragged: this row has {widths[row]} entries, not {usual}."
        raise file.refusal(cause, rows.line(row))
    if len(rows) != usual and not (gaps and across and len(rows) < n and down):
        raise file.refusal(f"a matrix must be square. This is {len(rows)} rows by {usual} columns.")

    places = (~cells.is_in(["0", "", "-"])).arg_true().to_numpy()
    ends = np.cumsum(widths)
    row = np.searchsorted(ends, places, "right")
    column = places - (ends - widths)[row]
    cells = cells.gather(places).replace(["x", "X"], "1")
    values = numbers(cells)
    for faulty, cause in ((values.is_null(), "is not a number"), (values < 0, "is negative")):
        if faulty.any():
            k = faulty.arg_true()[0]
            raise file.refusal(f"the entry {quoted(cells[k])} {cause}.", rows.line(int(row[k])))
    for names in (across, down):
        if names and (len(set(names)) < len(names) or "" in names):
            raise file.refusal("each page of a matrix needs a name of its own.", table.line(0))
    if across and down:
        index = {name: k for k, name in enumerate(across)}
        if strays := [k for k, name in enumerate(down) if name not in index]:
            cause = f"the row {quoted(down[strays[0]])} has no column of that name."
            raise file.refusal(cause, rows.line(strays[0]))
        row = np.array([index[name] for name in down])[row]
    names = across or down
    pages = pl.DataFrame({"id": unguarded(pl.Series(names))}) if names else numbered_pages(n)
    entries = sparse.coo_array((values.to_numpy(), (row, column)), shape=(n, n))
    if literal and re.search(r"\]\s*\)?(\.?'|\.T\b)", file.text):
        entries = entries.T
    corner = table.head[0][0] if across and down else ""
    if file.choices.direction is None and re.match(r"(?i)(to|target)\W+(from|source)", corner):
        file.settle(direction="columns")
    return matrix_web(file, entries, pages, ask=not names)


def _labels(file: Reading, table: Table) -> tuple[list[str], list[str], Table]:
    """The names of the columns and of the rows, each empty where there are none, and the rest."""
    first, labels = table.head[0], table.column(0).fill_null("").to_list()
    header = file.choices.header
    if header is None:
        words = sum(not is_number(cell) and cell not in ("", "x", "X", "-") for cell in first[1:])
        numbered = all(map(is_whole, first[1:])) and len(set(first)) == len(first) > 2
        header = words > len(first[1:]) / 2 or (
            numbered and (first[1:] == labels[1:] or len(first) == len(table) - 1)
        )
        header = header and not (first[0] == "0" and table.width == len(table) and len(first) < 4)
    file.settle(header=header)
    rows, labels = table[int(header) :], labels[int(header) :]
    worded = sum(not is_number(x) and x not in ("", "x", "X", "-") for x in labels) > len(rows) / 2
    spare_column = rows.width > len(rows) and len(set(labels)) == len(labels)
    if not worded and not (header and (spare_column or first[1:] == labels)):
        return first if header else [], [], rows
    rows = Table(rows.cells.list.slice(1), rows.lines, rows.separator)
    if not header:
        return [], labels, rows
    has_corner = first[0] not in labels or first[0] in first[1:]
    return first[has_corner:], labels, rows


def _literal_rows(file: Reading) -> Table:
    """The rows of `G = [0 1/2; 1 0]` or `[[0, 1], [1, 0]]`."""
    text = re.sub(r"[%#].*", "", file.text)
    found = _LITERAL.search(text)
    start = found.start() if found else 0
    nested = re.match(r"\[\s*\[", text[start:]) is not None
    close = re.compile(r"\][\s,;]*\]" if nested else r"\]").search(text, start)
    line = text.count("\n", 0, start) + 1
    if close is None:
        raise file.refusal("the matrix has no closing bracket. Is the file cut short?", line)
    if _LITERAL.search(text, close.end()):
        file.questions.append("The file holds several matrices, and the first was read.")
    rows, lines = [], []
    for piece in re.split(
        r"(?<=\])" if nested else r"(?<=[;\n])(?<!\.\.\.\n)", text[start : close.start()]
    ):
        bare = re.sub(r"\s*/\s*", "/", piece.replace("...", " "))
        if cells := re.findall(r"[^\s,;\[\]]+", bare):
            rows.append(cells)
            lines.append(line + piece[: piece.find(cells[0][0])].count("\n"))
        line += piece.count("\n")
    return Table(pl.Series(rows, dtype=pl.List(pl.String)), np.array(lines), " ")


def matrix_web(file: Reading, entries: Sparse, pages: pl.DataFrame, ask: bool = False) -> Network:
    """The web of a COO matrix. With `ask`, a direction that had to be assumed is a question."""
    shape = entries.shape
    if len(shape) != 2 or shape[0] != shape[1]:
        raise file.refusal(f"a matrix must be square. This is {' by '.join(map(str, shape))}.")
    require_room(shape[0], entries.nnz)
    values = entries.data
    if np.iscomplexobj(values) or not (np.isfinite(values) & (values >= 0)).all():
        raise file.refusal("the entries of a matrix must be real numbers, zero or more.")
    kept = values != 0
    rows, columns, values = entries.row[kept], entries.col[kept], values[kept].astype(float)
    direction = file.choices.direction
    if direction is None:
        fractions = (values % 1 != 0).any()
        by_rows, by_columns = (fractions and _sums_to_one(x, values) for x in (rows, columns))
        direction = "columns" if by_columns and not by_rows else "rows"
        unsure = by_rows == by_columns and (ask or by_rows) and not file.choices.reverse
        if unsure and (entries.tocsr() != entries.T.tocsr()).nnz:
            file.questions.append(
                "The matrix does not show its direction. Rows were taken as the pages that link "
                "out: an entry in row i, column j is a link from i to j."
            )
    file.settle(direction=direction)
    file.facts.append(f"{direction} link out")
    ends = (rows, columns) if direction == "rows" else (columns, rows)
    return Network(pages, *ends, None if (values == 1).all() else values)


def _sums_to_one(index: np.ndarray, values: np.ndarray) -> bool:
    """Whether each line sums to 1 or 0, allowing for entries rounded to their last digit."""
    digits = next((d for d in range(2, 7) if np.allclose(values.round(d), values, 0, 1e-12)), 7)
    sums, counts = np.bincount(index, values), np.bincount(index)
    return bool((abs(sums - 1) <= np.minimum(counts * 10.0**-digits, 0.06))[counts > 0].all())
