"""MATLAB files: a link matrix with its page names, a list of links, or columns of numbers."""

import io
import math
import re
import warnings
import zlib
from typing import Any

import numpy as np
import polars as pl
from scipy import io as scipy_io
from scipy import sparse
from scipy.io.matlab import MatReadError

from ..errors import EigensurfError
from ..memory import require_memory
from ..network import Network
from ..wording import listed
from .assemble import linked, numbered_pages
from .cells import quoted
from .limits import MOST_COLUMNS
from .mat_layout import check_layout
from .matrix import matrix_web
from .reading import Reading

# scipy has no one error for a file that it cannot read.
_DAMAGE = (MatReadError, ValueError, TypeError, OSError, LookupError, zlib.error, Warning)
_DAMAGE += (ArithmeticError, MemoryError, NameError, NotImplementedError)
_ENDS = (["i", "j"], ["s", "t"], ["source", "target"])
_PARTS = r"(?i)(.+?)_?(train|training|test|eval|val|valid|validation)"


def _variables(file: Reading) -> dict[str, Any]:
    if b"7.3" in file.content.start[:12]:
        raise file.refusal("MATLAB's version 7.3 is not read. Save it with the option -v7.")
    stream = io.BytesIO(file.content.data)
    try:
        listing = scipy_io.whosmat(stream)
        cells = sum(
            shape[1] if kind in ("sparse", "logical") else math.prod(shape)
            for _, shape, kind in listing
        )
    except _DAMAGE:
        raise file.refusal("this MATLAB file is cut short or damaged.") from None
    require_memory(24 * cells, "This file")
    try:
        check_layout(file.content.data)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            variables = scipy_io.loadmat(stream, spmatrix=False)
        for value in variables.values():
            if sparse.issparse(value):
                value.check_format(full_check=True)
    except EigensurfError:
        raise
    except _DAMAGE:
        raise file.refusal("this MATLAB file is cut short or damaged.") from None
    return {name: value for name, value in variables.items() if not name.startswith("__")}


def describe(file: Reading) -> list[str]:
    """A line for each variable."""
    shapes = {name: np.shape(value) for name, value in _variables(file).items()}
    return [f"{name}\t{' × '.join(map(str, shape))}" for name, shape in shapes.items()]


def read_mat(file: Reading) -> Network:
    variables = _variables(file)
    for name, value in list(variables.items()):
        # The SuiteSparse collection keeps its matrix in a struct.
        if isinstance(value, np.ndarray) and value.dtype.names and value.size == 1:
            variables |= {f"{name}.{x}": value[x].item() for x in value.dtype.names}
    arrays = {
        name: x
        for name, x in variables.items()
        if (sparse.issparse(x) or isinstance(x, np.ndarray))
        and x.dtype.kind in "biuf"
        and x.ndim == 2
        and x.shape[0] * x.shape[1] > 1
    }
    file.sheets, chosen = tuple(arrays), file.choices.sheet
    if not arrays:
        raise file.refusal("it holds no matrix of numbers.")
    if chosen is not None and chosen not in arrays:
        raise file.refusal(f"there is no matrix {quoted(chosen)}. It has {listed(list(arrays))}.")
    candidates = [chosen] if chosen else list(arrays)
    squares = [name for name in candidates if arrays[name].shape[0] == arrays[name].shape[1]]
    if squares:
        name = next((x for x in ("G", "A") if x in squares), squares[0])
        if len(squares) > 1:
            file.questions.append(f"Of the matrices {listed(squares)}, {name} was read.")
        return _square(file, name, variables)
    first = arrays[candidates[0]]
    dense = [arrays[name] for name in candidates if isinstance(arrays[name], np.ndarray)]
    if len(dense) == len(candidates) == 1 and first.shape[1] == 2 and _are_pages(first):
        file.facts.append(f"each row of {candidates[0]} as a link")
        return _linked(first.T)
    is_pair = [name.lower() for name in candidates] in _ENDS and len(dense) == 2
    if is_pair and dense[0].size == dense[1].size and all(map(_are_pages, dense)):
        if file.asked.format is None:
            file.questions.append(f"Links were taken to lead from {' to '.join(candidates)}.")
        return _linked(map(np.ravel, dense))
    return _table(file, {name: arrays[name] for name in candidates})


def _are_pages(values: np.ndarray) -> bool:
    return bool(((values >= 0) & (values < 2**53)).all() and (values % 1 == 0).all())


def _linked(ends: Any) -> Network:
    sources, targets = (pl.Series(x.astype(np.int64)).cast(pl.String) for x in ends)
    return linked(sources, targets)


def _square(file: Reading, name: str, variables: dict[str, Any]) -> Network:
    file.settle(sheet=name)
    file.facts.append(f"matrix {name}")
    n = variables[name].shape[0]
    pages = numbered_pages(n)
    for other, value in variables.items():
        if isinstance(value, np.ndarray) and value.size == n and value.dtype.kind in "OU":
            titles = ["".join(map(str, np.ravel(cell))).strip() for cell in value.ravel()]
            pages = pages.with_columns(title=pl.Series(titles))
            if (name, other) == ("G", "U"):
                file.settle(direction=file.choices.direction or "columns")
                break
    return matrix_web(file, sparse.coo_array(variables[name]), pages, ask=True)


def _table(file: Reading, arrays: dict[str, Any]) -> Network:
    """Arrays side by side. `x_train` and `x_eval` are stacked, and the column `set` tells which."""
    parts: dict[str, dict[str, np.ndarray]] = {}
    for name, array in arrays.items():
        array = array.T if array.shape[0] == 1 else array
        if array.shape[1] > MOST_COLUMNS:
            raise file.refusal(f"a table may have at most {MOST_COLUMNS:,} columns.")
        require_memory(16 * math.prod(array.shape), "This table")
        array = array.toarray() if sparse.issparse(array) else array
        match = re.fullmatch(_PARTS, name)
        stem, part = (match[1], match[2].lower()) if match else (name, "")
        columns = parts.setdefault(part, {})
        if any(len(column) != len(array) for column in columns.values()):
            file.notes.append(f"{name} has another number of rows, and was left out.")
            continue
        for k, column in enumerate(array.T):
            plain = array.shape[1] == 1 and stem not in ("id", "title", "text", "keywords", "set")
            kind = float if column.dtype.kind == "f" else np.int64
            columns[stem if plain else f"{stem}{k + 1}"] = column.astype(kind)
    order = sorted(parts, key=lambda part: not part.startswith("train"))
    frames = [pl.DataFrame(parts[part], nan_to_null=True) for part in order]
    if len(order) > 1:
        frames = [x.with_columns(set=pl.lit(part)) for x, part in zip(frames, order, strict=True)]
    table = pl.concat(frames, how="diagonal_relaxed")
    file.facts.append("a table of numbers, rows numbered from 1")
    return Network(numbered_pages(len(table)).hstack(table))
