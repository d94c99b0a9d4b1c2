"""Webs that are already in memory: networkx graphs, and numpy or scipy matrices."""

from typing import Any

import numpy as np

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
    if hasattr(source, "tocoo") or isinstance(source, np.ndarray | list):
        return _from_matrix(file, source)
    raise EigensurfError(
        f"A web loads from a path, a networkx graph or a matrix, not a {type(source).__name__}."
    )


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
    from scipy import sparse

    try:
        entries: Sparse = sparse.coo_array(
            matrix if sparse.issparse(matrix) else np.array(matrix, float)
        )
    except (TypeError, ValueError) as error:
        raise EigensurfError("A matrix must be a square array of numbers.") from error
    file.settle(direction=file.choices.direction or "rows")
    return matrix_web(file, entries, numbered_pages(entries.shape[0], first=0))
