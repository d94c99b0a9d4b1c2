"""The one data type: a table of pages and the links between them."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from threading import RLock
from typing import Any, Literal

import numpy as np
import polars as pl

from .arrays import Floats, Ints, Sparse
from .errors import EigensurfError
lazy from .adjacency import build_adjacency

Repeats = Literal["merge", "count"]
SelfLinks = Literal["keep", "drop"]

UNTITLED = "Untitled"
RESERVED_COLUMNS = ("id", "title", "keywords", "text")


class Cache:
    """Values made once, whichever threads ask for them."""

    def __init__(self) -> None:
        self.values: dict[Hashable, Any] = {}
        self._locks: dict[Hashable, RLock] = {}

    def get[T](self, key: Hashable, make: Callable[[], T]) -> T:
        with self._locks.setdefault(key, RLock()):
            if key not in self.values:
                self.values[key] = make()
            return self.values[key]


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """An immutable web. A page is known by its row in `pages`, and to users by its id.

    `pages` has a unique text column `id`, and may have `title` (text), `keywords` (a list of
    texts), `text` (running text) and any further columns. Link k leads from row `sources[k]` to
    row `targets[k]`. Links stand as they were given, repeats included; `weights` is None where
    none were given.
    """

    pages: pl.DataFrame
    sources: Ints = field(default_factory=lambda: np.empty(0, np.int32))
    targets: Ints = field(default_factory=lambda: np.empty(0, np.int32))
    weights: Floats | None = None
    name: str = UNTITLED
    _cache: Cache = field(default_factory=Cache, init=False)
    _link_cache: Cache = field(default_factory=Cache, init=False)
    _page_cache: tuple[pl.DataFrame | None, Cache] = field(default=(None, Cache()), kw_only=True)
    """With the page table that it is of. `replace` hands it on to a web with the same table."""

    def __post_init__(self) -> None:
        if self._page_cache[0] is not self.pages:
            object.__setattr__(self, "_page_cache", (self.pages, Cache()))
        for name, kind in (("sources", np.int32), ("targets", np.int32), ("weights", np.float64)):
            if (given := getattr(self, name)) is not None:
                # Read-only always, so that each kernel is compiled for one type of array.
                frozen = np.ascontiguousarray(given, kind).view()
                frozen.flags.writeable = False
                object.__setattr__(self, name, frozen)

    @classmethod
    def from_links(
        cls,
        links: Iterable[Sequence[Any]],
        pages: Iterable[Any] = (),
        *,
        titles: Mapping[str, str] | None = None,
        keywords: Mapping[str, Sequence[str]] | None = None,
        name: str = UNTITLED,
    ) -> Network:
        """A small web from (source, target) or (source, target, weight) tuples.

        Pages stand in order of first mention: `pages`, the links, `titles`, `keywords`.
        """
        links = list(links)
        ends = [str(end) for link in links for end in link[:2]]
        ids = list(dict.fromkeys([*map(str, pages), *ends, *(titles or ()), *(keywords or ())]))
        row = {page: i for i, page in enumerate(ids)}
        columns = [pl.Series("id", ids, pl.String)]
        if titles:
            columns.append(pl.Series("title", [titles.get(page) for page in ids], pl.String))
        if keywords:
            terms = [list(keywords.get(page, ())) for page in ids]
            columns.append(pl.Series("keywords", terms, pl.List(pl.String)))
        weights = None
        if any(len(link) > 2 for link in links):
            weights = np.array([link[2] if len(link) > 2 else 1 for link in links], float)
            if not (np.isfinite(weights) & (weights >= 0)).all():
                raise EigensurfError("Link weights must be numbers, zero or more.")
        rows = np.array([row[end] for end in ends], np.int32)
        return cls(pl.DataFrame(columns), rows[0::2], rows[1::2], weights, name)

    def __repr__(self) -> str:
        return f"<Network {self.name!r}: {self.size} pages, {len(self.sources)} links as given>"

    @property
    def size(self) -> int:
        """The number of pages, n."""
        return self.pages.height

    @cached_property
    def ids(self) -> tuple[str, ...]:
        """Every page's id, in row order. On a large web, prefer the column `pages["id"]`."""
        return tuple(self.pages["id"].to_list())

    @cached_property
    def labels(self) -> pl.Series:
        """What each page is called on screen: its title, else its id."""
        if "title" not in self.pages.columns:
            return self.pages["id"].alias("label")
        titled = pl.when(pl.col("title") != "").then("title").otherwise("id")
        return self.pages.select(label=titled).to_series()

    def label(self, row: int | np.integer) -> str:
        return self.labels[int(row)]

    def find(self, ids: Sequence[str] | pl.Series) -> Ints:
        """The row of each id, or -1 where there is no such page."""
        wanted = pl.Series("id", ids, pl.String).to_frame()
        rows = self.pages.select("id").with_row_index("row")
        found = wanted.join(rows, on="id", how="left", maintain_order="left")["row"]
        return found.cast(pl.Int64).fill_null(-1).to_numpy(writable=True)

    def rows(self, names: Sequence[str]) -> Ints:
        """The rows of pages that a user named: by id, else by title, else in any letter case."""
        rows = self.find([str(name) for name in names])
        for k in np.flatnonzero(rows < 0).tolist():
            name = str(names[k])
            matches = (self.labels == name).arg_true()
            for column in (self.pages["id"], self.labels):
                if matches.is_empty():
                    matches = (column.str.to_lowercase() == name.lower()).arg_true()
            if matches.is_empty():
                raise EigensurfError(f"There is no page “{name}”.")
            if len(matches) > 1:
                raise EigensurfError(f"{len(matches)} pages are called “{name}”. Give the id.")
            rows[k] = matches[0]
        return rows

    def adjacency(self, repeats: Repeats = "merge", self_links: SelfLinks = "keep") -> Sparse:
        """The n × n CSR matrix A: A[i, j] is the weight of the link i → j. Do not change it."""
        key = ("adjacency", repeats, self_links)
        return self.cached_by_links(key, lambda: build_adjacency(self, repeats, self_links))

    @property
    def link_count(self) -> int:
        """The number of distinct links."""
        return int(self.adjacency().nnz)

    def cached[T](self, key: Hashable, make: Callable[[], T]) -> T:
        """`make()`, computed once for this web."""
        return self._cache.get(key, make)

    def cached_by_links[T](self, key: Hashable, make: Callable[[], T]) -> T:
        """`make()`, computed once for these links. It outlives changes to the page columns."""
        return self._link_cache.get(key, make)

    def cached_by_pages[T](self, key: Hashable, make: Callable[[], T]) -> T:
        """`make()`, computed once for this page table. It outlives changes to the links."""
        return self._page_cache[1].get(key, make)

    def with_pages(self, pages: pl.DataFrame, name: str | None = None) -> Network:
        """The same links between the same rows, under another page table or name."""
        web = replace(self, pages=pages, name=self.name if name is None else name)
        object.__setattr__(web, "_link_cache", self._link_cache)
        return web

    def same_links(self, other: Network) -> bool:
        """Whether one of the two webs came from the other by `with_pages`."""
        return self._link_cache is other._link_cache
