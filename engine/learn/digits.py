"""The LED exercise's file: a count, then each digit and its bitmap of 4 × 5 pixels.

It opens as a page for each bitmap, with the column `digit` and the pixels `r1c1` to `r5c4`.
"""

import re
import textwrap
from collections.abc import Sequence
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from ..errors import FileError
from ..network import Network
from ..wording import count
lazy from ..files import read_text

PIXELS = 20
MOST_CHARACTERS = 2_000_000
_ON, _OFF = "1#*xX@█■", "0._-oO·□░"
_WORD = re.compile(r"""[^\s,;:=|"'()\[\]{}]+""")
_WHOLE = re.compile(r"\+?(-?\d+)(\.0+)?([eE][-+]?0+)?")
_REMARK = re.compile(r"(//|%|```|#+\s*[A-Za-z]{2}).*")
_CAPTION = re.compile(r"\b(digit|label|number|pattern|count|bitmap)s?\b", re.IGNORECASE)


class _Word(NamedTuple):
    line: int
    text: str


class _Bitmap(NamedTuple):
    digit: str
    pixels: list[int]
    width: int


def pixel_names(rows: int, columns: int) -> list[str]:
    return [f"r{row + 1}c{column + 1}" for row in range(rows) for column in range(columns)]


def bitmap_shape(names: Sequence[str]) -> tuple[int, int] | None:
    """The rows and columns of the bitmap whose pixels these columns are, if they are one's."""
    last = re.fullmatch(r"r([1-9]\d?)c([1-9]\d?)", names[-1]) if names else None
    shape = last and (int(last[1]), int(last[2]))
    return shape if shape and list(names) == pixel_names(*shape) else None


def read_digits(path: str | PathLike[str]) -> Network:
    return digits_web(read_text(path), path)


def is_digits(text: str) -> bool:
    """Whether a text is such a file, and could hardly be anything else."""
    try:
        return digits_web(text[:50_000], "").pages["digit"].n_unique() > 2
    except FileError:
        return False


def digits_web(text: str, path: str | PathLike[str] = "Digits") -> Network:
    """The bitmaps in a text. `path` names it in a refusal."""
    if len(text) > MOST_CHARACTERS:
        raise FileError(path, f"a file of digits may have {MOST_CHARACTERS:,} characters at most.")
    lines = _drawn_out([_REMARK.sub("", line) for line in text.splitlines()])
    words = [
        _Word(number, whole[1] if (whole := _WHOLE.fullmatch(word)) else word)
        for number, line in enumerate(lines, 1)
        for word in _WORD.findall(_CAPTION.sub("", line))
    ]
    declared, words = _after_count(words, path)
    flowing = bool(words) and words[0].line == words[-1].line
    bitmaps, at = [], 0
    while at < len(words):
        bitmap, at = _bitmap(words, at, flowing, path)
        if bitmaps and bitmap.width != bitmaps[0].width:
            cause = f"the bitmap of {bitmap.digit} is not as wide as the first."
            raise FileError(path, cause, words[at - 1].line)
        bitmaps.append(bitmap)
    if len(bitmaps) != declared or not bitmaps:
        held = count(len(bitmaps), "bitmap")
        raise FileError(path, f"the count at the top is {declared:,}, but the file has {held}.")

    digit, width = pl.col("digit"), bitmaps[0].width
    turn = digit.cum_count().over("digit")
    pages = pl.DataFrame({"digit": [bitmap.digit for bitmap in bitmaps]}).select(
        pl.when(turn > 1).then(pl.format("{} ({})", digit, turn)).otherwise(digit).alias("id"),
        digit,
    )
    pixels = np.array([bitmap.pixels for bitmap in bitmaps], np.int64)
    columns = pl.DataFrame(pixels, pixel_names(PIXELS // width, width), orient="row")
    return Network(pages.hstack(columns), name=Path(path).stem.capitalize())


def _drawn_out(lines: list[str]) -> list[str]:
    """Where bitmaps are drawn with spaces for dark pixels, the lines with those as dots."""
    art = [k for k, line in enumerate(lines) if re.fullmatch(rf"[ \t]*([{_ON[1:]}][ \t]*)+", line)]
    if not art or any(re.search(rf"[{_ON[1:]}][ ,]*[._0-]", line) for line in lines[art[0] :]):
        return lines
    rows = textwrap.dedent("\n".join(lines[k].rstrip() for k in art)).split("\n")
    if not any(row[1::2].strip() for row in rows):
        rows = [row[::2] for row in rows]
    width, lines = max(map(len, rows)), lines.copy()
    if width in (4, 5):
        for k, row in zip(art, rows, strict=True):
            lines[k] = row.ljust(width).replace(" ", ".")
    return lines


def _after_count(words: list[_Word], path: str | PathLike[str]) -> tuple[int, list[_Word]]:
    """The count, which may stand under a title and beside the bitmaps' size, and what follows."""
    end = 0
    for _, group in groupby(words, lambda word: word.line):
        line = [word.text for word in group]
        start, end = end, end + len(line)
        if line[:2] == ["of", line[-1]] or (len(line) == 2 and line[0].lower() in ("n", "total")):
            line = line[1:]
        if not re.fullmatch("[0-9]{1,9}", line[0]):
            continue
        if re.fullmatch("(4 ?[x×]? ?5|5 ?[x×]? ?4|20)?", " ".join(line[1:])):
            return int(line[0]), words[end:]
        if end == len(words):
            return int(line[0]), words[start + 1 :]
        if not re.search("[A-Za-z]{2}", "".join(line)):
            break
    raise FileError(path, "a file of digits starts with their count, on a line of its own.")


def _pixels(word: str) -> list[int] | None:
    if word == "-1":
        return [0]
    return [int(mark in _ON) for mark in word] if set(word) <= set(_ON + _OFF) else None


def _bitmap(
    words: list[_Word], at: int, flowing: bool, path: str | PathLike[str]
) -> tuple[_Bitmap, int]:
    """The bitmap whose digit is `words[at]`, and the place of the word after it."""
    start, digit = words[at]
    if not re.fullmatch(r"\d|[1-9]\d|[A-Za-z]", digit):
        raise FileError(path, f"a digit should stand here, not “{digit[:20]}”.", start)
    rows: dict[int, list[int]] = {}
    pixels: list[int] = []
    at += 1
    while at < len(words):
        line, word = words[at]
        if len(pixels) >= PIXELS and (flowing or line not in rows):
            break
        if (marks := _pixels(word)) is None:
            if line not in rows and line != start and word.isdigit() and len(word) < 3:
                break  # The next digit, come too soon.
            raise FileError(
                path, f"“{word[:20]}” is no pixel. Write 1 and 0, or # and a dot.", line
            )
        rows.setdefault(line, []).extend(marks)
        pixels += marks
        at += 1
    widths = [len(row) for row in rows.values()]
    usual = max(widths, key=widths.count, default=0)
    for line, row in rows.items():
        if len(row) != usual:
            cause = f"this row of {digit} has {count(len(row), 'pixel')}, and others have {usual}."
            raise FileError(path, cause, line)
    if len(pixels) != PIXELS:
        cause = f"the bitmap of {digit} has {count(len(pixels), 'pixel')}, not {PIXELS} (4 × 5)."
        raise FileError(path, cause, start)
    return _Bitmap(digit, pixels, 5 if usual == 5 else 4), at
