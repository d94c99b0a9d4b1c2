"""The top of a table: title rows to skip, and the header if there is one."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import polars as pl

from .cells import (
    is_entry,
    is_number,
    named,
    numbers,
    plain_name,
    quoted,
    shape,
    surely_names_pages,
)
from .reading import Reading
from .table import Table

_MOST_TITLES = 10
_PAIRS = [("u", "v"), ("i", "j"), ("start", "end"), ("page", "link")]


@dataclass(frozen=True)
class Top:
    start: int
    """The first row of data."""
    names: list[str] | None = None
    titles: tuple[str, ...] = ()
    doubt: str | None = None

    def report(self, file: Reading) -> None:
        file.settle(header=self.start > len(self.titles))
        file.notes += [f"The title {quoted(title)} was skipped." for title in self.titles]
        if self.doubt:
            file.questions.append(self.doubt)


def names_links(row: Sequence[str]) -> bool:
    """Whether a row reads as the header of a link list."""
    if any(map(is_number, row)):
        return False
    if named(row, "source") is not None and named(row, "target") is not None:
        return True
    if len(row) < 2 or named(row[:1], "id") is None:
        return False
    return 1 in (named(row, "target"), named(row, "incoming")) or names_lists(row)


def names_lists(row: Sequence[str]) -> bool:
    """Whether a header reads `page, links` or `page, link 1, link 2, …`."""
    names = [plain_name(name) for name in row[1:]]
    numbered = all(re.fullmatch(r"(out)?(link|target|linksto)\d+", name) for name in names)
    return names == ["links"] or (numbered and len(names) > 1)


def stand_ins(n: int) -> list[str]:
    """What R calls columns that have no names."""
    return [f"V{k + 1}" for k in range(n)]


def title_rows(table: Table) -> int:
    """How many rows at the top are a title: out of shape, and made of words used nowhere else."""
    rows = table.head
    used = Counter(cell for row in rows for cell in row)
    for k, row in enumerate(rows[: min(_MOST_TITLES, len(rows) - 1)]):
        filled = [cell for cell in row if cell]
        below = Counter(len(row) for row in rows[k + 1 :])
        usual, alike = below.most_common(1)[0]
        words = [cell for cell in filled if not is_number(cell)]
        if not words or any(used[word] > filled.count(word) for word in words):
            return k
        if table.separator == " ":
            regular = alike >= max(2, below.total() - 2)
            is_title = regular and len(row) != usual and len(words) > 1 and not names_links(row)
            is_title &= any(len(word) > 3 and shape(word) == "words" for word in words)
            is_title &= len(row) != usual - 1 or usual < 3
        else:
            is_title = (len(filled) == 1 and len(filled[0]) > 3 and usual > 1) or (
                len(filled) == 2 and usual > 3 and bool(row[0]) and not names_links(row)
            )
        if not is_title:
            return k
    return 0


def matrix_body(table: Table, file: Reading | None = None) -> Table:
    """A labelled matrix without a rule after its labels, and without totals beside and below."""
    if len(table) < 3:
        return table
    if all(row[1:2] == ["|"] for row in table.head[1:]):
        table = replace(table, cells=table.cells.list.filter(pl.element() != "|"))
    first, last = table.head[0], table.cells[-1].to_list()
    beside, below = named(first[-1:], "total") == 0, named(last[:1], "total") == 0
    if beside and below and not _adds_up(table):
        return table  # A page of that name.
    if below:
        table = table[:-1]
    if beside:
        ends = pl.col("cells").list.len()
        kept = pl.when((ends == table.width) | (pl.int_range(pl.len()) == 0)).then(ends - 1)
        cells = table.cells.to_frame("cells").select(
            pl.col("cells").list.head(kept.otherwise(ends))
        )
        table = replace(table, cells=cells.to_series())
    if file and (beside or below):
        file.facts.append("totals skipped")
    return table


def _adds_up(table: Table) -> bool:
    """Whether the last entry of each row but the first and the last is the sum of the others."""
    rows = [numbers(pl.Series(row[1:], dtype=pl.String)).fill_null(0) for row in table.head[1:-1]]
    return all(len(row) and abs(row[:-1].sum() - row[-1]) < 0.02 for row in rows[:50])


def page_rows(file: Reading, rows: Table, known: pl.Series | None) -> Table:
    """The rows under the header of a page or keyword file, without units above and totals below."""
    if len(rows) < 2:
        return rows
    first, last = rows.head[0], rows.cells[-1].to_list()
    is_units = all(re.fullmatch(r"[-–%]?|\(.*\)|\[.*\]", cell) for cell in first)
    is_total = named(last[:1], "total") == 0 and len(last) > 1 and all(map(is_entry, last[1:]))
    if is_total and (known is None or last[0] not in known):
        file.notes.append(f"The row {quoted(' '.join(last))} was skipped.")
        rows = rows[:-1]
    if is_units and (known is None or first[0] not in known):
        file.notes.append(f"The row {quoted(' '.join(first))} was skipped.")
        rows = rows[1:]
    return rows


def find_top(
    table: Table,
    header: bool | None,
    is_header: Callable[[Sequence[str]], bool] = names_links,
    pages: pl.Series | None = None,
) -> Top:
    """Where the data start. `header` is the user's word on it; `is_header` knows usual names.

    A row that starts with one of `pages`, the ids of a web, is no title.
    """
    rows = table.head
    if not rows:
        return Top(0)
    if not header and pages is not None and rows[0][0] in pages and not surely_names_pages(rows[0]):
        return Top(0)
    skip = title_rows(table)
    fitting = [k for k, row in enumerate(rows[:_MOST_TITLES]) if is_header(row)]
    if is_header is not names_links:
        fitting = [k for k in fitting if surely_names_pages(rows[k]) or not _recurs(rows, k)]
    elif table.separator == " ":
        # A title such as "Links from A to B" holds both names too, but is wider than the rows.
        fitting = [
            k for k in fitting if len(rows[k]) <= max(map(len, rows[k + 1 : k + 9]), default=3)
        ]
        fitting = [
            k for k in fitting if len(rows[k]) < 4 or len(set(map(len, rows[k : k + 9]))) == 1
        ]
    known = fitting[0] if fitting else None
    if known is not None and header is not False:
        under_titles = is_header is names_links and _are_titles(rows, known)
        # A row of group names may stand above the names of the columns.
        under_titles |= known == 1 and named(rows[1][:1], "id") == 0 and len(rows[1]) > 1
        if known <= skip or under_titles:
            return replace(_top(rows, known, True), doubt=_header_doubt(rows, known, header))
    if header or (header is None and _stands_out(rows[skip:], is_header is names_links)):
        return _top(rows, skip, True)
    top = _top(rows, skip, False)
    if is_header is not names_links:
        return top
    for comment in reversed(table.comments[-1:]):
        text = comment.lstrip("#%/ \t")
        names = [x.strip() for x in text.split(table.separator if table.separator != " " else None)]
        if len(names) == len(rows[skip]) and names_links(names):
            return Top(top.start, names, top.titles)
    doubt = _doubt(rows[skip], rows[skip + 1 :]) if header is None else None
    return Top(top.start, None, top.titles, doubt)


def _top(rows: list[list[str]], skip: int, header: bool) -> Top:
    titles = tuple(" ".join(row).strip() for row in rows[:skip])
    return Top(skip + header, rows[skip] if header else None, titles)


def _recurs(rows: list[list[str]], k: int) -> bool:
    """Whether row k starts with a page of another row, or names one that starts another row."""
    first = rows[k]
    return any(
        first[0] in row[:2] or row[0] in first[1:2] for row in rows if row != first and row[0]
    )


def _header_doubt(rows: list[list[str]], k: int, header: bool | None) -> str | None:
    """A question where both names of a header are pages further down, or links stand above it."""
    below = {cell for row in rows[k + 1 :] if row != rows[k] for cell in row[:2]}
    is_ours = rows[k][:2] == ["source", "target"]  # As Eigensurf writes it.
    under_links = any(len(row) == len(rows[k]) and all(row) for row in rows[:k])
    doubted = under_links or below.issuperset(rows[k][:2])
    if header is None and not is_ours and len(rows[k]) > 1 and doubted:
        return f"The row {quoted(' → '.join(rows[k][:2]))} was read as a header, not as a link."
    return None


def _are_titles(rows: list[list[str]], header: int) -> bool:
    """Whether the rows above a header share no page with those below it."""
    below = {cell for row in rows[header:] for cell in row[:2] if not is_number(cell)}
    return not any(row[0] in below for row in rows[:header])


def _stands_out(rows: list[list[str]], links: bool) -> bool:
    """Whether the first row is names over columns that look otherwise."""
    first, *rest = rows
    if links and len(rest) > 1 and _counts_columns(first, rest):
        return True
    if not rest or any(is_number(cell) for cell in first[:2]):
        return False
    if any(cell and cell in row[:2] for cell in first[:2] for row in rest):
        return False
    pair = tuple(plain_name(cell) for cell in first[:2])
    if links and len(pair) == 2:
        stems = {name[:-1] for name in pair}
        twins = len(stems) == 1 and pair[0][-1:] + pair[1][-1:] in ("12", "ab")
        twins &= stems <= {"node", "id", "page", "vertex", "v", "url", "user", "col", "column"}
        twins &= not any(plain_name(cell)[:-1] in stems for row in rest for cell in row[:2])
        if twins or (pair in _PAIRS and (len(pair[0]) > 1 or shape(rest[0][0]) != "letter")):
            return True
    odd = []
    for k, name in enumerate(first):
        shapes = {shape(row[k]) for row in rest[:200] if k < len(row) and row[k]}
        plain = len(shapes) == 1 and shapes.isdisjoint({"words", shape(name)})
        odd.append(plain and not is_number(name) and (shapes == {"number"} or len(rest) > 1))
    if links:
        return all(odd[:2]) or (any(odd[2:]) and named(first, "weight") is not None)
    return any(odd) and not any(map(is_number, first))


def _counts_columns(first: list[str], rest: list[list[str]]) -> bool:
    """pandas heads columns that have no names 0, 1 and so on, after the blank over its index."""
    index = first[0] == ""
    if first[index:] not in (["0", "1"], ["0", "1", "2"]):
        return False
    return index or not any(is_number(cell) for row in rest for cell in row[:2])


def _doubt(first: list[str], rest: list[list[str]]) -> str | None:
    """A question where the first link joins two pages that no other link touches, as few do."""
    used = Counter(cell for row in rest for cell in row[:2])
    alone = sum(all(used[cell] == 1 for cell in row[:2]) for row in rest)
    if len(rest) < 3 or alone > len(rest) / 20 or len(first) < 2:
        return None
    if any(used[cell] or shape(cell) != "words" for cell in first[:2]):
        return None
    return f"The first row, {quoted(' → '.join(first[:2]))}, was read as a link, not as a header."
