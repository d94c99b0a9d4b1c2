"""A sheet of a workbook as rows of cells."""

import io
import re
import zipfile

import fastexcel
import numpy as np
import polars as pl

from ..memory import require_memory
from ..wording import listed
from . import limits
from .cells import quoted
from .reading import Reading
from .table import Table, comment_pattern, guess_separator, split_table

_DAMAGED = "this is not a workbook, or it is damaged. If it is an archive, unpack it first."


def read_sheet(file: Reading) -> Table:
    """The chosen sheet; else one named for links; else the first that is not a mere note."""
    data, chosen = file.content.data, file.choices.sheet
    _check_size(file, data)
    try:
        book = fastexcel.read_excel(data)
        file.sheets = names = tuple(book.sheet_names)
        if chosen is not None and chosen not in names:
            raise file.refusal(f"there is no sheet {quoted(chosen)}. It has {listed(names)}.")
        tables = {name: _table(book, name) for name in ([chosen] if chosen else names)}
    except fastexcel.FastExcelError:
        raise file.refusal(_DAMAGED) from None
    filled = [name for name, table in tables.items() if len(table)]
    filled = [name for name in filled if len(tables[name]) > 1 and tables[name].width > 1] or filled
    if not filled:
        raise file.refusal("it is empty.")
    fitting = [name for name in filled if re.search(file.sheet_words, name.lower())]
    name = (fitting or filled)[0]
    if len(fitting or filled) > 1:
        file.questions.append(f"Of the sheets {listed(filled)}, {quoted(name)} was read.")
    file.settle(sheet=name)
    file.facts.append(f"sheet {quoted(name)}")
    table = tables[name]
    if table.width == 1:
        # A CSV file that was opened with the wrong separator has each row in one cell.
        lines = table.column(0).fill_null("").to_list()
        if guess_separator(lines[:200]) != " ":
            return split_table("\n".join(lines), file.content.path)
    return table


def _table(book: fastexcel.ExcelReader, name: str) -> Table:
    frame = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
    if frame.is_empty():
        return Table(pl.Series(dtype=pl.List(pl.String)), np.empty(0, np.int64))
    cells = frame.select(pl.concat_list(pl.all().cast(pl.String))).to_series()
    table = Table.tidy(cells, np.arange(1, len(frame) + 1))
    return table.where(~table.column(0).fill_null("").str.contains(comment_pattern("a,#a")))


def _check_size(file: Reading, data: bytes) -> None:
    if not data.startswith(b"PK"):
        return
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
    except zipfile.BadZipFile, NotImplementedError, ValueError:
        raise file.refusal(_DAMAGED) from None
    if size > max(limits.FREE_EXPANSION, limits.MOST_EXPANSION * len(data)):
        raise file.refusal(f"it unpacks to more than {limits.MOST_EXPANSION} times its size.")
    require_memory(4 * size, "This workbook")
