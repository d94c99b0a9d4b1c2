"""Adjacency and stochastic matrices, as a table or a MATLAB or Python literal."""

import re

import numpy as np
import polars as pl

from ..arrays import Floats, Ints, Sparse
from ..network import Network
from .assemble import link_weights, linked, numbered_pages
from .cells import MARKS, is_entry, is_whole, numbers, quoted, unguarded
from .header import matrix_body, stand_ins, title_rows
from .limits import require_room
from .printed import printed_tables, sparse_entries
from .reading import Reading
from .table import Table


def read_matrix(file: Reading) -> Network:
    if file.content.is_workbook:
        return _dense(file, file.table)
    if entries := sparse_entries(file):
        return _sparse(file, *entries)
    tables = printed_tables(file) or [file.table]
    if len(squares := [table for table in tables if len(table) == table.width > 1]) > 1:
        file.questions.append("The file holds several matrices, and the first was read.")
    first = (squares or tables)[0]
    if not squares and (pairs := _vectors(file, tables)):
        size = re.search(r"sparse\(.{0,80}, ?(\d{1,18}), ?\1\)", file.text)
        from_zero = "0" in pairs.column(0) or "0" in pairs.column(1)
        return _sparse(file, pairs, int(size[1]) if size else 0, int(not from_zero))
    if len(tables) > 2 and all(len(table) == 1 and table.width == 2 for table in tables):
        raise file.refusal("put one more pair of brackets round the whole list of links.")
    if len(first) > 2 and (first.widths == 2).all() and file.asked.direction is None:
        sources, targets = (pl.Series(_indices(file, first, k)).cast(pl.String) for k in (0, 1))
        file.facts.append("each row as a link")
        return linked(sources, targets)
    return _dense(file, first)


def _vectors(file: Reading, tables: list[Table]) -> Table | None:
    """The arguments of `sparse(i, j, w)` or `digraph(s, t, w)`, side by side."""
    vectors = [x.head[0] for x in tables[:3] if len(x) == 1 and x.width == tables[0].width]
    if len(vectors) < 2 or "=" not in file.text:
        return None
    if re.search(r"\bdigraph\(", file.text):
        file.settle(direction=file.choices.direction or "rows")
    rows = pl.Series([list(row) for row in zip(*vectors, strict=True)])
    return Table(rows, np.full(len(rows), tables[0].line(0)))


def _indices(file: Reading, rows: Table, column: int) -> Ints:
    values = numbers(rows.column(column))
    if (faulty := ((values % 1 != 0) | ~values.is_between(0, 2**53)).fill_null(True)).any():
        row = faulty.arg_true()[0]
        cause = f"{quoted(rows.column(column)[row])} is not the number of a page."
        raise file.refusal(cause, rows.line(row))
    return values.cast(pl.Int64).to_numpy()


def _sparse(file: Reading, rows: Table, size: int, first: int) -> Network:
    i, j = (_indices(file, rows, k) - first for k in (0, 1))
    if min(i.min(initial=0), j.min(initial=0)) < 0:
        raise file.refusal(f"the rows and columns of this matrix are numbered from {first}.")
    pages = numbered_pages(int(max(size, i.max(initial=0) + 1, j.max(initial=0) + 1)), first)
    weights = link_weights(file, rows.column(2), rows.lines)
    return entries_web(file, i, j, np.ones(len(i)) if weights is None else weights, pages, True)


def _dense(file: Reading, table: Table) -> Network:
    table = matrix_body(table[title_rows(table) :], file)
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

    places = (~cells.is_in([x for x in MARKS if MARKS[x] == "0"] + ["0"])).arg_true().to_numpy()
    ends = np.cumsum(widths)
    row = np.searchsorted(ends, places, "right")
    column = places - (ends - widths)[row]
    cells = cells.gather(places).replace(MARKS)
    values = numbers(cells)
    for faulty, cause in ((values.is_null(), "is not a number"), (values < 0, "is negative")):
        if faulty.any():
            k = faulty.arg_true()[0]
            raise file.refusal(f"the entry {quoted(cells[k])} {cause}.", rows.line(int(row[k])))
    for names in (across, down):
        if names and (len(set(names)) < len(names) or "" in names):
            raise file.refusal("each page of a matrix needs a name of its own.", table.line(0))
    if across and down and (across != stand_ins(n) or across[0] in down):
        index = {name: k for k, name in enumerate(across)}
        if strays := [k for k, name in enumerate(down) if name not in index]:
            cause = f"the row {quoted(down[strays[0]])} has no column of that name."
            raise file.refusal(cause, rows.line(strays[0]))
        row = np.array([index[name] for name in down])[row]
    elif len(down) == n:
        across = down
    names = across or down
    pages = pl.DataFrame({"id": unguarded(pl.Series(names))}) if names else numbered_pages(n)
    corner = table.head[0][0] if across and down else ""
    if file.choices.direction is None and re.match(r"(?i)(to|target)\W+(from|source)", corner):
        file.settle(direction="columns")
    return entries_web(file, row, column, values.to_numpy(), pages, ask=not names)


def _labels(file: Reading, table: Table) -> tuple[list[str], list[str], Table]:
    """The names of the columns and of the rows, each empty where there are none, and the rest."""
    first, labels = table.head[0], table.column(0).fill_null("").to_list()
    header = file.choices.header
    if header is None:
        words = sum(not is_entry(cell) for cell in first[1:])
        numbered = all(map(is_whole, first[1:])) and len(set(first)) == len(first) > 2
        header = words > len(first[1:]) / 2 or (
            numbered and (first[1:] == labels[1:] or len(first) == len(table) - 1)
        )
        header = header and not (first[0] == "0" and table.width == len(table) and len(first) < 4)
    file.settle(header=header)
    rows, labels = table[int(header) :], labels[int(header) :]
    worded = sum(not is_entry(x) for x in labels) > len(rows) / 2
    spare_column = rows.width > len(rows) and len(set(labels)) == len(labels)
    if not worded and not (header and (spare_column or first[1:] == labels)):
        return first if header else [], [], rows
    rows = Table(rows.cells.list.slice(1), rows.lines, rows.separator)
    if not header:
        return [], labels, rows
    has_corner = first[0] not in labels or first[0] in first[1:]
    return first[has_corner:], labels, rows


def matrix_web(file: Reading, entries: Sparse, pages: pl.DataFrame, ask: bool = False) -> Network:
    """The web of a COO matrix. With `ask`, a direction that had to be assumed is a question."""
    shape = entries.shape
    if len(shape) != 2 or shape[0] != shape[1]:
        raise file.refusal(f"a matrix must be square. This is {' by '.join(map(str, shape))}.")
    require_room(shape[0], entries.nnz)
    return entries_web(file, entries.row, entries.col, entries.data, pages, ask)


def entries_web(
    file: Reading, rows: Ints, columns: Ints, values: Floats, pages: pl.DataFrame, ask: bool
) -> Network:
    """The web of the matrix that has `values[k]` in row `rows[k]` and column `columns[k]`."""
    if np.iscomplexobj(values) or not (np.isfinite(values) & (values >= 0)).all():
        raise file.refusal("the entries of a matrix must be real numbers, zero or more.")
    kept = values != 0
    rows, columns, values = rows[kept], columns[kept], values[kept].astype(float)
    direction = file.choices.direction
    if direction is None:
        fractions = (values % 1 != 0).any()
        by_rows, by_columns = (fractions and _sums_to_one(x, values) for x in (rows, columns))
        direction = "columns" if by_columns and not by_rows else "rows"
        unsure = by_rows == by_columns and (ask or by_rows) and not file.choices.reverse
        if unsure and not _is_symmetric(rows, columns, values):
            file.questions.append(
                "The matrix does not show its direction. Rows were taken as the pages that link "
                "out: an entry in row i, column j is a link from i to j."
            )
    file.settle(direction=direction)
    file.facts.append(f"{direction} link out")
    ends = (rows, columns) if direction == "rows" else (columns, rows)
    return Network(pages, *ends, None if (values == 1).all() else values)


def _is_symmetric(rows: Ints, columns: Ints, values: Floats) -> bool:
    forth = pl.DataFrame({"i": rows, "j": columns, "value": values})
    return forth.sort(pl.all()).equals(
        forth.select("value", i="j", j="i")[forth.columns].sort(pl.all())
    )


def _sums_to_one(index: np.ndarray, values: np.ndarray) -> bool:
    """Whether each line sums to 1 or 0, allowing for entries rounded to their last digit."""
    digits = next((d for d in range(2, 7) if np.allclose(values.round(d), values, 0, 1e-12)), 7)
    sums, counts = np.bincount(index, values), np.bincount(index)
    return bool((abs(sums - 1) <= np.minimum(counts * 10.0**-digits, 0.06))[counts > 0].all())
