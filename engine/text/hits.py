"""A list of pages in order, as searches and related pages return it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import overload

import numpy as np
import polars as pl

from ..arrays import Floats, Ints
from ..network import Network
from ..rank.order import TIE, group_starts, id_places
from ..wording import count, listed


@dataclass(frozen=True)
class Hit:
    id: str
    title: str
    score: float
    rank: int
    row: int


@dataclass(frozen=True, eq=False, repr=False)
class Hits:
    """Page `rows[k]` stands in place k, with `scores[k]` and `ranks[k]`."""

    web: Network
    rows: Ints
    scores: Floats
    ranks: Ints

    @classmethod
    def unordered(cls, web: Network, top: int | None = None) -> Hits:
        """The pages as they stand in the web, without scores."""
        rows = np.arange(web.size)[:top]
        return cls(web, rows, np.zeros(len(rows)), rows + 1)

    def table(self) -> pl.DataFrame:
        ids, titles = self.web.pages["id"].gather(self.rows), self.web.labels.gather(self.rows)
        return pl.DataFrame({"rank": self.ranks, "id": ids, "title": titles, "score": self.scores})

    @cached_property
    def ids(self) -> list[str]:
        return self.web.pages["id"].gather(self.rows).to_list()

    def __repr__(self) -> str:
        titles = [f"“{hit.title}”" for hit in self[:3]]
        return f"<{count(len(self), 'page')}: {listed(titles, total=len(self))}>"

    def __len__(self) -> int:
        return len(self.rows)

    @overload
    def __getitem__(self, place: int) -> Hit: ...
    @overload
    def __getitem__(self, place: slice) -> list[Hit]: ...
    def __getitem__(self, place: int | slice) -> Hit | list[Hit]:
        if isinstance(place, slice):
            return list(Hits(self.web, self.rows[place], self.scores[place], self.ranks[place]))
        row, score, rank = int(self.rows[place]), float(self.scores[place]), int(self.ranks[place])
        return Hit(self.web.pages["id"][row], self.web.label(row), score, rank, row)

    def __iter__(self) -> Iterator[Hit]:
        titles = self.web.labels.gather(self.rows).to_list()
        numbers = (array.tolist() for array in (self.scores, self.ranks, self.rows))
        return map(Hit, self.ids, titles, *numbers, strict=True)


def in_order(
    web: Network, rows: Ints, scores: Floats, top: int | None = None
) -> tuple[Ints, Floats, Ints]:
    """Some pages, their scores and their ranks among themselves, best first; ties by id."""
    if top is not None and 0 < top < len(rows):
        cut = np.partition(scores, -top)[-top]
        near = scores >= cut - TIE * abs(cut)
        rows, scores = rows[near], scores[near]
    order = np.argsort(-scores)
    starts = group_starts(scores[order])
    order = order[np.argsort(starts * web.size + id_places(web)[rows[order]])][:top]
    return rows[order], scores[order], starts[:top] + 1
