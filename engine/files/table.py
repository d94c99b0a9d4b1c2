"""Text as rows of cells: separators, quotes, comments and empty rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np
import polars as pl

from ..arrays import Ints
from ..errors import FileError
from ..progress import Progress, part, quiet
from .limits import MOST_BYTES

HEAD_ROWS = 2000
_PIECE = 2**18

# A per cent sign before two hexadecimal digits starts a percent-encoded name.
# The rule under the header of a Markdown table is skipped too.
_REMARK = (
    r"\|?(?: *:?---+:? *\|)+(?: *:?---+:?)? *$|#\s|#$|##|//\s|%(?:$|[^0-9A-Fa-f]|.[^0-9A-Fa-f])"
)
_QUOTED = re.compile(r'"[^"]*"')
_QUOTED_CELL = re.compile(r'(?m)(^|[,;\t])"(?:[^"]|""){0,2000}+"(?=[,;\t]|$)')
# `1,2; 1,3; 2,3` and `A B, A C, B C`.
_CELL = r"(?:[\d./]++|[A-Za-z]\d*+)"
_ROWS_IN_A_LINE = re.compile(
    rf"(?:{_CELL}(?:[ ,]+{_CELL})+(;) *){{2,}}{_CELL}(?:[ ,]+{_CELL})+;?"
    rf"|(?:{_CELL} {_CELL}(,) *){{2,}}{_CELL} {_CELL}"
)
_HASH_NAME = re.compile(
    r'^[^\n]*?[^\s#](?:[,;|] ?|\t)"?#\w|^[^\s#]\S* #\w+$|^#(N/A|[A-Z/0]+[!?])', re.MULTILINE
)

csv.field_size_limit(min(MOST_BYTES, 2**31 - 1))


@dataclass(frozen=True)
class Table:
    """Rows that are not empty. Cells are trimmed, and a row ends with its last filled cell."""

    cells: pl.Series
    lines: Ints
    """The line of the file on which each row starts."""
    separator: str | None = None
    """None for a workbook."""
    comments: tuple[str, ...] = ()
    """The comments above the first row."""
    skipped: int = 0
    """How many comment lines were left out."""

    @classmethod
    def tidy(cls, cells: pl.Series, lines: Ints, separator: str | None = None) -> Table:
        """Trim the cells, and drop empty rows and the empty cells that pad a row or the table."""
        widths = cells.list.len().to_numpy().astype(np.int64)
        cells, lines, widths = cells.filter(widths > 0), lines[widths > 0], widths[widths > 0]
        if not len(cells):
            return cls(cells, lines, separator)
        cells = cells.list.eval(pl.element().fill_null("").str.strip_chars())
        filled = (cells.explode() != "").to_numpy()
        if not filled.all():
            starts = np.cumsum(widths) - widths
            place = np.arange(len(filled)) - np.repeat(starts, widths)
            ends = np.maximum.reduceat((place + 1) * filled, starts)
            margin = int(place[filled].min()) if filled.any() else 0
            rows = pl.DataFrame({"cells": cells, "width": ends - margin}).filter(ends > 0)
            cells = rows.select(pl.col("cells").list.slice(margin, "width")).to_series()
            lines = lines[ends > 0]
        return cls(cells, lines, separator)

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, rows: slice) -> Table:
        return replace(self, cells=self.cells[rows], lines=self.lines[rows])

    def where(self, kept: pl.Series) -> Table:
        return replace(self, cells=self.cells.filter(kept), lines=self.lines[kept.to_numpy()])

    @cached_property
    def head(self) -> list[list[str]]:
        return self.cells.head(HEAD_ROWS).to_list()

    @cached_property
    def widths(self) -> Ints:
        return self.cells.list.len().to_numpy().astype(np.int64)

    @property
    def width(self) -> int:
        return int(self.widths.max(initial=0))

    def column(self, k: int) -> pl.Series:
        """Cell k of each row, null where it is empty."""
        return self.cells.list.get(k, null_on_oob=True).replace("", None)

    def line(self, row: int | np.integer) -> int:
        return int(self.lines[row])


def comment_pattern(text: str) -> str:
    """What starts a comment in this text. `#word` does not, where pages have such names."""
    return rf"^\s*(?:{_REMARK if _HASH_NAME.search(text[:20_000]) else '#|' + _REMARK})"


def each_line(text: str, progress: Progress = quiet) -> Iterator[tuple[int, str]]:
    """The number and trimmed text of each line that is neither empty nor a comment."""
    is_comment = re.compile(comment_pattern(text)).match
    for first, piece in pieces(text, progress):
        for number, line in enumerate(map(str.strip, piece.split("\n")), first):
            if line and not is_comment(line):
                yield number, line


def content_lines(text: str, most: int | None = None) -> list[tuple[int, str]]:
    """The first `most` of `each_line`."""
    return list(islice(each_line(text), most))


def pieces(text: str, progress: Progress = quiet) -> Iterator[tuple[int, str]]:
    """Whole lines, few enough to leave other threads their turn, with the number of the first."""
    start, line = 0, 1
    while start <= len(text):
        progress(start / (len(text) + 1), "")
        end = text.find("\n", start + _PIECE)
        piece = text[start : len(text) if end < 0 else end]
        yield line, piece
        start, line = start + len(piece) + 1, line + piece.count("\n") + 1


def all_lines(text: str) -> pl.Series:
    """Every line, empty ones too. polars holds the GIL while it takes a text in."""
    parts = [pl.Series([piece]).str.split("\n").explode() for _, piece in pieces(text)]
    return pl.concat(parts, rechunk=True)


def guess_separator(lines: Sequence[str]) -> str:
    """The mark that parts most lines, and parts them most evenly; failing that, spaces."""
    # networkx writes a link's attributes after it, as a dictionary.
    lines = [re.sub(r" \{'.*\}$", " q", _QUOTED.sub("q", line[:10_000])) for line in lines]
    parted = [line for line in lines if re.search(r"[\s,;|]", line)]

    def merit(mark: str) -> tuple[int, int]:
        counts = Counter(line.count(mark) for line in parted if mark in line)
        return counts.total(), max(counts.values(), default=0)

    best = max("\t;,|", key=merit)
    lines_with, lines_alike = merit(best)
    if lines_with <= 0.6 * len(parted):
        return " "
    if best == "|" and lines_alike >= len(parted) - 1 and re.search(r"\| +\d\S* +\d", parted[-1]):
        return " "  # A rule between the labels and the entries of a matrix.
    if best == "\t":
        # Tabs and spaces mixed, as when columns are lined up by hand.
        words = {len(line.split()) for line in parted}
        mixed = lines_with < len(parted) or all(line[-1].isdigit() for line in parted)
        return " " if mixed and lines_alike < len(parted) and len(words) == 1 else best
    decimal_commas = all(re.fullmatch(r"[^\s,]+\s+[^\s,]+(\s+\d+(,\d+)?)+", x) for x in parted)
    # In lines of an id and running text, commas are punctuation.
    firsts, seconds = ({x.partition(best)[k].strip() for x in parted} for k in (0, 2))
    wordy = sum(x.count(" ") for x in firsts) >= 3 * len(parted) and firsts.isdisjoint(seconds)
    prose = wordy or lines_alike < 0.8 * len(parted)
    prose = prose and all(re.match(r"\w*\d\s+\w", x) for x in parted)
    return " " if (best == "," and decimal_commas) or prose else best


def _is_aligned(lines: Sequence[str]) -> bool:
    """Whether runs of spaces part the columns, and single spaces stand inside names."""
    rows = [re.split(" {2,}", line) for line in lines]
    spaced = any(re.search(r"[^\W\d]{3} \w", row[0]) for row in rows)
    plain = not any(re.search(r'[\t"#{]', line) for line in lines)
    return plain and spaced and len({len(row) for row in rows}) == 1 and len(rows[0]) > 1


def split_table(
    text: str,
    path: Path,
    separator: str | None = None,
    progress: Progress = quiet,
    cut: bool = False,
) -> Table:
    """The rows of delimited text. `cut` says that the text may stop in mid-row."""
    if declared := re.match(r'"?sep=([,;|\t])"?[,;\t]*(?=\n)', text):
        separator, text = separator or declared[1], text[declared.end() :]
    if len(text) < 10_000 and (run := _ROWS_IN_A_LINE.fullmatch(text.strip())):
        text = text.replace(run[1] or run[2], "\n")
    first_lines = [
        line for _, line in content_lines(_QUOTED_CELL.sub(r'\1"q"', text[:_PIECE]), 200)
    ]
    if separator is None:
        separator = guess_separator(first_lines)
    if separator == " " and _is_aligned(first_lines):
        separator, text = "\t", re.sub(r"(?<=\S) {2,}+", "\t", text)
        return replace(split_table(text, path, separator, progress, cut), separator=" ")
    comment = comment_pattern(text)
    progress(0.1, "")
    if '"' in text and separator != " ":
        cells, lines, remarks = _split_quoted(text, path, separator, comment, progress, cut)
    else:
        cells, lines, remarks = _split_plain(text, separator, comment)
    progress(0.6, "")
    table = Table.tidy(cells, lines, separator)
    progress(0.7, "")
    first = table.line(0) if len(table) else 0
    above = tuple(remark for line, remark in remarks if line < first)
    return replace(table, comments=above, skipped=len(remarks))


_Split = tuple[pl.Series, Ints, list[tuple[int, str]]]


def _split_plain(text: str, separator: str, comment: str) -> _Split:
    lines = all_lines(text)
    is_comment = lines.str.contains(comment)
    numbers = np.arange(1, len(lines) + 1)
    remarks = list(zip(numbers[is_comment.to_numpy()], lines.filter(is_comment), strict=True))
    lines, numbers = lines.filter(~is_comment), numbers[~is_comment.to_numpy()]
    if separator != " ":
        return lines.str.split(separator), numbers, remarks
    if "#" in text:
        lines = lines.str.replace(r'\s#\s[^"]*$', "")
    if '"' not in text:
        return lines.str.extract_all(r"\S+"), numbers, remarks
    unquoted = pl.element().str.replace(r'^"(.*)"$', "$1").str.replace_all('""', '"', literal=True)
    return lines.str.extract_all(r'"(?:[^"]|"")*"\B|\S+').list.eval(unquoted), numbers, remarks


def _split_quoted(
    text: str, path: Path, separator: str, comment: str, progress: Progress, cut: bool
) -> _Split:
    """Quoted cells may hold separators and line breaks, so rows are found one after another."""
    is_comment = re.compile(comment).match
    starts: list[int] = []
    remarks: list[tuple[int, str]] = []
    finished = 0

    def lines() -> Iterator[str]:
        for first, piece in pieces(text, part(progress, 0.1, 0.6)):
            for number, line in enumerate(piece.split("\n"), first):
                if len(starts) == finished:
                    if is_comment(line.rstrip()):
                        remarks.append((number, line.rstrip()))
                        continue
                    starts.append(number)
                yield line + "\n"
        if len(starts) > finished and not cut:
            cause = "a quotation mark is never closed. Is the file cut short?"
            raise FileError(path, cause, starts[-1])

    parts, rows = [], []
    for row in csv.reader(lines(), delimiter=separator, skipinitialspace=True):
        rows.append(row)
        finished += 1
        if len(rows) == 5_000:
            parts.append(_as_cells(rows))
            rows = []
    return pl.concat([*parts, _as_cells(rows)]), np.array(starts, np.int64), remarks


def _as_cells(rows: list[list[str]]) -> pl.Series:
    # polars builds a list column slowly from Python lists, and quickly from one flat column.
    flat = pl.Series("cell", [cell for row in rows for cell in row or [""]], pl.String)
    owner = np.repeat(np.arange(len(rows)), [len(row) or 1 for row in rows])
    grouped = pl.DataFrame({"row": owner, "cell": flat}).group_by("row", maintain_order=True)
    return grouped.agg("cell")["cell"]
