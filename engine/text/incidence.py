"""Search as a linear algebra course writes it: the 0/1 matrix T, a vector q and d = qᵀT."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from ..arrays import Ints, Sparse
from ..network import Network
from .index import index_of
from .matching import Match, match, pages_with
from .tree import Term, terms_of


@dataclass(frozen=True, eq=False)
class QueryVector:
    match: Match
    """Its `tree` says how `hits` follows from the rows of T."""
    rows: dict[Term, int]
    """The row of T for each term of the tree."""
    q: Ints
    """1 for each wanted term."""
    d: Ints
    """qᵀT: how many of the wanted terms each page has."""
    q_not: Ints
    """1 for each term under a NOT."""
    d_not: Ints


@dataclass(frozen=True, eq=False)
class TermDocument:
    terms: list[str]
    matrix: Sparse
    """T, terms × pages: 1 where the page has the term."""
    queries: list[QueryVector]


def term_document(web: Network, queries: Sequence[str] = ()) -> TermDocument:
    """T over the web's keywords (else its words) in alphabetical order, and each query's vectors.

    A query's term that is not among them, such as a phrase or an unknown word, gets a further row.
    """
    index = index_of(web)
    postings = index.keywords if index.by_keywords else index.words
    terms, blocks = postings.spellings.to_list(), [postings.counts.sign().astype(np.int32)]
    further: dict[tuple[int, tuple[str, ...]], int] = {}

    def row_of(term: Term) -> int:
        if index.by_keywords:
            row = term.keyword
        else:
            row = postings.find(term.words[0]) if len(term.words) == 1 else -1
        if row >= 0:
            return row
        if (key := (term.keyword, term.words)) not in further:
            further[key] = len(terms)
            has = np.zeros((1, web.size), np.int32)
            has[0, pages_with(index, term)] = 1
            terms.append(term.text)
            blocks.append(csr_array(has))
        return further[key]

    matches = [match(web, query) for query in queries]
    rows = [{term: row_of(term) for term, _ in terms_of(found.tree)} for found in matches]
    matrix = vstack(blocks, format="csr")
    vectors = []
    for found, row in zip(matches, rows, strict=True):
        q, q_not = np.zeros((2, len(terms)), np.int32)
        for term, wanted in terms_of(found.tree):
            (q if wanted else q_not)[row[term]] = 1
        vectors.append(QueryVector(found, row, q, q @ matrix, q_not, q_not @ matrix))
    return TermDocument(terms, matrix, vectors)
