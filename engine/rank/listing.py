"""The lines of the ranked table: hits first, each group in the chosen order."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from ..arrays import Bools, Floats, Ints
from ..network import Network
from .compare import Baseline
from .links import link_counts
from .order import natural_places, ranks_of, standings
from .rules import Rules

type SortKey = Literal["rank", "page", "score", "in-links", "out-links", "rise"]


@dataclass(frozen=True, eq=False)
class Listing:
    """Line k shows page `rows[k]`. `ranks` and `rises` go by line; the other arrays by page."""

    web: Network
    rows: Ints
    ranks: Ints
    rises: Floats | None
    hit_count: int | None
    scores: Floats
    top_score: float
    top_hit_score: float
    """What the longest bar of the hits stands for: `top_score`, unless that would dwarf them."""
    in_links: Ints
    out_links: Ints

    def table(self, columns: pl.DataFrame | None = None) -> pl.DataFrame:
        """The lines for a spreadsheet, with the plain columns of `columns` (by page) after them."""
        names = self.web.pages.select("id", "^title$")[self.rows]
        table = pl.DataFrame({"rank": self.ranks}).with_columns(
            *names.get_columns(),
            pl.Series("score", self.scores[self.rows]),
            pl.Series("in-links", self.in_links[self.rows]),
            pl.Series("out-links", self.out_links[self.rows]),
        )
        if self.rises is not None:
            table = table.with_columns(rise=pl.Series(self.rises).fill_nan(None).cast(pl.Int64))
        if columns is not None:
            further = columns.drop("keywords", "text", *table.columns, strict=False)
            table = table.with_columns(part[self.rows] for part in further.get_columns())
        return table


def listing(
    web: Network,
    scores: Floats,
    rules: Rules,
    hits: Bools | None = None,
    *,
    sort: SortKey = "rank",
    descending: bool = False,
    baseline: Baseline | None = None,
    top: int | None = None,
) -> Listing:
    """All lines, or at least the first `top` where that saves sorting the rest."""
    in_links, out_links = link_counts(web, rules)
    best_first = (sort, descending) in (("rank", False), ("score", True))
    if top is not None and top < web.size and best_first:
        rows, ranks = _best(web, scores, hits, top)
    else:
        ranked = standings(web, scores)
        rows, ranks = ranked.order, ranked.ranks
        keys = {
            "rank": lambda: ranks,
            "score": lambda: -ranks,
            "page": lambda: _label_places(web)[rows],
            "in-links": lambda: in_links[rows],
            "out-links": lambda: out_links[rows],
            "rise": lambda: np.nan_to_num(baseline.rises(web, rows, ranks)) if baseline else ranks,
        }
        if not best_first:
            key = keys[sort]().astype(np.int64) * (-1 if descending else 1)
            # One key that also holds the place keeps equal lines in rank order.
            lines = np.argsort(key * web.size + np.arange(web.size))
            rows, ranks = rows[lines], ranks[lines]
        if hits is not None:
            lines = np.argsort(~hits[rows], kind="stable")
            rows, ranks = rows[lines], ranks[lines]
    top_score = float(scores.max(initial=0))
    top_hit = top_score if hits is None else float(scores.max(initial=0, where=hits))
    return Listing(
        web,
        rows,
        ranks,
        baseline.rises(web, rows, ranks) if baseline else None,
        None if hits is None else int(np.count_nonzero(hits)),
        scores,
        top_score,
        top_hit if 0 < top_hit < top_score / 4 else top_score,
        in_links,
        out_links,
    )


def _label_places(web: Network) -> Ints:
    return web.cached_by_pages("label places", lambda: natural_places(web.labels))


def _best(web: Network, scores: Floats, hits: Bools | None, top: int) -> tuple[Ints, Ints]:
    """The first `top` lines in rank order, and their ranks among all pages."""
    if hits is None:
        ranked = standings(web, scores, top)
        return ranked.order, ranked.ranks
    parts = []
    for group in (hits, ~hits):
        if wanted := min(top - sum(map(len, parts)), int(np.count_nonzero(group))):
            parts.append(standings(web, scores, wanted, np.flatnonzero(group)).order)
    rows = np.concatenate(parts)
    return rows, ranks_of(scores, rows)
