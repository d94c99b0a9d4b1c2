"""What commands print: lists of pages on standard output; progress and notes on standard error."""

import json
import shutil
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

import numpy as np
import polars as pl

from ..arrays import Floats, Ints
from ..network import Network
from ..progress import Progress
from ..rank import Ranking
from ..rank.links import links_of

_PATIENCE = 1.0
_BAR = 24
_ROWS_AT_ONCE = 200_000
_WIDEST_ID = 60
_HEADINGS = {"id": "Page", "pagerank": "PageRank"}
# Control characters, line breaks and the marks that reverse the direction of text.
_UNPRINTABLE = r"[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]"


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar that appears once work has taken a second. A log gets a line every few seconds."""
    terminal = sys.stderr.isatty()
    due = time.monotonic() + (_PATIENCE if terminal else 5 * _PATIENCE)
    shown = 0

    def progress(share: float, label: str) -> None:
        nonlocal due, shown
        if (now := time.monotonic()) < due:
            return
        due = now + (0.1 if terminal else 5 * _PATIENCE)
        line = f"[{'#' * round(share * _BAR):-<{_BAR}}] {share:4.0%} {label}"
        if terminal:
            line = line[: shutil.get_terminal_size().columns - 1]
            print(f"\r{line:<{shown}}", end="", file=sys.stderr, flush=True)
            shown = len(line)
        else:
            note(line)

    try:
        yield progress
    finally:
        if shown:
            print(f"\r{'':<{shown}}\r", end="", file=sys.stderr, flush=True)


def note(text: str) -> None:
    """One line on standard error."""
    print(_printable(pl.Series([text])).item(), file=sys.stderr)


def ranking_facts(ranking: Ranking) -> dict[str, Any]:
    """How a ranking came about, for JSON."""
    return {
        "page_count": ranking.web.size,
        "links": links_of(ranking.web, ranking.rules).count,
        "alpha": ranking.alpha,
        "rules": asdict(ranking.rules),
        "solver": ranking.solver,
        "iterations": ranking.iterations,
        "error": ranking.error,
        "converged": ranking.converged,
        "notes": list(ranking.notes),
    }


def report_ranking(ranking: Ranking) -> int:
    """Note the rules, the solver and any warning. Returns the exit status: 1 if unconverged."""
    alpha = [] if ranking.alpha is None else [f"α = {ranking.alpha:.15g}"]
    note(" · ".join([*alpha, *ranking.rules.describe()]))
    for line in (ranking.summary, *ranking.notes):
        note(line)
    if not ranking.converged and ranking.solver != "auto":
        note("Try --solver auto.")
    return 0 if ranking.converged else 1


def print_pages(
    web: Network,
    rows: Ints,
    ranks: Ints,
    columns: Mapping[str, Floats | Ints],
    *,
    as_json: bool = False,
    facts: Mapping[str, Any] | None = None,
) -> None:
    """List the pages `rows`, in that order, as a table or as `{"pages": […], **facts}`.

    `ranks` and each of the `columns` (`{"score": …}`, say) have one entry for each listed page.
    """
    table = pl.DataFrame(
        {
            "rank": np.asarray(ranks, np.int64),
            "id": web.pages["id"].gather(rows),
            "title": web.labels.gather(rows),
            **columns,
        }
    )
    if as_json:
        _print_json(table, facts or {})
    else:
        _print_table(table if "title" in web.pages.columns else table.drop("title"))


def _print_json(table: pl.DataFrame, facts: Mapping[str, Any]) -> None:
    sys.stdout.write('{"pages": [')
    for k, some in enumerate(table.iter_slices(_ROWS_AT_ONCE)):
        sys.stdout.write(",\n" if k else "\n")
        sys.stdout.write(some.write_ndjson()[:-1].replace("\n", ",\n"))
    rest = "".join(f", {json.dumps(name)}: {json.dumps(value)}" for name, value in facts.items())
    sys.stdout.write(f"\n]{rest}}}\n")


def _printable(texts: pl.Series) -> pl.Series:
    return texts.str.replace_all(_UNPRINTABLE, " ")


def _decimals(numbers: pl.Series) -> pl.Series:
    """Six decimals, or four significant digits and an exponent where six would show fewer."""

    def written(**style: Any) -> pl.Series:
        # The CSV writer is the one formatter of polars that takes a precision.
        text = numbers.to_frame().write_csv(include_header=False, **style)
        return pl.Series(text.splitlines(), dtype=pl.String)

    plain = (numbers.abs() >= 1e-3) | (numbers == 0)
    fixed = written(float_precision=6, float_scientific=False)
    return fixed.zip_with(plain, written(float_precision=3, float_scientific=True))


def _print_table(table: pl.DataFrame) -> None:
    """Numbers first and text last, so that a long title pushes nothing out of line."""
    names = sorted(table.columns, key=lambda name: table[name].dtype == pl.String)
    cells = []
    for name in names:
        column = table[name]
        is_text = column.dtype == pl.String
        if is_text:
            column = _printable(column)
        column = _decimals(column) if column.dtype.is_float() else column.cast(pl.String)
        heading = _HEADINGS.get(name) or name.replace("_", " ").capitalize()
        column = pl.Series(name, [heading]).append(column)
        width = min(int(column.str.len_chars().to_numpy().max()), _WIDEST_ID)
        if not is_text:
            column = column.str.pad_start(width)
        elif name != names[-1]:
            column = column.str.pad_end(width)
        cells.append(column)
    for some in pl.DataFrame(cells).iter_slices(_ROWS_AT_ONCE):
        print(some.select(pl.concat_str(pl.all(), separator="  ").str.join("\n")).item())
