"""Search as a linear algebra course writes it: the 0/1 matrix T, a vector q and d = qᵀT."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from ..arrays import Ints, Sparse
from ..network import Network
from .index import index_of
from .matching import Match, match, pages_with
from .options import TermOptions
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


def term_document(
    web: Network, queries: Sequence[str] = (), terms: TermOptions | None = None
) -> TermDocument:
    """T over the web's keywords (else its words) in alphabetical order, and each query's vectors.

    A query's term that is none of these rows gets a further one: a phrase, an unknown word or,
    under stemming, a word in all its forms.
    """
    index, stem = index_of(web), bool(terms and terms.stem)
    postings = index.keywords if index.by_keywords else index.words
    names, blocks = postings.spellings.to_list(), [postings.counts.sign().astype(np.int32)]
    further: dict[tuple[tuple[str, ...], bytes], int] = {}

    def row_of(term: Term) -> int:
        pages = np.unique(pages_with(index, term, stem))
        row = term.keyword if index.by_keywords else postings.find(" ".join(term.words))
        if row >= 0 and np.array_equal(postings.pages(row), pages):
            return row
        if (key := (term.words, pages.tobytes())) not in further:
            further[key] = len(names)
            has = np.zeros((1, web.size), np.int32)
            has[0, pages] = 1
            names.append(f"{term.text} (all forms)" if row >= 0 else term.text)
            blocks.append(csr_array(has))
        return further[key]

    matches = [match(web, query, terms=terms) for query in queries]
    rows = [{term: row_of(term) for term, _ in terms_of(found.tree)} for found in matches]
    matrix = vstack(blocks, format="csr")
    vectors = []
    for found, row in zip(matches, rows, strict=True):
        q, q_not = np.zeros((2, len(names)), np.int32)
        for term, wanted in terms_of(found.tree):
            (q if wanted else q_not)[row[term]] = 1
        vectors.append(QueryVector(found, row, q, q @ matrix, q_not, q_not @ matrix))
    return TermDocument(names, matrix, vectors)
