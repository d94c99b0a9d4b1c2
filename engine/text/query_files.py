"""Files of queries, and of judgements on which pages answer them."""

import csv
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike

from ..errors import FileError
from ..files import read_text
from .tokens import QUOTES

File = str | PathLike[str]

_MARKER = re.compile(r"(\d+[.)]|(Q|Query )\d+[.:)]|[-*•])\s+|\d+\t")
_NUMBERED = re.compile(r'"?([A-Za-z_-]{0,8}\d[\w-]*)"?(?:\s*[,;:\t]|[.)]?\s)\s*(.+)')
_HALF = "it has queries or judgements, not both. Choose the other file along with it."
_HEADINGS = {
    "query", "queries", "topic", "id", "qid", "text", "page", "pages", "doc", "docid", "document",
    "documents", "corpus", "relevant", "relevance", "rel", "score", "grade", "iteration",
}  # fmt: skip


class HalfJudged(FileError):
    """A file of queries without judgements, or of judgements without queries."""


@dataclass(frozen=True)
class JudgedQuery:
    name: str
    text: str
    """Plain words: operators mean nothing here."""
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


def plain_words(text: str) -> str:
    """A sentence without what the query grammar would take for operators."""
    text = re.sub(rf"[()&|,;{QUOTES}]", " ", text)
    return " ".join(w for w in text.split() if w.lower() not in ("and", "or", "not", "but"))


def read_judged(queries: File, judgements: File | None = None) -> list[JudgedQuery]:
    """Queries with the pages that answer them, from one file or from two in either order.

    One file has lines `words of the query: id, id`. Of two, one has SMART records or lines
    `name words`; the other has `name id`, `name id grade`, `name 0 id grade` or `name id 0 0`.
    """
    if judgements is None:
        return _read_one_file(queries)
    texts = read_text(queries), read_text(judgements)
    if _number_share(texts[0]) > _number_share(texts[1]):
        queries, judgements, texts = judgements, queries, texts[::-1]
    named = _smart_queries(texts[0]) or _named_lines(queries, texts[0])
    grades: dict[str, dict[str, float]] = {}
    for name, page, grade in _judgements(judgements, texts[1]):
        if grade > 0:
            grades.setdefault(unpadded(name), {})[page] = grade
    judged = [JudgedQuery(name, text, grades.get(name, {})) for name, text in named.items()]
    if not any(query.grades for query in judged):
        raise FileError(judgements, "it names a relevant page for none of the queries.")
    return judged


def unpadded(name: str) -> str:
    """`0046` as `46`: judgements pad their numbers, and collections do not."""
    return name.lstrip("0") or "0" if name.isdecimal() else name


def _lines(text: str) -> list[tuple[int, str]]:
    """The lines that are no comment, with their numbers."""
    numbered = enumerate(map(str.strip, text.splitlines()), 1)
    return [(number, line) for number, line in numbered if line and not line.startswith("#")]


def _rows(text: str) -> list[tuple[int, str]]:
    """`_lines` without empty rows of a sheet, a row of column headings and a title above it."""
    lines = [(number, line) for number, line in _lines(text) if line.strip(",;")]
    for place, (_, line) in enumerate(lines[:3]):
        words = re.findall(r"[^\W_]+", line.lower())
        if len(words) > (1 if re.search("[\t;,]", line) else 2) and _HEADINGS.issuperset(words):
            return lines[place + 1 :]
    return lines


def _number_share(text: str) -> float:
    """High for judgements, low for queries."""
    text = "".join(line for _, line in _rows(text[:100_000]))
    return len(re.findall(r"\d", text)) / max(len(text), 1)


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


def _cells(line: str) -> list[str]:
    separator = next((mark for mark in "\t;," if mark in line), " ")
    row = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in row if cell.strip()]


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
