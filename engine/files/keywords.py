"""Keyword files: `page: terms` lines, rows, pairs, a term-document matrix, or JSON."""

import re

import numpy as np
import polars as pl

from ..network import Network
from ..progress import Progress, part, quiet
from .assemble import split_terms
from .cells import MARKS, is_entry, is_number, named, names_pages, numbers, quoted, unguarded
from .content import Content
from .header import find_top, page_rows, title_rows
from .pages import pages_of
from .reading import Reading, tracked
from .table import Table, content_lines, each_line
lazy from .json_graph import json_keywords

# The colon of `http://` or `Category:Trees` is part of the id where a later one has a space.
COLON_LINE = re.compile(r'("[^"]*"|[^\t]+?)(?<=\S)\s*+:(?:\s+|$)(.*)|([^:,;\t]+):(?!//)(.*)')
_DASH_LINE = re.compile(r'("[^"]*"|[^\s,;]+) +(?:[-–—=→]|-+>)(?: +|$)(.*)()()')
_BATCH = 50_000
_MARK = re.compile(r'[,;|\t"]')


def read_keywords(file: Reading) -> Network:
    return Network(keywords_of(file))


def parse_keywords(text: str) -> dict[str, list[str]]:
    """The keywords of each page, from typed lines such as `A: Ash, Alfa Romeo`."""
    file = Reading(Content.of_text(text, "Keywords"))
    return dict(_typed(file).iter_rows()) if content_lines(text, 1) else {}


def keywords_of(file: Reading, known: pl.Series | None = None) -> pl.DataFrame:
    """The columns `id` and `keywords`. `known` holds the ids of the web that they are to join."""
    if not file.content.is_workbook:
        if re.match(r'\s*(\{|\[\s*[{\["])', file.content.head):
            return _grouped(file, *json_keywords(file))
        if has_colon_lines(file.content.head) or has_dash_lines(file.content.head):
            return _typed(file)
    table = file.table
    if not len(table):
        raise file.refusal("it lists no keywords.")
    body = table[title_rows(table) :]
    if is_term_matrix(body):
        return _from_matrix(file, body, known)
    top = find_top(table, file.choices.header, names_pages, known)
    names, rows = top.names or [], table[top.start :]
    column = named(names, "keywords")
    numbered = sum(re.match(r"(?i)(key ?word|term|tag)", name) is not None for name in names) > 1
    key = named(names, "id")
    if column is not None and len(names) > 2 and not numbered and named(names, "title") is not None:
        return pages_of(file, table, known).select("id", "keywords")
    top.report(file)
    if names:
        rows = page_rows(file, rows, known)
    if not len(rows):
        raise file.refusal("it lists no keywords.")
    if key is None:
        key = int(column == 0 or _second_holds_pages(rows, known))
    ids = unguarded(rows.column(key))
    if ids.has_nulls():
        raise file.refusal("these keywords have no page.", rows.line(ids.is_null().arg_true()[0]))
    if key or (column is not None and column < len(names) - 1 and not numbered):
        return _grouped(file, ids, split_terms(rows.column(column or 0)))
    cells = rows.cells.list.slice(1)
    if rows.width > 2 and table.separator != " ":
        return _grouped(file, ids, cells)
    return _grouped(file, ids, split_terms(cells.list.join("\t")))


def has_colon_lines(text: str) -> bool:
    lines = [line for _, line in content_lines(text, 50)]
    heads = [match[1] or match[3] for line in lines if (match := COLON_LINE.fullmatch(line))]
    heads = [head for head in heads if not re.search(r'^[^"]*[,;{]|^\d+ .* ', head)]
    return len(heads) > 0.6 * len(lines) or (len(lines) == 2 and len(heads) == 1)


def has_dash_lines(text: str) -> bool:
    """Whether each line has a dash, an arrow or `=` where the colon would stand."""
    lines = content_lines(text, 50)
    return bool(lines) and all(_DASH_LINE.fullmatch(line) for _, line in lines)


def colon_lines(file: Reading, form: str) -> tuple[list[str], list[str]]:
    """What stands before and after the colon of each line. A line may run on after a comma."""
    heads, tails = [], []
    pattern = _DASH_LINE if has_dash_lines(file.content.head) else COLON_LINE
    for k, (number, line) in enumerate(each_line(file.text, part(file.advance, 0, 0.5))):
        if match := pattern.fullmatch(line):
            heads.append((match[1] or match[3]).strip().strip('"'))
            tails.append(match[2] or match[4] or "")
        elif tails and tails[-1].endswith(","):
            tails[-1] += line
        elif not heads and k < 3 and " " in line and len(content_lines(file.text, k + 2)) > k + 1:
            file.notes.append(f"The title {quoted(line)} was skipped.")
        elif len(line.split()) == 1 and "," not in line:
            heads.append(line)
            tails.append("")
        else:
            raise file.refusal(f"{quoted(line)} has no colon. Write {form}.", number)
    return heads, tails


def split_lists(tails: list[str], progress: Progress = quiet) -> pl.Series:
    """Lists parted by commas, semicolons or tabs or, where the file has none, by spaces."""
    starts, batches, marked = range(0, len(tails) + 1, _BATCH), [], False
    for start in starts:
        progress(0.3 * start / (len(tails) + 1), "")
        cells = pl.Series(tails[start : start + _BATCH], dtype=pl.String)
        batches.append(cells.str.replace(r"^[\[{](.*)[\]}],?$", "$1"))
        marked = (
            marked or batches[-1].str.replace_all(r'"[^"]*"', "").str.contains(r"[,;|\t]").any()
        )
    return pl.concat(
        split_terms(batch) if marked else split_terms(batch, " ")
        for batch in tracked(batches, part(progress, 0.3, 1))
    )


def _typed(file: Reading) -> pl.DataFrame:
    heads, tails = colon_lines(file, "“page: term, term”")
    if len(heads) > 1 and named(heads[:1], "id") == 0 and named(tails[:1], "keywords") == 0:
        heads, tails = heads[1:], tails[1:]
    terms = split_lists(tails, part(file.advance, 0.5, 0.7))
    if any(" " in tail.strip() for tail in tails) and not any(map(_MARK.search, tails)):
        file.notes.append(
            "The keywords have no commas, so each word is one. Quotes keep several words together."
        )
    return _grouped(file, pl.Series(heads, dtype=pl.String), terms)


def _grouped(file: Reading, ids: pl.Series, terms: pl.Series) -> pl.DataFrame:
    """One row a page, however many rows gave its keywords."""
    if ids.n_unique() == len(ids):
        starts = tracked(range(0, len(ids) + 1, _BATCH), part(file.advance, 0.7, 0.85))
        batches = (
            terms[start : start + _BATCH].list.filter(pl.element() != "") for start in starts
        )
        terms = pl.concat(batch.list.unique(maintain_order=True) for batch in batches)
        return pl.DataFrame({"id": ids, "keywords": terms})
    pairs = pl.DataFrame({"id": ids, "keywords": terms}).explode("keywords", empty_as_null=True)
    term = pl.col("keywords")
    terms_of_page = term.filter(term != "").unique(maintain_order=True)
    return pairs.group_by("id", maintain_order=True).agg(terms_of_page)


def _second_holds_pages(rows: Table, known: pl.Series | None) -> bool:
    if known is None or rows.width != 2:
        return False
    first, second = (rows.column(k).is_in(known.implode()).sum() for k in (0, 1))
    return second > first


def is_term_matrix(table: Table) -> bool:
    """Whether the rows are a label and then numbers, some of them zero or left empty."""
    cells = [cell for row in table.head[1:50] for cell in row[1:]]
    marks = all(map(is_entry, cells))
    return (
        table.width > 2 and marks and any(MARKS.get(cell, cell) in ("0", "0.0") for cell in cells)
    )


def _from_matrix(file: Reading, table: Table, known: pl.Series | None) -> pl.DataFrame:
    first, rows = table.head[0], table[1:]
    if is_number(first[-1]) and len(set(first[1:])) < len(first) - 1:
        # No header: the columns can only be the web's pages, in their order.
        if known is None or len(known) != table.width - 1 or is_number(first[0]):
            raise file.refusal("a term-document matrix needs the names of its terms and pages.")
        first, rows = ["", *known], table
        file.notes.append("The columns have no names, and were taken in the order of the pages.")
    corner, across = ("", first) if rows.width > len(first) else (first[0], first[1:])
    if rows.width > len(across) + 1:
        row = np.argmax(rows.widths > len(across) + 1)
        raise file.refusal("this row is longer than the header.", rows.line(row))
    down, across = rows.column(0).fill_null(""), pl.Series(across, dtype=pl.String)
    cells = rows.cells.list.slice(1).explode(empty_as_null=False)
    cells = cells.replace(MARKS)
    values, widths = numbers(cells), rows.widths - 1
    row = np.repeat(np.arange(len(rows)), widths)
    column = np.arange(len(row)) - np.repeat(np.cumsum(widths) - widths, widths)
    if values.has_nulls():
        k = values.is_null().arg_true()[0]
        raise file.refusal(f"{quoted(cells[k])} is not a number.", rows.line(int(row[k])))

    if known is not None:
        pages_down = down.is_in(known.implode()).sum() > across.is_in(known.implode()).sum()
    else:
        pages_down = named([corner], "id") == 0
        if not pages_down and named([corner], "keywords") is None:
            file.questions.append("The rows of the matrix were taken as terms.")
    held = values.to_numpy() != 0
    pages, terms = (down, across) if pages_down else (across, down)
    page, term = (row, column) if pages_down else (column, row)
    if known is not None and named([pages[-1]], "total") == 0 and pages[-1] not in known:
        pages, held = pages[:-1], held & (page < len(pages) - 1)
    ids = pl.concat([pages, pages.gather(page[held])])
    found = pl.concat([terms.clear(len(pages)), terms.gather(term[held])])
    return _grouped(file, ids, found.reshape((-1, 1)).arr.to_list())
