"""Out-link lists as people type them: `A -> B, C`, `A: B C`, or `A B C`."""

import re
from dataclasses import replace

import polars as pl

from ..network import Network
from .arrows import has_arrows
from .assemble import Builder, linked, split_terms
from .cells import named
from .header import find_top, names_links
from .keywords import colon_lines, has_colon_lines, split_lists
from .reading import Reading
from .table import content_lines
from .typed import NOBODY, read_arrows


def read_lists(file: Reading) -> Network:
    if not file.content.is_workbook:
        head = file.content.head
        if has_arrows([line for _, line in content_lines(head, 200)]):
            return read_arrows(file)
        if has_colon_lines(head):
            heads, tails = colon_lines(file, "“page: target, target”")
            if len(heads) > 1 and names_links([heads[0], tails[0]]):
                heads, tails = heads[1:], tails[1:]
            tails = ["" if NOBODY.fullmatch(tail) else tail for tail in tails]
            pages = pl.Series(heads, dtype=pl.String)
            return _web(pages, _parted(pages, split_lists(tails), set(tails) & set(heads)))
    if file.content.suffix == ".sif":
        # Cytoscape puts the kind of link between a page and its targets.
        return _web(file.table.column(0), file.table.cells.list.slice(2))
    top = find_top(file.sample, file.choices.header)
    top.report(file)
    rows = file.table[top.start :]
    pages, targets = rows.column(0), rows.cells.list.slice(1)
    if pages.has_nulls():
        raise file.refusal("this row has no page.", rows.line(pages.is_null().arg_true()[0]))
    if rows.width > 2 and rows.column(2).str.starts_with("{").all():
        return _read_attributed(file, rows.cells.to_list(), rows.lines.tolist())
    if top.names and rows.width == 2:
        targets = _parted(pages, split_terms(rows.column(1)), set())
    web = _web(pages, targets)
    if named(top.names or [], "incoming") == 1:
        file.facts.append("each page with the pages that link to it")
        return replace(web, sources=web.targets, targets=web.sources)
    return web


def _parted(pages: pl.Series, targets: pl.Series, whole: set[str]) -> pl.Series:
    """Part `B C` where it is no page, and no page's name has a space."""
    if not pages.str.contains(" ", literal=True).any():
        return targets.list.join(" ").str.extract_all(r"\S+")
    # `Home: Our team` has no comma in it, yet names one page.
    joined = targets.list.join(" ")
    return pl.select(
        pl.when(joined.is_in(list(whole))).then(pl.concat_list(joined)).otherwise(targets)
    ).to_series()


def _web(pages: pl.Series, targets: pl.Series) -> Network:
    pairs = pl.DataFrame({"page": pages, "target": targets}).explode("target", empty_as_null=True)
    return linked(pairs["page"], pairs["target"].replace("", None))


def _read_attributed(file: Reading, rows: list[list[str]], lines: list[int]) -> Network:
    """networkx's edge list: `A B {'weight': 2}`."""
    builder = Builder(file)
    for row, line in zip(rows, lines, strict=True):
        weight = re.search(r"""['"]weight['"]:\s*([^,}]+)""", " ".join(row[2:]))
        if len(row) > 1:
            builder.link(row[0], row[1], weight and weight[1], line=line)
    return builder.web(ordered=True)
