"""A file given as the pages of a web: a table, JSON, `id: title` or `id text` lines."""

import re

import polars as pl

from .cells import names_pages
from .keywords import colon_lines, has_dash_lines
from .pages import distinct_pages, pages_of, read_texts
from .reading import Reading
from .table import content_lines
lazy from .json_graph import json_pages


def page_file(file: Reading, known: pl.Series) -> pl.DataFrame:
    """`known` holds the ids of the web that the pages are to join."""
    if file.content.is_workbook:
        return pages_of(file, file.table, known)
    if re.match(r"\s*(\{|\[\s*\{)", file.content.head):
        return json_pages(file)
    lines = [line for _, line in content_lines(file.content.head, 200)]
    has_colons = lines and all(re.match(r"[^\s,;]+:\s", line) for line in lines)
    if has_colons or has_dash_lines(file.content.head):
        ids, titles = colon_lines(file, "“page: title”")
        return distinct_pages(file, pl.DataFrame({"id": ids, "title": titles}), file.table.lines)
    if file.sample.separator == " " and len({len(row) for row in file.sample.head}) > 1:
        if (
            not known.is_in([line.split()[0] for line in lines]).any()
            or known.is_in([line for line in lines if " " in line]).any()
        ):
            # Each whole line is one name.
            numbers, names = zip(*content_lines(file.text), strict=True)
            if names[0] not in known and names_pages(names[:1]):
                numbers, names = numbers[1:], names[1:]
            return distinct_pages(file, pl.DataFrame({"id": names}), pl.Series(numbers).to_numpy())
        if not all(line.endswith('"') for line in lines[1:]):
            return read_texts(file).pages
    return pages_of(file, file.table, known)
