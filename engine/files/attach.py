"""Joining a page or keyword file to a web, and refusing one that does not belong to it."""

import numpy as np
import polars as pl

from ..arrays import Ints
from ..network import Network
from ..wording import count, listed
from .cells import quoted
from .reading import Reading


def attach(file: Reading, web: Network, table: pl.DataFrame, lead: bool = False) -> Network:
    """The web with the columns of `table`, and with the pages that only `table` has.

    With `lead`, pages take the order of `table`.
    """
    file.advance(0.85)
    rows = web.find(table["id"])
    if web.size and (rows < 0).all():
        table = _matched_otherwise(file, web, table)
        rows = web.find(table["id"])
    file.advance(0.87)
    added = table["id"].filter(rows < 0)
    is_listed = np.zeros(web.size, bool)
    is_listed[rows[rows >= 0]] = True
    unlisted = web.pages["id"].filter(~is_listed)
    if len(added) and len(unlisted):
        _refuse_near_miss(file, web, table["id"], added, unlisted)

    name = file.content.path.name
    if len(added):
        file.notes.append(f"Only {name} has {_some(added)}. Such pages have no links.")
    if len(unlisted):
        file.notes.append(f"{name} does not list {_some(unlisted)}.")
    # Each page's row in the web and in the table, or −1.
    in_table = np.full(web.size, -1)
    in_table[rows[rows >= 0]] = np.flatnonzero(rows >= 0)
    if lead:
        in_web = np.concatenate([rows, np.flatnonzero(~is_listed)])
        in_table = np.concatenate([np.arange(len(table)), np.full(len(unlisted), -1)])
    else:
        in_web = np.concatenate([np.arange(web.size), np.full(len(added), -1)])
        in_table = np.concatenate([in_table, np.flatnonzero(rows < 0)])
    file.advance(0.9)
    ids = pl.concat([table["id"], unlisted] if lead else [web.pages["id"], added])
    old, new = web.pages.drop(table.columns, strict=False), table.drop("id")
    pages = pl.DataFrame([ids, *_picked(old, in_web), *_picked(new, in_table)])
    if "keywords" in pages.columns:
        pages = pages.with_columns(pl.col("keywords").fill_null([]))
    file.advance(0.95)
    if not len(added) and (in_web == np.arange(web.size)).all():
        return web.with_pages(pages)
    moved = np.empty(web.size, np.int32)
    moved[in_web[in_web >= 0]] = np.flatnonzero(in_web >= 0)
    return Network(pages, moved[web.sources], moved[web.targets], web.weights, web.name)


def _picked(table: pl.DataFrame, rows: Ints) -> list[pl.Series]:
    index = pl.Series(rows).replace(-1, None)
    return [column.gather(index) for column in table]


def _some(ids: pl.Series) -> str:
    return f"{count(len(ids), 'page')} ({listed(ids[:3].to_list(), 3, len(ids))})"


def _matched_otherwise(file: Reading, web: Network, table: pl.DataFrame) -> pl.DataFrame:
    """`table` under the web's ids, where it names pages by title or lists titles in order."""
    given, ids = table["id"], web.pages["id"]
    titled = pl.DataFrame({"label": web.labels, "id": ids}).filter(pl.col("label").is_unique())
    if given.is_in(titled["label"].implode()).sum() > len(given) / 2:
        file.notes.append(f"The pages of {file.content.path.name} were matched by title.")
        table = table.with_columns(given.replace(titled["label"], titled["id"]))
        return table.unique("id", keep="first", maintain_order=True)
    numbers = ids.cast(pl.Int64, strict=False)
    if table.width == 1 and len(table) == web.size and not numbers.has_nulls():
        first = int(numbers.to_numpy().min())
        in_order = pl.int_range(first, first + web.size, eager=True).cast(pl.String)
        if first in (0, 1) and ids.is_in(in_order.implode()).all() and not given[0].isdigit():
            file.notes.append(f"The lines of {file.content.path.name} title pages {first}, ….")
            return pl.DataFrame({"id": in_order, "title": given})
    _refuse_near_miss(file, web, given, given, ids)
    raise file.refusal(
        f"it shares no ids with the links. It has {_some(given)}; the links have {_some(ids)}."
    )


def _refuse_near_miss(
    file: Reading, web: Network, given: pl.Series, added: pl.Series, unlisted: pl.Series
) -> None:
    """Adding these pages would change every score, so refuse where they look like a slip."""
    folded = unlisted.str.normalize("NFC").str.to_lowercase()
    twins = added.filter(added.str.normalize("NFC").str.to_lowercase().is_in(folded.implode()))
    if len(twins):
        key = twins.head(1).str.normalize("NFC").str.to_lowercase()[0]
        raise file.refusal(
            f"its id {quoted(twins[0])} differs only in letter case from "
            f"{quoted(unlisted.filter(folded == key)[0])} in the links. Spell them alike."
        )
    ours, theirs = (x.cast(pl.Int64, strict=False) for x in (web.pages["id"], given))
    if ours.has_nulls() or theirs.has_nulls():
        return
    if len(twins := added.filter(added.cast(pl.Int64).is_in(ours.implode()))):
        raise file.refusal(
            f"its id {quoted(twins[0])} is written {quoted(str(int(twins[0])))} or with other "
            "leading zeros in the links. Spell them alike."
        )
    for step in (1, -1):
        covers = (ours + step).is_in(theirs.implode()).all()
        within = (theirs - step).is_in(ours.implode()).all() and len(theirs) > 0.8 * len(ours)
        if covers or (within and (ours.min(), theirs.min()) in ((0, 1), (1, 0))):
            raise file.refusal(
                f"its ids are off by one: they run from {theirs.min()} to {theirs.max()}, and "
                f"those of the links from {ours.min()} to {ours.max()}. Number both alike."
            )


def only_pages(web: Network, ids: pl.Series) -> Network:
    """The part of the web among these pages."""
    kept = web.pages["id"].is_in(ids.implode()).to_numpy()
    moved = np.cumsum(kept) - 1
    inside = kept[web.sources] & kept[web.targets]
    weights = None if web.weights is None else web.weights[inside]
    ends = moved[web.sources[inside]], moved[web.targets[inside]]
    return Network(web.pages.filter(kept), *ends, weights, web.name)
