"""Webs that are already in memory: networkx graphs, matrices, lists of links, dictionaries."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
lazy from scipy import sparse

from ..arrays import Sparse
from ..errors import EigensurfError
from ..network import Network
from .assemble import Builder, numbered_pages
from .matrix import matrix_web
from .reading import Reading


def from_object(file: Reading, source: Any) -> Network:
    if isinstance(source, Network):
        return source
    if hasattr(source, "is_directed") and hasattr(source, "edges"):
        return _from_graph(file, source)
    if isinstance(source, Mapping):
        return _from_out_links(file, source)
    if isinstance(source, list | tuple | set) and _are_links(list(source)):
        return _from_links(file, source)
    if hasattr(source, "tocoo") or isinstance(source, np.ndarray | list):
        return _from_matrix(file, source)
    raise EigensurfError(
        "A web loads from a path, a list of links, a dictionary of out-links, a networkx graph "
        f"or a matrix, not a {type(source).__name__}."
    )


def _are_links(rows: list[Any]) -> bool:
    """Pairs or triples that hold text or are tuples. Three triples of numbers are a matrix."""
    if not rows or not all(isinstance(row, list | tuple) and len(row) in (2, 3) for row in rows):
        return False
    if any(isinstance(end, str) for row in rows for end in row[:2]):
        return True
    return isinstance(rows[0], tuple) and not len(rows) == len(rows[0]) == 3


def _from_links(file: Reading, links: Iterable[Any], pages: Iterable[Any] = ()) -> Network:
    builder = Builder(file)
    for page in pages:
        builder.page(str(page))
    for link in links:
        builder.link(str(link[0]), str(link[1]), link[2] if len(link) > 2 else None)
    return builder.web(ordered=True)


def _from_out_links(file: Reading, pages: Mapping[Any, Any]) -> Network:
    """Each page has a target, a collection of targets, or a dictionary of their weights."""
    links: list[tuple[Any, ...]] = []
    for page, targets in pages.items():
        if isinstance(targets, Mapping):
            links += [(page, *item) for item in targets.items()]
        elif isinstance(targets, Iterable) and not isinstance(targets, str):
            links += [(page, target) for target in targets]
        elif targets is not None:
            links.append((page, targets))
    return _from_links(file, links, pages)


def _from_graph(file: Reading, graph: Any) -> Network:
    builder = Builder(file)
    for node, attributes in graph.nodes(data=True):
        builder.page(str(node), ((str(name), value) for name, value in attributes.items()))
    if len(builder.rows) < len(graph):
        raise EigensurfError("Ids are text, and two of the graph's nodes read the same as text.")
    for source, target, weight in graph.edges(data=file.choices.weight or "weight"):
        builder.link(str(source), str(target), weight, not graph.is_directed())
    web = builder.web()
    return web.with_pages(web.pages, str(graph.name) or None)


def _from_matrix(file: Reading, matrix: Any) -> Network:
    """Pages are named by their index, from 0."""
    try:
        entries: Sparse = sparse.coo_array(
            matrix if sparse.issparse(matrix) else np.array(matrix, float)
        )
    except (TypeError, ValueError) as error:
        raise EigensurfError("A matrix must be a square array of numbers.") from error
    file.settle(direction=file.choices.direction or "rows")
    return matrix_web(file, entries, numbered_pages(entries.shape[0], first=0))
