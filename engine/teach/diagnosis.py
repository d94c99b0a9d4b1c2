"""What in a web's links would go wrong without teleporting, in plain words."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..network import Network
from ..progress import Progress, part, quiet
from ..rank import GoogleMatrix, Rules, google_matrix, pagerank
from ..rank.classes import closed_classes, periods
from ..rank.components import strong_components
from ..wording import count, listed

_PARTS = 8
"""How many traps or components are named one by one."""
_MOST_LINKS = 2_000
"""More lit links than this would hide the picture."""
_MOST_PAGES_SOLVED = 200_000


@dataclass(frozen=True, eq=False)
class Finding:
    """`kind` is dangling, traps, components or period. `links` are k × 2 rows, to be lit."""

    kind: str
    title: str
    meaning: str
    at_one: str
    """What it does at α = 1."""
    pages: Ints = field(default_factory=lambda: np.zeros(0, int))
    links: Ints = field(default_factory=lambda: np.zeros((0, 2), int))
    share: float | None = None
    """The score of `pages` at α = 1, where it was computed."""
    parts: tuple[Finding, ...] = ()
    """The largest traps or components, where there are several."""

    @property
    def legend(self) -> str:
        """What to call the lit pages."""
        names = {"traps": "trap", "components": "component", "period": "periodic"}
        return names.get(self.kind, "no out-links")


def diagnose(web: Network, rules: Rules, progress: Progress = quiet) -> tuple[Finding, ...]:
    """One finding of each kind, also where there is nothing wrong. Smoothing is left out."""
    if rules.smoothing is not None:
        rules = replace(rules, smoothing=None, dangling="all")
    google = google_matrix(web, 1, rules, part(progress, 0, 0.1))
    doctor = _Doctor(web, rules, google, progress)
    return doctor.dangling(), doctor.traps(), doctor.components(), doctor.period()


class _Doctor:
    def __init__(
        self, web: Network, rules: Rules, google: GoogleMatrix, progress: Progress
    ) -> None:
        self.web, self.rules, self.google = web, rules, google
        self.classes = closed_classes(google, part(progress, 0.1, 0.3))
        self.periods = periods(google, self.classes)
        self.scores: Floats | None = None
        if web.size <= _MOST_PAGES_SOLVED:
            limit = pagerank(web, 1, rules=rules, progress=part(progress, 0.4, 1))
            self.scores = limit.scores if limit.converged else None

    def dangling(self) -> Finding:
        rows = self.google.links.dangling_rows
        if len(rows) == 0:
            meaning = "Every page has a link to follow."
            return Finding("dangling", "No dangling pages", meaning, "No score leaks away.")
        verb = "links" if len(rows) == 1 else "link"
        cure = {
            "all": "jumps to a page of the teleport set"
            if self.rules.teleport_to
            else "jumps to any page",
            "others": "jumps to any other page",
            "self": "stays for ever, which makes the page a trap",
        }[self.google.dangling_rule]
        return self._finding(
            "dangling",
            count(len(rows), "dangling page"),
            f"{self._names(rows)} {verb} to no page, so a surfer there has nothing to click.",
            "With links alone, the score that arrives there would leak away. Under the rules in "
            f"force the surfer {cure}.",
            rows,
        )

    def traps(self) -> Finding:
        classes = self.classes
        labels = np.where(classes.labels == classes.jumping, -1, classes.labels)
        number, rows = int(labels.max()) + 1, np.flatnonzero(labels >= 0)
        if number == 0 or (number == 1 and len(rows) == self.web.size):
            result = "The scores are still unique."
            if (classes.labels < 0).any():
                lost = self._names(np.flatnonzero(classes.labels < 0))
                result += f" Surfers never reach {lost}, where the score is 0."
            return Finding(
                "traps", "No traps", "No part of the web holds a surfer for good.", result
            )

        if not classes.reached[:number].any():
            result = "No surfer gets there from the teleport set, but one who starts there stays."
        elif len(rows) == self.web.size:
            result = "Each keeps the score that it starts with."
        else:
            where = "there" if number == 1 else "in traps"
            result = f"Every surfer ends up {where}, and all other pages fall to 0."
        if classes.count > 1:
            result += " The scores depend on where surfers start, so the ranking is not unique."

        def one(label: int, title: str) -> Finding:
            pages = np.flatnonzero(labels == label)
            meaning = f"No link leads out of {self._names(pages)}: only teleporting frees a surfer."
            return self._finding("traps", title, meaning, result, pages, labels)

        if number == 1:
            return one(0, f"1 trap, of {count(len(rows), 'page')}")
        meaning = (
            f"A trap is a group of pages that no link leaves. These hold "
            f"{len(rows):,} of the {self.web.size:,} pages."
        )
        whole = self._finding("traps", count(number, "trap"), meaning, result, rows, labels)
        largest = _largest(np.bincount(labels[rows]))
        parts = (one(k, self._title("Trap", np.flatnonzero(labels == k))) for k in largest)
        return replace(whole, parts=tuple(parts))

    def components(self) -> Finding:
        found = strong_components(self.google.links)
        if found.count == 1:
            return self._finding(
                "components",
                "Strongly connected",
                "Every page can reach every other along links.",
                "The scores are unique, and every page keeps some.",
                np.zeros(0, int),
            )
        title = count(found.count, "strongly connected component")
        term = "In a component, every page can reach every other along links."
        result = (
            "Score flows from one component to the next, and no link brings it back: only a jump "
            "from a dangling page can."
        )
        labels = found.labels
        links = self.google.links
        if not (labels[links.sources] != labels[links.targets()]).any():
            result = "No link joins two components, so no score flows along links between them."
        groups = [k for k in _largest(found.sizes) if found.sizes[k] > 1]
        if not groups:
            meaning = f"{term} Here each page is its own: no path leads back through other pages."
            return Finding("components", title, meaning, result)

        def one(label: int) -> Finding:
            pages = np.flatnonzero(labels == label)
            meaning = f"{self._names(pages)} can all reach each other along links."
            name = self._title("Component", pages)
            return self._finding("components", name, meaning, result, pages, labels)

        parts = tuple(map(one, groups))
        meaning = f"{term} The largest, which is lit, has {count(len(parts[0].pages), 'page')}"
        if alone := int((found.sizes == 1).sum()):
            meaning += f"; {count(alone, 'page stands', 'pages stand')} alone"
        return replace(
            parts[0], title=title, meaning=meaning + ".", parts=parts if len(parts) > 1 else ()
        )

    def period(self) -> Finding:
        periodic = self.periods > 1
        if not periodic.any():
            meaning = "Where surfers end up, they are not bound to come round in a fixed rhythm."
            return Finding("period", "Not periodic", meaning, "The power method still settles.")
        labels = self.classes.labels
        rows = np.flatnonzero(np.append(periodic, False)[labels])
        lengths = [str(length) for length in np.unique(self.periods[periodic])]
        if periodic.sum() == 1:
            title, place = f"Periodic, with period {lengths[0]}", self._names(rows)
        else:
            title, place = count(int(periodic.sum()), "periodic group"), "these groups"
        return self._finding(
            "period",
            title,
            f"In {place}, a surfer can return to a page only after a multiple of "
            f"{' or '.join(lengths[:4])}{' or more' * (len(lengths) > 4)} clicks.",
            "The score goes round and round, so the power method need not settle. To see it, "
            "iterate from one of these pages.",
            rows,
            labels,
        )

    def _title(self, noun: str, rows: Ints) -> str:
        return f"{noun}{f' of {len(rows):,}' * (len(rows) > 3)}: {self._names(rows, 3)}"

    def _names(self, rows: Ints, most: int = 4) -> str:
        names = [self.web.label(row) for row in rows[:most]]
        if sum(map(len, names)) > 60:
            names = [name if len(name) <= 50 else name[:49] + "…" for name in names[:2]]
        if any(" " in name for name in names):
            names = [f"“{name}”" for name in names]
        return listed(names, most, len(rows))

    def _finding(
        self,
        kind: str,
        title: str,
        meaning: str,
        at_one: str,
        rows: Ints,
        labels: Ints | None = None,
    ) -> Finding:
        """A finding that lights `rows`, and the links among them within one label."""
        share = None if self.scores is None or len(rows) == 0 else float(self.scores[rows].sum())
        finding = Finding(kind, title, meaning, at_one, rows, share=share)
        links = self.google.links
        if labels is None or len(rows) > _MOST_LINKS:
            return finding
        lit: Bools = np.zeros(links.size, bool)
        lit[rows] = True
        places = np.flatnonzero(lit[links.sources])
        ends = np.column_stack(
            [links.sources[places], links.starts.searchsorted(places, "right") - 1]
        )
        ends = ends[labels[ends[:, 0]] == labels[ends[:, 1]]]
        return replace(finding, links=ends) if len(ends) <= _MOST_LINKS else finding


def _largest(sizes: Ints) -> list[int]:
    return np.argsort(-sizes, kind="stable")[:_PARTS].tolist()
