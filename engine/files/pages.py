"""Page files: a row for each page, with its id, its title and any further columns."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from ..arrays import Ints
from ..network import RESERVED_COLUMNS, Network
from .assemble import ask_about_points, numbered_pages, page_table
from .cells import is_number, is_whole, named, names_pages, quoted, unclear, unguarded
from .header import find_top, page_rows
from .limits import MOST_COLUMNS
from .reading import Reading
from .table import Table, all_lines, comment_pattern
lazy from ..learn.digits import digits_web

_LONGEST_TITLE = 200


def read_pages(file: Reading) -> Network:
    """A table opened by itself. Where no column holds ids, its rows are numbered from 1."""
    return Network(pages_of(file, file.table))


def pages_of(file: Reading, table: Table, known: pl.Series | None = None) -> pl.DataFrame:
    """The pages of a table. `known` holds the ids of the web that they are to join."""
    top = find_top(table, file.choices.header, names_pages, known)
    top.report(file)
    rows, names = table[top.start :], top.names
    if names:
        rows = page_rows(file, rows, known)
    if not len(rows):
        raise file.refusal("it lists no pages.")
    if max(rows.width, len(names or ())) > MOST_COLUMNS:
        raise file.refusal(f"a table may have at most {MOST_COLUMNS:,} columns.")
    numeric = all(is_number(cell) for row in rows.head[:50] for cell in row[1:] if cell)
    if names:
        width = len(names)
    elif numeric or (table.separator != " " and rows.widths.min() > 2) or not table.separator:
        width = rows.width
    else:
        width = min(rows.width, 2)
    columns = [unguarded(rows.column(k)) for k in range(width)]
    file.advance(0.75)
    roles = _roles(names, columns, numeric, known)
    if rows.width > width:
        if roles.get(width - 1) not in ("title", "keywords", "text"):
            row = np.argmax(rows.widths > width)
            cause = f"this row has {rows.widths[row]} cells, but the header has {width}."
            raise file.refusal(cause, rows.line(row))
        # The last column's text holds separators and was typed without quotes.
        glue = " " if table.separator == " " else f"{table.separator or ','} "
        columns[-1] = rows.cells.list.slice(width - 1).list.join(glue).replace("", None)

    found = {role: columns[k] for k, role in roles.items()}
    for k in sorted(set(range(width)) - set(roles)):
        alone = file.content.path.name.split(".")[0] if width == 2 and roles else ""
        name = (names[k] if names else alone) or f"Column {k + 1}"
        while name in found or name in RESERVED_COLUMNS:
            name += f" {k + 1}"
        found[name] = columns[k]
        if any(re.search(r"\d[.,]\d{3}$", row[k][-5:]) for row in rows.head[:50] if k < len(row)):
            _explain_marks(file, name, columns[k])
    file.advance(0.8)
    if "id" not in found:
        file.facts.append("rows numbered from 1")
        found = {"id": numbered_pages(len(rows))["id"], **found}
    return distinct_pages(file, page_table(found), rows.lines)


def _explain_marks(file: Reading, name: str, cells: pl.Series) -> None:
    if len(odd := cells.filter(unclear(cells))):
        cause = f"{quoted(odd[0])} may have a decimal mark or a thousands mark"
        file.notes.append(f"The column {quoted(name)} stays text: {cause}.")
    else:
        ask_about_points(file, cells)


def _roles(
    names: Sequence[str] | None, columns: list[pl.Series], numeric: bool, known: pl.Series | None
) -> dict[int, str]:
    """Which columns are the id, the title, the keywords and the text."""
    header = names or []
    named_id = next((k for x in ("id", "address") if (k := named(header, x)) is not None), None)
    if "id" in header:
        named_id = header.index("id")
    key = named_id or 0
    if known is not None:
        shared = [int(known.is_in(x.head(1000).implode()).sum()) for x in columns[:50]]
        if key < len(shared) and not shared[key] and max(shared) > 0.5 * min(len(columns[0]), 1000):
            key = shared.index(max(shared))
    elif named_id is None and not _could_be_ids(columns[0], bool(names)):
        key = None
    roles = {} if key is None else {key: "id"}
    if not names:
        if len(columns) > 1 and (not numeric or key):
            roles[0 if key else 1] = "title"
        return roles
    for role in ("title", "keywords", "text"):
        free = ["" if k in roles else name for k, name in enumerate(names)]
        k = free.index(role) if role in free else named(free, role)
        # In a table of points, `label` is the class.
        if k is not None and (names[k] == role or not _is_class(names[k], columns[k])):
            roles[k] = role
    if "title" not in roles.values():
        free = ["" if k in roles else name for k, name in enumerate(names)]
        k = named(free, "address")
        if k is None and len(names) == 2 and key == 0 and free[1] and not numeric:
            k = 1 if columns[1].n_unique() > 0.8 * len(columns[1]) else None
        if k is not None:
            roles[k] = "title"
    return roles


def _is_class(name: str, column: pl.Series) -> bool:
    values = column.drop_nulls()
    return name.lower().startswith("label") and values.n_unique() <= len(values) / 2


def _could_be_ids(column: pl.Series, has_header: bool) -> bool:
    if column.has_nulls() or column.is_duplicated().any():
        return False
    cells = column.head(200).to_list()
    if not all(map(is_number, cells)):
        return True
    # Under a name of its own, a column of numbers is a measurement.
    return not has_header and all(map(is_whole, cells))


def distinct_pages(file: Reading, pages: pl.DataFrame, lines: Ints) -> pl.DataFrame:
    """Drop rows that repeat another whole. Refuse a missing id, and two pages with one id."""
    ids = pages["id"]
    if ids.has_nulls():
        raise file.refusal("this page has no id.", int(lines[ids.is_null().arg_true()[0]]))
    if ids.n_unique() == len(ids):
        return pages
    kept = pages.with_row_index("\0").unique(pages.columns, keep="first", maintain_order=True)
    again = kept.filter(~pl.col("id").is_first_distinct())
    if len(again):
        page = again["id"][0]
        cause = f"the id {quoted(page)} was given on line {lines[(ids == page).arg_true()[0]]} too."
        raise file.refusal(cause, int(lines[again["\0"][0]]))
    return kept.drop("\0")


def read_texts(file: Reading) -> Network:
    """Lines of an id, a space and running text. Short texts are titles."""
    lines = all_lines(file.text).str.strip_chars()
    file.advance(0.3)
    kept = (lines != "") & ~lines.str.contains(comment_pattern(file.content.head))
    numbers = np.flatnonzero(kept.to_numpy()) + 1
    parts = lines.filter(kept).str.replace(r"\s+", " ").str.splitn(" ", 2).struct.unnest()
    ids, texts = parts["field_0"], parts["field_1"]
    file.advance(0.6)
    if len(ids) > 1 and re.fullmatch(r"(?i)id (title|text|name|label)", f"{ids[0]} {texts[0]}"):
        ids, texts, numbers = ids[1:], texts[1:], numbers[1:]
    is_long = (texts.str.len_bytes() > _LONGEST_TITLE).sum() > len(texts) / 4
    pages = pl.DataFrame({"id": ids, "text" if is_long else "title": texts})
    return Network(distinct_pages(file, pages, numbers))


def read_digits(file: Reading) -> Network:
    """The LED exercise's file: a count, then each digit and its bitmap."""
    return digits_web(file.text, file.content.path)
