"""Edits of a web. Applying one gives a new web and the edit that undoes it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

import numpy as np
import polars as pl

from .arrays import Floats, Ints
from .errors import EigensurfError
from .network import Network, Repeats
lazy from .picture import carry_positions

_COLUMN_TYPES = {
    "id": pl.String,
    "title": pl.String,
    "text": pl.String,
    "keywords": pl.List(pl.String),
}


@dataclass
class Draft:
    """A web in mid-edit. `origin[i]` is the row that page i had before, or -1 for a new page."""

    web: Network
    origin: Ints
    repeats: Repeats
    places: dict[str, Sequence[float]]

    def apply(self, steps: Sequence[Step]) -> list[Step]:
        """Take these steps, and return those that undo them."""
        undo: list[Step] = []
        for step in steps:
            undo[:0] = step.apply(self)
        return undo

    def rows(self, ids: Sequence[str] | pl.Series) -> Ints:
        rows = self.web.find(ids)
        if (rows < 0).any():
            raise EigensurfError(f"There is no page “{ids[int(rows.argmin())]}”.")
        return rows

    def check_new(self, ids: Sequence[str] | pl.Series) -> None:
        seen = set()
        for page, row in zip(ids, self.web.find(ids), strict=True):
            if not page.strip():
                raise EigensurfError("A page needs a name.")
            if row >= 0 or page in seen:
                raise EigensurfError(f"There is a page “{page}” already.")
            seen.add(page)

    def keep_rows(self, rows: Ints) -> None:
        """Keep these pages, in this order. No link may touch another."""
        web, moved = self.web, np.empty(self.web.size, np.int32)
        moved[rows] = np.arange(len(rows))
        self.web = replace(
            web, pages=web.pages[rows], sources=moved[web.sources], targets=moved[web.targets]
        )
        self.origin = self.origin[rows]


class Step(Protocol):
    def apply(self, draft: Draft) -> Sequence[Step]:
        """Change the draft, and return the steps that change it back."""
        ...


@dataclass(frozen=True)
class Planned:
    """Steps that are worked out when their turn comes, since other edits may come first."""

    plan: Callable[[Draft], Sequence[Step]]

    def apply(self, draft: Draft) -> Sequence[Step]:
        return draft.apply(self.plan(draft))


@dataclass(frozen=True, eq=False)
class AddPages:
    """New rows of the page table, at the end or so that they become the rows `at`."""

    pages: pl.DataFrame
    at: Ints | None = None

    def apply(self, draft: Draft) -> Sequence[Step]:
        draft.check_new(self.pages["id"])
        old, added = draft.web, self.pages.height
        draft.web = replace(old, pages=pl.concat([old.pages, self.pages], how="diagonal_relaxed"))
        draft.origin = np.append(draft.origin, np.full(added, -1))
        if self.at is not None:
            draft.keep_rows(_insert(np.arange(old.size), self.at, old.size + np.arange(added)))
        new_columns = [name for name in self.pages.columns if name not in old.pages.columns]
        return [RemovePages(self.pages["id"].to_list()), *map(_DropColumn, new_columns)]


@dataclass(frozen=True)
class RemovePages:
    """These pages go, with their links."""

    ids: Sequence[str]

    def apply(self, draft: Draft) -> Sequence[Step]:
        web, gone = draft.web, np.zeros(draft.web.size, bool)
        gone[draft.rows(self.ids)] = True
        links = _DropLinks(np.flatnonzero(gone[web.sources] | gone[web.targets])).apply(draft)
        draft.keep_rows(np.flatnonzero(~gone))
        rows = np.flatnonzero(gone)
        return [AddPages(web.pages[rows], rows), *links]


@dataclass(frozen=True)
class RenamePage:
    old: str
    new: str

    def apply(self, draft: Draft) -> Sequence[Step]:
        draft.check_new([self.new])
        SetValues("id", [self.old], [self.new]).apply(draft)
        return [RenamePage(self.new, self.old)]


@dataclass(frozen=True)
class SetValues:
    """New values in one column for these pages. Values of another type replace the column."""

    column: str
    ids: Sequence[str] | pl.Series
    values: Sequence[Any] | pl.Series

    def apply(self, draft: Draft) -> Sequence[Step]:
        pages, rows = draft.web.pages, draft.rows(self.ids)
        values = pl.Series(self.column, self.values, _COLUMN_TYPES.get(self.column))
        if self.column in pages.columns and values.dtype not in (pages[self.column].dtype, pl.Null):
            restore = _DropColumn(self.column).apply(draft)
            return [*self.apply(draft), *restore]
        if self.column in pages.columns:
            values = values.cast(pages[self.column].dtype)
            old = pages[self.column]
            undo: Step = SetValues(self.column, self.ids, old[rows])
        else:
            old, undo = values.clear(pages.height), _DropColumn(self.column)
        source = np.arange(pages.height)
        source[rows] = pages.height + np.arange(len(rows))
        draft.web = draft.web.with_pages(pages.with_columns(pl.concat([old, values])[source]))
        return [undo]


@dataclass(frozen=True)
class _DropColumn:
    column: str

    def apply(self, draft: Draft) -> Sequence[Step]:
        pages = draft.web.pages
        draft.web = draft.web.with_pages(pages.drop(self.column))
        given = pages.filter(pl.col(self.column).is_not_null())
        return [SetValues(self.column, given["id"], given[self.column])]


@dataclass(frozen=True, eq=False)
class AddLinks:
    """New links between existing pages, at the end or so that they become the links `at`."""

    sources: Sequence[str] | pl.Series
    targets: Sequence[str] | pl.Series
    weights: Sequence[float] | Floats | None = None
    at: Ints | None = None

    def apply(self, draft: Draft) -> Sequence[Step]:
        added = len(self.sources)
        weights = np.ones(added) if self.weights is None else np.asarray(self.weights, float)
        if not (np.isfinite(weights) & (weights >= 0)).all():
            raise EigensurfError("A weight must be a number, zero or more.")
        undo = _Weigh(True).apply(draft) if (weights != 1).any() else []
        web = draft.web
        at = len(web.sources) + np.arange(added) if self.at is None else self.at
        draft.web = replace(
            web,
            sources=_insert(web.sources, at, draft.rows(self.sources)),
            targets=_insert(web.targets, at, draft.rows(self.targets)),
            weights=None if web.weights is None else _insert(web.weights, at, weights),
        )
        return [_DropLinks(at), *undo]


@dataclass(frozen=True)
class RemoveLinks:
    """These links go, with their repeats."""

    sources: Sequence[str]
    targets: Sequence[str]

    def apply(self, draft: Draft) -> Sequence[Step]:
        web, sources = draft.web, draft.rows(self.sources)
        near = np.flatnonzero(np.isin(web.sources, sources))
        pairs = web.sources[near].astype(np.int64) * web.size + web.targets[near]
        doomed = sources * web.size + draft.rows(self.targets)
        return _DropLinks(near[np.isin(pairs, doomed)]).apply(draft)


@dataclass(frozen=True, eq=False)
class _DropLinks:
    at: Ints

    def apply(self, draft: Draft) -> Sequence[Step]:
        web, at, ids = draft.web, self.at, draft.web.pages["id"]
        draft.web = replace(
            web,
            sources=np.delete(web.sources, at),
            targets=np.delete(web.targets, at),
            weights=None if web.weights is None else np.delete(web.weights, at),
        )
        weights = None if web.weights is None else web.weights[at]
        return [AddLinks(ids[web.sources[at]], ids[web.targets[at]], weights, at)]


@dataclass(frozen=True)
class _Weigh:
    """Give a web weights, or take them away, without changing its matrix."""

    weighted: bool

    def apply(self, draft: Draft) -> Sequence[Step]:
        web, weights = draft.web, None
        if (web.weights is not None) == self.weighted:
            return []
        if self.weighted:
            # Weights add up, so a repeat that was merged away must weigh nothing.
            pairs = pl.Series(web.sources.astype(np.int64) * web.size + web.targets)
            weights = (pairs.is_first_distinct().to_numpy() | (draft.repeats == "count")) * 1.0
        draft.web = replace(web, weights=weights)
        return [_Weigh(not self.weighted)]


def _insert(array: Any, at: Ints, values: Any) -> Any:
    """`array` with `values` put in, so that they end up at the rising places `at`."""
    return np.insert(array, at - np.arange(len(at)), values)


@dataclass(frozen=True)
class Edit:
    """Steps that users see as one ("Add link"). `places` puts pages, new or old, by id."""

    label: str
    steps: Sequence[Step]
    places: Mapping[str, Sequence[float]] = field(default_factory=dict)

    def moves_same(self, other: Edit) -> bool:
        """Whether both only move pages, and the same ones."""
        return not (self.steps or other.steps) and self.places.keys() == other.places.keys()


def adoption(label: str, web: Network, joined: Network) -> Edit:
    """The edit that gives `web` the further pages and the page columns of `joined`."""
    ids = joined.pages["id"]
    new = joined.pages.select("id").filter(web.find(ids) < 0)
    steps: list[Step] = [AddPages(new)] if new.height else []
    steps += [SetValues(column.name, ids, column) for column in joined.pages.drop("id")]
    return Edit(label, steps)


@dataclass(frozen=True, eq=False)
class Edited:
    web: Network
    positions: Floats | None
    inverse: Edit
    moved: Ints
    """For each old row, its new row, or -1 where the page has gone."""

    def follow(self, rows: Ints) -> Ints:
        """The new rows of those of these old rows that are left."""
        rows = self.moved[rows]
        return rows[rows >= 0]


def apply_edit(
    web: Network, edit: Edit, positions: Floats | None = None, repeats: Repeats = "merge"
) -> Edited:
    """The web after `edit`. Pages keep their positions, unless it gives them others."""
    draft = Draft(web, np.arange(web.size), repeats, dict(edit.places))
    undo = draft.apply(edit.steps)
    stayed = np.flatnonzero(draft.origin >= 0)
    moved = np.full(web.size, -1)
    moved[draft.origin[stayed]] = stayed
    if positions is None:
        return Edited(draft.web, None, Edit(edit.label, undo), moved)

    placed = np.empty((draft.web.size, 2), positions.dtype)
    if len(stayed) < draft.web.size:
        placed[:] = carry_positions(web, positions, draft.web)
    placed[stayed] = positions[draft.origin[stayed]]
    put = draft.rows(list(draft.places))
    if len(put):
        placed[put] = list(draft.places.values())
    left = np.flatnonzero((moved < 0) | np.isin(moved, put))
    places = dict(zip(web.pages["id"][left], positions[left].tolist(), strict=True))
    return Edited(draft.web, placed, Edit(edit.label, undo, places), moved)
