"""Related pages: how alike two pages' term vectors are."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import polars as pl

from ..arrays import Floats
from ..errors import EigensurfError
from ..network import Network
from ..progress import Progress, quiet
from .hits import Hits, in_order
from .options import TermOptions, Weighting
from .weights import Vectors, vectors
from .words import keyword_form, keyword_forms

Measure = Literal["cosine", "inner", "dice", "jaccard"]


def similarity(measure: Measure, xy: Floats, xx: float, yy: Floats) -> Floats:
    """The measure, from x·y, ‖x‖² and ‖y‖²."""
    match measure:
        case "inner":
            return xy
        case "cosine":
            return xy / np.sqrt(xx * yy)
        case "dice":
            return 2 * xy / (xx + yy)
        case "jaccard":
            return xy / (xx + yy - xy)


@dataclass(frozen=True, eq=False, repr=False)
class Related(Hits):
    """The pages that share a term of some weight with page `origin`, the most alike first."""

    origin: int
    measure: Measure
    total: int
    """How many there are, listed or not."""
    space: Vectors

    def shared(self, place: int) -> pl.DataFrame:
        """The terms behind the score in this place: `term`, the weights `x` and `y`, and `part`.

        The parts add up to the score.
        """
        (own, x), (other, y) = self.space.page(self.origin), self.space.page(int(self.rows[place]))
        terms, in_x, in_y = np.intersect1d(own, other, assume_unique=True, return_indices=True)
        x, y = x[in_x], y[in_y]
        parts = x * y * self.scores[place] / (x @ y)
        table = pl.DataFrame(
            {"term": self.space.terms.gather(terms), "x": x, "y": y, "part": parts}
        )
        return table.filter(parts > 0).sort("part", descending=True, maintain_order=True)

    def shared_names(self, most: int = 5) -> pl.Series:
        """For each listed page, the shared terms that add most to its score: `dog, tail`."""
        own, x = self.space.page(self.origin)
        pairs = self.space.matrix[self.rows][:, own].tocoo()
        shared = pl.DataFrame({"place": pairs.row, "term": own[pairs.col]})
        shared = shared.with_columns(part=pairs.data * x[pairs.col]).filter(pl.col("part") > 0)
        shared = shared.sort("place", "part", "term", descending=[False, True, False])
        shared = shared.with_columns(term=self.space.terms.gather(shared["term"]))
        names = shared.group_by("place", maintain_order=True).agg(pl.col("term").head(most))
        return names["term"].list.join(", ")


def _row_of(web: Network, page: str) -> int:
    """The page of this id or title. The refusal offers titles that contain what was typed."""
    by_id = (web.pages["id"] == page).arg_true()
    try:
        return int(by_id[0] if len(by_id) else web.rows([page])[0])
    except EigensurfError as refusal:
        has = keyword_form(pl.col("label")).str.contains(keyword_forms([page])[0], literal=True)
        near = web.pages.select("id", label=web.labels).filter(has).head(3)
        if near.is_empty():
            raise
        offers = (f"“{label}”" + f" (id {id_})" * (id_ != label) for id_, label in near.rows())
        raise EigensurfError(f"{refusal} Did you mean {' or '.join(offers)}?") from None


def related(
    web: Network,
    page: str,
    *,
    measure: Measure = "cosine",
    top: int | None = None,
    terms: TermOptions | None = None,
    weighting: Weighting | None = None,
    progress: Progress = quiet,
) -> Related:
    """The pages most like `page` (an id or a title), on tf-idf weights unless told otherwise."""
    if measure not in get_args(Measure):
        known = ", ".join(get_args(Measure))
        raise EigensurfError(f"The measure is one of {known}; not {measure!r}.")
    origin = _row_of(web, str(page))
    space = vectors(web, terms, weighting, progress)
    products = space.inner(*space.page(origin))
    products[origin] = 0
    rows = np.flatnonzero(products > 0)
    scores = similarity(measure, products[rows], space.squares[origin], space.squares[rows])
    return Related(web, *in_order(web, rows, scores, top), origin, measure, len(rows), space)
