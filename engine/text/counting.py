"""Counting the words of many texts, and the keywords of many pages.

The texts are cut at spaces, which is cheap, and words are looked for only in the distinct pieces.
The counts are then the product (texts × pieces)(pieces × words).
"""

import numpy as np
import polars as pl
from scipy.sparse import csr_array, vstack

from ..arrays import Ints, Sparse
from ..memory import require_memory
from ..progress import Progress, part
from .batches import batches_of, in_rounds
from .words import keyword_form, words_in

_BATCH_PIECES = 50_000
_TABLE_BITS = 20
_LABEL = "Indexing the text"


def count_words(texts: pl.Series, progress: Progress) -> tuple[pl.Series, Sparse]:
    """The sorted words of the texts, and the words × texts matrix of their counts."""
    size = int(texts.str.len_bytes().cast(pl.Int64).sum())
    require_memory(6 * size, "The index of this text")
    numbering = _Numbering(size)

    def cut(batch: pl.Series) -> tuple[pl.Series, Ints, Ints]:
        lists = batch.str.split(" ")
        pieces = lists.explode()
        return pieces, pieces.hash().to_numpy().view(np.int64), lists.list.len().to_numpy()

    cut_up = in_rounds(cut, batches_of(texts), part(progress, 0, 0.5), _LABEL)
    numbered = [(numbering.numbers(pieces, hashes), lengths) for pieces, hashes, lengths in cut_up]
    words, piece_words = _words_of_pieces(pl.concat(numbering.pieces), progress)

    def count(batch: tuple[Ints, Ints]) -> Sparse:
        return _rows_of_ones(*batch, piece_words.shape[0]) @ piece_words

    by_text = vstack(list(in_rounds(count, numbered, part(progress, 0.7, 0.9), _LABEL)), "csr")
    progress(0.9, _LABEL)
    return words, by_text.T.tocsr()


def count_keywords(pages: pl.DataFrame) -> tuple[pl.Series, Sparse, pl.Series]:
    """The sorted keywords, the keywords × pages matrix of their counts, and their spellings."""
    if "keywords" not in pages.columns:
        none = pl.Series("term", [], pl.String)
        return none, csr_array((0, pages.height), dtype=np.float32), none
    pairs = pages.select(spelling="keywords").with_row_index("page").explode("spelling")
    spellings = pairs.select("spelling").drop_nulls().unique(maintain_order=True)
    spellings = spellings.with_columns(term=keyword_form(pl.col("spelling")))
    spellings = spellings.filter(pl.col("term") != "")
    spellings = spellings.with_columns(row=pl.col("term").rank("dense") - 1)
    terms = spellings.unique("term", keep="first").sort("term")
    pairs = pairs.join(spellings, on="spelling")
    ends = (pairs["row"].to_numpy(), pairs["page"].to_numpy())
    counts = csr_array((np.ones(pairs.height, np.float32), ends), (terms.height, pages.height))
    return terms["term"], counts, terms["spelling"].str.strip_chars()


class _Numbering:
    """Numbers the pieces through a table of recent 64-bit hashes.

    Looking a text up would cost more than all the rest of the indexing. A piece that was pushed
    out of the table gets a second number, which only has its words looked for twice.
    """

    def __init__(self, text_bytes: int) -> None:
        self.pieces: list[pl.Series] = []
        self._count = 0
        self._mask = 2 ** min(text_bytes.bit_length() + 1, _TABLE_BITS) - 1
        # No hash that leads to slot i equals ~i, so the slots start empty.
        self._hashes = ~np.arange(self._mask + 1, dtype=np.int64)
        self._numbers = np.zeros(self._mask + 1, np.int32)

    def numbers(self, pieces: pl.Series, hashes: Ints) -> Ints:
        slots = hashes & self._mask
        numbers = self._numbers.take(slots)
        new = np.flatnonzero(self._hashes.take(slots) != hashes)
        distinct, which = np.unique(hashes[new], return_inverse=True)
        numbers[new] = self._count + which
        places = np.empty(len(distinct), np.intp)
        places[which] = new
        self.pieces.append(pieces.gather(places))
        self._count += len(distinct)
        kept = places[np.unique(slots[places], return_index=True)[1]]
        self._hashes[slots[kept]], self._numbers[slots[kept]] = hashes[kept], numbers[kept]
        return numbers


def _words_of_pieces(pieces: pl.Series, progress: Progress) -> tuple[pl.Series, Sparse]:
    """The sorted words, and the pieces × words matrix of their counts."""

    def find(start: int) -> pl.Series:
        batch = pieces.slice(start, _BATCH_PIECES).fill_null("").to_frame("piece")
        return batch.select(words_in(pl.col("piece"))).to_series()

    starts = list(range(0, max(len(pieces), 1), _BATCH_PIECES))
    lists = pl.concat(list(in_rounds(find, starts, part(progress, 0.5, 0.65), _LABEL)))
    words = lists.explode().drop_nulls().rename("term")
    terms = words.unique().sort()
    progress(0.68, _LABEL)
    rows = words.to_frame().join(
        terms.to_frame().with_row_index("row"), on="term", how="left", maintain_order="left"
    )
    return terms, _rows_of_ones(rows["row"].to_numpy(), lists.list.len().to_numpy(), len(terms))


def _rows_of_ones(columns: Ints, lengths: Ints, width: int) -> Sparse:
    """The matrix whose row i has a 1 in each of its `lengths[i]` columns."""
    starts = np.zeros(len(lengths) + 1, np.int32)
    np.cumsum(lengths, out=starts[1:])
    entries = (np.ones(len(columns), np.float32), columns.astype(np.int32, copy=False), starts)
    return csr_array(entries, shape=(len(lengths), width))
