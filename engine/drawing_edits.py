"""The edits that drawing on the canvas makes."""

import math
from collections.abc import Iterator, Sequence
from itertools import count, islice, product
from string import ascii_uppercase

import polars as pl

from .arrays import Floats
from .edits import (
    AddLinks,
    AddPages,
    Draft,
    Edit,
    Planned,
    RemoveLinks,
    RenamePage,
    SetValues,
    Step,
)
from .errors import EigensurfError
from .network import Network

type Place = tuple[float, float]


def free_names(web: Network, number: int, stem: str = "") -> list[str]:
    """Ids that no page has: `stem 1`, `stem 2`…; else numbers in a numbered web; else A, B, C…"""
    ids = web.pages["id"]
    numbers = ids.cast(pl.Int64, strict=False)
    names: Iterator[str]
    if stem:
        names = (f"{stem} {k}" for k in count(1))
    elif web.size and not numbers.has_nulls():
        names = map(str, count(int(numbers.to_numpy().max()) + 1))
    else:
        names = ("".join(word) for k in count(1) for word in product(ascii_uppercase, repeat=k))
    free: list[str] = []
    while len(free) < number:
        batch = list(islice(names, 1000))
        free += [name for name, row in zip(batch, web.find(batch), strict=True) if row < 0]
    return free[:number]


def add_page(place: Place, linked_from: str | None = None) -> Edit:
    def steps(draft: Draft) -> list[Step]:
        (name,) = free_names(draft.web, 1)
        draft.places[name] = place
        link = [] if linked_from is None else [AddLinks([linked_from], [name])]
        return [AddPages(pl.DataFrame({"id": [name]})), *link]

    return Edit("Add page", [Planned(steps)])


def move_page(web: Network, row: int, place: Place | Floats) -> Edit:
    return Edit("Move page", [], {web.pages["id"][int(row)]: tuple(map(float, place))})


def add_link(source: str, target: str) -> Edit:
    def steps(draft: Draft) -> list[Step]:
        if link_weight(draft.web, *draft.rows([source, target])):
            raise EigensurfError(f"There is a link from {source} to {target} already.")
        return [AddLinks([source], [target])]

    return Edit("Add link", [Planned(steps)])


def set_weight(source: str, target: str, weight: float) -> Edit:
    """One link of this weight, in place of any from `source` to `target`."""
    return Edit(
        "Change weight", [RemoveLinks([source], [target]), AddLinks([source], [target], [weight])]
    )


def link_weight(web: Network, source: int, target: int) -> float:
    return float(web.adjacency()[source, target])


def describe_page(page: str, name: str, title: str, keywords: Sequence[str]) -> Edit:
    values = {"title": title or None, "keywords": list(dict.fromkeys(keywords))}

    def steps(draft: Draft) -> list[Step]:
        """Only what differs, so that a web gains no empty column."""
        old = draft.web.pages.row(int(draft.rows([page])[0]), named=True)
        changes = [
            SetValues(column, [page], [value])
            for column, value in values.items()
            if (old.get(column) or None) != (value or None)
        ]
        return [*changes, RenamePage(page, name)] if name != page else [*changes]

    return Edit("Change page", [Planned(steps)])


def link_farm(web: Network, row: int) -> Edit:
    """New pages that link only to this page, which links back to each so that little leaks out."""
    size = min(max(5, round(math.sqrt(web.size))), 200)
    farm, page = free_names(web, size, "Farm"), [web.pages["id"][row]] * size
    steps = [AddPages(pl.DataFrame({"id": farm})), AddLinks(farm + page, page + farm)]
    return Edit("Add a link farm", steps)
