"""Out-link lists as people type them: `A -> B, C`, `A: B C`, or `A B C`."""

import re

import polars as pl

from ..network import Network
from .arrows import ARROW, has_arrows, has_dashes, with_arrows
from .assemble import Builder, linked, split_terms
from .cells import is_number, quoted
from .header import find_top, names_links
from .keywords import colon_lines, has_colon_lines, split_lists
from .reading import Reading
from .table import content_lines

_ARROW = re.compile(rf'({ARROW})(?=(?:[^"]*"[^"]*")*[^"]*$)')
_NAME = re.compile(r'"([^"]*)"|([^,;\t\s][^,;\t]*)')
_WEIGHTED = re.compile(r"(.*\S)\s*(?:\s\(|\[|:\s)\s*(?:weight\s*=\s*)?([-\d.,/]+)\s*[)\]]?")
_NOBODY = ("", "-", "–", "—", "none", "(none)", "nothing", "∅")


def read_lists(file: Reading) -> Network:
    if not file.content.is_workbook:
        head = file.content.head
        if has_arrows([line for _, line in content_lines(head, 200)]):
            return _read_arrows(file)
        if has_colon_lines(head):
            heads, tails = colon_lines(file, "“page: target, target”")
            if len(heads) > 1 and names_links([heads[0], tails[0]]):
                heads, tails = heads[1:], tails[1:]
            tails = ["" if tail.lower() in _NOBODY else tail for tail in tails]
            pages = pl.Series(heads, dtype=pl.String)
            return _web(pages, _parted(pages, split_lists(tails), set(tails) & set(heads)))
    top = find_top(file.sample, file.choices.header)
    top.report(file)
    rows = file.table[top.start :]
    pages, targets = rows.column(0), rows.cells.list.slice(1)
    if pages.has_nulls():
        raise file.refusal("this row has no page.", rows.line(pages.is_null().arg_true()[0]))
    if rows.width > 2 and rows.column(2).str.starts_with("{").all():
        return _read_attributed(file, rows.cells.to_list(), rows.lines.tolist())
    if top.names and rows.width == 2:
        targets = _parted(pages, split_terms(rows.column(1)), set())
    return _web(pages, targets)


def _parted(pages: pl.Series, targets: pl.Series, whole: set[str]) -> pl.Series:
    """Part `B C` where it is no page, and no page's name has a space."""
    if not pages.str.contains(" ", literal=True).any():
        return targets.list.join(" ").str.extract_all(r"\S+")
    # `Home: Our team` has no comma in it, yet names one page.
    joined = targets.list.join(" ")
    return pl.select(
        pl.when(joined.is_in(list(whole))).then(pl.concat_list(joined)).otherwise(targets)
    ).to_series()


def _web(pages: pl.Series, targets: pl.Series) -> Network:
    pairs = pl.DataFrame({"page": pages, "target": targets}).explode("target", empty_as_null=True)
    return linked(pairs["page"], pairs["target"].replace("", None))


def _read_attributed(file: Reading, rows: list[list[str]], lines: list[int]) -> Network:
    """networkx's edge list: `A B {'weight': 2}`."""
    builder = Builder(file)
    for row, line in zip(rows, lines, strict=True):
        weight = re.search(r"""['"]weight['"]:\s*([^,}]+)""", " ".join(row[2:]))
        if len(row) > 1:
            builder.link(row[0], row[1], weight and weight[1], line=line)
    return builder.web(ordered=True)


def _read_arrows(file: Reading) -> Network:
    builder, lines = Builder(file), content_lines(file.text)
    if file.asked.format is None and has_dashes([line for _, line in lines[:200]]):
        file.questions.append("“A - B” was read as a link from A to B.")
    statements = [
        (number, part)
        for number, line in lines
        for part in _statements(with_arrows(line).removesuffix(";"))
        if part.strip("[] ")
    ]
    sources = {name for _, part in statements if (x := _split(part))[1:] for name in _names(x[0])}
    spaced = any(" " in name for name in sources)
    for k, (number, statement) in enumerate(statements):
        if k % 10_000 == 0:
            file.advance(k / len(statements))
        parts, weight = _split(statement), None
        if len(parts) == 1:
            if k == 0 and (statement.endswith(":") or (" " in statement and not spaced)):
                file.notes.append(f"The title {quoted(statement)} was skipped.")
            elif re.search(r"[,;\t:]", statement) or (" " in statement and not spaced):
                raise file.refusal(f"{quoted(statement)} has no arrow. Write “A -> B, C”.", number)
            else:
                builder.page(statement.strip('"'))
            continue
        if (match := _WEIGHTED.fullmatch(parts[-1].strip())) and is_number(match[2]):
            parts[-1], weight = match[1], match[2]
        groups = [_names(part, None if spaced else sources) for part in parts[0::2]]
        if not all(groups[:-1]):
            raise file.refusal("an arrow has no page before it.", number)
        for page in groups[0]:
            builder.page(page)
        for left, arrow, right in zip(groups, parts[1::2], groups[1:], strict=False):
            forth, back = not arrow.endswith(("-", "←")), arrow.startswith(("<", "←", "↔"))
            for a in left:
                for b in right:
                    builder.link(*((a, b) if forth else (b, a)), weight, forth and back, number)
    return builder.web(ordered=True)


def _split(statement: str) -> list[str]:
    return _ARROW.split(statement) if '"' in statement else re.split(f"({ARROW})", statement)


def _statements(line: str) -> list[str]:
    """`A -> B; B -> C` and `A -> B, B -> C` are two statements each."""
    for mark in ";,":
        parts = line.split(mark)
        if '"' not in line and len(parts) > 1 and all(re.search(ARROW, part) for part in parts):
            return parts
    return [line]


def _names(text: str, sources: set[str] | None = None) -> list[str]:
    """The pages on one side of an arrow. `B C` is two where B or C is among `sources`."""
    names = []
    for in_quotes, bare in _NAME.findall(text.strip().strip("{}[]")):
        words = bare.split()
        if sources and len(words) > 1 and (sources & set(words) or max(map(len, words)) == 1):
            names += words
        elif in_quotes or bare.strip().lower() not in _NOBODY:
            names.append(in_quotes or bare.strip())
    return names
