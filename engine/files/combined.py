"""Files that count or list their pages before their links."""

import re

import numpy as np
import polars as pl

from ..network import Network
from .assemble import link_weights, linked, numbered_pages
from .attach import attach
from .cells import is_whole, names_pages, quoted
from .header import names_links, title_rows
from .limits import require_room
from .links import links_of, plan_links
from .pages import distinct_pages, pages_of
from .reading import Reading
from .table import Table


def read_counted(file: Reading) -> Network:
    """The number of pages, perhaps that of the links, then the links: one or several a line."""
    table = file.sample
    start = title_rows(table)
    head = table.head[start:]
    if not head or not all(map(is_whole, head[0])):
        raise file.refusal("it does not start with a count.")
    counts = [int(cell) for cell in head[0]]
    start += 1
    if len(counts) == 1 and len(head) > 1 and len(head[1]) == 1 and is_whole(head[1][0]):
        counts, start = [*counts, int(head[1][0])], start + 1
    n = counts[0]
    require_room(n, counts[-1])
    web = _pairs(file, file.table[start:])
    if len(counts) > 1:
        check_count(file, counts[-1], len(web.sources))
    ids = web.pages["id"].cast(pl.Int64, strict=False)
    values = ids.drop_nulls().to_numpy()
    first = 0 if 0 in values else 1
    if ids.has_nulls() or values.max(initial=0) >= n + first or values.min(initial=0) < 0:
        if n not in (web.size, len(web.sources)):
            cause = f"the count {n:,} fits neither the {web.size:,} pages nor their links."
            raise file.refusal(cause, table.line(start - 1))
        return web
    if first and n not in values:
        file.questions.append(f"The pages were taken to be numbered from 1 to {n:,}, not from 0.")
    rows = values - first
    return Network(numbered_pages(n, first), rows[web.sources], rows[web.targets], web.weights)


def check_count(file: Reading, promised: int, found: int, noun: str = "links") -> None:
    if promised != found:
        hint = " Is the file cut short?" if found < promised else ""
        raise file.refusal(f"it promises {promised:,} {noun} and holds {found:,}.{hint}")


def _pairs(file: Reading, rows: Table) -> Network:
    if len(rows) and (rows.widths == 3).all():
        weights = link_weights(file, rows.column(2), rows.lines)
        return _linked(file, rows, 0, weights)
    if (odd := rows.widths % 2 == 1).any():
        raise file.refusal("a link here has no target.", rows.line(np.argmax(odd)))
    ends = rows.cells.explode(empty_as_null=False)
    return linked(ends.gather_every(2), ends.gather_every(2, 1))


def _linked(
    file: Reading,
    rows: Table,
    column: int,
    weights: np.ndarray | None,
    pages: pl.DataFrame | None = None,
) -> Network:
    """Links from two columns. Where `pages` are given, no link may lead outside them."""
    ends = rows.column(column), rows.column(column + 1)
    for end in ends:
        if end.has_nulls():
            raise file.refusal("a link needs two pages.", rows.line(end.is_null().arg_true()[0]))
        if pages is not None and len(strays := (~end.is_in(pages["id"].implode())).arg_true()):
            cause = f"{quoted(end[strays[0]])} is not among the pages listed."
            raise file.refusal(cause, rows.line(strays[0]))
    return linked(*ends, weights, pages)


def read_combined(file: Reading) -> Network:
    """Pages, then links: tagged `n` and `e`, after their counts, parted by `#`, or two tables."""
    if not file.content.is_workbook and re.search(r"(?m)\A(#.*\n)*[ncp] ", file.content.head):
        file.settle(separator=" ")
    if any(map(names_pages, file.sample.head[:3])):
        return _two_tables(file)
    table = file.table
    if not len(table):
        raise file.refusal("it is empty.")
    first, tags = table.head[0], table.column(0)
    if first[0] in ("n", "c", "p"):
        links = table.where(tags.is_in(["e", "a"]).fill_null(False))
        if len(strays := (~tags.is_in(list("ncpea")).fill_null(False)).arg_true()):
            raise file.refusal("a line must start with n or e.", table.line(strays[0]))
        problem = next((row for row in table.head if row[0] == "p"), [])
        if len(problem) == 4 and all(map(is_whole, problem[2:])):
            check_count(file, int(problem[3]), len(links))
            pages = numbered_pages(int(problem[2]))
            file.settle(undirected=file.choices.undirected or problem[1] in ("edge", "col"))
        else:
            pages = _titled(file, table.where((tags == "n").fill_null(False)), 1)
        return _linked(file, links, 1, link_weights(file, links.column(3), links.lines), pages)
    if len(first) <= 2 and all(map(is_whole, first)):
        n = int(first[0])
        check_count(file, n, min(n, len(table) - 1), "pages")
        pages, links = _titled(file, table[1 : n + 1], 0), table[n + 1 :]
        if len(first) == 2:
            check_count(file, int(first[1]), len(links))
        return _linked(file, links, 0, link_weights(file, links.column(2), links.lines), pages)
    if (mark := file.text.find("\n#")) < 0:
        raise file.refusal("nothing shows where its pages end and its links start.")
    n = int(np.searchsorted(table.lines, file.text.count("\n", 0, mark) + 2))
    return _linked(file, table[n:], 0, None, _titled(file, table[:n], 0))


def _titled(file: Reading, rows: Table, column: int) -> pl.DataFrame:
    glue = " " if rows.separator == " " else f"{rows.separator} "
    titles = rows.cells.list.slice(column + 1).list.join(glue)
    pages = pl.DataFrame({"id": rows.column(column), "title": titles})
    return distinct_pages(file, pages if (titles != "").any() else pages.drop("title"), rows.lines)


def _two_tables(file: Reading) -> Network:
    table = file.table
    k = next((k for k, row in enumerate(table.head) if k and names_links(row)), None)
    if k is None:
        raise file.refusal("no header such as “source, target” shows where its links start.")
    pages, below = pages_of(file, table[:k]), table[k:]
    file.settle(header=None)
    plan = plan_links(file, below)
    return attach(file, links_of(file, plan, below[plan.top.start :]), pages, lead=True)
