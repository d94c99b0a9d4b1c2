"""From named link ends, weights and page attributes to a `Network`."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl

from ..arrays import Bools, Floats, Ints
from ..network import RESERVED_COLUMNS, Network
from .cells import numbers, only_grouped, quoted, typed, unclear
from .limits import MOST_COLUMNS, require_room
from .reading import Reading

UNCLEAR = "may have a decimal mark or a thousands mark. Write it without."


def natural_order(ids: pl.Series) -> Ints:
    """The order in which people list ids: 2 before 10, and P2 before P10."""
    values = ids.cast(pl.Int64, strict=False)
    if not values.has_nulls():
        keys = pl.DataFrame({"value": values, "id": ids})
    elif len(ids) > 100_000:
        return ids.arg_sort().to_numpy()
    else:
        padded = ids.str.replace_all(r"\d+", "000000000$0").str.replace_all(r"0*(\d{10})", "$1")
        keys = pl.DataFrame({"value": padded.str.to_lowercase(), "id": ids})
    return keys.select(pl.arg_sort_by("value", "id")).to_series().to_numpy()


def linked(
    sources: pl.Series,
    targets: pl.Series,
    weights: Floats | None = None,
    pages: pl.DataFrame | None = None,
) -> Network:
    """The web of these links. A null target makes its source a page and adds no link.

    The rows of `pages` come first, then the other pages in natural order.
    """
    ids = pl.concat([sources.alias("id"), targets.alias("id")]).drop_nulls().unique()
    if pages is not None:
        ids = ids.filter(~ids.is_in(pages["id"].implode()))
    others = ids.gather(natural_order(ids)).to_frame()
    pages = others if pages is None else pl.concat([pages, others], how="diagonal")
    if targets.has_nulls():
        kept = targets.is_not_null()
        sources, targets = sources.filter(kept), targets.filter(kept)
        weights = None if weights is None else weights[kept.to_numpy()]
    web = Network(pages)
    return Network(pages, web.find(sources), web.find(targets), weights)


def numbered_pages(n: int, first: int = 1) -> pl.DataFrame:
    require_room(n, 0)
    return pl.select(id=pl.int_range(first, first + n).cast(pl.String))


def both_ways(web: Network, which: Bools | None = None) -> Network:
    """With the reverse of each link, or of those marked. A self-link stays one link."""
    back = web.sources != web.targets
    if which is not None:
        back &= which
    sources = np.concatenate([web.sources, web.targets[back]])
    targets = np.concatenate([web.targets, web.sources[back]])
    weights = None if web.weights is None else np.concatenate([web.weights, web.weights[back]])
    return Network(web.pages, sources, targets, weights, web.name)


def link_weights(file: Reading, cells: pl.Series, lines: Ints | None = None) -> Floats | None:
    """The weights that these cells give. An empty cell counts as 1."""
    if file.choices.unweighted or cells.null_count() == len(cells):
        return None
    values = numbers(cells)

    def refuse_first(faulty: pl.Series, cause: str) -> None:
        if faulty.any():
            row = faulty.arg_true()[0]
            line = None if lines is None else int(lines[row])
            raise file.refusal(f"the weight {quoted(cells[row])} {cause}", line)

    refuse_first(values.is_null() & cells.is_not_null(), "is not a number.")
    refuse_first(values < 0, "is negative. Weights must be zero or more.")
    refuse_first(unclear(cells), UNCLEAR)
    ask_about_points(file, cells)
    return values.fill_null(1).to_numpy()


def ask_about_points(file: Reading, cells: pl.Series) -> None:
    """Where spreadsheets save with semicolons, a point often marks thousands."""
    if file.choices.separator == ";" and not file.asked.format and (cell := only_grouped(cells)):
        file.questions.append(f"The point in {quoted(cell)} was read as a decimal point.")


def split_terms(cells: pl.Series, marks: str = ",;|\t\n") -> pl.Series:
    """Each cell as a list of keywords, parted at any of `marks` outside quotes."""
    terms = cells.fill_null("").str.extract_all(rf'"[^"]*"|[^{marks}\s][^{marks}]*')
    term = pl.element().str.strip_chars().str.strip_chars('"')
    return terms.list.eval(term.filter(term != ""))


def page_table(columns: dict[str, pl.Series]) -> pl.DataFrame:
    """Columns of text as a page table: keywords become lists, and further columns get types."""
    series = []
    for name, column in columns.items():
        if name == "keywords" and column.dtype == pl.String:
            column = split_terms(column)
        elif name not in RESERVED_COLUMNS:
            column = typed(column)
        if name == "id" or column.null_count() < len(column):
            series.append(column.alias(name))
    return pl.DataFrame(series)


class Builder:
    """Collects the pages and links of a format that gives them one at a time."""

    def __init__(self, file: Reading) -> None:
        self.file = file
        self.rows: dict[str, int] = {}
        self.columns: dict[str, dict[int, str]] = {}
        self.ends: list[int] = []
        self.weights: list[str | None] = []
        self.two_way: list[bool] = []
        self.lines: list[int] = []

    def page(self, page: str, attributes: Iterable[tuple[str, Any]] = ()) -> int:
        row = self.rows.setdefault(page, len(self.rows))
        for name, value in attributes:
            if isinstance(value, list):
                value = join_terms(map(str, value))
            if value is not None and value != "" and not isinstance(value, dict):
                self.columns.setdefault(name, {})[row] = str(value)
        return row

    def link(
        self, source: str, target: str, weight: Any = None, two_way: bool = False, line: int = 0
    ) -> None:
        rows = self.rows
        self.ends += (rows.setdefault(source, len(rows)), rows.setdefault(target, len(rows)))
        self.weights.append(weight_text(weight))
        self.two_way.append(two_way)
        self.lines.append(line)

    def links(
        self, sources: list[str], targets: list[str], weights: list[str | None], two_way: bool
    ) -> None:
        """Many links at once, from a format that has no lines to name."""
        ends = [""] * (2 * len(sources))
        ends[0::2], ends[1::2] = sources, targets
        for page in dict.fromkeys(ends):
            self.rows.setdefault(page, len(self.rows))
        self.ends += map(self.rows.__getitem__, ends)
        self.weights += weights
        self.two_way += [two_way] * len(sources)
        self.lines += [0] * len(sources)

    def web(self, ordered: bool = False) -> Network:
        """With `ordered`, pages stand in natural order and not as they came."""
        if len(self.columns) > MOST_COLUMNS:
            raise self.file.refusal(f"pages may have at most {MOST_COLUMNS:,} attributes.")
        n = len(self.rows)
        require_room(n * (1 + len(self.columns) / 8), len(self.lines))
        columns = {"id": pl.Series(list(self.rows), dtype=pl.String)}
        for name, role in self._roles().items():
            values = self.columns[name]
            self.file.advance(1)
            columns[role] = pl.Series([values.get(row) for row in range(n)], dtype=pl.String)
        if "title" in columns and (columns["title"] == columns["id"]).all():
            del columns["title"]
        cells = pl.Series(self.weights, dtype=pl.String)
        weights = link_weights(self.file, cells, np.array(self.lines))
        ends = np.array(self.ends, np.int32)
        pages = page_table(columns)
        if ordered:
            order = natural_order(pages["id"])
            pages, ends = pages[order], np.argsort(order)[ends]
        web = Network(pages, ends[0::2], ends[1::2], weights)
        if not any(self.two_way):
            return web
        self.file.facts.append("each undirected edge as two links")
        return both_ways(web, np.array(self.two_way))

    def _roles(self) -> dict[str, str]:
        """The column that each attribute becomes."""
        roles = {name: name for name in self.columns if name != "id"}
        known = {"title": ("title", "label", "name"), "keywords": ("keywords",), "text": ("text",)}
        for role, names in known.items():
            found = [name for wanted in names for name in roles if name.lower() == wanted]
            if found and role not in self.columns:
                roles[found[0]] = role
        return roles


def weight_text(weight: Any) -> str | None:
    return None if weight is None else str(weight).strip() or None


def join_terms(terms: Iterable[str]) -> str:
    """Keywords in one cell, as `split_terms` takes them apart."""
    return ", ".join(f'"{term}"' if set(term) & set(",;|") else term for term in terms)
