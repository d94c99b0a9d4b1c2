"""What the labs may know of a page: its columns, link measures, topics and neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import polars as pl

from ..arrays import Bools, Floats, Ints
from ..errors import EigensurfError
from ..memory import require_memory
from ..network import RESERVED_COLUMNS, Network
from ..progress import Progress, quiet
from ..structure.components import plain_links
from ..structure.measures import MEASURES, page_measures
from ..wording import count, listed

MOST_FEATURES = 2_000
MOST_CLASSES = 50
MOST_DRAWN = 3_000
TOPIC_COMPONENTS = 20
_LARGEST = 1e30
_ANSWER_NAMES = {"y", "label", "class", "target", "kind", "category", "digit", "value", "outcome"}


@dataclass(frozen=True)
class Feature:
    """Something to tick in a lab. Topics, terms and neighbours each give several columns."""

    kind: Literal["column", "measure", "log measure", "topics", "terms", "neighbours"]
    name: str

    @property
    def label(self) -> str:
        return f"log(1 + {self.name})" if self.kind == "log measure" else self.name

    @property
    def about(self) -> str:
        return {
            "column": f"The page column “{self.name}”.",
            "topics": f"The page's place along the {TOPIC_COMPONENTS} principal components of "
            "the pages' term weights.",
            "terms": "The page's tf-idf weights for the commonest terms, scaled to length 1.",
            "neighbours": "The vote, from −1 to 1, of the training pages that link to the page, "
            "and that of those it links to. Held-out pages have no vote.",
        }.get(self.kind) or MEASURES[self.name]


TOPICS = Feature("topics", "topic components")
TERMS = Feature("terms", "terms")
NEIGHBOURS = Feature("neighbours", "neighbours’ labels")
LOG_LINKS = [Feature("log measure", name) for name in ("in-links", "out-links")]


def number_columns(columns: pl.DataFrame) -> list[str]:
    return [
        name
        for name, kind in columns.schema.items()
        if name not in RESERVED_COLUMNS and (kind.is_numeric() or kind == pl.Boolean)
    ]


def has_text(web: Network) -> bool:
    return bool({"title", "keywords", "text"} & set(web.pages.columns))


def offered(web: Network, *further: Feature) -> list[Feature]:
    """The web's number columns, those of `further` that it can give, topics and link measures.

    Computed columns are not offered: one lab's predictions would leak labels into the next run.
    """
    linked = len(web.sources) > 0
    features = [Feature("column", name) for name in number_columns(web.pages)]
    for feature in (*further, TOPICS):
        features += [feature] * (linked if feature == NEIGHBOURS else has_text(web))
    if linked:
        features += [*LOG_LINKS, *(Feature("measure", name) for name in MEASURES)]
    return features


def as_features(web: Network, features: Sequence[Feature | str]) -> list[Feature]:
    """The features, with those given by their labels looked up."""
    known = {feature.label: feature for feature in reversed(offered(web, NEIGHBOURS, TERMS))}
    known |= {"neighbours": NEIGHBOURS, "topics": TOPICS, "terms": TERMS} | known
    for feature in features:
        if isinstance(feature, str) and feature not in known:
            raise EigensurfError(f"There is no feature “{feature}”.")
    if not features:
        raise EigensurfError("Tick at least one feature.")
    return [known[feature] if isinstance(feature, str) else feature for feature in features]


def as_column(web: Network, column: pl.Series | str) -> pl.Series:
    """A value for each page: the series given, or the page column of this name."""
    if isinstance(column, str):
        if column not in web.pages.columns:
            raise EigensurfError(f"There is no page column “{column}”.")
        return web.pages[column]
    if len(column) != web.size:
        raise EigensurfError(f"“{column.name}” needs a value for each page.")
    return column


def as_numbers(column: pl.Series) -> Floats:
    """NaN stands for a value that is missing or infinite."""
    if not (column.dtype.is_numeric() or column.dtype == pl.Boolean):
        raise EigensurfError(f"The column “{column.name}” does not hold numbers.")
    values = column.cast(pl.Float64).to_numpy()
    values = np.where(np.isfinite(values), values, np.nan)
    if (np.abs(values) > _LARGEST).any():
        raise EigensurfError(f"“{column.name}” has values beyond {_LARGEST:g}. Scale them down.")
    return values


def as_labels(column: pl.Series) -> pl.Series:
    """The values as text, and null where there is none. 1.0 is the label 1."""
    if column.dtype.is_float():
        texts = (column.fill_nan(None) + 0.0).cast(pl.String).str.strip_suffix(".0")
    else:
        texts = column.cast(pl.String).str.strip_chars()
    return texts.replace("", None)


def is_answer(name: str) -> bool:
    """Whether a column's name says that it holds what is to be predicted."""
    return name.casefold() in _ANSWER_NAMES


def label_columns(columns: pl.DataFrame) -> dict[str, list[str]]:
    """The columns that could hold labels, the likeliest first, each with its values in order."""
    found = {}
    for column in columns.drop(RESERVED_COLUMNS, strict=False):
        if not column.dtype.is_nested() and column.head(2_000).n_unique() <= MOST_CLASSES + 1:
            values = as_labels(column.unique().sort()).drop_nulls().unique(maintain_order=True)
            if 0 < len(values) <= MOST_CLASSES:
                found[column.name] = values.to_list()

    def unlikeliness(name: str) -> tuple[bool, bool, int, int]:
        values, place = len(found[name]), columns.get_column_index(name)
        return not is_answer(name), values < 2, values, -place

    return {name: found[name] for name in sorted(found, key=unlikeliness)}


@dataclass(frozen=True, eq=False)
class Table:
    """`x[i, j]` is feature `names[j]` of page i, or NaN. `notes` say what was left out."""

    web: Network
    names: tuple[str, ...]
    x: Floats
    notes: tuple[str, ...] = ()

    def beside(self, names: Sequence[str], x: Floats) -> "Table":
        return replace(self, names=(*self.names, *names), x=np.column_stack([self.x, x]))

    def noting(self, note: str) -> "Table":
        return replace(self, notes=(*self.notes, note))

    def sampled(self, size: int) -> tuple["Table", Ints]:
        """Which of so many pages to draw, and the table with a note if they are not all."""
        drawn = to_draw(size)
        note = f"The plot shows {len(drawn):,} of the {size:,} pages."
        return self.noting(note) if len(drawn) < size else self, drawn

    def complete(self) -> tuple["Table", Bools]:
        """Which pages have every value, and the table with a note on the others."""
        missing = np.isnan(self.x)
        lacking = np.asarray(missing.any(axis=1))
        if not lacking.any():
            return self, ~lacking
        names = self._quoted(np.asarray(missing.any(axis=0)))
        if lacking.all():
            raise EigensurfError(f"Every page has a missing value, in {names}.")
        rows = np.flatnonzero(lacking)
        pages = listed(self.web.labels[rows[:3]].to_list(), total=len(rows))
        note = f"Left out {count(len(rows), 'page')} with a missing value in {names}: {pages}."
        return self.noting(note), ~lacking

    def varying(self, rows: Ints, keep: bool = False) -> "Table":
        """Without the features that are constant on these pages or, to `keep` them, as it is."""
        constant = np.ptp(self.x[rows], axis=0) == 0
        if not constant.any():
            return self
        fault = f"{self._quoted(constant)} {'is' if constant.sum() == 1 else 'are'} constant"
        if constant.all():
            raise EigensurfError(f"{fault}, so nothing tells the pages apart. Tick other features.")
        if keep:
            return self.noting(f"{fault}, which tells no pages apart.")
        names = tuple(name for name, gone in zip(self.names, constant, strict=True) if not gone)
        return Table(self.web, names, self.x[:, ~constant], self.notes).noting(
            f"{fault}, so left out: a constant tells no pages apart."
        )

    def _quoted(self, which: Bools) -> str:
        return listed([f"“{self.names[j]}”" for j in np.flatnonzero(which)], most=3)


def feature_table(web: Network, features: Sequence[Feature], progress: Progress = quiet) -> Table:
    """The columns of the features that need no labels."""
    if not web.size:
        raise EigensurfError("This web has no pages.")
    if len(features) > MOST_FEATURES:
        raise EigensurfError(f"A lab takes {MOST_FEATURES:,} features, not {len(features):,}.")
    width = len(features) + TOPIC_COMPONENTS * (TOPICS in features)
    require_memory(48 * web.size * width, "The table of features")
    names: list[str] = []
    blocks: list[Floats] = [np.empty((web.size, 0))]
    for feature in features:
        if feature == TOPICS:
            from ..text import topics

            found = topics(web, TOPIC_COMPONENTS, unit_length=True, progress=progress)
            blocks.append(found.coordinates())
            names += [f"topic {k + 1}" for k in range(blocks[-1].shape[1])]
        elif feature.kind in ("column", "measure", "log measure"):
            source = web.pages if feature.kind == "column" else page_measures(web, progress)
            values = as_numbers(source[feature.name])
            blocks.append(np.log1p(values) if feature.kind == "log measure" else values)
            names.append(feature.label)
        else:
            raise EigensurfError(f"This lab cannot use {feature.label}.")
    return Table(web, tuple(names), np.column_stack(blocks))


def neighbour_votes(web: Network, known: Floats) -> Floats:
    """n × 2: the mean of `known` over the pages that link in, and over those linked to.

    `known` is ±1 for a training page and 0 for any other. A page is not its own neighbour.
    """
    inward = plain_links(web).transposed().sign()
    votes = [links @ known / np.maximum(links @ np.abs(known), 1) for links in (inward, inward.T)]
    return np.column_stack(votes)


def linked_pages(web: Network) -> Bools:
    links = plain_links(web)
    return (links.in_links > 0) | (links.out_links > 0)


def scaling(x: Floats, centre: bool, standardise: bool) -> tuple[Floats, Floats]:
    """What to take from each column, and what to divide it by."""
    width = x.shape[1]
    spread = x.std(axis=0) if standardise else np.ones(width)
    return x.mean(axis=0) if centre else np.zeros(width), np.where(spread > 0, spread, 1)


def to_draw(size: int, most: int = MOST_DRAWN) -> Ints:
    """All of 0 … size − 1 or, of too many to draw, a fair sample in order."""
    if size <= most:
        return np.arange(size)
    return np.sort(np.random.default_rng(0).choice(size, most, replace=False))
