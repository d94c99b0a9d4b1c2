"""Any matrix as LaTeX, MATLAB, NumPy or CSV text."""

from collections.abc import Iterable, Sequence

import polars as pl

from .. import files
from ..errors import EigensurfError
from .blocks import Matrix, Sparsity, Table
from .latex import number
from .notation import plain
from .numbers import exact

NOTATIONS = ("LaTeX", "MATLAB", "NumPy", "CSV")
MOST_ENTRIES = 2_000_000


def notations_for(block: Matrix | Sparsity) -> Sequence[str]:
    """A large matrix is copied as its entries that are not zero, which LaTeX has no use for."""
    return NOTATIONS if isinstance(block, Matrix) else NOTATIONS[1:]


def matrix_text(block: Matrix | Sparsity, notation: str) -> str:
    """LaTeX has the entries as shown. The others have fractions where shown, or all digits."""
    if isinstance(block, Sparsity):
        return _sparse_text(block, notation)
    if notation == "LaTeX":
        # Unlike bmatrix, array takes more than ten columns.
        body = " \\\\\n".join("  " + " & ".join(map(number, line)) for line in block.cells)
        start = rf"{block.name} = \left[\begin{{array}}{{*{{{len(block.cells[0])}}}{{c}}}}"
        return f"{start}\n{body}\n\\end{{array}}\\right]\n"
    if notation == "CSV":
        return _csv(block)
    unit = "i" if notation == "MATLAB" else "j"
    lines = [
        [cell if "/" in cell else _literal(value, unit) for cell, value in zip(*pair, strict=True)]
        for pair in zip(block.cells, block.values.tolist(), strict=True)
    ]
    if notation == "MATLAB":
        body = "\n".join("  " + " ".join(line) for line in lines)
        return f"{block.name} = [\n{body}\n];\n"
    body = "\n".join(f"    [{', '.join(line)}]," for line in lines)
    return f"{block.name} = np.array([\n{body}\n])\n"


def _literal(value: complex, unit: str = "i") -> str:
    if value.imag:
        return f"{_literal(value.real)}{value.imag:+}{unit}"
    fraction = exact(float(value.real))
    return repr(float(value.real if fraction is None else fraction)).removesuffix(".0")


def _csv(block: Matrix) -> str:
    real = block.values.dtype.kind != "c"
    columns = [list(x if real else map(_literal, x)) for x in block.values.T.tolist()]
    frame = _frame([block.name, *block.columns.labels], [block.rows.labels, *columns])
    return files.table_text(frame, separator=",")


def table_text(block: Table) -> str:
    """A table as it is shown, for a spreadsheet."""
    return files.table_text(_frame(list(map(plain, block.header)), zip(*block.cells, strict=True)))


def _frame(names: Sequence[str], columns: Iterable[Sequence[object]]) -> pl.DataFrame:
    """Two columns may have one heading, so a space is added to tell them apart."""
    unique = [name + " " * names[:k].count(name) for k, name in enumerate(names)]
    return pl.DataFrame(dict(zip(unique, map(list, columns), strict=True)))


def _sparse_text(block: Sparsity, notation: str) -> str:
    entries = block.entries().tocoo()
    if entries.nnz > MOST_ENTRIES:
        raise EigensurfError(
            f"This matrix has {entries.nnz:,} entries, and at most {MOST_ENTRIES:,} can be copied. "
            "Export the web as a file instead."
        )
    first = int(notation != "NumPy")
    table = pl.DataFrame(
        {"row": entries.row + first, "column": entries.col + first, "value": entries.data}
    )
    if notation == "CSV":
        return table.write_csv()
    (height, width), name = block.shape, block.name
    if notation == "MATLAB":
        body = table.write_csv(include_header=False, separator=" ")
        return f"{name} = spconvert([\n{body}{height} {width} 0\n]);\n"
    i, j, v = (column.to_list() for column in table.get_columns())
    matrix = f"scipy.sparse.csr_array((v, (i, j)), shape=({height}, {width}))"
    return f"i = {i}\nj = {j}\nv = {v}\n{name} = {matrix}\n"
