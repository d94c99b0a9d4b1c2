"""What is to be worked: a web, its rules and queries, and how the working is shown."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..errors import EigensurfError
from ..network import Network
from ..picture.shapes import shortened
from ..progress import Progress, quiet
from ..rank import GoogleMatrix, Rules, google_matrix, pagerank
from ..rank.google import checked_alpha
from ..rank.links import Links, links_of
from ..rank.order import Standings, id_places, standings
from ..text.options import TermOptions
from ..wording import count, listed
from .notation import one_line

type Sources = Literal["rows", "columns"]

PRINTED_PAGES = 30
"""Up to here matrices and vectors are written out. Larger webs get pictures and leading entries."""
NORMS = {1: "1-norm", 2: "2-norm", math.inf: "max norm"}
_REMEMBERED = 24
_LONGEST_NAME = 60


@dataclass(frozen=True)
class Style:
    """`sources` is the side of a matrix that links out. None leaves a choice to the preset."""

    fractions: bool | None = None
    sources: Sources | None = None

    def fractions_under(self, rules: Rules) -> bool:
        return not rules.smoothing if self.fractions is None else self.fractions

    def sources_under(self, rules: Rules) -> Sources:
        return self.sources or ("columns" if rules.smoothing else "rows")


@dataclass(frozen=True)
class Power:
    """How the power method starts and stops.

    `start` is a page's id, or a vector in the order of the ids. None is the uniform vector.
    """

    start: str | tuple[float, ...] | None = None
    norm: float = 2
    tolerance: float = 1e-5

    def __post_init__(self) -> None:
        if isinstance(self.start, tuple) and (sum(self.start) <= 0 or min(self.start) < 0):
            raise EigensurfError("A start vector needs a positive entry, and no negative one.")
        if self.norm not in NORMS:
            raise EigensurfError(f"The norm is 1, 2 or max; not {self.norm}.")
        if not 1e-15 <= self.tolerance <= 1:
            raise EigensurfError(
                f"The power method's tolerance is from 1e-15 to 1; not {self.tolerance:g}."
            )


@dataclass(frozen=True, eq=False)
class Solved:
    """A stationary vector in the web's rows, with its order."""

    scores: Floats
    standings: Standings
    notes: tuple[str, ...]

    def best(self, most: int, among: Bools | None = None) -> tuple[Ints, Ints]:
        """The rows and ranks of the first pages: of all, or of those in the mask `among`."""
        order, ranks = self.standings.order, self.standings.ranks
        places = slice(most) if among is None else np.flatnonzero(among[order])[:most]
        return order[places], ranks[places]


@dataclass(frozen=True, eq=False)
class Problem:
    """`alpha` is 0.85 unless given, and None under smoothing."""

    web: Network
    alpha: float | None = None
    rules: Rules = field(default_factory=Rules)
    queries: Sequence[str] = ()
    style: Style = Style()
    power: Power = Power()
    terms: TermOptions | None = None

    def __post_init__(self) -> None:
        if self.web.size == 0:
            raise EigensurfError("The web has no pages, so there is nothing to work out.")
        object.__setattr__(self, "alpha", checked_alpha(self.alpha, self.rules))
        if isinstance(start := self.power.start, tuple) and len(start) != self.web.size:
            raise EigensurfError(
                f"The start vector has {count(len(start), 'number')}, and the web has "
                f"{count(self.web.size, 'page')}."
            )

    @property
    def small(self) -> bool:
        return self.web.size <= PRINTED_PAGES

    @cached_property
    def named_pages(self) -> int:
        """How many pages a sentence names: all, if they fit on a few lines."""
        return self.web.size if self.small and sum(map(len, self.web.labels)) <= 200 else 3

    @property
    def listed_pages(self) -> int:
        """How many pages a ranked table holds."""
        return self.web.size if self.small else 15

    @property
    def links(self) -> Links:
        return links_of(self.web, self.rules)

    @cached_property
    def pages(self) -> Ints:
        """The web's rows in the order of their ids, in which matrices and vectors list them."""
        return self.web.cached("rows by id", lambda: np.argsort(id_places(self.web)))

    def google(self, alpha: float | None, progress: Progress = quiet) -> GoogleMatrix:
        return google_matrix(self.web, alpha, self.rules, progress)

    def solved(self, alpha: float | None, progress: Progress = quiet) -> Solved:
        def solve() -> Solved:
            found = pagerank(self.web, alpha, rules=self.rules, progress=progress)
            return Solved(found.scores, standings(self.web, found.scores), found.notes)

        return self.remembered(("solved", alpha), solve)

    @cached_property
    def rival(self) -> Problem | None:
        """The problem under the other dangling rule that courses use, where that matters."""
        if self.rules.smoothing or self.web.size == 1 or not self.links.dangling.any():
            return None
        other = "others" if self.rules.dangling == "all" else "all"
        return replace(self, rules=replace(self.rules, dangling=other))

    def remembered[T](self, key: Hashable, make: Callable[[], T]) -> T:
        """`make()` for this web and these rules. Only the last few are kept, as α varies."""
        kept: dict[Hashable, Any] = self.web.cached("worked", dict)
        key = (self.rules, key)
        value = kept.pop(key, None)
        kept[key] = value = make() if value is None else value
        for old in list(kept)[:-_REMEMBERED]:
            kept.pop(old, None)
        return value

    # Words

    @property
    def sources(self) -> Sources:
        return self.style.sources_under(self.rules)

    @property
    def line(self) -> str:
        """What holds a page's out-links: `row` or `column`."""
        return self.sources[:-1]

    @property
    def dangling_text(self) -> str:
        """`dangling pages jump to all pages`"""
        return next(phrase for phrase in self.rules.describe() if phrase.startswith("dangling"))

    def acting(self, symbol: str) -> str:
        """The matrix as it multiplies a column of scores."""
        return f"{symbol}^T" if self.sources == "rows" else symbol

    def names(self, rows: Sequence[int] | Ints) -> list[str]:
        return list(map(_short, self.web.labels.gather(np.asarray(rows, np.int64))))

    def listed(self, rows: Ints) -> str:
        """`A, B and C`, in the order of the ids. Of many or long names, only the first few."""
        most = self.named_pages
        names = self.names(rows[np.argsort(id_places(self.web)[rows])[:most]])
        return listed([f"“{name}”" if " " in name else name for name in names], most, len(rows))

    def order_text(self, solved: Solved, among: Bools | None = None) -> str:
        """`D J H F`, or `Alpha > Beta = Gamma …`. `among` is a mask of the pages to keep."""
        most = self.named_pages
        rows, ranks = solved.best(most + 1, among)
        names = self.names(rows[:most])
        terse = all(len(name) <= 3 and name.isalnum() for name in names)
        after = " " if terse and len(np.unique(ranks)) == len(ranks) else " > "
        text = "".join(
            (" = " if ranks[k] == ranks[k - 1] else after) * (k > 0) + name
            for k, name in enumerate(names)
        )
        return text + " …" * (len(rows) > most)


def _short(label: str) -> str:
    return one_line(label if len(label) <= _LONGEST_NAME else shortened(label, _LONGEST_NAME))
