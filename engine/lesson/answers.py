"""Reading a pasted answer: scores or an order, as typed or as a program printed them."""

import re
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby

import numpy as np

from ..arrays import Floats, Ints
from ..errors import EigensurfError
from ..wording import count
from .problem import Problem

MOST_CHARACTERS = 2_000_000

_MARKS = r"""\s,;:=≈<>≥→⇒\[\](){}|&$"'“”"""
_TOKEN = re.compile(rf"[^{_MARKS}]+|\S")
_MARK = re.compile(rf"[{_MARKS}.\\…_*•–—-]+")
_PLACE = re.compile(r"#(\d+)|(\d+)(?:st|nd|rd|th)")
_NUMBER = re.compile(
    r"([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?)(?:/([1-9]\d*)|(%))?", re.I | re.A
)
_FACTOR = re.compile(r"(1\.0+e[-+]\d{1,2})\d?\s*\*")
_DECIMAL_COMMA = re.compile(r"(?<!\d)(?<!\d,)(\d+),(\d+)(?!\d|,\d)")
# What MATLAB, NumPy, pandas, R, Julia and LaTeX print around a vector, and what takes its place.
_WRAPPINGS = [
    (re.compile(pattern, re.MULTILINE), instead)
    for pattern, instead in (
        (r"^ *(>>|octave:\d+>|In ?\[\d+\]:|\d+-element ).*$|^ *(Out)?\[\d+\](:| (?= *\d))", ""),
        (r"(^|(?<==)) *\d+[×x]\d+( [a-z ]+)? *$", ""),
        (r"\A\s*\w+ *= *(?=[\[(\n]|np\.|array)", ""),
        (r"^ *Columns? \d+( (through|and) \d+)?:? *$|^(Name: .*)?dtype: \w+$|, dtype=\w+", ""),
        (r"(?<=[\d.]) ?[-+] ?(0\.?0*(e\+00)?|\d\.?\d*e-(1[2-9]|[2-9]\d))[ij]\b", ""),
        (r"\\[td]?frac\{(\d+)\}\{(\d+)\}", r" \1/\2 "),
        (r"\\(begin|end)\{\w+\}|\\(left|right)\b|(?<=[\])}])\^?(T|\\top|\{\\?\w+\})(?!\w)|->", " "),
        (r"(?<=\d) %", "%"),
        (r"^ *([1-9]\d*)\.0000(?= +0\.\d+ *$)", r"\1"),  # an index beside its score
    )
]
_FILLER = re.compile(r"(?i)and|then|with|has|(page|node|score)s?|(page)?rank|order|(eigen)?vector")
# The end of `Order: …` or `The ranking is …`, but not the colon of `Z: 0.1, D: 0.2`.
_LEAD_IN = re.compile(r"([:=]|\b(is|are|was|got|get)\b:?)(?=\s*$|\s*[^\d\s]|\s*[\d.]+[\s,;]+\d)")


@dataclass(frozen=True, eq=False)
class Scores:
    """`units[k]` is the worth of the last digit of `values[k]`. `rows` are the pages, if named."""

    values: Floats
    units: Floats
    rows: Ints | None
    typed: list[str]


@dataclass(frozen=True, eq=False)
class Order:
    rows: Ints


@dataclass(frozen=True)
class _Item:
    """A page, a number, or (where ids are numbers) perhaps either."""

    text: str
    line: int
    row: int | None
    number: re.Match[str] | None

    @property
    def whole(self) -> bool:
        return self.text.isascii() and self.text.removesuffix(".").isdecimal()

    @property
    def score(self) -> bool:
        return self.row is None and not self.whole


def _unwrapped(text: str) -> tuple[str, float]:
    """The text without what programs print around a vector, and MATLAB's common factor."""
    if len(text) > MOST_CHARACTERS:
        raise EigensurfError("This answer is too long. The first few pages with their scores do.")
    text = text.replace("\r\n", "\n").replace("−", "-")
    factor = 1.0
    if found := _FACTOR.search(text):
        text, factor = text.replace(found[0], ""), float(found[1])
    for pattern, instead in _WRAPPINGS:
        text = pattern.sub(instead, text)
    if len(_DECIMAL_COMMA.findall(text)) > 1 and not re.search(r"\d\.\d", text):
        text = _DECIMAL_COMMA.sub(r"\1.\2", text)
    return text, factor


def read_vector(text: str) -> tuple[float, ...]:
    """Numbers alone, such as a start for the power method."""
    text, factor = _unwrapped(text)
    items = _items({}, text)
    return tuple(_scores(items, None, factor).values.tolist()) if items else ()


def read_answer(problem: Problem, text: str) -> Scores | Order:
    text, factor = _unwrapped(text)
    if not (items := _items(problem.web.cached("names", lambda: _names(problem)), text)):
        raise EigensurfError("Paste the pages' scores, or the pages in order.")
    items = _without_ranks(_table_cells(items) or items)

    n, numbers = problem.web.size, all(item.number for item in items)
    wholes = [item.text.rstrip(".") for item in items if not item.score]
    # Whole numbers in a vector of scores are 0, or the 1 of a page that has it all.
    vector = {*wholes} <= {"0", "1"} and (len(wholes) < n or (wholes.count("1") == 1 and n > 2))
    if numbers and len(items) == n and vector:
        return _scores(items, None, factor)
    if not any(item.score for item in items) and (rows := _pages(problem, items)) is not None:
        return Order(rows[::-1] if "<" in text and ">" not in text else rows)
    return _labelled(problem, items, factor)


def _names(problem: Problem) -> dict[str, int]:
    """Ids before titles, and both before their lower-case forms."""
    web, names = problem.web, {}
    for column in (web.labels.str.to_lowercase(), web.pages["id"].str.to_lowercase()):
        names.update(zip(column.to_list(), range(web.size), strict=True))
    for column in (web.labels, web.pages["id"]):
        names.update(zip(column.to_list(), range(web.size), strict=True))
    return names


def _items(names: dict[str, int], text: str) -> list[_Item]:
    """The pages and numbers from left to right, after any words that lead up to them."""
    longest, items = min(max(map(len, names), default=0), 300), []
    lines = [line for line in text.splitlines() if line.strip()]
    for number, line in enumerate(lines):
        found, strange = _read_line(line, number, names, longest)
        if strange and not items:
            if len(lines) == 1 and all(sign in names for sign in line.strip()):
                return [_Item(sign, number, names[sign], None) for sign in line.strip()]
            # `I got …` begins with what may be a page. A longer run of them is the answer.
            if len(found) < 2 and (lead_in := _LEAD_IN.search(line, strange.start())):
                found, strange = _read_line(line[lead_in.end() :], number, names, longest)
            elif not found and _is_heading(line, lines[-1]):
                continue
        if strange:
            what = "neither a page of this web nor" if names else "not"
            raise EigensurfError(f"“{strange[0][:40]}” is {what} a number.")
        items += found
    return items


def _is_heading(line: str, last_line: str) -> bool:
    """Several words above a table of numbers."""
    return (
        len(line.split()) > 1 and not re.search(r"\d", line) and bool(re.search(r"\d", last_line))
    )


def _read_line(
    line: str, number: int, names: dict[str, int], longest: int
) -> tuple[list[_Item], re.Match[str] | None]:
    """A line's items up to the first word that is none, and that word.

    The longest name wins, as titles hold spaces and commas.
    """
    tokens, k, items = list(_TOKEN.finditer(line)), 0, []
    while k < len(tokens):
        token = tokens[k]
        word, row, after = token[0], None, k + 1
        for last in range(k, len(tokens)):
            name = line[token.start() : tokens[last].end()]
            if len(name) > longest + 1:
                break
            for form in (name, name.lower(), name.removesuffix(".")):
                if form in names:
                    word, row, after = name, names[form], last + 1
                    break
        k = after
        if row is None and (place := _PLACE.fullmatch(word)):
            word = place[1] or place[2]
        value = _NUMBER.fullmatch(word) or _NUMBER.fullmatch(word.removesuffix("."))
        # `D-J-H` is three pages, and `x_D` is one.
        parts = re.split("[-–]", re.sub(r"^[a-z]_", "", word))
        function = line.startswith("(", token.end())  # as in `PR(D)` or `array([…])`
        if row is not None or value:
            items.append(_Item(word, number, row, value))
        elif all(part in names for part in parts):
            items += [_Item(part, number, names[part], None) for part in parts]
        elif not (_MARK.fullmatch(word) or _FILLER.fullmatch(word) or function):
            return items, token
    return items, None


def _table_cells(items: list[_Item]) -> list[_Item]:
    """Where each line names one page among other columns: that page, and its first score."""
    cells = []
    for _, group in groupby(items, lambda item: item.line):
        line = list(group)
        pages = [item for item in line if item.number is None]
        scores = [item for item in line if item.score]
        if len(pages) != 1 or not scores:
            return []
        cells += [pages[0], scores[0]]
    return cells if len(cells) > 2 else []


def _without_ranks(items: list[_Item]) -> list[_Item]:
    """Drop a first column that counts 1, 2, 3, … (or 1, 2, 2, 4) before the pages."""
    starts = [k for k, item in enumerate(items) if k == 0 or item.line != items[k - 1].line]
    if len(starts) < 2:
        starts = list(range(0, len(items), 2)) if items and items[0].row is None else []
    rank = 0
    for place, k in enumerate(starts, start=1):
        if not (items[k].whole and k + 1 < len(items) and k + 1 not in starts[place : place + 1]):
            return items
        if items[k + 1].row is None or items[k].text.rstrip(".") not in (str(place), str(rank)):
            return items
        rank = int(items[k].text.rstrip("."))
    dropped = set(starts)
    return [item for k, item in enumerate(items) if k not in dropped]


def _labelled(problem: Problem, items: list[_Item], factor: float) -> Scores:
    half = len(items) // 2
    numbering, values = [item.text.rstrip(".") for item in items[::2]], items[1::2]
    if half == problem.web.size and all(item.score and item.number for item in values):
        # Lines that are only counted say no more than a bare vector does.
        counted = any(numbering == [str(k + first) for k in range(half)] for first in (0, 1))
        if counted and any(item.row is None for item in items[::2]):
            return _scores(values, None, factor)
    for pages, values in (
        (items[::2], items[1::2]),
        (items[1::2], items[::2]),
        (items[:half], items[half:]),
    ):
        paired = len(pages) == len(values) and all(value.number for value in values)
        if paired and (rows := _pages(problem, pages)) is not None:
            return _scores(values, rows, factor)
    if all(item.number for item in items):
        raise EigensurfError(
            f"That is {count(len(items), 'number')}, and the web has "
            f"{count(problem.web.size, 'page')}. Give a score for each, or name the pages."
        )
    raise EigensurfError("Give each page one score, or give only the pages in order.")


def _pages(problem: Problem, items: list[_Item]) -> Ints | None:
    """The pages that the items name or number: from 1 as in MATLAB, or from 0 as in NumPy."""
    if all(item.row is not None for item in items):
        return _rows(items)
    if not all(item.whole for item in items):
        return None
    n = problem.web.size
    places = np.array([min(int(item.text.rstrip(".")[:18]), n + 1) for item in items])
    places -= int(places.min() > 0)
    distinct = len(set(places.tolist())) == len(places)
    return problem.pages[places] if distinct and places.max() < n else None


def _rows(items: list[_Item]) -> Ints:
    seen: dict[int | None, None] = {}
    for item in items:
        if item.row in seen:
            raise EigensurfError(f"Page “{item.text}” is there twice.")
        seen[item.row] = None
    return np.array(list(seen), np.int64)


def _scores(items: list[_Item], rows: Ints | None, factor: float) -> Scores:
    values, units = np.zeros((2, len(items)))
    for k, item in enumerate(items):
        assert item.number is not None
        digits, below, percent = item.number.groups()
        scale = factor / float(below or (100 if percent else 1))
        values[k] = float(digits) * scale
        units[k] = 0 if below else 10.0 ** min(int(Decimal(digits).as_tuple().exponent), 0) * scale
    if not np.isfinite(values).all():
        raise EigensurfError("One of these numbers is too large to be a score.")
    # A bare 0 or 1 is meant as exactly as the numbers beside it.
    bare = np.array([item.whole for item in items])
    units[bare] = units[~bare].min() if not bare.all() else 0 if values.max() <= 1 else 1
    typed = [item.text + f" × {factor:g}" * (factor != 1) for item in items]
    return Scores(values, units, rows, typed)
