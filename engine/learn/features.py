"""What the labs may know of a page: its columns, link measures, topics and neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..errors import EigensurfError
from ..memory import require_memory
from ..network import Network
from ..progress import Progress, quiet
from ..sampling import fair_sample
from ..structure.components import plain_links
from ..structure.measures import MEASURES, page_measures
from ..wording import count, listed
from .columns import as_numbers, number_columns
lazy from ..text import topics

MOST_FEATURES = 2_000
MOST_DRAWN = 3_000
TOPIC_COMPONENTS = 20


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


def offered(web: Network, *further: Feature, but: object = None) -> list[Feature]:
    """The web's number columns, those of `further` that it can give, topics and link measures.

    The column `but` is left out, and so are computed ones: a lab's predictions would leak labels
    into its next run.
    """
    linked = len(web.sources) > 0
    has_text = bool({"title", "keywords", "text"} & set(web.pages.columns))
    features = [Feature("column", name) for name in number_columns(web.pages) if name != but]
    features += [f for f in (*further, TOPICS) if (linked if f == NEIGHBOURS else has_text)]
    if linked:
        features += [*LOG_LINKS, *(Feature("measure", name) for name in MEASURES)]
    return features


def columns_among(features: Sequence[Feature]) -> list[Feature]:
    return [feature for feature in features if feature.kind == "column"]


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


@dataclass(frozen=True, eq=False)
class Table:
    """`x[i, j]` is feature `names[j]` of page i, or NaN. `notes` say what was left out."""

    web: Network
    names: tuple[str, ...]
    x: Floats
    notes: tuple[str, ...] = ()

    def beside(self, names: Sequence[str], x: Floats) -> Table:
        return replace(self, names=(*self.names, *names), x=np.column_stack([self.x, x]))

    def noting(self, note: str) -> Table:
        return replace(self, notes=(*self.notes, note))

    def sampled(self, size: int) -> tuple[Table, Ints]:
        """Which of so many pages to draw, and the table with a note if they are not all."""
        drawn = fair_sample(size, MOST_DRAWN)
        note = f"The plot shows {len(drawn):,} of the {size:,} pages."
        return self.noting(note) if len(drawn) < size else self, drawn

    def complete(self) -> tuple[Table, Bools]:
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
        note = f"Left out {count(len(rows), 'page')} ({pages}) with a missing value in {names}."
        return self.noting(note), ~lacking

    def varying(self, rows: Ints, keep: bool = False) -> Table:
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
            f"{fault}, and so left out."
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
