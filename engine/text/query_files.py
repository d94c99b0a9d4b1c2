"""Files of queries, and of judgements on which pages answer them."""

import csv
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike

from ..errors import FileError
from ..files import read_text
from .tokens import plain_words

type File = str | PathLike[str]

_MARKER = re.compile(r"(\d+[.)]|(Q|Query )\d+[.:)]|[-*•])\s+|\d+\t")
_NUMBERED = re.compile(r'"?([A-Za-z_-]{0,8}\d[\w-]*)"?(?:\s*[,;:\t]|[.)]?\s)\s*(.+)')
_HALF = "it has queries or judgements, not both. Choose the other file along with it."
_HEADINGS = {
    "name": r"(query|topic|q)?(id|no|number)",
    "query": r"(quer(y|ies)|topic|question)(text)?|text",
    "page": r"(relevant)?(page|doc|document|corpus)(s|id|ids|no)?|relevant",
    "grade": r"rel|relevance|score|grade|judge?ment",
}


class HalfJudged(FileError):
    """A file of queries without judgements, or of judgements without queries."""


@dataclass(frozen=True)
class JudgedQuery:
    name: str
    text: str
    """Plain words: operators mean nothing here. Empty where only the judgements name it."""
    grades: dict[str, float]
    """Above 0 for the id of each page that answers it."""


def read_queries(path: File) -> list[str]:
    """The queries of a file, one on each line. Those of a SMART file come as plain words."""
    text = read_text(path)
    if smart := _smart_queries(text):
        return [plain_words(query) for query in smart.values()]
    queries = [line for _, line in _lines(text)]
    queries = [line[found.end() :] if (found := _MARKER.match(line)) else line for line in queries]
    if not queries:
        raise FileError(path, "there are no queries in it.")
    return queries


def read_judged(queries: File, judgements: File | None = None) -> list[JudgedQuery]:
    """Queries with the pages that answer them, from one file or from two in either order.

    One file has lines `words of the query: id, id`. Of two, one has SMART records or lines
    `name words`; the other has `name id`, `name id grade`, `name 0 id grade` or `name id 0 0`.
    """
    if judgements is None:
        return _read_one_file(queries)
    texts = read_text(queries), read_text(judgements)
    if all(map(_lines, texts)) and _number_share(texts[0]) > _number_share(texts[1]):
        queries, judgements, texts = judgements, queries, texts[::-1]
    named = _smart_queries(texts[0]) or _named_lines(queries, texts[0])
    grades: dict[str, dict[str, float]] = {}
    for name, page, grade in _judgements(judgements, texts[1]):
        if grade > 0:
            grades.setdefault(unpadded(name), {})[page] = grade
    if grades.keys().isdisjoint(named):
        raise FileError(judgements, "it names a relevant page for none of the queries.")
    names = named | grades
    return [JudgedQuery(name, named.get(name, ""), grades.get(name, {})) for name in names]


def unpadded(name: str) -> str:
    """`0046` and `46.0` as `46`: judgements pad their numbers, and collections do not."""
    number = re.fullmatch(r"(\d{1,18})([.,]0+)?", name)
    return str(int(number[1])) if number else name


def _lines(text: str) -> list[tuple[int, str]]:
    """The lines that are no comment or empty row of a sheet, with their numbers."""
    numbered = enumerate(map(str.strip, text.replace("\xa0", " ").splitlines()), 1)
    return [(number, line) for number, line in numbered if line.strip(",;") and line[0] != "#"]


def _heading(lines: list[tuple[int, str]]) -> tuple[int, dict[str, int]]:
    """The place of the row of headings, which may stand under a title, and each role's column."""
    for place, (_, line) in enumerate(lines[:4]):
        names = [re.sub(r"[\W_]", "", cell.lower()) for cell in _cells(line, keep_empty=True)]
        columns = {
            role: k
            for role, pattern in _HEADINGS.items()
            for k, name in enumerate(names)
            if re.fullmatch(pattern, name)
        }
        if len(columns) > 1 and ("name" in columns or "query" in columns) and ": " not in line:
            if columns.keys() >= {"name", "query", "page"}:
                del columns["name"]
            return place, columns
    return -1, {}


def _rows(text: str) -> list[tuple[int, str]]:
    """`_lines`. Under headings, only the named columns, in the order of `_HEADINGS`, with tabs."""
    lines = _lines(text)
    place, columns = _heading(lines)
    if not columns:
        return lines
    separator = _separator(lines[place][1])
    rows = [(number, _cells(line, separator, True)) for number, line in lines[place + 1 :]]
    return [(n, "\t".join(row[k] for k in columns.values() if k < len(row))) for n, row in rows]


def _number_share(text: str) -> float:
    """High for judgements, whose cells are short or numbers; low for queries."""
    text = "".join(line for _, line in _rows(text[:100_000]))
    return len(re.findall(r"[\d\t]", text)) / max(len(text), 1)


def _smart_queries(text: str) -> dict[str, str]:
    """The title, words and authors of each `.I` record. `.N` says who asked, and is left out."""
    queries = {}
    for record in re.split(r"^\.I[ \t]+", text, flags=re.MULTILINE)[1:]:
        name, *fields = re.split(r"^\.([A-Z])[ \t\r]*$", record, flags=re.MULTILINE)
        parts = [body for tag, body in zip(fields[::2], fields[1::2], strict=True) if tag in "TWA"]
        if words := " ".join(parts).split():
            queries[unpadded(name.strip())] = " ".join(words)
    return queries


def _named_lines(path: File, text: str) -> dict[str, str]:
    """Queries by the name that starts each line, or else by their place in the file."""
    lines = _rows(text)
    if not lines:
        raise FileError(path, "there are no queries in it.")
    matches = [_NUMBERED.fullmatch(line) for _, line in lines]
    if not all(matches):
        return {str(place): line for place, (_, line) in enumerate(lines, 1)}
    named = {}
    for (number, _), found in zip(lines, filter(None, matches), strict=True):
        if (name := unpadded(found[1])) in named:
            raise FileError(path, f"a second query is called {name}.", number)
        named[name] = found[2].strip('"')
    return named


def _separator(line: str) -> str:
    return next((mark for mark in "\t;," if mark in line), " ")


def _cells(line: str, separator: str = "", keep_empty: bool = False) -> list[str]:
    separator = separator or _separator(line)
    row = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True))
    return [" ".join(cell.split()) for cell in row if keep_empty or cell.strip()]


def _judgements(path: File, text: str) -> Iterator[tuple[str, str, float]]:
    rows = [(number, cells) for number, line in _rows(text) if (cells := _cells(line))]
    # SMART pads `query page` with two zeros, where TREC has the page in third place.
    padded = all(len(cells) == 4 and cells[2] == "0" for _, cells in rows)
    for number, cells in rows:
        if not 2 <= len(cells) <= 4:
            raise FileError(path, "a judgement is a query, a page and perhaps a grade.", number)
        if len(cells) == 2 or padded:
            yield cells[0], cells[1], 1.0
            continue
        try:
            grade = float(cells[-1].replace(",", "."))
        except ValueError:
            grade = math.nan
        if not math.isfinite(grade):
            raise FileError(path, f"the grade “{cells[-1]}” is no number.", number)
        yield cells[0], cells[-2], grade


def _read_one_file(path: File) -> list[JudgedQuery]:
    text = read_text(path)
    lines = _rows(text)
    if not lines:
        raise FileError(path, "there are no queries in it.")
    if _smart_queries(text) or all(
        _NUMBERED.fullmatch(line) and ":" not in line for _, line in lines
    ):
        raise HalfJudged(path, _HALF)
    grades: dict[str, dict[str, float]] = {}
    if _heading(_lines(text))[1].keys() >= {"query", "page", "grade"}:
        for query, page, grade in _judgements(path, text):
            grades.setdefault(query, {}).update({page: grade} if grade > 0 else {})
        return [JudgedQuery(str(k), *entry) for k, entry in enumerate(grades.items(), 1)]
    entries = [(number, *_query_and_pages(line)) for number, line in lines]
    if not any(pages for _, _, pages in entries):
        raise HalfJudged(path, _HALF)
    for number, query, pages in entries:
        if not pages:
            raise FileError(path, "write “words of the query: id, id”.", number)
        grades.setdefault(query, {}).update(dict.fromkeys(pages, 1.0))
    return [JudgedQuery(str(k), *entry) for k, entry in enumerate(grades.items(), 1)]


def _query_and_pages(line: str) -> tuple[str, list[str]]:
    colon = re.fullmatch(r"(.*):\s+(.*)", line) or re.fullmatch(r"([^:]*):(?!//)(.*)", line)
    if colon and "\t" not in colon[1]:
        query, cells = colon[1], _cells(colon[2])
    elif re.search("[\t;,]", line):
        query, *cells = _cells(line) or [""]
    else:
        return line, []
    return query.strip(), [
        page.strip() for cell in cells for page in cell.split(",") if page.strip()
    ]
