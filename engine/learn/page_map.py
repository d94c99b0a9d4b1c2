"""The Map lab: a web's pages on a Kohonen map, by their terms or their columns."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from ..arrays import Floats, Ints
from ..errors import EigensurfError
from ..memory import require_memory
from ..network import Network
from ..progress import Progress, part, quiet
from ..sampling import fair_sample
from ..wording import count, listed
from .checks import matrix
from .columns import as_column, as_labels, for_each_page
from .digits import bitmap_shape
from .features import TERMS, Feature, Table, as_features, feature_table
from .self_organising import PASSES, PER_PASS, RADIUS, SIDE, Flips, Map, flip_test, organising
lazy from ..text import topics
lazy from ..text.words import split

MOST_TERMS = 200
_QUARTERS = ("top left", "top right", "bottom left", "bottom right")
_MOST_COLOURS = 8
_MOST_FLIPPED = 500
_MOST_SAMPLED = 1_000


@dataclass(frozen=True, eq=False, repr=False)
class PageMap:
    """Arrays have a line for each of `rows`, the pages that were mapped."""

    web: Network
    features: tuple[str, ...]
    by_terms: bool
    rows: Ints
    low: Floats
    span: Floats
    """An input is (features − low) / span."""
    labels: pl.Series
    kinds: list[str]
    """The labels in order, where they were given and are few enough to have a colour each."""
    shape: tuple[int, int] | None
    """The rows and columns of pixels, where the pages are bitmaps."""
    bitmaps: Floats | None
    passes: int
    notes: tuple[str, ...]
    stages: tuple[Map, ...] = ()
    """The map as it organises. All but the finished one are labelled from a sample of the pages."""
    recognised: int | None = None
    """How many pages get their own label back, where labels were given."""
    flips: Flips | None = None

    @property
    def finished(self) -> bool:
        return self.map.passes == self.passes

    @property
    def map(self) -> Map:
        return self.stages[-1]

    def read(self, text: str) -> Floats:
        """Typed words, or a number for each feature, as an input."""
        if self.by_terms:
            typed, *terms = (f" {' '.join(words)} " for words in split([text, *self.features]))
            has = np.array([term.strip() != "" and term in typed for term in terms], float)
            if not has.any():
                raise EigensurfError(f"Use the map's terms, such as {listed(self.features, 3)}.")
            return has / np.linalg.norm(has)
        try:
            values = [float(word) for word in re.findall(r"[^\s,;]+", text.replace("−", "-"))]
        except ValueError:
            values = []
        if len(values) != len(self.features):
            raise EigensurfError(f"Give a number for each of {listed(self.features, 4)}.")
        return (matrix(values, len(values))[0] - self.low) / self.span

    def cells(self) -> pl.DataFrame:
        """Each labelled `cell`, with its `label` and its number of `pages`."""
        cells, side = np.array(list(self.map.labels)), self.map.side
        return pl.DataFrame(
            {
                "label": [str(label) for label in self.map.labels.values()],
                "cell": [f"{cell // side + 1}, {cell % side + 1}" for cell in cells],
                "pages": np.bincount(self.map.winners)[cells],
            }
        )

    def columns(self) -> pl.DataFrame:
        """For each page of the web: its cell's row and column from 1, label and quarter."""
        found = self.map
        names = pl.Series(
            [found.labels.get(cell) for cell in range(found.side**2)], dtype=pl.String
        )
        row, column = np.divmod(found.winners, found.side)
        quarter = 2 * (2 * row >= found.side) + (2 * column >= found.side)
        place = {
            "map row": row + 1,
            "map column": column + 1,
            "map label": names[found.winners],
            "map quarter": pl.Series(_QUARTERS)[quarter],
        }
        return for_each_page(self.web, self.rows, pl.DataFrame(place))


def map_pages(
    web: Network,
    features: Sequence[Feature | str],
    labels: pl.Series | str | None = None,
    *,
    side: int = SIDE,
    radius: float = RADIUS,
    passes: int = PASSES,
    seed: int = 0,
    watch: Callable[[PageMap], object] | None = None,
    progress: Progress = quiet,
) -> PageMap:
    """Map the pages by `TERMS`, or by features that are each scaled to 0–1.

    Without `labels`, a page goes by its name or, on a map of many pages' terms, by its chief term.
    `watch` is given the unfinished result now and then.
    """
    chosen, first = as_features(web, features), part(progress, 0, 0.1)
    by_terms = TERMS in chosen
    if by_terms and len(chosen) > 1:
        raise EigensurfError("Terms cannot be mixed with other features. Untick one or the other.")
    table, usable = _terms(web, first) if by_terms else feature_table(web, chosen, first).complete()
    rows = np.flatnonzero(usable)
    x, shape = table.x[rows], bitmap_shape(table.names)
    if shape and not np.isin(x, (0, 1)).all():
        shape = None
    low, span = np.zeros(x.shape[1]), np.ones(x.shape[1])
    if not (by_terms or shape):
        table = table.varying(rows, keep=True)
        low, span = x.min(axis=0), np.where(np.ptp(x, axis=0) > 0, np.ptp(x, axis=0), 1)
        x = (x - low) / span
    if len(rows) > PER_PASS:
        table = table.noting(f"A pass shows the next {PER_PASS} of the {len(rows):,} pages.")

    if labels is not None:
        names = as_labels(as_column(web, labels))[rows]
        if names.null_count() == len(names):
            raise EigensurfError(f"None of these pages has a label in “{names.name}”.")
    elif by_terms and len(rows) > side**2:
        names = pl.Series(table.names)[x.argmax(axis=1)]
    else:
        names = web.labels[rows]
    sample = fair_sample(len(rows), _MOST_SAMPLED)
    sample = np.union1d(sample, names.is_not_null().arg_true()[:1].to_numpy())
    few, bitmaps = (x[sample], names[sample]), x if shape else None
    kinds, notes = [], table.notes
    if labels is not None and names.drop_nulls().n_unique() <= _MOST_COLOURS:
        kinds = sorted(names.drop_nulls().unique())
    found = PageMap(
        web, table.names, by_terms, rows, low, span, names, kinds, shape, bitmaps, passes, notes
    )
    training = organising(x, side, radius, passes, seed=seed, progress=part(progress, 0.1, 0.95))
    for done, weights in training:
        stage = Map.of(weights, done, *(few if done < passes else (x, names)))
        found = replace(found, stages=(*found.stages, stage))
        if watch and not found.finished:
            watch(found)

    if labels is not None:
        progress(0.95, "Recognising the pages")
        found = replace(found, recognised=int((pl.Series(found.map.predict(x)) == names).sum()))
        if shape and len(rows) <= _MOST_FLIPPED:
            flips = flip_test(found.map, x, names.to_list(), part(progress, 0.95, 1))
            found = replace(found, flips=flips)
    return found


def _terms(web: Network, progress: Progress) -> tuple[Table, np.ndarray]:
    found = topics(web, 1, MOST_TERMS, unit_length=True, progress=progress)
    require_memory(32 * web.size * len(found.terms), "The table of terms")
    table = Table(web, tuple(found.terms), found.matrix.toarray())
    usable = np.asarray(table.x.any(axis=1))
    if lacking := int((~usable).sum()):
        terms = count(len(table.names), "commonest term")
        table = table.noting(f"Left out {count(lacking, 'page')} with none of the {terms}.")
    return table, usable
