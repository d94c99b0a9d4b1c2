"""Link lists: a row for each link, with its source, its target and perhaps a weight."""

import re
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from ..arrays import Floats
from ..network import Network
from ..wording import count, listed
from .assemble import both_ways, link_weights, linked
from .cells import SPREADSHEET_ERRORS, is_number, named, numbers, plain_name, quoted, unguarded
from .choices import SEPARATORS
from .content import Content
from .header import Top, find_top
from .reading import Reading
from .table import Table
lazy from .streaming import stream_links

STREAMED = 2**22
"""The bytes from which a compiled reader repays the time that numba takes to load."""

# What the Type column of a crawler's export calls a link that a reader can follow.
_HYPERLINK = r"(?i)^(hyperlink|a?href|a|anchor|text link|link)$"
_RESOURCE = r"(?i)^(image|img|css|javascript|js|(html )?canonical|http redirect)$"


@dataclass(frozen=True)
class Plan:
    """Which rows and columns of a table hold the links."""

    top: Top
    source: int
    target: int
    weight: int | None
    kind: int | None
    """A column that says whether a row is a hyperlink (crawlers) or undirected (Gephi)."""
    crawl: bool
    width: int
    """The most cells that a row may have."""
    floated: bool
    """Whether page 2 is written `2.0` as a target."""


def read_links(file: Reading) -> Network:
    plan = plan_links(file, file.sample)
    if any(re.match(r"% sym\b", line) for line in file.sample.comments[:1]):
        file.settle(undirected=True)  # How the KONECT collection marks an undirected network.
    if _is_worth_streaming(file.content) and len(file.sample) > plan.top.start:
        return stream_links(file, plan)
    return links_of(file, plan, file.table[plan.top.start :])


def _is_worth_streaming(content: Content) -> bool:
    """Whether the file is long, and its separators are single bytes (as in UTF-16 they are not)."""
    size = content.stored_size * (4 if content.packer else 1)
    return content.is_long and size > STREAMED and b"\n" in content.start and 0 not in content.start


def links_of(file: Reading, plan: Plan, rows: Table) -> Network:
    """The web of a table's rows, which lie under its header."""
    sources, targets, weights, two_way = link_columns(file, plan, rows)
    if lone := targets.null_count():
        names = listed([quoted(page) for page in sources.filter(targets.is_null())[:3]], 3, lone)
        file.notes.append(f"{count(lone, 'row')} with no target made a page but no link: {names}.")
    if rows.skipped:
        file.facts.append("comments skipped")
    web = linked(sources, targets, weights)
    if two_way.any():
        file.facts.append("each undirected edge as two links")
        web = both_ways(web, two_way.filter(targets.is_not_null()).to_numpy())
    return web


def link_columns(
    file: Reading, plan: Plan, rows: Table
) -> tuple[pl.Series, pl.Series, Floats | None, pl.Series]:
    """Each row's source, target and weight, and whether it is an undirected edge."""
    if names := plan.top.names:
        # Files that were joined end to end repeat their header.
        ends = (plan.source, plan.target)
        again = [rows.column(k).eq_missing(names[k] if k < len(names) else "") for k in ends]
        rows = rows.where(~(again[0] & again[1]))
    two_way = pl.repeat(False, len(rows), eager=True)
    if plan.kind is not None:
        kinds = rows.column(plan.kind).fill_null("")
        two_way = kinds.str.to_lowercase() == "undirected"
        if plan.crawl:
            kept = kinds.str.contains(_HYPERLINK)
            rows, two_way = rows.where(kept), two_way.filter(kept)
            if others := len(kept) - len(rows):
                file.left_out["other than hyperlinks"] += others
    if rows.width > plan.width:
        row = np.argmax(rows.widths > plan.width)
        cause = f"this row has {rows.widths[row]} cells, where the others have {plan.width}."
        raise file.refusal(f"{cause} Put quotes round a name with a separator.", rows.line(row))
    sources, targets = rows.column(plan.source), rows.column(plan.target)
    if sources.has_nulls():
        raise file.refusal("this link has no source.", rows.line(sources.is_null().arg_true()[0]))
    weights = None
    if plan.weight is not None:
        cells = rows.column(plan.weight)
        if len(lone := (targets.is_null() & cells.is_not_null()).arg_true()):
            raise file.refusal("this row has a weight and no target.", rows.line(lone[0]))
        weights = link_weights(file, cells, rows.lines)
    for end in (sources, targets):
        if len(errors := end.is_in(SPREADSHEET_ERRORS).arg_true()):
            cause = f"{quoted(end[errors[0]])} is a spreadsheet's error, not a page."
            raise file.refusal(cause, rows.line(errors[0]))
    sources, targets = unguarded(sources), unguarded(targets)
    if not names:
        sources, targets = whole_ids(sources, targets)
    elif plan.floated:
        targets = targets.str.strip_suffix(".0")
    return sources, targets, weights, two_way


def _is_floated(sources: pl.Series, targets: pl.Series) -> bool:
    """pandas saves a column of whole numbers as floats where a cell of it is empty."""
    alike = sources.str.contains(r"^\d+$").all() and targets.str.contains(r"^\d+\.0$").all()
    return alike and targets.count() > (1 if targets.has_nulls() else 20)


def _has_row_names(rows: Table, names: int) -> bool:
    """Whether rows start with their number, which R and pandas print without a heading."""
    firsts = [row[0] for row in rows.head]
    counted = any(firsts == [str(k + x) for k in range(len(firsts))] for x in (0, 1))
    return len(rows) > 1 and counted and rows.separator == " " and (rows.widths == names + 1).all()


def whole_ids(sources: pl.Series, targets: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Page numbers that MATLAB or numpy saved as `1.0000e+00`, as whole numbers."""
    ends = (sources, targets)
    for most in (20, len(sources)):
        if not all(
            x.head(most).str.contains(r"^\d(\.\d+)?[eE]\+\d+$|^\d+\.0+$").all() for x in ends
        ):
            return ends
    values = [numbers(x) for x in ends]
    if not all(((x % 1 == 0) & (x < 2**53)).all() and x.count() for x in values):
        return ends
    return values[0].cast(pl.Int64).cast(pl.String), values[1].cast(pl.Int64).cast(pl.String)


def plan_links(file: Reading, table: Table) -> Plan:
    """Work out the header and the columns from the first rows."""
    top = find_top(table, file.choices.header)
    top.report(file)
    rows, names, choices = table[top.start :], top.names or [], file.choices
    if names and _has_row_names(rows, len(names)):
        names = ["", *names]
        top = replace(top, names=names)
    width = max(len(names), 2) if names else max(rows.width, 2)
    labels = [(names[k] if k < len(names) else "") or f"Column {k + 1}" for k in range(width)]
    file.columns = tuple(labels)

    source, target, weight = (
        _chosen(file, labels, getattr(choices, role), named(names, role))
        for role in ("source", "target", "weight")
    )
    if source is None or target is None:
        free = [k for k in range(width) if k not in (source, target, weight)]
        if len(free) > 2 and names and plain_name(names[0]) in ("", "id", "index"):
            free.pop(0)
        if len(free) < (source is None) + (target is None):
            raise file.refusal("a link list needs a source column and a target column.")
        source = free.pop(0) if source is None else source
        target = free.pop(0) if target is None else target
        if names and free:
            file.questions.append(
                f"Links were taken to lead from {quoted(labels[source])} "
                f"to {quoted(labels[target])}."
            )
    if source == target:
        raise file.refusal("the source and the target must be different columns.")
    if choices.unweighted:
        weight = None
    elif weight is None:
        weight = _unnamed_weight(file, rows, labels, (source, target), bool(names))

    kind = next((k for k, x in enumerate(names) if plain_name(x) in ("type", "linktype")), None)
    crawl = kind is not None and any(
        rows.column(kind).str.contains(pattern).any() for pattern in (_HYPERLINK, _RESOURCE)
    )
    file.settle(source=labels[source], target=labels[target])
    file.settle(
        weight=None if weight is None else labels[weight], unweighted=weight is None and width > 2
    )
    if table.separator:
        file.facts.append(f"separated by {SEPARATORS[table.separator]}")
    ends = [
        labels[k] if k < len(names) and names[k] else labels[k].lower() for k in (source, target)
    ]
    file.facts.append(" → ".join(ends))
    if weight is not None:
        file.facts.append(f"weights from {labels[weight]}")
    floated = _is_floated(rows.column(source), rows.column(target))
    return Plan(top, source, target, weight, kind, crawl, width, floated)


def _chosen(file: Reading, labels: list[str], choice: str | None, usual: int | None) -> int | None:
    if choice is None:
        return usual
    choice = str(choice)
    for options in (labels, [label.lower() for label in labels]):
        for wanted in (choice, choice.lower()):
            if wanted in options:
                return options.index(wanted)
    number = re.fullmatch(r"(?:Column )?([0-9]{1,6})", choice)
    if number and 1 <= int(number[1]) <= len(labels):
        return int(number[1]) - 1
    raise file.refusal(f"there is no column {quoted(choice)}. It has {listed(labels, 12)}.")


def _unnamed_weight(
    file: Reading, rows: Table, labels: list[str], ends: tuple[int, int], has_header: bool
) -> int | None:
    """The column of weights where no name marks one: a third column that holds numbers."""
    if len(labels) < 3 or sorted(ends) != [0, 1]:
        return None
    cells = [row[2] for row in rows.head if len(row) > 2 and row[2]]
    if not cells or all(cell == "{}" for cell in cells):
        return None
    numeric = [is_number(cell) for cell in cells]
    if has_header:
        if len(labels) == 3 and all(numeric):
            file.questions.append(
                f"The numbers under {quoted(labels[2])} were not used as weights."
            )
        return None
    if all(re.fullmatch(r"1[0-9]{9}|\d{4}-\d\d-\d\d.*", cell) for cell in cells):
        file.questions.append("The third column looks like times, and was not used as weights.")
        return None
    if len(labels) > 3:
        verb = "was used as weights" if any(numeric) else "was left out"
        file.questions.append(f"There are {len(labels)} columns and no header. The third {verb}.")
        return 2 if any(numeric) else None
    return 2
