"""Reading a pasted answer: scores or an order, as typed or as a program printed them."""

import re
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from ..arrays import Floats, Ints
from ..errors import EigensurfError
from ..wording import count
from .problem import Problem

MOST_CHARACTERS = 2_000_000

_MARKS = r"""\s,;:=<>≥→\[\](){}|&"'“”"""
_TOKEN = re.compile(rf"[^{_MARKS}]+|\S")
_MARK = re.compile(rf"[{_MARKS}.\\…-]+")
_NUMBER = re.compile(
    r"([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?)(?:/([1-9]\d*)|(%))?", re.I | re.A
)
_FACTOR = re.compile(r"(1\.0+e[-+]\d{1,2})\d?\s*\*")
_DECIMAL_COMMA = re.compile(r"(?<!\d)(?<!\d,)(\d+),(\d+)(?!\d|,\d)")
# What MATLAB, NumPy, pandas and LaTeX print around a vector, and what stands in its place.
_WRAPPINGS = [
    (re.compile(pattern, re.MULTILINE), instead)
    for pattern, instead in (
        (r"\A\s*\w+ *= *(?=[\[(\n]|np\.|array)", ""),
        (r"^ *Columns? \d+( (through|and) \d+)?:? *$|^(Name: .*)?dtype: \w+$", ""),
        (r"(?<=[\d.]) ?[-+] ?0\.?0*(e\+00)?[ij]\b", ""),
        (r"\\[td]?frac\{(\d+)\}\{(\d+)\}", r" \1/\2 "),
        (r"\\(begin|end)\{\w+\}|\b(np\.)?(array|float64)\(|(?<=[\])}])\^?T\b|->", " "),
        (r"(?<=\d) %", "%"),
    )
]
_FILLERS = {"and", "then", "page", "pages"}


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


def read_answer(problem: Problem, text: str) -> Scores | Order:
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
    items = _without_ranks(_items(problem, text))
    if not items:
        raise EigensurfError("Paste the pages' scores, or the pages in order.")

    n, numbers = problem.web.size, all(item.number for item in items)
    wholes = [item.text.rstrip(".") for item in items if not item.score]
    # Whole numbers in a vector of scores are 0, or the 1 of a page that has it all.
    vector = {*wholes} <= {"0", "1"} and (len(wholes) < n or (wholes.count("1") == 1 and n > 2))
    if numbers and len(items) == n and vector:
        return _scores(items, None, factor)
    if any(item.score for item in items):
        return _labelled(problem, items, factor)
    if all(item.row is not None for item in items):
        return Order(_rows(items))
    if all(item.whole for item in items):
        # What `sort` returns in MATLAB, from 1, or `argsort` in NumPy, from 0.
        places = np.array([min(int(word[:18]), n + 1) for word in wholes])
        places -= int(places.min() > 0)
        if places.max() < n and len(set(places.tolist())) == len(places):
            return Order(problem.pages[places])
    return _labelled(problem, items, factor)


def _names(problem: Problem) -> dict[str, int]:
    """Ids before titles, and both before their lower-case forms."""
    web, names = problem.web, {}
    for column in (web.labels.str.to_lowercase(), web.pages["id"].str.to_lowercase()):
        names.update(zip(column.to_list(), range(web.size), strict=True))
    for column in (web.labels, web.pages["id"]):
        names.update(zip(column.to_list(), range(web.size), strict=True))
    return names


def _items(problem: Problem, text: str) -> list[_Item]:
    """The pages and numbers from left to right. The longest name wins, as titles hold commas."""
    names = problem.web.cached("names", lambda: _names(problem))
    longest, items = min(max(map(len, names)), 300), []
    lines = [line for line in text.splitlines() if line.strip()]
    for number, line in enumerate(lines):
        tokens, k, first = list(_TOKEN.finditer(line)), 0, len(items)
        while k < len(tokens):
            start, word, row, after = tokens[k].start(), tokens[k][0], None, k + 1
            for last in range(k, len(tokens)):
                name = line[start : tokens[last].end()]
                if len(name) > longest + 1:
                    break
                for form in (name, name.lower(), name.removesuffix(".")):
                    if form in names:
                        word, row, after = name, names[form], last + 1
                        break
            k, value = after, _NUMBER.fullmatch(word) or _NUMBER.fullmatch(word.removesuffix("."))
            if row is not None or value:
                items.append(_Item(word, number, row, value))
            elif _MARK.fullmatch(word) or word.lower() in _FILLERS:
                continue
            elif len(tokens) == len(lines) == 1 and all(sign in names for sign in word):
                items += [_Item(sign, number, names[sign], None) for sign in word]
            elif first or not _is_heading(line[start:], number + 1 < len(lines), not items):
                raise EigensurfError(f"“{word[:40]}” is neither a page of this web nor a number.")
    return items


def _is_heading(rest: str, more_lines: bool, nothing_yet: bool) -> bool:
    """`Order: …`, or `Rank Page Score` above a table."""
    introduces = bool(re.match(r"[^\d:=]*[:=]\s*\D|[^\d:=]*[:=](\s*[\d.]+[\s,;]+\d)", rest))
    heads = more_lines and not re.search(r"\d", rest) and len(_TOKEN.findall(rest)) > 1
    named = more_lines and rest.strip().lower() in ("score", "scores", "pagerank", "rank", "order")
    return nothing_yet and (introduces or heads or named)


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
    for pages, values in (
        (items[::2], items[1::2]),
        (items[1::2], items[::2]),
        (items[:half], items[half:]),
    ):
        named = all(page.row is not None for page in pages)
        if len(pages) == len(values) and named and all(value.number for value in values):
            return _scores(values, _rows(pages), factor)
    if all(item.number for item in items):
        raise EigensurfError(
            f"That is {count(len(items), 'number')}, and the web has "
            f"{count(problem.web.size, 'page')}. Give a score for each, or name the pages."
        )
    raise EigensurfError("Give each page one score, or give only the pages in order.")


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
