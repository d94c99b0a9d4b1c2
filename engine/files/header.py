"""The top of a table: title rows to skip, and the header if there is one."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .cells import is_number, named, plain_name, quoted, shape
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
    return named(row, "target") == 1 or (len(row) == 2 and plain_name(row[1]) == "links")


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


def find_top(
    table: Table,
    header: bool | None,
    is_header: Callable[[Sequence[str]], bool] = names_links,
) -> Top:
    """Where the data start. `header` is the user's word on it; `is_header` knows usual names."""
    rows = table.head
    if not rows:
        return Top(0)
    skip = title_rows(table)
    fitting = [k for k, row in enumerate(rows[:_MOST_TITLES]) if is_header(row)]
    if table.separator == " " and is_header is names_links:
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
        if known <= skip or under_titles:
            return _top(rows, known, True)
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


def _are_titles(rows: list[list[str]], header: int) -> bool:
    """Whether the rows above a header share no page with those below it."""
    below = {cell for row in rows[header:] for cell in row[:2] if not is_number(cell)}
    return not any(row[0] in below for row in rows[:header])


def _stands_out(rows: list[list[str]], links: bool) -> bool:
    """Whether the first row is names over columns that look otherwise."""
    first, *rest = rows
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


def _doubt(first: list[str], rest: list[list[str]]) -> str | None:
    """A question where the first link joins two pages that no other link touches, as few do."""
    used = Counter(cell for row in rest for cell in row[:2])
    alone = sum(all(used[cell] == 1 for cell in row[:2]) for row in rest)
    if len(rest) < 3 or alone > len(rest) / 20 or len(first) < 2:
        return None
    if any(used[cell] or shape(cell) != "words" for cell in first[:2]):
        return None
    return f"The first row, {quoted(' → '.join(first[:2]))}, was read as a link, not as a header."
