"""What a table holds: links, out-link lists, a matrix, pages, keywords or plain numbers."""

import re
from collections import Counter

from .cells import (
    is_entry,
    is_number,
    is_whole,
    named,
    names_pages,
    plain_name,
    quoted,
    shape,
    surely_names_pages,
)
from .header import find_top, matrix_body, names_links, names_lists, stand_ins, title_rows
from .keywords import is_term_matrix
from .reading import Reading
from .table import Table

type Rows = list[list[str]]


def table_kind(file: Reading) -> str:
    """A key of `FORMATS`. Where the rows could be two things, the likelier, with a question."""
    table, choices = file.sample, file.choices
    if not len(table):
        raise file.refusal("it is empty.")
    if choices.source or choices.target or choices.weight:
        return "links"
    if choices.direction:
        return "matrix"
    body = table[title_rows(table) :]
    if _has_two_parts(body.head):
        return "combined"
    top = find_top(table, choices.header)
    if top.names and names_links(top.names):
        return "lists" if _holds_lists(top.names, table[top.start :]) else "links"
    if kind := _counted_kind(file, body.head) or _matrix_kind(file, matrix_body(body)):
        return kind
    if is_term_matrix(body) and not any(map(is_number, body.head[0] + [body.head[1][0]])):
        names_terms = named(body.head[0][:1], "keywords") == 0
        if names_terms or _is_binary(body.head[1:], 1):
            return "keywords"
    page_top = find_top(table, choices.header, names_pages)
    if not top.names and page_top.names:
        titled = named(page_top.names[1:], "title") is not None
        if titled or not _is_linked(table[page_top.start :].head):
            top = page_top
            if choices.header is None and _could_be_link(page_top.names, table.head[-1]):
                row = quoted(" ".join(page_top.names))
                file.questions.append(f"The row {row} was read as a header, not as a link.")
    rows = table[top.start :].head
    if not rows:
        raise file.refusal("it has a header and no rows.")
    return _headed_kind(top.names, rows) if top.names else _bare_kind(file, table, rows)


def _could_be_link(names: list[str], row: list[str]) -> bool:
    """Whether a header such as `index, about` looks like a link among the rows under it."""
    alike = list(map(shape, names)) == list(map(shape, row))
    return alike and len(names) in (2, 3) and not surely_names_pages(names)


def _holds_lists(names: list[str], rows: Table) -> bool:
    """Whether a row names several targets: in further cells, or as `B, C` in one."""
    if len(names) != 2 or named(names, "target") == 0:
        return names_lists(names)
    pages = {row[0] for row in rows.head}
    cells = [row[1] for row in rows.head if len(row) > 1 and row[1] not in pages]
    if plain_name(names[1]).endswith(("s", "linksto", "linkedfrom")):
        several = any(pages & set(re.split(r"[\s,;|]+", cell)) for cell in cells)
        return rows.width > 2 or (several and len(pages) == len(rows.head))
    return any(pages.issuperset(re.split(r" *[,;|] *", cell)) for cell in cells)


def _has_two_parts(rows: Rows) -> bool:
    """A table of pages, and under it a table of links."""
    if names_links(rows[0]) or not names_pages(rows[0]):
        return False
    return any(names_links(row) for row in rows[2:])


def _counted_kind(file: Reading, rows: Rows) -> str | None:
    first, rest = rows[0], rows[1:]
    if file.choices.header is False or not rest or not all(map(is_whole, first)) or len(first) > 3:
        return None
    n = int(first[0])
    if not n or (len(first) == len(rows) and _is_binary(rows)):
        return None
    if len(first) <= 2 and len(rest[0]) > 1 and rest[0][0] in ("0", "1"):
        titled = (len(row) > 1 and not is_number(row[1]) for row in rest[:n])
        if all(titled):
            return "combined"
    if len(first) == 1:
        if len(rest) == n > 2 and all(len(row) == n for row in rest) and _is_binary(rest):
            return "matrix"
        data = rest[1:] if len(rest[0]) == 1 else rest
        widths = {len(row) for row in data}
        even = all(width % 2 == 0 for width in widths) or widths == {3}
        return "counted" if data and even else None
    ends = [cell for row in rest for cell in row[:2]]
    if not all(map(is_whole, ends)) or len({len(row) for row in rest}) > 1:
        return None
    m = int(first[-1])
    if max(map(int, ends)) > n or (len(first) == 3 and first[0] != first[1]):
        return None
    if file.content.is_long:
        return "counted" if m > n else None
    total = len(file.sample) - (len(file.sample.head) - len(rows)) - 1
    if m > max(n, total) and file.choices.header is None:
        file.questions.append(
            f"The first line, “{' '.join(first)}”, was read as a link. If it counts the pages and "
            f"links, the file is cut short: it holds {total:,}."
        )
    if m != total or len(rest[0]) < 2:
        return None
    counts = first[-1] not in ends or total > 50 or len(first) != len(rest[0])
    if total <= 50 and len(first) == len(rest[0]) and file.choices.header is None:
        verb = "the numbers of pages and links, not as a link"
        verb = verb if counts else "a link, not as the numbers of pages and links"
        file.questions.append(f"The first line, “{' '.join(first)}”, was read as {verb}.")
    return "counted" if counts or file.choices.header else None


def _is_binary(rows: Rows, start: int = 0) -> bool:
    return all(re.fullmatch(r"([01]([.,]0*)?)?", cell) for row in rows for cell in row[start:])


def _matrix_kind(file: Reading, body: Table) -> str | None:
    """Faulty matrices count too, so that the matrix reader can name the fault."""
    rows = body.head[:300]
    first, labels = rows[0], [row[0] for row in rows[1:]]
    inner = [cell for row in rows[1:] for cell in row[1:300]]
    marks = sum(map(is_entry, inner))
    if len(rows) < 2 or marks < 0.75 * len(inner) or not inner:
        return None
    across = [cell for cell in first if cell]
    if across == stand_ins(len(body) - 1) and len(across) > 2 and not first[0]:
        return "matrix"
    labelled = len(set(labels)) == len(labels) > 1 and len(set(across)) == len(across)
    shared = {x.lower() for x in labels} & {x.lower() for x in across}
    if labelled and len(shared) > 0.6 * len(labels) and body.width > 2:
        has_corner = not is_number(first[0])
        if has_corner or len(first) < body.width:
            return "matrix"
    has_header = not any(map(is_number, first))
    data = rows[has_header:]
    has_labels = not any(is_number(row[0]) for row in data)
    data = [row[has_labels:] for row in data]
    n, width = len(body) - has_header, Counter(map(len, data)).most_common(1)[0][0]
    cells = [cell for row in data for cell in row[:300]]
    zeros = sum(re.fullmatch(r"0?([.,]0*)?(e\+0+)?", cell) is not None for cell in cells)
    fractions = all(re.fullmatch(r"[01]?([.,]\d*)?(e-\d+|e\+0+)?|\d+/\d+", x) for x in cells)
    if has_header and (has_labels or names_pages(first) or n != width) and not fractions:
        return None
    if has_header and has_labels and not set(labels) & set(across) and n != width:
        return None
    if file.content.is_long:
        return "matrix" if width >= n and width > 20 and zeros > len(cells) / 3 else None
    if n == width and (fractions or (n > 3 and zeros)):
        return None if has_header and has_labels and named(first[:1], "keywords") == 0 else "matrix"
    if n == width == 3 and all(row[k : k + 1] == ["0"] for k, row in enumerate(data)):
        file.questions.append("The 3 × 3 numbers were read as a matrix, not as weighted links.")
        return "matrix"
    if n == width > 3 and not has_header and len(set(map(len, data))) == 1:
        file.questions.append("The square of numbers was read as a matrix.")
        return "matrix"
    nearly = width > (2 if fractions else 3) and n <= 2 * width and zeros >= len(cells) / 3
    return "matrix" if nearly and (not has_header or abs(n - width) < 2) else None


def _is_linked(rows: Rows) -> bool:
    """Whether the first two columns draw on one set of names."""
    sources, targets = ({row[k] for row in rows if len(row) > k} for k in (0, 1))
    return len(sources & targets) > 0.1 * min(len(sources), len(targets))


def _is_measured(rows: Rows) -> bool:
    """Whether the first two columns hold numbers that could not name pages."""
    cells = [cell for row in rows for cell in row[:2] if is_number(cell)]
    whole = r"\d+(\.0*)?|\d(\.\d+)?[eE]\+\d+"
    odd = [x for x in cells if not re.fullmatch(whole, x) or ("+" in x and float(x) % 1)]
    return len(odd) > len(rows) / 4


def _headed_kind(names: list[str], rows: Rows) -> str:
    distinct = len({row[0] for row in rows}) == len(rows)
    if not names[0] and len(names) in (3, 4) and _is_linked([row[1:] for row in rows]):
        return "links" if not _is_measured([row[1:] for row in rows]) else "pages"
    if named(names, "keywords") is not None and named(names, "title") is None:
        return "keywords"
    if len(names) == 1 or _is_measured(rows) or plain_name(names[0]) in ("x", "x0", "x1"):
        return "pages"
    if any(named(names[1:], role) is not None for role in ("title", "text")) and distinct:
        return "pages"
    if len(names) > 3 and all(is_number(cell) for row in rows for cell in row if cell):
        return "pages"
    if names_pages(names) and len(names) == 2 and distinct and not _is_linked(rows):
        return "pages"
    return "links" if _is_linked(rows) or (len(names) == 2 or not distinct) else "pages"


def _bare_kind(file: Reading, table: Table, rows: Rows) -> str:
    widths = {len(row) for row in rows}
    if widths == {1}:
        file.questions.append("Each row has one cell, so the rows were read as pages, not links.")
        return "pages"
    thirds = [row[2] for row in rows if len(row) > 2]
    if len(thirds) == len(rows) and all(cell.startswith("{") for cell in thirds):
        return "lists"
    firsts = [row[0] for row in rows]
    distinct = len(set(firsts)) == len(firsts)
    others = [cell for row in rows for cell in row[1:] if cell]
    kinds = {shape(cell) for cell in firsts}
    known = set(firsts)
    if distinct and len(rows) > 1 and sum(x in known for x in others) <= 0.2 * len(others):
        if "words" not in kinds and sum(shape(x) in kinds for x in others) < len(others) / 2:
            if table.separator == " " and max(widths) > 2:
                return "texts"
            return "keywords" if len(widths) > 1 and kinds != {"number"} else "pages"
        if table.separator == " " and len(others) > 4 * len(rows) and "words" in kinds:
            return "texts"
    if _is_measured(rows):
        return "pages"
    if distinct and len(rows) > 20 * len(set(others)) and known.isdisjoint(others):
        # Links from every page to a few hubs look the same, so the file's name decides.
        name = file.content.path.name.lower()
        if re.search("label|class|group", name):
            file.questions.append("The second column was read as a label, not as a link's target.")
            return "pages"
    if max(widths) == 2:
        return "links" if widths == {2} or not distinct else "lists"
    pages = {cell for row in rows for cell in row[:2]}
    if not all(map(is_number, pages)) and any(is_number(x) and x not in pages for x in thirds):
        return "links"
    if not all(map(is_whole, thirds)) and all(map(is_whole, pages)):
        return "links"
    if len(widths) > 1:
        if "words" in kinds and sum(x in known for x in others) <= 0.1 * len(others):
            file.questions.append("Each line was read as a page and the pages that it links to.")
        if distinct or sum(len(row) != 2 for row in rows) > len(rows) / 2:
            return "lists"
        if all(map(is_number, thirds)):
            file.questions.append("A third number in a row was read as a weight, not as a target.")
            return "links"
        return "lists"
    could_be_lists = distinct and set(thirds) <= pages and len(set(thirds)) > 1
    if could_be_lists and (not all(map(is_number, thirds)) or max(widths) > 3):
        return "lists"
    if could_be_lists:
        file.questions.append("The third column was read as weights, not as a second target.")
    return "links"
