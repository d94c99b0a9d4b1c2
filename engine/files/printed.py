"""Matrices as programs write them: literals in code, and what MATLAB, Octave, R and scipy print."""

import re

import numpy as np
import polars as pl

from .reading import Reading
from .table import Table, each_line

_LITERAL = re.compile(r"\[[\s\[]{0,200}[-+.\d]")
_TYPESET = re.compile(r"\\begin\{(\w*matrix|array)\}(?s:.*)&|\A\s*(\w+\s*=\s*)?\{\s*\{\s*\d")
_OCTAVE = re.compile(
    r"(?m)^# type: (sparse )?(?:bool )?matrix\n(?:# n[a-z]+: \d+\n)?"
    r"(?:# rows: (\d+)\n# columns: \2\n|(?<=ndims: 2\n) (\d+) \3\n)"
)
_DISPLAY = re.compile(r"(?m)^\w+ =[ \t]*\n\s{0,40}(?=Columns? \d|[\d.])|^(?=[ \t]{0,40}\[,1\])")
_ENTRY = re.compile(r"(?m)^[ \t]{0,40}\((\d+), ?(\d+)\)[ \t]+(?:-> )?([-+.\de]+)[ \t]*$")
_SIZE = re.compile(r"shape \((\d+),|rows = (\d+)|\b(\d+)[x×]\d+ sparse")
_FENCED_ROW = re.compile(r"[\[(|⎡⎢⎣]([-+./\d\s,]+)[\])|⎤⎥⎦],?")
_MOST_LITERALS = 20


def is_printout(head: str) -> bool:
    """Whether text starts as a matrix that was printed, typeset, or saved by Octave."""
    signs = (_TYPESET, _DISPLAY, _ENTRY)
    printed = any(sign.search(head[:600]) for sign in signs)
    return printed or bool(_OCTAVE.search(head) or _fenced_rows(head))


def _fenced_rows(text: str) -> Table | None:
    """A square of numbers whose every row is typed between its own brackets or bars."""
    rows, lines = [], []
    for number, line in each_line(text):
        if not (row := _FENCED_ROW.fullmatch(line)):
            return None
        rows.append(row[1].replace(",", " ").split())
        lines.append(number)
    # Pairs and triples are links, unless they hold only 0, 1 and fractions.
    entries = all(re.fullmatch(r"[01]|.*[./].*", cell) for row in rows[:3] for cell in row)
    return _table(rows, lines) if len(rows) > 2 and len(rows[0]) > 2 and entries else None


def sparse_entries(file: Reading) -> tuple[Table, int, int] | None:
    """The rows `i j value` of a sparse matrix, its size (0 if not given) and its first index."""
    if (saved := _OCTAVE.search(file.content.head)) and saved[1]:
        return _saved_rows(file, saved.end()), int(saved[2]), 1
    if not _ENTRY.search(file.content.head[:600]):
        return None
    rows, lines = [], []
    for number, line in enumerate(file.text.split("\n"), 1):
        if entry := _ENTRY.match(line):
            rows.append(list(entry.groups()))
            lines.append(number)
        elif line.split() == [":", ":"]:
            raise _abridged(file, number)
    size = _SIZE.search(file.text[:600])
    from_zero = "Coords" in file.text[:600] or any("0" in row[:2] for row in rows)
    return _table(rows, lines), int(size[size.lastindex or 0]) if size else 0, int(not from_zero)


def printed_tables(file: Reading) -> list[Table]:
    """The rows of each array in the text. Empty where the text is an ordinary table."""
    head = file.content.head
    if saved := _OCTAVE.search(head):
        rows = _saved_rows(file, saved.end())
        if saved[3] and len(rows) == int(saved[3]) ** 2:
            # A logical matrix is saved an entry a line, column after column.
            n = int(saved[3])
            columns = rows.column(0).to_numpy().reshape(n, n)
            rows = _table(columns.T.tolist(), rows.lines[:n].tolist())
        return [rows]
    if fenced := _fenced_rows(file.text):
        return [fenced]
    if _TYPESET.search(head[:600]):
        return _literals(file, _bracketed(file.text))
    if display := _DISPLAY.search(head[:600]):
        return [_displayed_rows(file, display.end())]
    if _LITERAL.search(head[:5000]):
        return _literals(file, re.sub(r"[%#].*", "", file.text))
    return []


def _table(rows: list[list[str]], lines: list[int]) -> Table:
    return Table(pl.Series(rows, dtype=pl.List(pl.String)), np.array(lines, np.int64), " ")


def _lines_from(file: Reading, position: int) -> enumerate[str]:
    return enumerate(file.text[position:].split("\n"), file.text.count("\n", 0, position) + 1)


def _abridged(file: Reading, line: int) -> Exception:
    return file.refusal("this printout leaves entries out. Save the whole matrix to a file.", line)


def _saved_rows(file: Reading, position: int) -> Table:
    """One variable of Octave's text format."""
    if len(_OCTAVE.findall(file.text)) > 1:
        file.questions.append("The file holds several matrices, and the first was read.")
    rows, lines = [], []
    for number, line in _lines_from(file, position):
        if not line.strip() or line.startswith("#"):
            break
        rows.append(line.split())
        lines.append(number)
    return _table(rows, lines)


def _displayed_rows(file: Reading, position: int) -> Table:
    """A matrix as a console shows it: a wide one comes in blocks of columns, one under another."""
    rows, lines, row = list[list[str]](), list[int](), 0
    for number, line in _lines_from(file, position):
        cells = re.sub(r"^\s*\[\d+,\]", "", line).split()
        if re.match(r"\s*(Columns? \d|\[,\d)", line):
            row = 0
        elif re.match(r">|\w+ =", line):
            break
        elif cells and not re.match(r"\s*\d+[x×]\d+ ", line) and cells[-1] != "*":
            if row == len(rows):
                rows.append([])
                lines.append(number)
            rows[row] += cells
            row += 1
    return _table(rows, lines)


def _bracketed(text: str) -> str:
    """LaTeX's and Mathematica's matrices as literals, with each entry still on its line."""
    if "\\begin" not in text:
        return text.replace("{", "[").replace("}", "]")
    text = re.sub(r"\\[dt]?frac *(?:\{(\d+)\}|(\d)) *(?:\{(\d+)\}|(\d))", r"\1\2/\3\4", text)
    text = text.replace("[", " ").replace("]", " ").replace("\\\\", ";").replace("&", " ")
    text = re.sub(r"\\begin\{(?:\w*matrix|array\}\{[lcr|]*)\}", "[", text)
    return re.sub(r"\\end\{(?:\w*matrix|array)\}", "]", text)


def _literals(file: Reading, text: str) -> list[Table]:
    """The rows of each `G = [0 1/2; 1 0]` or `[[0, 1], [1, 0]]`."""
    tables, position = [], 0
    while len(tables) < _MOST_LITERALS and (found := _LITERAL.search(text, position)):
        start, line = found.start(), text.count("\n", 0, found.start()) + 1
        nested = found[0].count("[") > 1
        close = re.compile(r"\][\s,;]*\]" if nested else r"\]").search(text, start)
        if close is None:
            raise file.refusal("the matrix has no closing bracket. Is the file cut short?", line)
        body, position = text[start : close.start()], close.end()
        if nested and "..." in body:
            raise _abridged(file, line)
        # MATLAB's dots join a line to the next, and what follows them is a comment.
        pieces = r"[^\]]+" if nested else r"(?:\.\.\..*\n?|[^;\n])*+[;\n]?"
        rows, lines = [], []
        for piece in re.findall(pieces, body):
            if len(rows) % 100 == 99:
                file.advance(0)
            bare = re.sub(r" ?/ ?", "/", re.sub(r"\.\.\..*", " ", piece))
            if cells := re.findall(r"[^\s,;\[\]]+", bare):
                rows.append(cells)
                lines.append(line + piece[: piece.find(cells[0][0])].count("\n"))
            line += piece.count("\n")
        turned = re.match(r"\s*\)?(\.?'|\.T\b)", text[position : position + 20])
        if turned and len(set(map(len, rows))) == 1:
            rows = [list(column) for column in zip(*rows, strict=True)]
            lines = lines[:1] * len(rows)
        tables.append(_table(rows, lines))
    return tables
